"""Which of a grid's runs are finished and which come next, told from the run folders alone."""

import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from ..hub.training_facts import RUN_FILE
from .grid import Grid, GridRow, Run, Settings, Stage


@dataclass
class RowPlan:
    """
    Args:
        chosen: What the finished stages of the search have settled.
        runs: One for each seed, or while `searching` the candidates of the unfinished stage.
    """

    row: GridRow
    chosen: Settings
    runs: list[Run]
    searching: bool


def is_finished(run: Run) -> bool:
    return Path(run.recipe.output_dir, RUN_FILE).is_file()


def read_scores(run: Run, split: str) -> dict[str, Any]:
    path = Path(run.recipe.output_dir, RUN_FILE)
    try:
        return json.loads(path.read_text(encoding="utf-8"))["scores"][split]
    except (ValueError, KeyError) as error:
        raise ValueError(f"{path} is damaged ({error}): copy it again, or remove it to repeat that run.") from error


def plan_row(grid: Grid, row: GridRow) -> RowPlan:
    """Each stage of the search runs on the first seed, and starts from the winners of the stages before it."""
    chosen: Settings = {}
    for stage in grid.search:
        if not _applies(stage, grid.settings(row, chosen)):
            continue
        options = [dict(zip(stage.values, values, strict=True)) for values in product(*stage.values.values())]
        runs = [grid.run(row, chosen | option, grid.seeds[0]) for option in options]
        if len(options) > 1 and len({run.name for run in runs}) == 1:
            continue  # An override has fixed these settings.
        if not all(map(is_finished, runs)):
            return RowPlan(row, chosen, runs, searching=True)
        merits = [fmean(scores["macro_f1"] for scores in read_scores(run, "validation").values()) for run in runs]
        chosen |= options[merits.index(max(merits))]
    settled = grid.settings(row, chosen)
    runs = [grid.run(row, chosen, seed) for seed in grid.seeds]
    return RowPlan(row, {key: _value(settled, key) for key in chosen}, runs, searching=False)


def current_runs(grid: Grid) -> dict[str, Run]:
    """By name, the runs that wait for no other."""
    return {run.name: run for row in grid.rows for run in plan_row(grid, row).runs}


def ready_runs(grid: Grid) -> list[Run]:
    return [run for run in current_runs(grid).values() if not is_finished(run)]


def _applies(stage: Stage, settings: Settings) -> bool:
    return all(_value(settings, key) == value for key, value in stage.when.items())


def _value(settings: Settings, key: str) -> Any:
    place: Any = settings
    for part in key.split("."):
        place = place[int(part)] if isinstance(place, list) else (place or {}).get(part)
    return place
