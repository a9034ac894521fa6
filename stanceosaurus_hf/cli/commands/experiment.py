"""`stanceosaurus experiment`."""

import argparse
import json
import shlex
import sys


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "experiment",
        help="run a grid of training runs and print its table",
        description="Train a grid's unfinished runs, choosing searched settings on the validation split, and print "
        "the test scores as a Markdown table beside the paper's.",
    )
    parser.add_argument("grid", metavar="GRID", help="a YAML file, or a shipped grid such as small/losses")
    parser.add_argument("overrides", metavar="KEY=VALUE", nargs="*", help="for example data_dir=data grid.seeds=[1,2]")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--list", action="store_true", help="print a command for each run that can start now")
    mode.add_argument("--run", dest="only", metavar="NAME", help="train only this run, as --list names it")
    mode.add_argument("--table", action="store_true", help="print the table of what is finished, and train nothing")
    parser.add_argument("--limit", type=int, metavar="N", help="cut every source to N rows, to try a grid out")
    parser.add_argument("--json", action="store_true", help="print the table as JSON, with every seed's score")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ...experiments.grid import load_grid
    from ...experiments.plan import plan_row, ready_runs
    from ...experiments.runner import run_grid, run_one
    from ...experiments.table import grid_results, results_markdown

    grid = load_grid(args.grid, args.overrides, args.limit)
    if args.list:
        limit = [] if args.limit is None else ["--limit", str(args.limit)]
        for ready in ready_runs(grid):
            print(shlex.join(["stanceosaurus", "experiment", args.grid, *args.overrides, *limit, "--run", ready.name]))
        if any(plan_row(grid, row).searching for row in grid.rows):
            print("More runs depend on the dev scores of these: list again when they are finished.", file=sys.stderr)
    elif args.only:
        run_one(grid, args.only)
    else:
        if not args.table:
            run_grid(grid)
        results = grid_results(grid)
        print(json.dumps(results, indent=1, ensure_ascii=False) if args.json else results_markdown(results))
