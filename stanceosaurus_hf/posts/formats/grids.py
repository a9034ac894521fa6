"""Rows of cells, from a CSV file or a sheet, as records under their header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from ..columns import find_roles, names_content
from ..records import Note, ReadOptions, Record
from ..values import as_text

HEADER_SEARCH_ROWS = 30

# A row's place and its cells, or a row that could not be split into cells.
GridRow = tuple[str, Sequence[Any]] | Record


def _filled(cells: Sequence[Any]) -> list[str]:
    return [text for text in (as_text(cell).strip() for cell in cells) if text]


def is_header(cells: Sequence[Any], options: ReadOptions) -> bool:
    return any(names_content(cell, options.header_names) for cell in _filled(cells))


def find_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int | None:
    """The header's index: the first row that names the posts or claims, or else the first of the widest."""
    widths = [len(_filled(cells)) for cells in rows]
    if not any(widths):
        return None
    named = [
        index
        for index, cells in enumerate(rows)
        # A lone "comment" or "tweet" under a row that is as wide is a value, not a column's name.
        if is_header(cells, options)
        and (index == 0 or widths[index - 1] < max(widths[index], 2) or len(find_roles(_filled(cells))) > 1)
    ]
    if not named:
        return widths.index(max(widths))
    # A title may itself read "Tweet"; a header names most of the columns.
    usual_width = sorted(widths[named[0] :])[(len(widths) - named[0]) // 2]
    return next((index for index in named if 2 * widths[index] > usual_width), named[0])


def _column_names(header: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = as_text(cell).strip() or f"column_{number}"
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names


def grid_records(rows: Iterable[GridRow], options: ReadOptions) -> Iterator[Record | Note]:
    rows = iter(rows)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    head_cells = [[] if isinstance(row, Record) else list(row[1]) for row in head]
    start = find_header(head_cells, options)
    if start is None:
        return
    header = head_cells[start]
    names = _column_names(header)
    if titles := sum(bool(_filled(cells)) for cells in head_cells[:start]):
        yield Note(
            f"{titles} title row{'s' * (titles > 1)} above the column names {'was' if titles == 1 else 'were'} skipped"
        )
    unnamed = [name for name, cell in zip(names, header, strict=True) if not as_text(cell).strip()]
    for row in chain(head[start + 1 :], rows):
        if isinstance(row, Record):
            yield row
            continue
        place, cells = row
        if cells == header or not any(map(str.strip, map(as_text, cells))):  # joined files repeat the header
            yield Record({}, place)
            continue
        values = dict(zip(names, chain(cells, repeat("")), strict=False))
        for name in unnamed:
            if values[name] == "":
                del values[name]
        if len(cells) > len(names) and (extra := _filled(cells[len(names) :])):
            problem = f"{len(cells)} cells under {len(names)} column names; put quotes round text that has a separator"
            yield Record(values | {"extra_cells": extra}, place, problem)
        else:
            yield Record(values, place)
