"""What every reader takes and gives, and the limits that they share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]
Cells = Callable[[str], Any]  # a row's cell by its column's name, spelled in any way; None if there is none

# What results and reports hold of every post, whatever its file called them.
POST_FIELDS = (
    "id", "platform", "created_at", "author", "original_author", "url", "likes", "shares", "text", "parent_text",
    "quoted_text", "link_titles",
)  # fmt: skip
FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "txt")
DATE_ORDERS = ("day-first", "month-first")

A_POST_A_LINE = "a post a line"
CUT_SHORT = "the text is cut short"
CONTINUED = " (continued "  # in the name of a workbook's column that holds the rest of a long text

MAX_POST_CHARACTERS = 100_000
MAX_RECORD_CHARACTERS = 32_000_000  # one line or cell; a full page of the X API is about 2 million
MAX_NESTING = 256


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for what is otherwise worked out from the file."""

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_names: tuple[str, ...] = ()  # names that mark the header row, besides the usual ones
    date_order: str | None = None  # one of DATE_ORDERS


@dataclass(slots=True)
class Record:
    """One row of a file. It is blank when it has neither values nor a problem."""

    values: Row
    place: str  # such as "line 12", for messages
    problem: str | None = None
    format: str = ""  # in words, such as "CSV" or "Telegram"
    known: Row = field(default_factory=dict)  # the fields that a platform's reader found, beyond the row


def with_warnings(warning: str, *more: str) -> str:
    """A `warning` cell, which holds each once."""
    return "; ".join(filter(None, dict.fromkeys([*warning.split("; "), *more])))


def platform_record(row: Row, place: str, format: str) -> Record:
    """A platform's post. What is said about it, and not in it, stays out of the columns of results files."""
    values = dict(row)
    known = {name: values.pop(name, None) for name in ("platform", "original_author", "quoted_text", "warning")}
    return Record(values, place, None, format, known)


@dataclass(frozen=True)
class Skipped:
    """Part of an export that is not a post."""

    what: str  # in the plural
    count: int = 1


@dataclass(frozen=True)
class Note:
    """Something that the user should know about how a file was read."""

    text: str


@dataclass
class Post:
    values: Row  # the row as its file has it
    fields: Row  # the same under our names
    source: str
    problem: str | None = None
    place: str = ""  # such as "line 12", for messages
    is_built: bool = False  # whether a platform's reader made `values`, which the file has in another shape

    @property
    def is_empty(self) -> bool:
        return not (self.fields["text"].strip() or self.fields["link_titles"])
