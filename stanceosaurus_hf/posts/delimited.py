"""CSV and TSV."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import IO

import clevercsv

from .columns import names_content
from .grids import HEADER_SEARCH_ROWS, GridRow, grid_records, is_header
from .records import MAX_RECORD_CHARACTERS, ReadOptions, Record
from .streams import read_lines
from .values import unguard_formula

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 100
_SAMPLE_LINE_CHARACTERS = 2000
_NO_DELIMITER = "\x1f"


def _sample(text: IO[str]) -> list[str]:
    lines = (line for line in read_lines(text) if line.strip() and len(line) < _SAMPLE_LINE_CHARACTERS)
    return [line.rstrip("\r\n") for line in islice(lines, _SAMPLE_LINES)]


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


def _find_dialect(text: IO[str], options: ReadOptions) -> tuple[str, int]:
    """The delimiter and the quoting."""
    lines = _sample(text)
    one_column = bool(lines) and names_content(lines[0].strip('" '), options.header_names)
    start = _header_line(lines[:2] if one_column else lines, options)
    if one_column and start is None and not options.delimiter:
        return _NO_DELIMITER, csv.QUOTE_MINIMAL
    # Posts are full of punctuation, so only what the header has can be the delimiter.
    header = "".join(lines) if start is None else lines[start]
    candidates = [mark for mark in options.delimiter or _DELIMITERS if mark in header]
    sample = "\n".join(lines[start or 0 :])
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates) if candidates else None
    sniffed = dialect.delimiter if dialect else None
    delimiter = options.delimiter or sniffed or max(candidates, key=header.count, default=_NO_DELIMITER)
    unquoted = delimiter == "\t" and '"' in sample and dialect is not None and dialect.quotechar != '"'
    return delimiter, csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL


def _rows(text: IO[str], delimiter: str, quoting: int) -> Iterator[GridRow]:
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for line in read_lines(text):
            last_line = line
            yield line

    reader = csv.reader(lines(), delimiter=delimiter, quoting=quoting, strict=True)  # type: ignore[arg-type]
    while True:
        number = reader.line_num + 1
        try:
            yield f"line {number}", [unguard_formula(cell) for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > number:  # the quote has swallowed the rows after it
                raise ValueError(
                    f'the quote opened on line {number} is not closed; close it, or double it ("")'
                ) from error
            problem = 'a stray quote; put quotes round the cell and double ("") those inside it'
            yield Record({"unread_line": last_line.rstrip("\r\n")}, f"line {number}", problem)


def read_delimited(text: IO[str], options: ReadOptions) -> Iterator[Record]:
    if options.delimiter is not None and len(options.delimiter) != 1:
        raise ValueError(f"the delimiter {options.delimiter!r} is not one character; give one such as ';'")
    return grid_records(_rows(text, *_find_dialect(text, options)), options)
