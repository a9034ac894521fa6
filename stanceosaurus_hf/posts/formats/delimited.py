"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from ..columns import names_content
from ..records import MAX_RECORD_CHARACTERS, Note, ReadOptions, Record, Skipped
from ..values import unguard_formula
from .grids import HEADER_SEARCH_ROWS, GridRow, grid_records, is_header
from .streams import read_lines

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 50
_SAMPLE_LINE_CHARACTERS = 4000
_QUOTING_SAMPLE_ROWS = 100_000
_NO_DELIMITER = "\x1f"
_ID = re.compile(r"[\w:/.-]{0,60}\d[\w-]{0,20}")


def _sample(text: IO[str]) -> list[str]:
    lines = islice(filter(str.strip, read_lines(text)), _SAMPLE_LINES)
    return [line[:_SAMPLE_LINE_CHARACTERS].rstrip("\r\n").replace("\0", "") for line in lines]


def _header_line(lines: list[str], options: ReadOptions) -> int | None:
    for index, line in enumerate(lines[:HEADER_SEARCH_ROWS]):
        for delimiter in options.delimiter or _DELIMITERS:
            cells = [cell.strip('" ') for cell in line.split(delimiter)]
            if len(cells) > 1 and is_header(cells, options):
                return index
    return None


def starts_with_header(text: IO[str], options: ReadOptions) -> bool:
    """Whether a file that could be a post a line is a table, as Excel's "Unicode Text" is."""
    lines = _sample(text)
    if not lines:
        return False
    start = _header_line(lines[:4], options)
    # "Great post, message me" is a post; a header has no space after its separators.
    return names_content(lines[0].strip('" '), options.header_names) or (start is not None and ", " not in lines[start])


def _find_dialect(text: IO[str], options: ReadOptions) -> dict[str, Any]:
    """The arguments of `csv.reader`."""
    lines = _sample(text)
    one_column = bool(lines) and names_content(lines[0].strip('" '), options.header_names)
    start = _header_line(lines[:2] if one_column else lines, options)
    # Posts are full of punctuation, so only what the header has can be the delimiter.
    header = lines[start] if start is not None else "" if one_column else "".join(lines)
    marks = [mark for mark in options.delimiter or _DELIMITERS if mark in header]
    delimiter = max(marks, key=header.count, default=_NO_DELIMITER)
    if len(marks) > 1:
        import clevercsv  # takes half a second

        sniffed = clevercsv.Detector().detect("\n".join(lines[start or 0 :]), delimiters=marks)
        delimiter = (sniffed and sniffed.delimiter) or delimiter
    is_spaced = any(0 < line.count(delimiter) == line.count(f"{delimiter} ") for line in lines[:1])
    return {
        "delimiter": options.delimiter or delimiter,
        "quoting": csv.QUOTE_NONE if _is_unquoted(text, delimiter, start or 0) else csv.QUOTE_MINIMAL,
        "skipinitialspace": f"{delimiter} " in header if start is not None else is_spaced,
    }


def _is_unquoted(text: IO[str], delimiter: str, title_lines: int) -> bool:
    """Whether quotes are just characters, as in many TSV files: each line is a whole row, which they would spoil."""

    def lines() -> Iterator[str]:
        return islice(filter(str.strip, read_lines(text)), title_lines, title_lines + 1 + _QUOTING_SAMPLE_ROWS)

    count, width, has_quotes = 0, next(lines(), "").count(delimiter), False
    for line in lines():
        if line.count(delimiter) != width:
            return False
        count, has_quotes = count + 1, has_quotes or '"' in line
    if not has_quotes:
        return False
    reader = csv.reader(read_lines(text), delimiter=delimiter, strict=True)
    rows, joins_lines, failure = 0, False, None
    try:
        for cells in islice(reader, _QUOTING_SAMPLE_ROWS):
            content = "".join(cells)
            rows += bool(content.strip())
            joins_lines = joins_lines or "\n" in content
    except csv.Error as error:
        failure = str(error)
    if joins_lines and width:
        for end in (0, -1):
            if all(_ID.fullmatch(line.rstrip("\r\n").split(delimiter)[end]) for line in islice(lines(), 1, None)):
                return True  # each line has its own id, so these quotes pair up by chance
    if failure is None:
        return False
    was_cut_in_last_row = "end of data" in failure and rows == title_lines + count - 1
    return delimiter == "\t" or not was_cut_in_last_row


def _rows(text: IO[str], dialect: dict[str, Any], swallowing: list[int]) -> Iterator[GridRow]:
    """`swallowing` gets the first line at which a quoted cell holds what looks like further rows."""
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for line in read_lines(text):
            last_line = line
            yield line

    reader = csv.reader(lines(), strict=True, **dialect)
    while True:
        number = reader.line_num + 1
        try:
            cells = next(reader)
            if reader.line_num > number and not swallowing and _holds_rows(cells, dialect["delimiter"]):
                swallowing.append(number)
            yield f"line {number}", list(map(unguard_formula, cells)) if "'" in "".join(cells) else cells
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > number:  # the quote has swallowed the rows after it
                raise ValueError(
                    f'the quote opened on line {number} is not closed; close it, or double it ("")'
                ) from error
            problem = 'a stray quote; put quotes round the cell and double ("") those inside it'
            if "end of data" in str(error):
                problem = "the file ends inside a quote, as if it were cut short"
            yield Record({"unread_line": last_line.rstrip("\r\n")}, f"line {number}", problem)


def _holds_rows(cells: list[str], delimiter: str) -> bool:
    """Posts rarely hold tabs, let alone as many on each line as a row has."""
    lines = delimiter.join(cells).splitlines()
    return delimiter == "\t" and len(cells) > 1 and all(line.count("\t") == len(cells) - 1 for line in lines)


def read_delimited(text: IO[str], options: ReadOptions) -> Iterator[Record | Note | Skipped]:
    if options.delimiter is not None and len(options.delimiter) != 1:
        raise ValueError(f"the delimiter {options.delimiter!r} is not one character; give one such as ';'")
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    swallowing: list[int] = []
    yield from grid_records(_rows(text, _find_dialect(text, options), swallowing), options)
    for line in swallowing:
        yield Note(f'the quote opened on line {line} may have joined several rows into one; if so, double it ("")')
