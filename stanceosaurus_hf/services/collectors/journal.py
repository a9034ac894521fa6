"""An unfinished collection on disk, from which the same command carries on."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...posts.records import Row
from .network import Batch

_VERSION = 1
_SCHEMA = """
CREATE TABLE settings (settings TEXT);
CREATE TABLE pages (query TEXT, next_cursor TEXT);
CREATE TABLE waiting (query TEXT, id TEXT, post TEXT, PRIMARY KEY (query, id));
CREATE TABLE posts (id TEXT PRIMARY KEY, query TEXT, matched INTEGER, followed INTEGER, post TEXT);
CREATE TABLE missing (id TEXT PRIMARY KEY, reason TEXT);
"""


class Journal:
    """A post that a search finds waits until it is kept with its reply chain. Each step is one transaction."""

    def __init__(self, path: Path, settings: Row) -> None:
        self.path = path
        self._database = sqlite3.connect(path, timeout=0)
        try:
            self._open(json.dumps(settings, sort_keys=True))
        except BaseException:
            self.close()
            raise

    def _open(self, settings: str) -> None:
        run = self._database.execute
        try:
            run("PRAGMA locking_mode = EXCLUSIVE")
            run("PRAGMA synchronous = NORMAL")
            self._database.executescript("BEGIN EXCLUSIVE; COMMIT")
            if not run("SELECT 1 FROM sqlite_master").fetchone():
                self._database.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {_VERSION};")
                run("INSERT INTO settings VALUES (?)", (settings,))
                self._database.commit()
            if run("PRAGMA user_version").fetchone()[0] != _VERSION:
                raise ValueError(f"{self.path} was written by another version; finish it with that one, or delete it")
            (earlier,) = run("SELECT settings FROM settings").fetchone()
        except sqlite3.Error as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise ValueError(f"another `collect` is writing {self.path}; wait for it to end") from error
            raise ValueError(f"cannot read {self.path} ({error}); delete it to start afresh") from error
        if earlier != settings:
            then, now = json.loads(earlier), json.loads(settings)
            changed = ", ".join(name for name in now if then.get(name) != now[name])
            raise ValueError(
                f"{self.path} holds an unfinished collection with other settings ({changed}); "
                "repeat that command to finish it, or delete the file"
            )

    def close(self) -> None:
        self._database.close()

    def cursors(self, query: str) -> list[str | None]:
        """What each page so far led to. The last is None once the search has ended."""
        found = self._database.execute("SELECT next_cursor FROM pages WHERE query = ? ORDER BY rowid", (query,))
        return [cursor for (cursor,) in found]

    def add_page(self, query: str, page: Batch) -> None:
        with self._database as database:
            database.execute("INSERT INTO pages VALUES (?, ?)", (query, page.cursor))
            rows = ((query, post["id"], json.dumps(post)) for post in page.posts)
            database.executemany("INSERT OR IGNORE INTO waiting VALUES (?, ?, ?)", rows)
            self._add_missing(page.missing)

    def waiting(self, query: str) -> list[Row]:
        found = self._database.execute("SELECT post FROM waiting WHERE query = ? ORDER BY rowid", (query,))
        return [json.loads(post) for (post,) in found]

    def keep(self, query: str, post: Row, others: list[Row], missing: Mapping[str, str], followed: bool) -> None:
        """Unless its chain was `followed`, the post goes on waiting too."""
        with self._database as database:
            rows = ((kept["id"], query, json.dumps(kept)) for kept in (post, *others))
            database.executemany("INSERT OR IGNORE INTO posts VALUES (?, ?, 0, 0, ?)", rows)
            database.execute("UPDATE posts SET matched = 1, followed = ? WHERE id = ?", (followed, post["id"]))
            if followed:
                database.execute("DELETE FROM waiting WHERE query = ? AND id = ?", (query, post["id"]))
            self._add_missing(missing)

    def _add_missing(self, missing: Mapping[str, str]) -> None:
        self._database.executemany("INSERT OR REPLACE INTO missing VALUES (?, ?)", missing.items())

    def has(self, id: str, followed: bool = False) -> bool:
        found = self._database.execute("SELECT 1 FROM posts WHERE id = ? AND followed >= ?", (id, followed))
        return found.fetchone() is not None

    def counts(self) -> Counter[str]:
        """The posts kept, by the first query that led to each."""
        return Counter(dict(self._database.execute("SELECT query, count(*) FROM posts GROUP BY query")))

    def matched(self) -> int:
        return self._database.execute("SELECT count(*) FROM posts WHERE matched").fetchone()[0]

    def missing(self) -> list[tuple[str, int, str]]:
        """Each reason, with its number of posts and the id of one."""
        return self._database.execute("SELECT reason, count(*), min(id) FROM missing GROUP BY reason").fetchall()

    def rows(self) -> Iterator[Row]:
        for query, matched, post in self._database.execute("SELECT query, matched, post FROM posts ORDER BY rowid"):
            yield json.loads(post) | {"query": query, "found_by": "search" if matched else "thread"}
