"""A case's threads: linking replies whenever their parents arrive, and what a reply takes from above."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import filterfalse, groupby, islice
from operator import itemgetter

from ...posts.records import Row
from ...posts.threads import Place, find_parents
from .files import Folder
from .posts import shown_id, stored_post

_BARE_WORDS, _BARE_BYTES, _MOST_ANCESTORS = 6, 72, 100
_STEPS_KEPT = 16_384
_MAY_BE_NAME_OR_LINK = re.compile(r"[@/]|www\.", re.IGNORECASE)
_PLACE = """post.number, post.platform, post.origin, post.words,
    (SELECT group_concat(claim) FROM own_claims WHERE own_claims.post = post.number)"""
_IS_ORPHAN = "post.parent IS NULL AND post.parent_key IS NOT NULL AND post.parent_key IS NOT post.key"
_ADDRESS = "json_extract(json, '$[1].url')"
# The new replies, and the earlier ones that name a new post by its id or its address.
_ORPHANS = f"""
SELECT post.parent_key, post.scope, {_PLACE} FROM posts AS post WHERE {_IS_ORPHAN} AND post.number IN (
    SELECT post FROM unpaired
    UNION SELECT post.number FROM posts AS post INDEXED BY orphans WHERE {_IS_ORPHAN} AND post.parent_key IN (
        SELECT key FROM unpaired CROSS JOIN posts ON number = post
        UNION SELECT {_ADDRESS} FROM unpaired CROSS JOIN bodies ON number = post
    )
) ORDER BY +post.parent_key, post.scope
"""
_ANSWERS_AN_ADDRESS = """
SELECT 1 FROM posts WHERE parent IS NULL AND parent_key IS NOT NULL AND parent_key >= 'http' AND parent_key < 'httq'
"""
_WITH_ADDRESS = f"SELECT {_PLACE} FROM bodies CROSS JOIN posts AS post USING (number) WHERE {_ADDRESS} = ?"
_WITH_KEY = f"SELECT {_PLACE} FROM posts AS post WHERE key = ? AND scope = ?"

# A reply inherits claims from above, so a change reaches down its thread, and needs the posts further up.
_FIND_THREADS = """
INSERT INTO threads WITH RECURSIVE
    below (post) AS (SELECT post FROM unpaired UNION SELECT number FROM below CROSS JOIN posts ON parent = post),
    above (post) AS (
        SELECT post FROM below UNION SELECT parent FROM above CROSS JOIN posts ON number = post WHERE parent IS NOT NULL
    )
SELECT post FROM above
"""
_INHERIT_OWN_CLAIMS = """
INSERT OR IGNORE INTO own_claims WITH RECURSIVE
    active AS NOT MATERIALIZED (
        SELECT post, claim FROM own_claims CROSS JOIN claims ON number = claim WHERE NOT removed
    ),
    heirs (post, claim) AS (
        SELECT threads.post, min(claim) FROM threads CROSS JOIN posts ON number = threads.post
            CROSS JOIN active ON active.post = parent
            WHERE NOT EXISTS (SELECT 1 FROM active WHERE active.post = threads.post) GROUP BY threads.post
        UNION SELECT reply.number, claim FROM heirs CROSS JOIN posts AS reply ON parent = post
            WHERE NOT EXISTS (SELECT 1 FROM active WHERE active.post = reply.number)
    )
SELECT post, claim FROM heirs
"""


def link_replies(folder: Folder) -> None:
    execute = folder.database.execute
    if folder.value(_ANSWERS_AN_ADDRESS):  # few cases need this index, so it is no part of the format
        execute(f"CREATE INDEX IF NOT EXISTS bodies_by_address ON bodies ({_ADDRESS})")
    links: list[tuple[int, int]] = []
    for (key, scope), replies in groupby(execute(_ORPHANS), key=itemgetter(0, 1)):
        by_address = execute(_WITH_ADDRESS, (key,)) if key.startswith("http") else ()
        if named := [*execute(_WITH_KEY, (key, scope)), *by_address]:
            links += find_parents((_place(reply[2:]) for reply in replies), list(map(_place, named)))
    folder.database.executemany("UPDATE posts SET parent = ?2 WHERE number = ?1", sorted(links))
    folder.database.executemany("INSERT OR IGNORE INTO unpaired VALUES (?)", ((reply,) for reply, _ in links))


def _place(row: Iterable) -> Place:
    number, platform, origin, words, claims = row
    return Place(number, platform, origin, words, tuple((claims or "").split(",")))


def gather_threads(folder: Folder) -> None:
    """Fills the table `threads` with the changed posts' threads, whose replies take their claims if they have none."""
    execute = folder.database.execute
    execute("CREATE TEMP TABLE IF NOT EXISTS threads (post INTEGER PRIMARY KEY)")
    execute("DELETE FROM threads")
    execute(_FIND_THREADS)
    execute(_INHERIT_OWN_CLAIMS)


def _may_be_bare(text: str) -> bool:
    """True of every text that `modeling.replies` takes for bare. Asking that module would load transformers."""
    words = list(islice(filterfalse(_MAY_BE_NAME_OR_LINK.search, text.split()), _BARE_WORDS + 1))
    is_short = len(words) <= _BARE_WORDS and len(unicodedata.normalize("NFC", " ".join(words)).encode()) <= _BARE_BYTES
    return is_short and bool(text.strip())


class Ancestry:
    """Remembers its steps, which a thread's replies share. So it holds only while no post changes."""

    def __init__(self, folder: Folder) -> None:
        self._step = lru_cache(_STEPS_KEPT)(partial(_step_up, folder))

    def of(self, number: int, fields: Row) -> Row:
        """`ancestor_texts`, nearest first, for a bare reply to a bare reply, whose side comes from above."""
        texts: list[str] = []
        climbed, is_bare = {number}, _may_be_bare(fields["parent_text"]) and _may_be_bare(fields["text"])
        while is_bare and len(texts) < _MOST_ANCESTORS:
            number, text, is_bare = self._step(number)
            if not text or number in climbed:
                break
            climbed.add(number)
            texts.append(text)
        return {"ancestor_texts": texts} if texts else {}


def _step_up(folder: Folder, number: int) -> tuple[int, str, bool]:
    """The parent, the text that it answers, and whether that may be bare."""
    parent = folder.value("SELECT parent FROM posts WHERE number = ?", number)
    text = "" if parent is None else stored_post(folder, parent).fields["parent_text"]
    return parent, text, _may_be_bare(text)


def fields_in_thread(folder: Folder, number: int) -> Row:
    """With all the context that makes two posts copies, and the id that is shown."""
    post = stored_post(folder, number)
    return post.fields | Ancestry(folder).of(number, post.fields) | {"id": shown_id(folder, number, post)}
