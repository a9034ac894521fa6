"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate, islice
from typing import IO, Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ..columns import find_column, find_roles, plain_name
from ..profiles import cell_kind
from ..records import CONTINUED, Note, ReadOptions, Record, Skipped
from ..values import as_text, plain_value
from .grids import HEADER_SEARCH_ROWS, find_header, grid_records, is_header

_EXACT_DIGITS = 15
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,7})["'][^<>]*(?<!/)>""")
_CHUNK_BYTES = 1 << 22
# The library takes 32 bytes for each cell between a sheet's corners, filled or not.
_MOST_EMPTY_CELLS = 2_000_000
_MOST_EMPTY_PER_FILLED = 50


def _cell(value: Any) -> Any:
    # A workbook has no integers: 3 is stored as 3.0.
    if isinstance(value, float) and value.is_integer() and abs(value) < 10**_EXACT_DIGITS:
        return int(value)
    return plain_value(value)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    return ([_cell(value) for value in cells] for cells in sheet.iter_rows())


def _header_and_weight(sheet: CalamineSheet, options: ReadOptions) -> tuple[list[str], int]:
    """The names of a sheet's columns, and how much its first rows look like posts."""
    head = list(islice(_rows(sheet), HEADER_SEARCH_ROWS))
    if (start := find_header(head, options)) is None:
        return [], 0
    names = [name for cell in head[start] if (name := as_text(cell).strip())]
    kinds = [cell_kind(as_text(cell)) for cells in head[start + 1 :] for cell in cells]
    return names, kinds.count("prose") * len(names)


def _filled_sheets(book: CalamineWorkbook, options: ReadOptions) -> list[CalamineSheet]:
    if options.sheet not in (None, *book.sheet_names):
        raise ValueError(f"it has no sheet {options.sheet!r}; choose from {', '.join(book.sheet_names)}")
    names = book.sheet_names if options.sheet is None else [options.sheet]
    return [sheet for sheet in map(book.get_sheet_by_name, names) if sheet.start is not None]


def _choose_sheets(sheets: list[CalamineSheet], options: ReadOptions) -> list[CalamineSheet]:
    """The sheets that hold the one table of posts or claims."""
    heads = {sheet.name: _header_and_weight(sheet, options) for sheet in sheets}
    columns = {name: frozenset(map(plain_name, header)) for name, (header, _) in heads.items()}
    named = {name: header for name, (header, _) in heads.items() if is_header(header, options)}
    # One workbook may have the posts on one sheet and the claims on another.
    with_posts = [name for name, header in named.items() if "text" in find_roles(header)]
    asked = [name for name, header in named.items() if find_column(header, options.header_names[:1])]
    tables = asked or with_posts or list(named) or sorted(heads, key=lambda name: -heads[name][1])[:1]
    if len(kinds := {columns[name] for name in tables}) > 1:
        raise ValueError(f"the sheets {', '.join(tables)} hold different tables; keep one, or for posts give --sheet")
    return [sheet for sheet in sheets if columns[sheet.name] in kinds]


def sheet_extent(sheet: IO[bytes]) -> tuple[int, int, int]:
    """From the XML of a sheet: its last filled row and column, and the number of its filled cells."""
    rows = cells = 0
    letters: set[bytes] = set()
    rest = b""
    while chunk := sheet.read(_CHUNK_BYTES):
        xml, bracket, rest = (rest[-1000:] + chunk).rpartition(b">")
        places = _FILLED_CELL.findall(xml + bracket)
        cells += len(places)
        letters.update(column for column, _ in places)
        rows = max([rows, *map(int, {row for _, row in places})])
    return rows, max(map(_column_number, letters), default=0), cells


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _open_document_extents(content: IO[bytes]) -> Iterator[tuple[int, int, int]]:
    """The same for each sheet of an OpenDocument file, which writes a run of empty rows or cells once."""
    row = last_row = last_column = cells = 0
    for _, element in ElementTree.iterparse(content):
        tag = element.tag.rpartition("}")[2]
        if tag == "table-row":
            ends = accumulate(_repeats(cell, "columns") for cell in element)
            filled = [end for end, cell in zip(ends, element, strict=True) if len(cell)]
            row += _repeats(element, "rows")
            if filled:
                last_row, last_column, cells = row, max(last_column, filled[-1]), cells + len(filled)
            element.clear()
        elif tag == "table":
            yield last_row, last_column, cells
            row = last_row = last_column = cells = 0


def _repeats(element: ElementTree.Element, what: str) -> int:
    return next((int(count) for name, count in element.items() if name.endswith(f"number-{what}-repeated")), 1)


def _extents(archive: zipfile.ZipFile) -> Iterator[tuple[int, int, int]]:
    for part in archive.namelist():
        if re.search(r"worksheets/[^/]+\.xml$", part):
            with archive.open(part) as sheet:
                yield sheet_extent(sheet)
        elif part == "content.xml":
            with archive.open(part) as content, suppress(ElementTree.ParseError):  # which the library explains
                yield from _open_document_extents(content)


def refuse_stray_cells(archive: zipfile.ZipFile) -> None:
    for rows, columns, cells in _extents(archive):
        if rows * columns > max(_MOST_EMPTY_CELLS, _MOST_EMPTY_PER_FILLED * cells):
            raise ValueError(
                f"a sheet has {cells:,} filled cells but reaches to row {rows:,} and column {columns:,}; "
                "delete the stray cells far from its table, or save the table as CSV"
            )


def _joined(item: Record | Note | Skipped) -> Record | Note | Skipped:
    if isinstance(item, Record):
        for name in [name for name in item.values if CONTINUED in name]:
            if (start := name.rpartition(CONTINUED)[0]) in item.values and (rest := item.values.pop(name)) != "":
                item.values[start] = f"{item.values[start]}{rest}"
    return item


def read_workbook(stream: IO[bytes], options: ReadOptions) -> Iterator[Record | Note | Skipped]:
    try:
        book = CalamineWorkbook.from_filelike(stream)
        sheets = _filled_sheets(book, options)
    except CalamineError as error:
        raise ValueError(f"it cannot be opened as a workbook ({error}); save it again as xlsx or CSV") from error
    shown = {sheet.name for sheet in book.sheets_metadata if options.sheet or sheet.visible == SheetVisibleEnum.Visible}
    chosen = _choose_sheets([sheet for sheet in sheets if sheet.name in shown], options)
    for sheet in sheets:
        if sheet in chosen:
            rows = ((f"{sheet.name} row {number}", cells) for number, cells in enumerate(_rows(sheet), 1))
            yield from map(_joined, grid_records(rows, options))
        elif sheet.name in shown or is_header(_header_and_weight(sheet, options)[0], options):
            reason = "holds another table" if sheet.name in shown else "is hidden"
            yield Note(f"sheet {sheet.name!r} was not read, as it {reason}; --sheet chooses it")
