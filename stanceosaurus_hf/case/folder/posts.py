"""A case's posts: each once, with its newest counts."""

import json
from collections.abc import Iterator
from functools import lru_cache

from ...posts.fields import post_fields
from ...posts.ids import platforms_agree, thread_key
from ...posts.records import CUT_SHORT, Post, Row
from ...posts.values import plain_value
from ..identity import digest, post_name
from .database import Folder

_BLANK = post_fields({})
_READ_IN_PAIRING = ("text", "parent_text", "link_titles", "quoted_text", "domain", "parent_id", "url")
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_origin = lru_cache(maxsize=1)(digest)
_GONE = ("[deleted]", "[removed]")
_LARGEST_REACH = 2**62

_SELECT = """
SELECT posts.number, body.text, body.json, parent.text FROM posts CROSS JOIN bodies AS body USING (number)
LEFT JOIN bodies AS parent ON parent.number = posts.parent WHERE {} ORDER BY posts.number
"""


def _post(text: str, body: str, parent_text: str | None = None) -> Post:
    values, fields, source, *problem = json.loads(body)
    fields = {**_BLANK, "link_titles": [], "text": text, "parent_text": parent_text or "", **fields}
    return Post(values, fields, source, *problem)


def stored_posts(folder: Folder, condition: str = "1", *parameters: object) -> Iterator[tuple[int, Post]]:
    """The posts with their numbers, in order of arrival, and with `parent_text` filled in from the thread."""
    for number, *parts in folder.database.execute(_SELECT.format(condition), parameters):
        yield number, _post(*parts)


def stored_post(folder: Folder, number: int) -> Post:
    return next(stored_posts(folder, "posts.number = ?", number))[1]


def shown_id(folder: Folder, number: int, post: Post) -> str:
    return post.fields["id"] or (str(number) if folder.is_temporary else f"post-{number}")


def posts_with_id(folder: Folder, post_id: str) -> list[tuple[int, Post]]:
    """`post-N` names any post by its number, as `shown_id` does for one without an id."""
    found = list(stored_posts(folder, "posts.key = ?", thread_key(post_id)))
    if not found and post_id.startswith("post-"):
        found = list(stored_posts(folder, "posts.number = ?", post_id.removeprefix("post-")))
    return found


def words_digest(text: str) -> bytes:
    """Finds a post by its text, though a spreadsheet has changed its line ends."""
    return digest(*text.split())


