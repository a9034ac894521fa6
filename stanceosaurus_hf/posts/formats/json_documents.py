"""JSON and JSON Lines, a document at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import IO, Any

import ijson

from ..columns import names_content
from ..records import MAX_NESTING, MAX_RECORD_CHARACTERS
from ..values import plain_value, too_deep
from .streams import read_lines

# The keys under which a document keeps its rows.
WRAPPERS = (
    "data", "posts", "tweets", "statuses", "feed", "records", "items", "orderedItems", "results", "rows", "claims",
    "thread", "tweet",
)  # fmt: skip
# X's archive is JSON after `window.YTD.tweets.part0 =`.
SCRIPT_START = re.compile(r"""\s*(?:(?:var|let|const) )?[\w.$]+\s*=\s*(?=\[\s*[{\]"]|\{\s*")""")

# Python writes an empty cell of a table as NaN, which JSON lacks. Only a name's closing quote can come before it thus.
_NOT_A_NUMBER = re.compile(r"""(?<=[^\\\s,:\[{]":)\s*(NaN|-?Infinity)""")
_decode = json.JSONDecoder(strict=False).decode
_CHUNK_CHARACTERS = 1 << 16
_LONG_LIST = 5000  # more than any page of an API, whose posts need the rest of their page


@dataclass(frozen=True)
class BrokenLine:
    text: str
    reason: str


def _parse_line(line: str) -> Any:
    try:
        return plain_value(_decode(line))
    except json.JSONDecodeError as error:
        return BrokenLine(line.rstrip("\r\n"), f"not valid JSON ({error.msg})")
    except RecursionError:
        raise too_deep() from None


def holds_json_lines(text: IO[str], is_named_so: bool) -> bool:
    """Whether the file starts with a whole object on one line and goes on, whatever its extension says.

    Otherwise .jsonl is believed, unless the file is laid out over many lines, as `jq` prints it, or is one list.
    """
    text.seek(0)
    lines = (line.strip("\ufeff \t\r\n") for line in iter(lambda: text.readline(MAX_RECORD_CHARACTERS), ""))
    first, second = islice(chain(filter(None, lines), ["", ""]), 2)
    if second and first.startswith("{") and isinstance(_parse_line(first), dict):
        return True
    return is_named_so and first != "{" and not first.startswith("[")


def read_json_lines(text: IO[str]) -> Iterator[tuple[str, Any]]:
    """Each line's place and its document: None for a blank line, a BrokenLine for one that does not parse."""
    for number, line in enumerate(read_lines(text), 1):
        yield f"line {number}", _parse_line(line) if line.strip() else None


def read_json(text: IO[str]) -> Iterator[tuple[str, Any]]:
    """The items of a top-level list one by one, and any other document whole.

    A document with a long list of posts comes several times, each with a part of that list.
    """
    number = 0
    try:
        for number, document in enumerate(_documents(_events(text)), 1):
            yield f"item {number}", document
    except ijson.JSONError as error:
        detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise ValueError(f"it is not valid JSON ({detail.splitlines()[0].strip()}); export it again") from error
    except OverflowError:
        limit = f"the limit of {MAX_RECORD_CHARACTERS:,} characters"
        raise ValueError(f"item {number + 1} has a text over {limit}; shorten or remove it") from None


def _events(text: IO[str]) -> Iterator[tuple[str, Any]]:
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    text.seek(0)
    chunk = text.read(_CHUNK_CHARACTERS).lstrip("\ufeff")
    script = SCRIPT_START.match(chunk)
    chunk = chunk[script.end() :] if script else chunk
    unfinished = 0
    while chunk:
        # The parser reads an unfinished text from its start with each chunk, so the chunks grow with it.
        following = text.read(max(_CHUNK_CHARACTERS, unfinished))
        if following and (end := chunk.rfind(",") + 1):  # so that a name and its NaN stay together
            chunk, following = chunk[:end], chunk[end:] + following
        chunk = _NOT_A_NUMBER.sub("null", chunk) if "NaN" in chunk or "Infinity" in chunk else chunk
        parser.send((chunk.rstrip("; \r\n") if script and not following else chunk).encode())
        unfinished = 0 if events else unfinished + len(chunk)
        if unfinished > MAX_RECORD_CHARACTERS:
            raise OverflowError
        yield from events
        events.clear()
        chunk = following
    parser.close()
    yield from events


def _documents(events: Iterable[tuple[str, Any]]) -> Iterator[Any]:
    open_values: list[Any] = []  # the lists and objects that are not closed yet, outermost first
    keys: list[str | None] = []  # under which each of them lies
    key = None
    for event, value in events:
        if event == "map_key":
            key = value
            continue
        if event in ("end_map", "end_array"):
            value, key = open_values.pop(), keys.pop()
        else:
            value = {} if event == "start_map" else [] if event == "start_array" else value
            if open_values and isinstance(open_values[-1], dict):
                open_values[-1][key] = value
            elif open_values:
                open_values[-1].append(value)
            if event in ("start_map", "start_array"):
                open_values.append(value)
                keys.append(key)
                if len(open_values) > MAX_NESTING:
                    raise too_deep()
                continue
        if not open_values:
            if not isinstance(value, list):
                yield plain_value(value)
        elif isinstance(items := open_values[-1], list):
            if len(open_values) == 1:
                yield plain_value(items.pop())
            elif len(items) > _LONG_LIST and isinstance(value, dict) and _lists_posts(keys, value):
                last = items.pop()
                yield plain_value(open_values[0])
                _forget_finished(open_values)
                items[:] = [last]


def _lists_posts(keys: list[str | None], item: dict[str, Any]) -> bool:
    if len(keys) > 2:
        return keys[-1] == "messages" and "date" in item  # a chat in the export of a Telegram account
    return keys[-1] in WRAPPERS or any(map(names_content, item))


def _forget_finished(open_values: list[Any]) -> None:
    """Empty the lists and objects that have been given out already. Names and ids stay."""
    for outer, inner in pairwise(open_values):
        if isinstance(outer, list):
            outer[:] = [inner]
            continue
        for name, value in outer.items():
            # The `includes` of a page are needed for all of its posts.
            if value is not inner and isinstance(value, dict | list if len(open_values) > 2 else list):
                outer[name] = type(value)()
