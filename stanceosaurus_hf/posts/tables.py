"""Rows from a file in any supported format."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from ..notes import note
from .formats.delimited import read_delimited
from .formats.json_documents import holds_json_lines, read_json, read_json_lines
from .formats.json_records import json_records
from .formats.sniffing import WHATSAPP, sniff_format
from .formats.streams import (
    STANDARD_INPUT,
    as_text_stream,
    find_encoding,
    first_bytes,
    open_bytes,
    open_unpacked,
    read_lines,
    unpacking,
    without_fence,
)
from .platforms.whatsapp import chat_records
from .platforms.x_archive import archive_tweets, files_beside, tweet_files
from .records import A_POST_A_LINE, FORMATS, Note, ReadOptions, Record, Row, Skipped
from .values import plain_row, with_string_ids

_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}
_EXTENSIONS = {"ndjson": "jsonl", "jsonld": "json", "tab": "tsv"} | {name: name for name in FORMATS if name != "txt"}
_COMPRESSED = re.compile(r"\.(gz|zst|zstd|bz2|xz)$")
_FORMAT_NAMES = {"xlsx": "a workbook", "jsonl": "JSON Lines", "parquet": "Parquet", "txt": A_POST_A_LINE}


@dataclass(frozen=True)
class GivenRows:
    """Rows from Python, which are read as those of a JSON Lines file are."""

    rows: Iterable[Row]

    def __str__(self) -> str:
        return "the rows given"


Item = Record | Note | Skipped
Source = str | Path | GivenRows


def read_rows(path: str | Path, options: ReadOptions | None = None) -> Iterator[Row]:
    """Stream a file's rows, with ids and texts as strings. Blank rows are skipped; an unreadable one is an error."""
    return (record.values for record in readable_records(path, options))


def readable_records(path: str | Path, options: ReadOptions | None = None) -> Iterator[Record]:
    """The rows of `read_rows`, each with its place and format."""
    for record in read_records(path, options):
        if record.problem:
            raise ValueError(f"{source_name(path)}, {record.place}: {record.problem}; correct or remove that row")
        if record.values:
            yield record


def read_records(path: Source, options: ReadOptions | None = None) -> Iterator[Record]:
    """Stream every row of a file, the blank and the unreadable ones too. The path "-" is standard input."""
    skipped: Counter[str] = Counter()
    try:
        with ExitStack() as opened:
            format, items = _open(path, options or ReadOptions(), opened)
            described = _FORMAT_NAMES.get(format, format.upper())
            for item in items:
                if isinstance(item, Record):
                    item.format = item.format or described
                    if format not in ("csv", "tsv", "txt"):  # which have only texts
                        item.values = (plain_row if format == "parquet" else with_string_ids)(item.values)
                    yield item
                elif isinstance(item, Note):
                    note(f"{source_name(path)}: {item.text}")
                else:
                    skipped[item.what] += item.count
    except UnicodeError as error:
        encoding = getattr(error, "encoding", "Unicode")
        message = f"part of it is not {encoding} text; save it as UTF-8, or give --encoding"
        raise ValueError(f"{source_name(path)}: {message}") from error
    except ValueError as error:
        raise ValueError(f"{source_name(path)}: {error}") from error
    for what, count in skipped.items():
        note(f"{source_name(path)}: left out {what} ({count:,})")


def source_name(path: Source) -> str:
    return "standard input" if str(path) == STANDARD_INPUT else str(path)


def named_format(path: str | Path) -> str | None:
    """The format that the extension settles; .txt does not, since Excel saves tables under it."""
    return _EXTENSIONS.get(Path(str(path).lower().removesuffix(".gz")).suffix.lstrip("."))


def _open(path: Source, options: ReadOptions, opened: ExitStack) -> tuple[str, Iterable[Item]]:
    """The format that the file is read as, and its items, which can be read until `opened` is closed."""
    if isinstance(path, GivenRows):
        return "json", _read_documents(((f"row {n}", plain_row(row)) for n, row in enumerate(path.rows, 1)), options)
    if options.format not in (None, *FORMATS):
        raise ValueError(f"there is no format {options.format!r}; choose from {', '.join(FORMATS)}")
    if not options.format and (others := files_beside(Path(path))):
        return "json", _read_x_archive([str(path), *others], open_bytes, options)
    stream, name = opened.enter_context(open_unpacked(path))
    name = _COMPRESSED.sub("", name.lower())
    if not (signature := first_bytes(stream)[:4]):
        return "", ()
    format = options.format or _SIGNATURES.get(signature) or named_format(name)
    if format == "parquet":
        from .formats.parquet import read_parquet

        return format, read_parquet(stream)
    if format == "xlsx":
        return format, _read_zip(stream, options)
    encoding = options.encoding or find_encoding(stream)
    if not options.encoding and not encoding.startswith("utf"):
        guess = f"it is not Unicode and was read as {encoding}; if letters look wrong, give --encoding"
        note(f"{source_name(path)}: {guess}")
    text = without_fence(opened.enter_context(as_text_stream(stream, encoding)))
    format = format or sniff_format(text, options, Path(name).suffix)
    if format in ("json", "jsonl"):
        if holds_json_lines(text, is_named_so=format == "jsonl"):
            return "jsonl", _read_documents(read_json_lines(text), options)
        return "json", _read_documents(read_json(text), options)
    if format == WHATSAPP:
        return format, chat_records(read_lines(text))
    if format == "txt":
        lines = enumerate(map(str.strip, read_lines(text)), 1)
        return format, (Record({"text": line} if line else {}, f"line {number}") for number, line in lines)
    return format, read_delimited(text, replace(options, delimiter="\t") if options.format == "tsv" else options)


def _read_documents(documents: Iterable[tuple[str, Any]], options: ReadOptions) -> Iterator[Item]:
    return (item for place, document in documents for item in json_records(place, document, options))


def _read_zip(stream: IO[bytes], options: ReadOptions) -> Iterator[Item]:
    """X's archive, or else a workbook."""
    from .formats.workbooks import read_workbook, refuse_stray_cells

    if zipfile.is_zipfile(stream):
        with unpacking(), zipfile.ZipFile(stream) as archive:
            if tweet_files(archive.namelist()):
                yield from _read_x_archive(archive.namelist(), archive.open, options)
                return
            refuse_stray_cells(archive)
    stream.seek(0)
    yield from read_workbook(stream, options)


def _read_x_archive(
    names: list[str], open_file: Callable[[str], AbstractContextManager[IO[bytes]]], options: ReadOptions
) -> Iterator[Item]:
    def items(name: str) -> Iterator[Row]:
        with open_file(name) as stream, io.TextIOWrapper(stream, "utf-8") as text:
            yield from (item for _, item in read_json(text))

    try:
        for number, tweet in enumerate(archive_tweets(names, items), 1):
            yield from json_records(f"item {number}", tweet, options)
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(
            f"it is not in the shape of X's archive ({error}); give tweets.js in a folder of its own"
        ) from error
