"""A case's two SQLite files.

Reviews have a file to themselves, so that saving one never waits for an addition, and no addition can touch them.
"""

import json
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

FORMAT_VERSION = 1
CASE_FILE, REVIEWS_FILE, VECTORS_FILE, LOCK_FILE = "case.sqlite", "reviews.sqlite", "vectors.sqlite", "case.lock"
_SECONDS_TO_WAIT = 60
_CACHE = "PRAGMA cache_size = -100000"  # kilobytes

_CASE_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE additions (number INTEGER PRIMARY KEY, time TEXT NOT NULL, posts INTEGER NOT NULL);

CREATE TABLE posts (
    number INTEGER PRIMARY KEY AUTOINCREMENT, identity BLOB NOT NULL, name BLOB NOT NULL, platform TEXT NOT NULL,
    scope TEXT NOT NULL, key TEXT, parent_key TEXT, parent INTEGER, origin BLOB NOT NULL, words BLOB NOT NULL,
    reach INTEGER NOT NULL, addition INTEGER NOT NULL
);
CREATE INDEX posts_by_name ON posts (name);
CREATE INDEX posts_by_key ON posts (key, scope);
CREATE INDEX posts_by_words ON posts (words);
CREATE INDEX replies ON posts (parent) WHERE parent IS NOT NULL;
CREATE INDEX orphans ON posts (parent_key) WHERE parent IS NULL AND parent_key IS NOT NULL;
CREATE TABLE bodies (number INTEGER PRIMARY KEY, text TEXT NOT NULL, json TEXT NOT NULL);
CREATE TABLE deleted_posts (name BLOB, platform TEXT, PRIMARY KEY (name, platform));
CREATE TABLE unpaired (post INTEGER PRIMARY KEY);

CREATE TABLE claims (
    number INTEGER PRIMARY KEY, identity BLOB NOT NULL, scope TEXT NOT NULL, removed INTEGER NOT NULL,
    json TEXT NOT NULL
);
CREATE TABLE wordings (text TEXT PRIMARY KEY, claim INTEGER NOT NULL);
CREATE TABLE own_claims (post INTEGER, claim INTEGER, PRIMARY KEY (post, claim));

CREATE TABLE pairs (
    post INTEGER, claim INTEGER, similarity REAL, addition INTEGER NOT NULL, content BLOB NOT NULL, key BLOB NOT NULL,
    score INTEGER, question TEXT, PRIMARY KEY (post, claim)
);
CREATE INDEX pairs_by_score ON pairs (score);
CREATE TABLE scores (number INTEGER PRIMARY KEY, key BLOB, model TEXT, json TEXT NOT NULL, UNIQUE (key, model));
CREATE TABLE states (score INTEGER PRIMARY KEY, float16 BLOB NOT NULL);
CREATE TABLE released (score INTEGER);
CREATE TRIGGER pair_changed AFTER UPDATE OF score ON pairs WHEN old.score IS NOT NULL AND old.score IS NOT new.score
    BEGIN INSERT INTO released VALUES (old.score); END;
CREATE TRIGGER pair_deleted AFTER DELETE ON pairs WHEN old.score IS NOT NULL
    BEGIN INSERT INTO released VALUES (old.score); END;
