"""A case's SQLite files: how each is made and opened, and what is said when one fails.

Reviews have a file to themselves, so that saving one never waits for an addition, and no addition can touch them.
"""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .schema import FORMAT_VERSION

CASE_FILE, REVIEWS_FILE, VECTORS_FILE, LOCK_FILE = "case.sqlite", "reviews.sqlite", "vectors.sqlite", "case.lock"
BACKUP_FOLDER, CACHE_FOLDER, DAMAGED_FOLDER = "backup", "cache", "damaged"
LARGE_CACHE = "PRAGMA cache_size = -100000"  # kilobytes
_OLDEST_SQLITE = (3, 35, 5)  # 3.35 brought RETURNING and DROP COLUMN, which until this patch could corrupt a file
_SECONDS_TO_WAIT = 60
# macOS's plain fsync leaves the data in the drive's cache. Other systems ignore `fullfsync`.
_DURABLE = "PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA;"


class DamagedCase(OSError):
    """`Case.recover` mends it."""

    def __init__(self, file: Path, how: str) -> None:
        super().__init__(f"{file} {how}; `stanceosaurus case recover` restores it from the case's backup")
        self._parts = file, how

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        return type(self), self._parts


@dataclass(frozen=True)
class Folder:
    path: Path
    database: sqlite3.Connection
    log: sqlite3.Connection  # of reviews
    is_temporary: bool = False

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.database.execute("SELECT json FROM main.settings WHERE name = ?", (name,)).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, name: str, value: Any) -> None:
        self.database.execute("INSERT OR REPLACE INTO main.settings VALUES (?, ?)", (name, json.dumps(value)))

    def value(self, query: str, *parameters: Any) -> Any:
        """The first cell of the first row, or None."""
        return (self.database.execute(query, parameters).fetchone() or [None])[0]

    def revise(self) -> None:
        """Tells those who keep the case in memory to read it again. A count would repeat after a recovery."""
        self.set("revision", max(time.time_ns(), self.setting("revision", 0) + 1))


def connect(file: Path | str) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise OSError(f"this Python has SQLite {sqlite3.sqlite_version}; install one that has 3.35.5 or later")
    return sqlite3.connect(file, timeout=_SECONDS_TO_WAIT)


@contextmanager
def opened(file: Path) -> Iterator[sqlite3.Connection]:
    if not file.is_file():
        raise DamagedCase(file, "is missing")
    with closing(connect(file)) as database:
        if (version := format_of(database)) > FORMAT_VERSION:
            raise ValueError(f"{file} has format {version}, from a later release; upgrade stanceosaurus-hf to open it")
        if version < 1:
            raise DamagedCase(file, "is empty or another program's")
        database.executescript(_DURABLE)
        yield database


def format_of(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def with_journals(file: Path) -> list[Path]:
    return [file.with_name(file.name + ending) for ending in ("", "-journal", "-wal", "-shm")]


@contextmanager
def creating(file: Path, tables: str, journal: str = "DELETE") -> Iterator[sqlite3.Connection]:
    """Under another name, so that a file with the right name is always complete."""
    draft = file.with_suffix(".new")
    file.parent.mkdir(exist_ok=True)
    _delete(with_journals(draft))
    try:
        with closing(connect(draft)) as database:
            database.executescript(f"{_DURABLE} BEGIN; {tables} PRAGMA user_version = {FORMAT_VERSION}; COMMIT;")
            with database:
                yield database
            database.execute(f"PRAGMA main.journal_mode = {journal}")
        _delete(with_journals(file)[1:])  # SQLite would play an earlier file's journal into this one
        draft.replace(file)
    finally:
        _delete(with_journals(draft))


def _delete(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)


def is_damage(error: BaseException) -> bool:
    name = getattr(error, "sqlite_errorname", "")
    return isinstance(error, DamagedCase) or name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_sound(file: Path) -> bool:
    """Reads all of it."""
    try:
        with opened(file) as database:
            return database.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    except (DamagedCase, sqlite3.DatabaseError) as error:
        if is_damage(error):
            return False
        raise


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if is_damage(error):  # SQLite does not say in which file
            name = CASE_FILE if is_sound(path / REVIEWS_FILE) else REVIEWS_FILE
            raise DamagedCase(path / name, f"is damaged ({error})") from error
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            remedy = "check the free space and the permissions, and try again; what it held before is safe"
            raise OSError(f"cannot write to the case {path} ({error}); {remedy}") from error
        raise
