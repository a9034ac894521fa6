"""Trains a grid's unfinished runs, one after another."""

import sys
from contextlib import redirect_stdout
from gc import collect as collect_garbage

from ..training.run import run_recipe
from .grid import Grid, Run
from .plan import current_runs, ready_runs


def run_grid(grid: Grid) -> None:
    while runs := ready_runs(grid):
        for number, run in enumerate(runs, start=1):
            print(f"Run {number} of {len(runs)} that are ready: {run.name}", file=sys.stderr)
            _train(run)


def run_one(grid: Grid, name: str) -> None:
    """Trains the run of that name, as `ready_runs` gives it."""
    if name not in (runs := current_runs(grid)):
        raise ValueError(
            f"The grid has no run {name!r} at this stage: use a line of `--list` unchanged, "
            "with the finished runs' run.json files in `output_dir`."
        )
    _train(runs[name])


def _train(run: Run) -> None:
    # Standard output is kept for the table.
    with redirect_stdout(sys.stderr):
        run_recipe(run.recipe)
    collect_garbage()  # A trainer refers to itself, and would hold its model through the next run.
