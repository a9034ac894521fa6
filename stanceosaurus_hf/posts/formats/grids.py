"""Rows of cells, from a CSV file or a sheet, as records under their header."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import Any

from ..columns import find_roles, names_content
from ..profiles import cell_kind
from ..records import Note, ReadOptions, Record, Skipped
from ..values import as_text
from .asides import Asides

HEADER_SEARCH_ROWS = 30
_LONGEST_NAME = 150

# A row's place and its cells, or a row that could not be split into cells.
GridRow = tuple[str, Sequence[Any]] | Record


def _filled(cells: Sequence[Any]) -> list[str]:
    return [text for text in (as_text(cell).strip() for cell in cells) if text]


def _has_values(cells: Sequence[Any]) -> bool:
    """Whether a row holds what no column is called: an address, a date, a long number or a long text."""
    return any(
        cell_kind(cell) in ("address", "date") or (cell.isdigit() and len(cell) > 4) or len(cell) > _LONGEST_NAME
        for cell in _filled(cells)
    )


def is_header(cells: Sequence[Any], options: ReadOptions) -> bool:
    return any(names_content(cell, options.header_names) for cell in _filled(cells))


def find_header(rows: Sequence[Sequence[Any]], options: ReadOptions) -> int | None:
    """The header's index: the first row that names the posts or claims, or else the first that is as wide as most."""
    widths = [len(_filled(cells)) for cells in rows]
    if not any(widths):
        return None
    named = [
        index
        for index, cells in enumerate(rows)
        # A lone "comment" or "tweet" under a row that is as wide is a value, not a column's name.
        if is_header(cells, options)
        and (
            index == 0
            or len(find_roles(_filled(cells))) > 1
            or (widths[index - 1] < max(widths[index], 2) and not _has_values(cells))
        )
    ]
    below = sorted(filter(None, widths[named[0] if named else 0 :]))
    usual_width = below[len(below) // 2]
    if named:  # a title may itself read "Tweet"; a header names most of the columns
        return next((index for index in named if 2 * widths[index] > usual_width), named[0])
    first = next(index for index, width in enumerate(widths) if width >= usual_width)
    # Over a column of row numbers, a header has no name.
    is_under_names = first and 2 * widths[first - 1] >= usual_width and not _has_values(rows[first - 1])
    return first - 1 if is_under_names and _is_data(rows[first : first + 2]) else first


def _is_data(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether the first of two rows is of a kind with the second, and so no header."""
    kinds = [[cell_kind(text) if (text := as_text(cell).strip()) else "" for cell in cells] for cells in rows]
    pairs = [
        (above, below)
        for above, below in zip(kinds[0], kinds[-1], strict=False)
        if above and below in ("number", "date", "address", "code")
    ]
    if pairs and len(rows) > 1:
        return all(above == below for above, below in pairs) and any(
            kind in ("prose", "date", "address") for kind in kinds[0]
        )
    return _has_values(rows[0]) or any(cell.count(" ") > 3 for cell in _filled(rows[0]))


def _column_names(header: Sequence[Any]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = as_text(cell).strip() or f"column_{number}"
        while name in names:
            name = f"{name}_{number}"
        names.append(name)
    return names


def grid_records(rows: Iterable[GridRow], options: ReadOptions) -> Iterator[Record | Note | Skipped]:
    rows = iter(rows)
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    head_cells = [[] if isinstance(row, Record) else list(row[1]) for row in head]
    start = find_header(head_cells, options)
    if start is None:
        return
    header, titles = head_cells[start], sum(bool(_filled(cells)) for cells in head_cells[:start])
    if not is_header(header, options) and _is_data([cells for cells in head_cells[start:] if _filled(cells)][:2]):
        yield Note("it has no row of column names, so its columns are called column_1, column_2 and so on")
        header, start, titles = [""] * max(map(len, head_cells)), -1, 0
    names = _column_names(header)
    if titles:
        yield Note(
            f"{titles} title row{'s' * (titles > 1)} above the column names {'was' if titles == 1 else 'were'} skipped"
        )
    unnamed = [name for name, cell in zip(names, header, strict=True) if not as_text(cell).strip()]
    asides = Asides(names, head_cells[start + 1 :])
    for row in chain(head[start + 1 :], rows):
        if isinstance(row, Record):
            yield row
            continue
        place, cells = row
        if cells == header or not any(map(str.strip, map(as_text, cells))):  # joined files repeat the header
            yield Record({}, place)
            continue
        if cells in asides:
            yield Skipped("rows of totals, units or remarks")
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
