"""Paths, compressed files and standard input as streams of bytes or text."""

import bz2
import gzip
import io
import lzma
import math
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from ..records import MAX_RECORD_CHARACTERS
from .archives import only_table

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STANDARD_INPUT = "-"

_SAMPLE_BYTES = 1 << 20
# Unicode, and the code pages that Excel uses for the languages that the models read.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "cp1251", "cp1256"]
_MOST_NOISE = 0.2
_OPENING_FENCE = re.compile(r"\ufeff?```\w*\s*")
_DAMAGED = "the compressed data is damaged or cut short; copy it again"
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # as Reddit's dumps need
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": lambda stream: zstd.open(stream, options=_LONG_WINDOW),
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """The file's content, unpacked, in a stream that can be rewound."""
    try:
        with open_unpacked(path) as (stream, _):
            yield stream
    except ValueError as error:
        raise ValueError(f"{Path(path).name}: {error}") from error


@contextmanager
def open_unpacked(path: str | Path) -> Iterator[tuple[IO[bytes], str]]:
    """The stream of `open_bytes`, and the name of what it holds, which in a zip file is not the file's own."""
    with ExitStack() as stack:
        stream, name = stack.enter_context(_open_seekable(path)), str(path)
        if first_bytes(stream).startswith(b"PK") and zipfile.is_zipfile(stream):
            with unpacking():
                archive = stack.enter_context(zipfile.ZipFile(stream))
            if member := only_table(archive.namelist()):
                stack.enter_context(unpacking())
                stream, name = stack.enter_context(archive.open(member)), member
        elif name.lower().endswith(".zip"):
            raise ValueError(_DAMAGED)
        start = first_bytes(stream)
        for signature, decompress in _COMPRESSIONS.items():
            if re.match(signature, start):
                stack.enter_context(unpacking())
                stream = stack.enter_context(decompress(stream))
        yield stream, name


def first_bytes(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(10)
    stream.seek(0)
    return start


@contextmanager
def unpacking() -> Iterator[None]:
    """Explains a failure to unpack, which each library reports in its own way."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile, lzma.LZMAError, zstd.ZstdError) as error:
        raise ValueError(_DAMAGED) from error
    except RuntimeError as error:
        if "encrypted" not in str(error) and "compression" not in str(error):
            raise
        raise ValueError("the zip file is locked, or packed in an unusual way; unpack it first") from error
    except OSError as error:
        if str(error) != "Invalid data stream":  # bz2
            raise
        raise ValueError(_DAMAGED) from error


@contextmanager
def _open_seekable(path: str | Path) -> Iterator[IO[bytes]]:
    is_file = str(path) != STANDARD_INPUT and Path(path).is_file()
    with Path(path).open("rb") if is_file else tempfile.TemporaryFile() as stream:
        if not is_file:
            _copy(path, stream)
        yield stream


def _copy(path: str | Path, target: IO[bytes]) -> None:
    """Copy standard input or a pipe, which can be read only once."""
    if str(path) == STANDARD_INPUT:
        shutil.copyfileobj(sys.stdin.buffer, target)
    elif not Path(path).exists():
        raise FileNotFoundError(f"{path} does not exist; check the path")
    elif Path(path).is_dir():
        raise IsADirectoryError(f"{path} is a folder; name the files in it")
    else:
        with Path(path).open("rb") as pipe:
            shutil.copyfileobj(pipe, target)


def find_encoding(stream: IO[bytes]) -> str:
    sample = stream.read(_SAMPLE_BYTES)
    stream.seek(0)
    if len(sample) == _SAMPLE_BYTES and b"\0" not in sample:
        sample = sample.rstrip(bytes(range(0x80, 0x100)))  # the cut may fall inside a UTF-8 character
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # Emoji and mixed scripts look like noise to the library, so Unicode is accepted however messy it is.
    plausible = [match for match in matches if match.encoding.startswith("utf") or match.chaos < _MOST_NOISE]
    if not plausible:
        raise ValueError("it is not text in a known encoding; save it as UTF-8, or give --encoding")
    return min(plausible, key=lambda match: not match.encoding.startswith("utf")).encoding


def as_text_stream(stream: IO[bytes], encoding: str) -> IO[str]:
    try:
        return io.TextIOWrapper(stream, encoding=encoding, newline="")
    except LookupError:
        raise ValueError(f"there is no encoding called {encoding!r}; try utf-8, utf-16 or cp1252") from None


def without_fence(text: IO[str]) -> IO[str]:
    """What was copied from a chat or a README, without the ``` lines round it. The other lines keep their numbers."""
    text.seek(0)
    if not _OPENING_FENCE.fullmatch(text.readline(_SAMPLE_BYTES)):
        return text
    fenced = text.read(MAX_RECORD_CHARACTERS)
    return text if text.read(1) else io.StringIO("\n" + fenced.rstrip().removesuffix("```"), newline="")


def read_lines(text: IO[str]) -> Iterator[str]:
    """The lines from the start, with their endings and without byte-order marks."""
    text.seek(0)
    for number, line in enumerate(iter(lambda: text.readline(MAX_RECORD_CHARACTERS), ""), 1):
        if len(line) == MAX_RECORD_CHARACTERS:
            limit = f"the limit of {MAX_RECORD_CHARACTERS:,} characters"
            raise ValueError(f"line {number} is over {limit}; put one post a line")
        yield line.lstrip("\ufeff")
