"""The folder `backup`, which follows every change to what cannot be computed again, and recovery from it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from ...notes import note
from . import schema
from .files import (
    BACKUP_FOLDER,
    CASE_FILE,
    DAMAGED_FOLDER,
    REVIEWS_FILE,
    VECTORS_FILE,
    DamagedCase,
    Folder,
    connect,
    creating,
    is_damage,
    is_sound,
    opened,
    with_journals,
)

_BACKED_UP = (*schema.BACKED_UP_BY_POST, *schema.BACKED_UP_WHOLE, *schema.BACKED_UP_ONCE)
_REVIEWS_LOCK = "reviews.lock"
_KEEP_NUMBERS_APART = """
INSERT INTO sqlite_sequence SELECT 'posts', coalesce(max(number), 0)
FROM (SELECT number FROM main.posts UNION ALL SELECT post FROM main.deleted_posts WHERE post > 0)
"""


def has_backup(path: Path, name: str) -> bool:
    return (path / BACKUP_FOLDER / name).is_file()


def last_entry(log: sqlite3.Connection) -> int:
    return log.execute("SELECT coalesce(max(number), 0) FROM reviews").fetchone()[0]


def _revision(database: sqlite3.Connection) -> int:
    return int((database.execute("SELECT json FROM settings WHERE name = 'revision'").fetchone() or [0])[0])


def back_up_case(folder: Folder) -> None:
    """Copies what has changed; or everything, after a deletion or if the backup is not the one last written."""
    file, database = folder.path / BACKUP_FOLDER / CASE_FILE, folder.database
    revision = folder.setting("revision")
    if folder.setting("to_erase") or not _updated(folder, file):
        with creating(
            file, schema.POSTS_AND_CLAIMS + schema.HISTORY + schema.READER_ANSWERS + schema.EVIDENCE
        ) as backup:
            _copy_all(backup, folder.path / CASE_FILE)
    with database:
        database.execute("DELETE FROM not_backed_up")
        folder.set("backed_up", revision)


def _updated(folder: Folder, file: Path) -> bool:
    try:
        with opened(file) as backup, backup:
            if _revision(backup) != folder.setting("backed_up"):
                return False
            backup.execute("ATTACH ? AS source", (str(folder.path / CASE_FILE),))
            for table in schema.BACKED_UP_WHOLE:
                backup.execute(f"DELETE FROM main.{table}")
            for table in _BACKED_UP:
                post = schema.BACKED_UP_BY_POST.get(table)
                changed = f"WHERE {post} IN source.not_backed_up" if post else ""
                if table in schema.BACKED_UP_ONCE:
                    changed = f"WHERE number NOT IN (SELECT number FROM main.{table})"
                backup.execute(f"INSERT OR REPLACE INTO main.{table} SELECT * FROM source.{table} {changed}")
    except (DamagedCase, sqlite3.DatabaseError) as error:
        if is_damage(error):
            return False
        raise
    return True


def _copy_all(target: sqlite3.Connection, source: Path) -> None:
    target.execute("ATTACH ? AS source", (str(source),))
    for table in _BACKED_UP:
        target.execute(f"INSERT INTO main.{table} SELECT * FROM source.{table}")


def back_up_reviews(folder: Folder, afresh: bool = False) -> None:
    """The reviews are saved by now, so a failure here is only noted, and the next call makes up for it."""
    file = folder.path / BACKUP_FOLDER / REVIEWS_FILE
    try:
        with _holding_reviews(folder.path):
            if afresh or not _extended(folder.log, file):
                with creating(file, "") as backup:
                    folder.log.backup(backup)
    except (OSError, sqlite3.OperationalError) as error:
        if afresh:
            raise
        note(f"the reviews are saved, but {file} could not be brought up to date ({error}); check the free space")


def _holding_reviews(path: Path) -> FileLock:
    return FileLock(path / BACKUP_FOLDER / _REVIEWS_LOCK)


def _extended(log: sqlite3.Connection, file: Path) -> bool:
    try:
        with opened(file) as backup, backup:
            last = last_entry(backup)
            backup.execute("DELETE FROM handouts")
            for table, new in (
                ("reviews", f"number > {last}"),
                ("seen", f"review > {last}"),
                ("handouts", "sheet > ''"),
            ):
                rows = log.execute(f"SELECT * FROM {table} WHERE {new}")
                cells = ", ".join("?" * len(rows.description))
                backup.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({cells})", rows.fetchall())
    except (DamagedCase, sqlite3.DatabaseError) as error:
        if is_damage(error):
            return False
        raise
    return True


def is_older_copy(file: Path, database: sqlite3.Connection) -> bool:
    """Than its backup, as when a service that synchronises the folder has put one in its place."""
    progress = last_entry if file.name == REVIEWS_FILE else _revision
    try:
        with opened(file.parent / BACKUP_FOLDER / file.name) as backup:
            backed_up = progress(backup)
    except (DamagedCase, sqlite3.DatabaseError):
        return False
    return backed_up > progress(database)


def recover(path: Path) -> list[str]:
    """Replaces each file that is missing, damaged or out of date, and gives their names. Hold the case's lock."""
    restored = []
    if not _is_whole(path / REVIEWS_FILE):
        with (
            _holding_reviews(path),
            opened(_sound_backup(path, REVIEWS_FILE, "restore it from a copy of your own")) as backup,
            _replacing(path / REVIEWS_FILE, "", "DELETE") as log,
        ):
            backup.backup(log)
        restored.append(REVIEWS_FILE)
    if not _is_whole(path / CASE_FILE):
        restore_case(path)
        restored.append(CASE_FILE)
    _drop_damaged_cache(path / VECTORS_FILE)
    return restored


def _is_whole(file: Path) -> bool:
    if not is_sound(file):
        return False
    with opened(file) as database:
        return not is_older_copy(file, database)


def restore_case(path: Path) -> None:
    """Without pairs and scores, which the next update makes again."""
    remedy = "move it away, and add the exports and the claims in their first wording: the reviews find their posts"
    backup = _sound_backup(path, CASE_FILE, remedy)
    with _replacing(path / CASE_FILE, schema.CASE, "WAL") as database:
        _copy_all(database, backup)
        database.execute("DELETE FROM main.sqlite_sequence")
        database.execute(_KEEP_NUMBERS_APART)
        database.execute("INSERT INTO main.unpaired SELECT number FROM main.posts")
        Folder(path, database, database).revise()


def _sound_backup(path: Path, name: str, remedy: str) -> Path:
    if not is_sound(backup := path / BACKUP_FOLDER / name):
        raise OSError(f"{path / name} is missing or damaged, and so is its backup; {remedy}")
    return backup


@contextmanager
def _replacing(file: Path, tables: str, journal: str) -> Iterator[sqlite3.Connection]:
    """The damaged file is set aside, and only once the new one has been filled."""
    with creating(file, tables, journal) as database:
        yield database
        for part in filter(Path.exists, with_journals(file)):
            (file.parent / DAMAGED_FOLDER).mkdir(exist_ok=True)
            part.replace(file.parent / DAMAGED_FOLDER / part.name)


def _drop_damaged_cache(file: Path) -> None:
    try:
        if not file.exists():
            return
        with closing(connect(file)) as cache:
            if cache.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                return
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    for part in with_journals(file):
        part.unlink(missing_ok=True)
