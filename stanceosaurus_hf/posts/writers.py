"""Rows to a file in the format that its extension names. A failed write leaves an earlier file as it was."""

import csv
import errno
import gzip
import os
import pickle
import re
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from filelock import FileLock

from ..notes import note
from .columns import holds_strings
from .records import CONTINUED, Row
from .tables import named_format
from .values import as_json, as_text, guard_formula, plain_value

XLSX_CELL_CHARACTERS = 32_767
_XLSX_ROWS = 1_048_575
_XLSX_COLUMNS = 16_384
_XLSX_EXACT_LIMIT = 10**15
# Only a number as a program prints one: 007, +1 and 1.50 are more likely codes.
_PLAIN_NUMBER = re.compile(r"(?!-0$)-?(0|[1-9][0-9]{0,10})(\.0|\.[0-9]{0,16}[1-9])?")
_DELIMITERS = {"csv": ",", "tsv": "\t"}
_BATCH_ROWS = 10_000
_NO_ROOM = (errno.ENOSPC, errno.EFBIG)


def output_format(path: str | Path) -> str:
    """The format that `write_rows` would use. Call it before long work, to refuse a bad path early."""
    path = Path(path)
    format = named_format(path)
    if format is None or (format in ("xlsx", "parquet") and path.suffix.lower() == ".gz"):
        raise ValueError(f"cannot tell which format {path} is; end it in .csv, .tsv, .xlsx, .jsonl, .json or .parquet")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder; name a file to write")
    return format


def check_outputs(outputs: Sequence[str | Path | None], inputs: Sequence[str | Path | None]) -> list[Path]:
    """The files to write, with their folders made. Call it before long work: none may be a file to read."""
    targets = [Path(path).resolve() for path in outputs if path is not None]
    for target in targets:
        if targets.count(target) > 1:
            raise ValueError(f"two outputs would both be {target}; give them different names")
        if target.is_dir():
            raise IsADirectoryError(f"{target} is a folder; name a file to write")
        if target.exists() and any(path and Path(path).exists() and target.samefile(path) for path in inputs):
            raise ValueError(f"{target} is an input of this run and would be overwritten; write to another name")
        target.parent.mkdir(parents=True, exist_ok=True)
    return targets


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has ended without an error."""
    path = Path(path).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with draft_folder(path) as folder:
        draft = folder / path.name
        try:
            if path.exists():
                draft.touch(path.stat().st_mode | 0o600)  # never open to more people than the file is
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        except OSError as error:
            if error.errno in _NO_ROOM and not error.filename:
                error.filename = path.name
            raise


@contextmanager
def draft_folder(path: Path) -> Iterator[Path]:
    """An empty folder beside `path`. On Windows, a file made in one of `tempfile`'s stays closed to other people."""
    prefix = f".writing-{zlib.crc32(os.fsencode(path.name)):08x}-"
    for left in path.parent.glob(f"{prefix}*"):  # by a run that was killed
        with suppress(OSError):
            with FileLock(left / ".lock", blocking=False):
                pass
            shutil.rmtree(left)
    folder = path.with_name(prefix + secrets.token_hex(4))
    (folder / "draft").mkdir(parents=True)
    try:
        with FileLock(folder / ".lock"):
            yield folder / "draft"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write_rows(
    path: str | Path,
    rows: Iterable[Row],
    columns: Sequence[str] | None = None,
    *,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write `columns`, by default every key that any row has. Memory does not grow with the rows.

    In a workbook, each column in `choices` gets a dropdown, and is added empty if the rows lack it.
    """
    format = output_format(path)
    with replacing(path) as draft, tempfile.TemporaryFile(dir=draft.parent) as spool:
        if columns is not None and format in _DELIMITERS:
            _write_delimited(draft, rows, columns, _DELIMITERS[format])
            return
        if columns is None:
            rows = map(plain_value, rows)
        else:
            names = list(zip(map(plain_value, columns), columns, strict=True))
            rows = ({plain: plain_value(row.get(name)) for plain, name in names} for row in rows)
        if format in ("json", "jsonl"):
            _write_json(draft, rows, as_list=format == "json")
            return
        kinds: dict[str, set[type]] = {plain_value(name): set() for name in columns or ()}
        if format == "parquet":
            _write_parquet(draft, _survey(rows, kinds, spool), kinds)
        elif format == "xlsx":
            _write_xlsx(draft, _survey(map(_continued, rows), kinds, spool), list(kinds), choices or {})
        else:
            _write_delimited(draft, _survey(rows, kinds, spool), list(kinds), _DELIMITERS[format])


def _batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    rows = iter(rows)
    return iter(lambda: list(islice(rows, _BATCH_ROWS)), [])


def _kind(value: Any) -> type:
    """The value's type, or `object` for one that Parquet gets as text."""
    if isinstance(value, list):
        return list if all(isinstance(item, str) for item in value) else object
    return object if isinstance(value, int) and abs(value) >= 2**63 else type(value)


def _survey(rows: Iterable[Row], kinds: dict[str, set[type]], spool: IO[bytes]) -> Iterator[Row]:
    """Fill `kinds` with each column's types, which a header needs before the first row, and give the rows again."""
    count = 0
    for batch in _batches(rows):
        for row in batch:
            for name, value in row.items():
                kinds.setdefault(name, set()).add(_kind(value))
        pickle.dump(batch, spool)
        count += 1
    spool.seek(0)
    return (row for _ in range(count) for row in pickle.load(spool))


def _open_text(path: Path, encoding: str) -> IO[str]:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "wt", encoding=encoding, newline="", compresslevel=6)
    return path.open("w", encoding=encoding, newline="")


