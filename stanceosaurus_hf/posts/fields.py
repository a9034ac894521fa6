"""A row's fields under our names, whatever its file calls them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any

from .addresses import read_address
from .choosing.choice import choose_columns
from .columns import USUAL_NAMES, Columns, find_columns, find_roles, plain_name
from .ids import thread_key
from .markup import decoded
from .nested import flattened
from .placeholders import DELETED, is_deletion
from .platforms.layouts import find_layout
from .platforms.x_text import retweet_marks, tweet_warning, without_retweet_mark
from .privacy import PRIVACY_WARNINGS
from .records import CUT_SHORT, MAX_POST_CHARACTERS, Row
from .values import MISSING, as_count, as_text, as_text_list

POST_COLUMNS = (
    "id", "text", "parent_id", "created_at", "author", "url", "likes", "shares", "platform", "original_author",
    "parent_text", "quoted_text", "link_titles", "chat_id", "warning",
)  # fmt: skip

_GUARDED = re.compile(r"""=?"([^"]+)"|'(\d+)""")  # how tools keep a spreadsheet from taking an id for a number
_GROUPED_ID = re.compile(r"\d{1,3}([,.\s]\d{3}){4,}")  # as a spreadsheet may format a number
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
_SITES = {
    "x.com": "x", "twitter.com": "x", "bsky.app": "bluesky", "reddit.com": "reddit", "youtube.com": "youtube",
    "facebook.com": "facebook", "instagram.com": "instagram", "tiktok.com": "tiktok",
}  # fmt: skip
_HOST = re.compile(r"https?://(?:www\.|mobile\.|old\.|m\.)?([^/]+)")
_LASTING = (CUT_SHORT, *PRIVACY_WARNINGS)
_TEXTS = ("text", "parent_text", "quoted_text", "thread_text", "reposted_text")
_PARTS = {"time", "thread_id", "thread_text", "reposted_text"}
_OURS = {"original_author", "platform", "warning"}  # they mark a file of ours, whose texts are decoded already
_EMPTY = (None, "")
_NO_COUNT = (*_EMPTY, 0, "0")  # in the columns of the networks that a post is not on
_NO_FIELDS: Row = dict.fromkeys(USUAL_NAMES, "") | {"likes": None, "shares": None, "warning": ""}


class Plan:
    """How to read the rows that have the same columns.

    The user's columns come first, then a known tool's, then those `chosen` from the rows, then the usual ones.
    """

    def __init__(
        self, names: tuple[str, ...], overrides: Mapping[str, str], chosen: Columns, is_table: bool = True
    ) -> None:
        columns: Columns = {role: (name,) for role, name in find_roles(names, overrides).items()}
        self._settled = set(overrides)  # the roles whose columns the layout does not get to combine
        self.layout = layout = find_layout(set(names) - set(chosen.get("thread_id", ()))) if is_table else None
        tools = layout.columns if layout else {}
        for role, wanted in (*chosen.items(), *tools.items()):
            present = wanted if all(name in names for name in wanted) else find_columns(names, wanted)
            if role not in self._settled and (present or not wanted):
                columns[role] = present
        for role in {"text", "id"}.intersection(names, tools).difference(self._settled):
            if role not in tools[role]:  # added by a person, or by us
                columns[role] = (role,)
                self._settled.add(role)
        self.columns = {role: found for role, found in columns.items() if found}
        self._spelled = {plain_name(name): name for name in reversed(names)}
        self._steps = [
            (role, found[0], found[1:], _READERS.get(role, _stripped)) for role, found in self.columns.items()
        ]
        self._decode = layout.decode if layout else decoded
        self._encoded = [
            role for role in _TEXTS if role in self.columns and is_table and (layout or not _OURS.issubset(names))
        ]
        self._has_parts = not _PARTS.isdisjoint(self.columns)

    def fields(self, row: Row, known: Row | None = None) -> Row:
        """`known` is what a platform's reader found, beyond the row."""
        fields: Row = _NO_FIELDS.copy()
        fields["link_titles"] = []
        for role, name, others, read in self._steps:
            cell = row[name]
            if others and cell in (gaps := _NO_COUNT if read is as_count else _EMPTY):
                cell = next((row[other] for other in others if row[other] not in gaps), cell)
            fields[role] = read(cell)
        if known:
            fields |= {
                role: _READERS.get(role, _stripped)(value) for role, value in known.items() if role not in self._settled
            }
        if self.layout and self.layout.platform == "x":
            fields["warning"] = tweet_warning(fields["text"])
        for role in self._encoded:
            fields[role] = self._decode(fields[role])
        if self._has_parts:
            _join_the_parts(fields)
        if self.layout:
            derived = self.layout.derive(fields, lambda name: row.get(self._spelled.get(plain_name(name), name)))
            fields.update({role: value for role, value in derived.items() if role not in self._settled})
        check_length(max(fields["text"], fields["parent_text"], fields["claim"], key=len))
        # Some tools give a first post itself as its parent, or 0.
        if fields["parent_id"] == fields["id"] or (fields["parent_id"] == "0" and len(fields["id"]) > 9):
            fields["parent_id"] = ""
        if fields["text"].startswith("RT @"):
            self._read_retweet(fields)
        elif is_deletion(fields["text"]):
            fields.update(text="", warning=DELETED)
        if written := row.get("warning"):  # in a file of ours, whose text may no longer show it
            fields["warning"] = "; ".join(kind for kind in _LASTING if kind in as_text(written)) or fields["warning"]
        fields["platform"] = self._platform(fields)
        return fields

    def _read_retweet(self, fields: Row) -> None:
        is_known = self.layout and fields["original_author"] and "text" not in self._settled
        for name, value in retweet_marks(fields["text"]).items():
            fields[name] = fields[name] or value
        if is_known and not fields["warning"]:
            fields["text"] = without_retweet_mark(fields["text"])

    def _platform(self, fields: Row) -> str:
        if named := fields["platform"].lower() or (self.layout and self.layout.platform):
            return "x" if named == "twitter" else named
        if not (url := fields["url"]) or not (host := _HOST.match(url)):
            return ""
        is_own_address = self.layout or (f"/{fields['id']}" in url if fields["id"] else read_address(url))
        return _SITES.get(host[1], "") if is_own_address else ""