"""
# Holds the matches of an unfinished run alone, so it is no part of the format.
_MATCHES = "CREATE TABLE IF NOT EXISTS matches (key BLOB PRIMARY KEY, json TEXT NOT NULL)"
_REVIEW_TABLES = """
CREATE TABLE reviews (
    number INTEGER PRIMARY KEY AUTOINCREMENT, post BLOB NOT NULL, claim BLOB NOT NULL, content BLOB NOT NULL,
    label TEXT, offered_as TEXT NOT NULL, source TEXT NOT NULL, time TEXT NOT NULL
);
CREATE INDEX reviews_by_pair ON reviews (post, claim);
"""


@dataclass(frozen=True)
class Folder:
    path: Path
    database: sqlite3.Connection
    log: sqlite3.Connection  # of reviews
    is_temporary: bool = False

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.database.execute("SELECT json FROM settings WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: Any) -> None:
        self.database.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def value(self, query: str, *parameters: Any) -> Any:
        """The first cell of the first row, or None."""
        return (self.database.execute(query, parameters).fetchone() or [None])[0]


def is_case(path: str | Path) -> bool:
    return Path(path, CASE_FILE).is_file()


def require_case(path: Path) -> None:
    if not is_case(path):
        raise FileNotFoundError(f"{path} is not a case; check the name, or start one with `stanceosaurus case add`")


@contextmanager
def reading(path: Path) -> Iterator[Folder]:
    """The case as it is at this moment, whatever other commands do meanwhile. Reviews can be saved."""
    require_case(path)
    with _connected(path) as folder:
        folder.database.execute("BEGIN")
        yield folder


@contextmanager
def changing(path: Path, waiting: Callable[[], None], is_temporary: bool = False) -> Iterator[Folder]:
    """The case, made if need be, once no other command is changing it. What is not committed is rolled back."""
    if path.exists() and not path.is_dir():
        raise NotADirectoryError(f"{path} is a file; name the case's folder first, and then the files of posts")
    path.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        lock = FileLock(path / LOCK_FILE)
        while not lock.is_locked:
            try:
                stack.enter_context(lock.acquire(timeout=1))
            except Timeout:
                waiting()
        if not is_case(path):
            with _explaining(path, is_temporary):
                _create(path / REVIEWS_FILE, _REVIEW_TABLES, "DELETE")
                _create(path / CASE_FILE, _CASE_TABLES, "WAL")
        folder = stack.enter_context(_connected(path, is_temporary))
        folder.database.execute(_MATCHES)
        yield folder


@contextmanager
def unnamed() -> Iterator[Folder]:
    """A temporary case in files that have no name, so that not even a kill leaves the posts behind."""
    with (
        tempfile.TemporaryDirectory(prefix="stanceosaurus-") as path,  # for vectors
        _explaining(Path(path), is_temporary=True),
        closing(sqlite3.connect("")) as database,
        closing(sqlite3.connect("")) as log,
    ):
        database.executescript(f"{_CACHE}; {_CASE_TABLES} {_MATCHES}")
        log.executescript(_REVIEW_TABLES)
        yield Folder(Path(path), database, log, is_temporary=True)


def _create(path: Path, tables: str, journal: str) -> None:
    """Under another name, so that a file with the right name is always complete."""
    if path.exists():
        return
    draft = path.with_suffix(".new")
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(draft)) as database:
        database.executescript(f"BEGIN; {tables} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
        database.execute(f"PRAGMA journal_mode = {journal}")
    draft.replace(path)


@contextmanager
def _connected(path: Path, is_temporary: bool = False) -> Iterator[Folder]:
    if not (path / REVIEWS_FILE).is_file():
        raise FileNotFoundError(f"{path / REVIEWS_FILE} is missing; it holds the reviews, so put it back")
    with _explaining(path, is_temporary), _open(path / CASE_FILE) as database, _open(path / REVIEWS_FILE) as log:
        database.executescript(f"{_CACHE}; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON;")
        log.execute("PRAGMA synchronous = EXTRA")
        yield Folder(path, database, log, is_temporary)


@contextmanager
def _open(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)) as database:
        [version] = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise ValueError(f"{path} has format {version}, from a later release; upgrade stanceosaurus-hf to open it")
        if version < 1:
            raise ValueError(f"{path} is empty or another program's; restore it from a copy")
        yield database


@contextmanager
def _explaining(path: Path, is_temporary: bool) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_temporary:
            raise OSError(
                f"cannot keep the run's progress ({error}); free some disk space, or delete {path}"
            ) from error
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise OSError(f"a file of the case {path} is damaged ({error}); restore it from a copy") from error
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            remedy = "check the free space and the permissions, and try again; what it held before is safe"
            raise OSError(f"cannot write to the case {path} ({error}); {remedy}") from error
        raise