def _write_json(path: Path, rows: Iterable[Row], as_list: bool) -> None:
    lines = map(as_json, rows)
    with _open_text(path, "utf-8") as file:
        if as_list:
            file.write("[")
            file.writelines(f"{',' if number else ''}\n{line}" for number, line in enumerate(lines))
            file.write("\n]\n")
        else:
            file.writelines(f"{line}\n" for line in lines)


def _write_delimited(path: Path, rows: Iterable[Row], columns: Sequence[str], delimiter: str) -> None:
    with _open_text(path, "utf-8") as file:
        file.write("\ufeff")  # without the mark, Excel garbles all but ASCII
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_delimited_cell, columns))
        writer.writerows(map(_delimited_cell, map(row.get, columns)) for row in rows)


def _delimited_cell(value: Any) -> object:
    """Most cells need nothing done, and are known quickly."""
    if type(value) is str:
        if not value or (value[0].isalnum() and value.isascii()):
            return value
    elif value is None or (type(value) is float and 0 < value < 1):
        return value
    elif type(value) is bool:
        return "true" if value else "false"
    return guard_formula(as_text(plain_value(value)))


def _write_parquet(path: Path, rows: Iterable[Row], kinds: dict[str, set[type]]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def arrow_type(found: set[type]) -> pa.DataType:
        found = found - {type(None)}
        if found == {int, float}:
            return pa.float64()
        simple = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), list: pa.list_(pa.string())}
        return simple.get(found.pop(), pa.string()) if len(found) == 1 else pa.string()

    schema = pa.schema({name: arrow_type(found) for name, found in kinds.items()})
    with pq.ParquetWriter(path, schema) as writer:
        for batch in _batches(rows):
            table = {}
            for field in schema:
                values = [row.get(field.name) for row in batch]
                convert = as_text if field.type == pa.string() else float if field.type == pa.float64() else None
                table[field.name] = [convert(v) if convert and v is not None else v for v in values]
            writer.write_table(pa.table(table, schema=schema))


def _continued(row: Row) -> Row:
    """What a cell of a workbook cannot hold goes on in further columns, which reading joins again."""
    for name, value in list(row.items()):
        if isinstance(value, str | list | dict) and len(text := as_text(value)) > XLSX_CELL_CHARACTERS // 2:
            size = XLSX_CELL_CHARACTERS // (2 if max(text) > "\uffff" else 1)  # an emoji counts twice
            if len(text.encode("utf-16-le")) > 2 * XLSX_CELL_CHARACTERS:
                for part, start in enumerate(range(0, len(text), size)):
                    row[name + (f"{CONTINUED}{part})" if part else "")] = text[start : start + size]
    return row


def _write_xlsx(path: Path, rows: Iterable[Row], columns: list[str], choices: Mapping[str, Sequence[str]]) -> None:
    import xlsxwriter

    if long := [name for name in columns if name.endswith(f"{CONTINUED}1)")]:
        note(f"a text too long for one cell of a workbook goes on in the column {long[0]!r}")
    columns = list(dict.fromkeys([*columns, *choices]))
    if len(columns) > _XLSX_COLUMNS:
        raise ValueError(f"{len(columns):,} columns do not fit in a sheet; write .csv, .jsonl or .parquet instead")
    book = xlsxwriter.Workbook(str(path), {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True})
    bold, text_format = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    rows = iter(rows)
    first = next(rows, None)
    while first is not None or not book.worksheets():
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for index, name in enumerate(columns):
            sheet.set_column(index, index, 60 if name.lower().endswith(("text", "claim")) else 20)
            _write_text_cell(sheet, 0, index, name, bold)
        line = 0
        for line, row in enumerate(() if first is None else chain([first], islice(rows, _XLSX_ROWS - 1)), 1):
            for index, name in enumerate(columns):
                _write_cell(sheet, line, index, name, row.get(name), text_format)
        if line and columns:
            sheet.autofilter(0, 0, line, len(columns) - 1)
            for name, options in choices.items():
                index = columns.index(name)
                sheet.data_validation(1, index, line, index, {"validate": "list", "source": list(options)})
        first = next(rows, None)
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def _write_cell(sheet: Any, line: int, index: int, name: str, value: Any, text_format: Any) -> None:
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value) and not (holds_strings(name) or CONTINUED in name):
        value = float(value)  # a CSV file has only text, and text does not sort by size
    if isinstance(value, bool):
        sheet.write_boolean(line, index, value)
    elif isinstance(value, int | float) and abs(value) < _XLSX_EXACT_LIMIT:
        sheet.write_number(line, index, value)
    elif text := as_text(value):
        _write_text_cell(sheet, line, index, text, text_format)


def _write_text_cell(sheet: Any, line: int, index: int, text: str, text_format: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own rich-text XML, and would write it unescaped.
        sheet.write_rich_string(line, index, text[0], text[1], text[2:], text_format)
    else:
        sheet.write_string(line, index, text, text_format)