def post_fields(row: Row, overrides: Mapping[str, str] | None = None) -> Row:
    """Every role of `USUAL_NAMES`: a string, empty if the row lacks it, and a `warning` about the post.

    `link_titles` is a list. `likes` and `shares` are numbers or None. A lone row's columns are known by name alone.
    """
    row = flattened(row)
    return _plan_by_names(tuple(row), tuple((overrides or {}).items())).fields(row)


@lru_cache(maxsize=256)
def _plan_by_names(names: tuple[str, ...], overrides: tuple[tuple[str, str], ...]) -> Plan:
    is_known = find_layout(names) is not None
    chosen = choose_columns([dict.fromkeys(names)], dict(overrides)).columns if is_known else {}
    return Plan(names, dict(overrides), chosen, is_table=is_known)


def _text(cell: Any) -> str:
    return cell if type(cell) is str else "" if isinstance(cell, dict | list) else as_text(cell)


def _other_text(cell: Any) -> str:
    return "" if (text := _text(cell)) in MISSING else text


def _stripped(cell: Any) -> str:
    text = _text(cell).strip()
    return guarded[1] or guarded[2] if text[:1] in "=\"'" and (guarded := _GUARDED.fullmatch(text)) else text


def _code(cell: Any) -> str:
    """An id, a date or an address."""
    if type(cell) is str and (not cell or cell.isdigit()):
        return cell
    text = _stripped(cell)
    return "" if text in MISSING else re.sub(r"\D", "", text) if _GROUPED_ID.fullmatch(text) else text


def _account(cell: Any) -> str:
    if isinstance(cell, dict):
        cell = next(
            (cell[name] for name in ("username", "screen_name", "handle", "acct", "name") if name in cell), None
        )
    return _stripped(cell)


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(_TEXTS, _other_text),
    **dict.fromkeys(("id", "parent_id", "thread_id", "created_at", "url", "original_author"), _code),
    "text": _text, "claim": lambda cell: _text(cell).strip(), "author": _account, "link_titles": as_text_list,
    "likes": as_count, "shares": as_count,
}  # fmt: skip


def _join_the_parts(fields: Row) -> None:
    """A time of day in a column of its own, the post that a row passes on, and the one that a comment's row repeats."""
    time = fields.pop("time", "")
    if time and (day := fields["created_at"].removesuffix("T00:00:00")) and ":" not in day and _TIME_OF_DAY.match(time):
        fields["created_at"] = f"{day} {time}"
    if reposted := fields.pop("reposted_text", ""):
        if not fields["text"].strip() or fields["text"].startswith(("RT @", reposted[:30])):
            fields.update(
                text=reposted,
                original_author=fields["original_author"] or retweet_marks(fields["text"]).get("original_author", ""),
            )
        else:  # with words of its own
            fields.update(quoted_text=fields["quoted_text"] or reposted, original_author="")
    post_id, post = fields.pop("thread_id", ""), fields.pop("thread_text", "")
    if post and not (fields["text"].strip() or fields["id"]):  # a post without comments
        fields.update(id=post_id, text=post)
    elif not fields["parent_id"] or thread_key(fields["parent_id"]) == thread_key(post_id):
        fields.update(parent_id=fields["parent_id"] or post_id, parent_text=fields["parent_text"] or post)


def post_row(fields: Row) -> Row:
    """A post as `read` writes it, which any command reads back as the same post."""
    row = {name: fields["scope" if name == "chat_id" else name] for name in POST_COLUMNS}
    return {name: None if value == "" and name != "text" else value for name, value in row.items()}


def check_length(text: str) -> None:
    if len(text) > MAX_POST_CHARACTERS:
        raise ValueError(
            f"a text of {len(text):,} characters is over the limit of {MAX_POST_CHARACTERS:,}; shorten or remove it"
        )


def missing_column(role: str, columns: Iterable[str], remedy: str) -> str:
    names = [name[:40] for name in columns]
    listed = ", ".join(map(repr, names[:20])) + (", ..." if len(names) > 20 else "")
    return f"has no {role} column (its columns: {listed}); {remedy}"
