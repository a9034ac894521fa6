"""The rows inside a JSON document: itself, those that it wraps, or a platform's posts."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ..columns import find_roles, names_content
from ..nested import lists_replies
from ..platforms import bluesky, facebook, mastodon, reddit, telegram, x_api, x_v1, youtube
from ..profiles import MAYBE_TEXT, TEXT, cell_kind, name_words
from ..records import ReadOptions, Record, Row, Skipped, platform_record
from ..values import as_text
from .json_documents import WRAPPERS, BrokenLine

# A format's name, what recognises a document of it, and what gives that document's posts.
_PLATFORMS: list[tuple[str, Callable[[Row], bool], Callable[[Row], Iterable[Row | Skipped]]]] = [
    ("X API v1.1 or archive", x_v1.is_v1_tweet, lambda tweet: [x_v1.v1_row(tweet)]),
    ("X API v1.1 or archive", x_v1.is_stream_notice, lambda notice: []),
    ("X API v2", x_api.is_tweet, lambda tweet: [x_api.tweet_row(tweet)]),
    ("X API v2", x_api.is_page, x_api.page_rows),
    ("Bluesky", bluesky.is_bluesky, bluesky.bluesky_rows),
    ("Reddit", reddit.is_thing, reddit.thing_rows),
    ("Mastodon", mastodon.is_status, lambda status: [mastodon.status_row(status)]),
    ("Mastodon", mastodon.is_notification, mastodon.notification_rows),
    ("Mastodon", mastodon.is_activity, mastodon.activity_rows),
    ("Telegram", telegram.is_telegram, telegram.telegram_rows),
    ("Facebook's download", facebook.is_entry, facebook.entry_rows),
    ("YouTube Data API", youtube.is_api_comment, youtube.api_rows),
    ("yt-dlp", youtube.is_ytdlp_info, youtube.ytdlp_rows),
]
# Most rows are a plain table's, and need not be shown to every platform: only those that nest, or have one of these.
_FLAT_POSTS = ("$type", "py_type", "type", "kind", "webpage_url")
_PARTS_OF_AN_ERROR = {"error", "error_description", "message", "reason", "code", "status", "$type"}


def json_records(place: str, document: Any, options: ReadOptions) -> list[Record | Skipped]:
    if document is None:
        return [Record({}, place)]
    if isinstance(document, BrokenLine):
        return [Record({"unread_line": document.text}, place, document.reason)]
    if isinstance(document, list) and not all(isinstance(item, dict | list) for item in document):
        return [Record({"unread_line": as_text(document)}, place, "a list of cells without their names")]
    try:
        return list(_records(place, document, options))
    except (KeyError, TypeError, AttributeError) as error:
        return [Record({"unread_line": as_text(document)}, place, f"not in the shape that its API gives ({error})")]


def _records(place: str, document: Any, options: ReadOptions) -> Iterator[Record | Skipped]:
    if isinstance(document, list):
        for item in document:
            yield from json_records(place, item, options)
    elif isinstance(document, str):
        yield Record({"text": document}, place)
    elif not isinstance(document, dict):
        yield Record({"unread_line": as_text(document)}, place, "neither an object nor a text")
    elif "error" in document and document.keys() <= _PARTS_OF_AN_ERROR:
        yield Record({"unread_line": as_text(document)}, place, "an error from the API, not a post")
    elif {dict, list}.isdisjoint(map(type, document.values())) and document.keys().isdisjoint(_FLAT_POSTS):
        yield Record(document, place)
    elif {"source_platform", "timestamp_collected", "data"} <= document.keys():
        raise ValueError("it is a Zeeschuimer capture; upload it to 4CAT, and give the CSV file that 4CAT makes of it")
    elif platform := next((entry for entry in _PLATFORMS if entry[1](document)), None):
        rows = list(platform[2](document)) or [Skipped("likes, deletions and other events that are not posts")]
        yield from (row if isinstance(row, Skipped) else platform_record(row, place, platform[0]) for row in rows)
    elif document.keys() - {"meta", "__twarc"} == {"errors"}:
        yield Record({"unread_line": as_text(document["errors"])}, place, "an error from the API, not a post")
    elif document.keys() <= {"meta", "__twarc"}:  # a page without results
        yield Record({}, place)
    elif rows_inside := _data_frame(document, options):
        yield from _records(place, rows_inside, options)
    elif names := _wrappers(document, options):
        for name in names:
            yield from _records(place, document[name], options)
        for name in _lists_of_rows(document, options):
            if name not in names:
                yield Skipped(f"the list {name!r}", len(document[name]))
    else:
        yield Record(document, place)


def _data_frame(document: Row, options: ReadOptions) -> list[Row] | None:
    """The rows of a table that pandas wrote by columns, as it does by default, by index, or split."""
    if isinstance(document.get("columns"), list) and isinstance(cells := document.get("data"), list):
        rows = [dict(zip(document["columns"], row, strict=False)) for row in cells if isinstance(row, list)]
        return rows or None
    parts = list(document.values())
    content = next((document[name] for name in document if names_content(name, options.header_names)), None)
    if all(isinstance(part, dict) for part in parts):
        if content is None:
            are_rows = len(parts) > 1 and all(key.isdigit() or _is_row(row, options) for key, row in document.items())
            return [_with_key(key, row) for key, row in document.items()] if are_rows else None
        is_index = all(map(str.isdigit, content)) if len(parts) == 1 else not _is_row(content, options)
        if is_index and all(part.keys() == content.keys() for part in parts):
            return [{name: column[index] for name, column in document.items()} for index in content]
    elif content and len(parts) > 1 and all(isinstance(part, list) and len(part) == len(content) for part in parts):
        has_sentences = any(isinstance(text, str) and " " in text for text in content)  # not the words of one text
        return [dict(zip(document, row, strict=True)) for row in zip(*parts, strict=True)] if has_sentences else None
    return None


def _with_key(key: str, row: Row) -> Row:
    """A long key is the post's id, and a short one its place."""
    is_an_id = len(key) > 9 and cell_kind(key) in ("number", "code")
    return {"id": key} | row if is_an_id and "id" not in find_roles(row) else row