class Arrivals:
    """Stores the posts of one addition."""

    def __init__(self, folder: Folder, addition: int, restore: bool) -> None:
        self._folder, self._addition, self._restore = folder, addition, restore
        self._execute = folder.database.execute
        self.new = self.repeats = self.edited = self.left_out = 0

    def store(self, post: Post) -> int | None:
        """The post's number, or None if it is unreadable or had been deleted. A temporary case takes every row."""
        name, platform = post_name(post.fields), post.fields["platform"]
        if self._folder.is_temporary:
            return self._insert(post, name)
        if post.problem:
            return None
        if self._stays_deleted(name, platform):
            self.left_out += 1
            return None
        for number, other in self._execute("SELECT number, platform FROM posts WHERE name = ?", (name,)).fetchall():
            if platforms_agree(platform, other):
                self.repeats += 1
                self._update(number, post)
                return number
        return self._insert(post, name)

    def _insert(self, post: Post, name: bytes) -> int | None:
        self.new += 1
        origin, scope, platform = _origin(self._addition, post.source), post.fields["scope"], post.fields["platform"]
        identity = b"" if self._folder.is_temporary else digest(name.hex(), platform)  # as reviews name it
        row = identity, name, scope, origin, self._addition, *_indexed(post)
        number = self._execute(
            "INSERT INTO posts (identity, name, scope, origin, addition, platform, key, parent_key, words, reach) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            row,
        ).lastrowid
        self._execute("INSERT INTO bodies VALUES (?, ?, ?)", (number, *_body(post)))
        self._execute("INSERT INTO unpaired VALUES (?)", (number,))
        return number

    def _stays_deleted(self, name: bytes, platform: str) -> bool:
        platforms = self._execute("SELECT platform FROM deleted_posts WHERE name = ?", (name,)).fetchall()
        deleted = [other for [other] in platforms if platforms_agree(platform, other)]
        for other in deleted if self._restore else ():
            self._execute("DELETE FROM deleted_posts WHERE name = ? AND platform = ?", (name, other))
        return bool(deleted) and not self._restore

    def _update(self, number: int, arrived: Post) -> None:
        known = _post(*self._execute("SELECT text, json FROM bodies WHERE number = ?", (number,)).fetchone())
        post = _merged(known, arrived)
        if post == known:
            return
        start = " ".join(known.fields["text"].rstrip("….").split())
        self.edited += not " ".join(post.fields["text"].split()).startswith(start)
        self._execute(
            "UPDATE posts SET platform = ?, key = ?, parent_key = ?, words = ?, reach = ? WHERE number = ?",
            (*_indexed(post), number),
        )
        self._execute("UPDATE bodies SET text = ?, json = ? WHERE number = ?", (*_body(post), number))
        if post.fields["parent_id"] != known.fields["parent_id"]:
            self._execute("UPDATE posts SET parent = NULL WHERE number = ?", (number,))
        if any(post.fields[name] != known.fields[name] for name in _READ_IN_PAIRING):
            self._execute("INSERT OR IGNORE INTO unpaired VALUES (?)", (number,))


def _indexed(post: Post) -> tuple[str, str | None, str | None, bytes, int]:
    fields = post.fields
    key, parent_key = thread_key(fields["id"]), thread_key(fields["parent_id"])
    reach = min((fields["shares"] or 0) + (fields["likes"] or 0), _LARGEST_REACH)
    return fields["platform"], key, parent_key, words_digest(fields["text"]), reach


def _body(post: Post) -> tuple[str, str]:
    fields = {name: value for name, value in post.fields.items() if name != "text" and value != _BLANK.get(name)}
    body = [post.values, fields, plain_value(post.source), *filter(None, [post.problem])]
    return post.fields["text"], _as_json(body)


def _filled(row: Row) -> Row:
    return {name: value for name, value in row.items() if value not in (None, "", [])}


def _merged(known: Post, arrived: Post) -> Post:
    """What the later row says wins, but for a text that has since been deleted, or that this export cut short."""
    values, fields = _filled(arrived.values), _filled(arrived.fields)
    before, now = known.fields["text"], arrived.fields["text"]
    is_cut = (now.endswith(("…", "...")) or arrived.fields["warning"] == CUT_SHORT) and len(now) < len(before)
    if before.strip() and (is_cut or now.strip() in ("", *_GONE)):
        values = {name: value for name, value in values.items() if value != now and value not in _GONE}
        fields = {
            name: value for name, value in fields.items() if name not in ("text", "warning") and value not in _GONE
        }
    else:
        fields["warning"] = arrived.fields["warning"]
    return Post(known.values | values, known.fields | fields, known.source)


def delete_post(folder: Folder, number: int) -> None:
    """All that stays is a digest, by which later exports are known to hold it."""
    for statement in (
        "INSERT OR IGNORE INTO deleted_posts SELECT name, platform FROM posts WHERE number = ?",
        "INSERT OR IGNORE INTO unpaired SELECT number FROM posts WHERE parent = ?",
        "UPDATE posts SET parent = NULL WHERE parent = ?",
        *(f"DELETE FROM {table} WHERE post = ?" for table in ("pairs", "own_claims", "unpaired")),
        *(f"DELETE FROM {table} WHERE number = ?" for table in ("posts", "bodies")),
    ):
        folder.database.execute(statement, (number,))
