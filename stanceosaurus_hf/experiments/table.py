"""A grid's test scores, as data and as Markdown."""

from typing import Any

from ..evaluation.scores import mean_and_deviation
from ..terminal import markdown_table, percent
from .grid import Column, Grid, reported_source
from .plan import RowPlan, is_finished, plan_row, read_scores

RESULTS_FORMAT = 1


def grid_results(grid: Grid) -> dict[str, Any]:
    return {
        "format": RESULTS_FORMAT,
        "title": grid.title,
        "note": grid.note,
        "seeds": grid.seeds,
        "limit": grid.limit,
        "columns": [column.name for column in grid.columns],
        "rows": [_row_results(grid, plan_row(grid, row)) for row in grid.rows],
    }


def _row_results(grid: Grid, plan: RowPlan) -> dict[str, Any]:
    finished = [] if plan.searching else [run for run in plan.runs if is_finished(run)]
    scores = [read_scores(run, "test") for run in finished]
    cells = []
    for column, paper in zip(grid.columns, plan.row.paper or [None] * len(grid.columns), strict=True):
        source = reported_source(plan.row, column, plan.runs[0].recipe)
        values = [value for each in scores if (value := _score(each[source], column)) is not None]
        cells.append(mean_and_deviation(values) | {"paper": None if paper is None else str(paper)})
    return {"name": plan.row.name, "chosen": plan.chosen, "runs": [run.name for run in finished], "cells": cells}


def _score(scores: dict[str, Any], column: Column) -> float | None:
    """None for a class that this row's label scheme lacks."""
    label, _, measure = column.score.rpartition(".")
    if label and label not in scores["per_class"]:
        return None
    place = scores["per_class"][label] if label else scores
    if not isinstance(place.get(measure), int | float):
        raise ValueError(f"Unknown score {column.score!r}: write macro_f1, say, or a class's as in refuting.f1.")
    return place[measure]


def results_markdown(results: dict[str, Any]) -> str:
    rows, seeds = results["rows"], len(results["seeds"])
    table: list[tuple[str, list[str]]] = [("", [row["name"] for row in rows])]
    for index, name in enumerate(results["columns"]):
        cells = [row["cells"][index] for row in rows]
        table.append((name, [percent(cell["mean"], cell["deviation"]) for cell in cells]))
        if any(cell["paper"] for cell in cells):
            table.append(("Paper", [(cell["paper"] or "–").replace("±", " ± ") for cell in cells]))
    if any(row["chosen"] for row in rows):
        table.append(("Chosen on dev", [_describe(row["chosen"]) for row in rows]))
    if any(len(row["runs"]) < seeds for row in rows):
        table.append(("Seeds finished", [f"{len(row['runs'])} of {seeds}" for row in rows]))

    header, columns = zip(*table, strict=True)
    notes = [f"Test scores in percent, mean ± deviation over {seeds} seeds." if seeds > 1 else "Test scores, one seed."]
    if results["limit"]:
        notes.append(f"A trial: every source was cut to {results['limit']} rows.")
    notes.append(results["note"])
    body = markdown_table(header, zip(*columns, strict=True))
    return f"### {results['title']}\n\n{body}\n\n{' '.join(notes).strip()}"


def _describe(chosen: dict[str, Any]) -> str:
    return ", ".join(f"{key.rpartition('.')[2]} {value}" for key, value in chosen.items())
