"""Rows from a file in any supported format."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from ..notes import note
from .formats.delimited import read_delimited
from .formats.json_documents import holds_json_lines, read_json, read_json_lines
from .formats.json_records import json_records
from .formats.sniffing import WHATSAPP, sniff_format
from .formats.streams import (
    STANDARD_INPUT,
    as_text_stream,
    find_encoding,
    open_bytes,
    open_unpacked,
    read_lines,
    unpacking,
)
from .platforms.whatsapp import chat_rows
from .platforms.x_archive import archive_tweets, files_beside, tweet_files
from .records import A_POST_A_LINE, FORMATS, Note, ReadOptions, Record, Row, Skipped, platform_record
from .values import plain_row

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
        for format, item in _read_path(path, options or ReadOptions()):
            if isinstance(item, Note):
                note(f"{source_name(path)}: {item.text}")
            elif isinstance(item, Skipped):
                skipped[item.what] += item.count
            else:
                format = item.format or _FORMAT_NAMES.get(format, format.upper())
                yield Record(plain_row(item.values), item.place, item.problem, format, item.known)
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


def _read_path(path: Source, options: ReadOptions) -> Iterator[tuple[str, Item]]:
    """Each item, after the format that it was read as."""
    if isinstance(path, GivenRows):
        for number, row in enumerate(path.rows, 1):
            yield from (("json", item) for item in json_records(f"row {number}", plain_row(row), options))
        return
    if not options.format and (others := files_beside(Path(path))):
        files = [str(path), *others]
        yield from (("json", item) for item in _read_x_archive(files, open_bytes, options))
        return
    with open_unpacked(path) as (stream, name):
        yield from _read_stream(stream, _COMPRESSED.sub("", name.lower()), options)


def _read_stream(stream: IO[bytes], name: str, options: ReadOptions) -> Iterator[tuple[str, Item]]:
    if options.format not in (None, *FORMATS):
        raise ValueError(f"there is no format {options.format!r}; choose from {', '.join(FORMATS)}")
    signature = stream.read(4)
    stream.seek(0)
    if not signature:
        return
    format = options.format or _SIGNATURES.get(signature) or named_format(name)
    if format == "parquet":
        from .formats.parquet import read_parquet

        yield from ((format, item) for item in read_parquet(stream))
    elif format == "xlsx":
        yield from ((format, item) for item in _read_zip(stream, options))
    else:
        encoding = options.encoding or find_encoding(stream)
        if not options.encoding and not encoding.startswith("utf"):
            yield "", Note(f"it is not Unicode and was read as {encoding}; if letters look wrong, give --encoding")
        with as_text_stream(stream, encoding) as text:
            format = format or sniff_format(text, options, Path(name).suffix)
            if format in ("json", "jsonl"):
                format = "jsonl" if holds_json_lines(text) or (format == "jsonl" and not _is_indented(text)) else "json"
            yield from ((format, item) for item in _read_text(text, format, options))


def _read_zip(stream: IO[bytes], options: ReadOptions) -> Iterator[Item]:
    """X's archive, or else a workbook."""
    if zipfile.is_zipfile(stream):
        with unpacking(), zipfile.ZipFile(stream) as archive:
            if tweet_files(archive.namelist()):
                yield from _read_x_archive(archive.namelist(), archive.open, options)
                return
    from .formats.workbooks import read_workbook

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


def _read_text(text: IO[str], format: str, options: ReadOptions) -> Iterator[Item]:
    if format in ("json", "jsonl"):
        for place, document in read_json_lines(text) if format == "jsonl" else read_json(text):
            yield from json_records(place, document, options)
    elif format == WHATSAPP:
        for place, row in chat_rows(read_lines(text)):
            yield row if isinstance(row, Skipped) else platform_record(row, place, "WhatsApp")
    elif format == "txt":
        for number, line in enumerate(read_lines(text), 1):
            yield Record({"text": line.strip()} if line.strip() else {}, f"line {number}")
    else:
        yield from read_delimited(text, replace(options, delimiter="\t") if options.format == "tsv" else options)


def _is_indented(text: IO[str]) -> bool:
    """Whether a .jsonl file is really JSON laid out over many lines, as `jq` prints it, or one list."""
    text.seek(0)
    start = text.readline(100).strip("\ufeff \t\r\n")
    return start == "{" or start.startswith("[")