def _is_row(item: Row, options: ReadOptions) -> bool:
    texts = {name: value for name, value in item.items() if isinstance(value, str)}
    return any(names_content(name, options.header_names) for name in texts) or any(
        not {*TEXT, *MAYBE_TEXT}.isdisjoint(name_words(name)[-1:]) and cell_kind(text) == "prose"
        for name, text in texts.items()
    )


def _lists_of_rows(document: Row, options: ReadOptions) -> list[str]:
    firsts = {name: value[0] for name, value in document.items() if isinstance(value, list) and value}
    return [name for name, first in firsts.items() if isinstance(first, dict) and _is_row(first, options)]


def _wrappers(document: Row, options: ReadOptions) -> list[str]:
    """The names under which a document such as {"posts": [...]} keeps its rows; none if it is a row itself."""
    nested = {name: value for name, value in document.items() if isinstance(value, dict | list)}
    with_rows = _lists_of_rows(document, options)
    texts = {name for name in document.keys() - nested.keys() if names_content(name, options.header_names)}
    circumstances = find_roles(document).keys() & {"id", "author", "created_at", "url"}
    may_wrap = "id" not in document and texts <= {"message"}
    deeper = [
        name
        for name, value in nested.items()
        if may_wrap and isinstance(value, dict) and not _is_row(value, options) and _wrappers(value, options)
    ]
    envelopes = deeper if len(circumstances) < 2 else []  # even under a name such as "post"
    if "id" not in document and not nested.keys().isdisjoint(WRAPPERS) and (with_rows or envelopes):
        texts.discard("message")  # an API's "OK"
    is_post = _is_row(document, options) and len(circumstances) > 1
    is_post = is_post and all(lists_replies(name) or name in document[name][0] for name in with_rows)
    has_parts = "selftext" in document or any(map(names_content, nested.keys() - {*WRAPPERS, *envelopes}))
    if texts or is_post or has_parts:  # such as Reddit's awards, or the parts of a text
        return []
    if {"ancestors", "descendants"} <= nested.keys():  # Mastodon's thread
        return [name for name in ("ancestors", "status", "descendants") if name in nested]
    if wrapper := next((name for name in WRAPPERS if name in nested), None):
        return [wrapper, *(name for name in with_rows if lists_replies(name))]
    lists = [name for name, value in nested.items() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len({frozenset(document[name][0]) for name in with_rows}) == 1:  # several are a list for each query or thread
        return with_rows
    if "id" in document or _is_row(document, options):
        return []
    return lists if len(lists) == 1 else deeper if len(deeper) == 1 and not lists else []
