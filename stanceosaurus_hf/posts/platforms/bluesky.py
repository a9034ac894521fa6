"""Bluesky post records, post views, feeds, threads, and Jetstream and Tap events as rows."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from ..privacy import CONTEXT_SIGNED_IN_ONLY, SIGNED_IN_ONLY
from ..records import Row

_POST = "app.bsky.feed.post"
_COUNTS = {"likeCount": "like_count", "repostCount": "repost_count", "replyCount": "reply_count"}
_VIEWS = ("app.bsky.feed.defs#", "app.bsky.unspecced.defs#threadItem")
_EVENTS = ("commit", "identity", "account", "sync")
_EARLY_EVENTS = ("com", "id", "acc")  # as Jetstream named them until late 2024


def _part(value: Any, *path: str) -> Row:
    """The object at the path, or an empty one: any client can write a record, and nobody checks its shape."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _type(value: Row) -> str:
    return str(value.get("$type") or value.get("py_type") or "").removesuffix("#main")


def _record(post: Row) -> Row:
    """The post record itself, which `listRecords` keeps under `value` and a view under `record`."""
    inner = _part(post, "record") or _part(post, "value")
    if _type(inner) == _POST or (f"/{_POST}/" in str(post.get("uri")) and "text" in inner):
        return inner
    return post if _type(post) == _POST else {}


def _event(document: Row) -> Row | None:
    """A change to an account or its records, from either version of Jetstream or from Tap."""
    if _type(payload := _part(document, "payload") or document).startswith("network.bsky.jetstream."):
        return payload
    if "did" in document and (document.get("kind") in _EVENTS or document.get("type") in _EARLY_EVENTS):
        return {"did": document["did"], "time_us": document.get("time_us")} | _part(document, "commit")
    kind = document.get("type")
    return document[kind] if kind in ("record", "identity", "user") and "did" in _part(document, kind) else None


def _time_received(event: Row) -> str | None:
    """Of a new post in the live stream. Jetstream's second version also archives posts that it saw years late."""
    if event.get("operation") == "create" and isinstance(microseconds := event.get("time_us"), int):
        return f"{datetime.fromtimestamp(microseconds // 10**6, UTC):%Y-%m-%dT%H:%M:%SZ}"
    return None


def is_bluesky(document: Row) -> bool:
    if _event(document) is not None or _record(document) or _record(_part(document, "post")):
        return True
    inner = _part(document, "record") or _part(document, "value")
    return _type(document).startswith(_VIEWS) or _type(inner).startswith("app.bsky.")


def bluesky_rows(document: Row) -> Iterator[Row]:
    """None for a like, a deletion or anything else that is not a post."""
    if "py_type" in document:
        document = _as_the_api_spells_it(document)
    if (event := _event(document)) is not None:
        post = event | {"uri": f"at://{event.get('did')}/{event.get('collection', _POST)}/{event.get('rkey')}"}
        if _record(post):
            yield _post_row(post | {"indexedAt": _time_received(event)})
    elif _part(document, "value", "post"):
        yield from bluesky_rows(document["value"])
    elif "post" in document:
        if document.get("parent"):
            yield from bluesky_rows(document["parent"])
        row = _post_row(document["post"], _part(document, "reply", "parent"))
        yield row | _repost(row, _part(document, "reason"))
        for reply in document.get("replies") or []:
            yield from bluesky_rows(reply)
    elif _record(document) or _type(document).endswith(("#notFoundPost", "#blockedPost")):
        yield _post_row(document)


def _as_the_api_spells_it(value: Any) -> Any:
    """The Python SDK's `model_dump` writes `createdAt` as `created_at`."""
    if isinstance(value, list):
        return list(map(_as_the_api_spells_it, value))
    if not isinstance(value, dict):
        return value
    names = ("$type" if name == "py_type" else re.sub(r"_(\w)", lambda m: m[1].upper(), name) for name in value)
    return dict(zip(names, map(_as_the_api_spells_it, value.values()), strict=True))


def _text(record: Row) -> str:
    """The text with its links whole. Apps shorten them, and give the address in a facet that counts bytes."""
    text = record.get("text", "").encode()
    links = [
        (start, end, feature["uri"].encode())
        for facet in record.get("facets") or []
        if isinstance(start := _part(facet, "index").get("byteStart"), int)
        and isinstance(end := _part(facet, "index").get("byteEnd"), int)
        for feature in facet.get("features") or []
        if isinstance(_part(feature).get("uri"), str)
    ]
    parts, done = [], 0
    for start, end, address in sorted(links):
        if done <= start < end and start < len(text):
            shown = text[start:end]
            is_address = b"." in shown and shown.removesuffix("…".encode()).rstrip(b".").lower() in address.lower()
            parts += [text[done:start], address if is_address else shown + b" " + address]
            done = end
    return b"".join([*parts, text[done:]]).decode(errors="ignore")


def _repost(row: Row, reason: Row) -> Row:
    """A feed shows a repost as the original, with who reposted it and when."""
    if not (account := _part(reason, "by")):
        return {}
    return {
        "id": reason.get("uri") or f"{row['id']}#{account['did']}",
        "parent_id": None,
        "created_at": reason.get("indexedAt"),
        "author": account.get("handle") or account["did"],
        "original_author": row["author"],
    } | ({"warning": SIGNED_IN_ONLY} if _is_for_the_signed_in(account) else {})


def _is_for_the_signed_in(view: Row) -> bool:
    """The request is a label, which an account puts on its profile or on one post."""
    labels = [_part(label) for part in (view, _part(view, "author")) for label in part.get("labels") or []]
    return any(label.get("val") == "!no-unauthenticated" and not label.get("neg") for label in labels)


def post_url(uri: str) -> str:
    account, _, key = uri.removeprefix("at://").partition(f"/{_POST}/")
    return f"https://bsky.app/profile/{account}/post/{key}" if key else ""


def _post_row(post: Row, parent: Row | None = None) -> Row:
    record, parent = _record(post), parent or {}
    title = (_part(record, "embed", "external") or _part(record, "embed", "media", "external")).get("title")
    quoted = _part(post, "embed", "record", "record") or _part(post, "embed", "record")  # the first beside a picture
    uri = post.get("uri") or ""
    account = uri.removeprefix("at://").partition(f"/{_POST}/")[0]
    row = {
        "id": uri,
        "text": _text(record),
        "parent_id": _part(record, "reply", "parent").get("uri"),
        "parent_text": _text(_record(parent)),
        "link_titles": [title] if title else [],
        "created_at": post.get("indexedAt") or record.get("createdAt"),  # an author can type any `createdAt`
        "author": _part(post, "author").get("handle") or account,
        "url": post_url(uri),
    }
    counts = {name: post[field] for field, name in _COUNTS.items() if field in post}
    row |= counts | {"platform": "bluesky", "quoted_text": _text(_part(quoted, "value"))}
    if _is_for_the_signed_in(post):
        return row | {"warning": SIGNED_IN_ONLY}
    return row | ({"warning": CONTEXT_SIGNED_IN_ONLY} if any(map(_is_for_the_signed_in, (parent, quoted))) else {})
