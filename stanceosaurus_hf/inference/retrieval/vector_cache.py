"""Sentence vectors kept on disk, so that no text is embedded twice."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from ...notes import note
from ...resources import cache_folder

_TABLE = "vectors_1"  # the number is the format's version
_TEXTS_PER_SAVE = 2048  # all that an interrupted run loses
_SECONDS_TO_WAIT = 60  # for another process that is writing


def user_cache() -> Path:
    """The file for claims' and documents' vectors."""
    return cache_folder() / "vectors.sqlite"


def cached_vectors(
    path: Path, encoder: str, texts: Sequence[str], embed: Callable[[list[str]], np.ndarray]
) -> list[np.ndarray]:
    """Each text's vector, from the file or else from `embed`. The file holds hashes of the texts, not the texts."""
    keys = {text: (_digest(text), _digest(encoder)) for text in texts}
    found: dict[str, np.ndarray] = {}
    try:
        with closing(_open(path)) as database:
            for text, key in keys.items():
                if row := database.execute(
                    f"SELECT vector FROM {_TABLE} WHERE (text, encoder) = (?, ?)", key
                ).fetchone():
                    found[text] = np.frombuffer(row[0], "<f4")
            missing = sorted(keys.keys() - found.keys(), key=lambda text: (len(text), text))
            for start in range(0, len(missing), _TEXTS_PER_SAVE):
                batch = missing[start : start + _TEXTS_PER_SAVE]
                found.update(zip(batch, embed(batch), strict=True))
                with database:
                    rows = ((*keys[text], found[text].astype("<f4").tobytes()) for text in batch)
                    database.executemany(f"INSERT OR IGNORE INTO {_TABLE} VALUES (?, ?, ?)", rows)
    except sqlite3.Error as error:
        note(f"Cannot keep vectors in {path} ({error}); free some space, or delete it.")
        if missing := [text for text in keys if text not in found]:
            found.update(zip(missing, embed(missing), strict=True))
    return [found[text] for text in texts]


def drop_vectors(path: Path, texts: Iterable[str]) -> None:
    """Erases what every encoder made of these texts."""
    with closing(_open(path)) as database, database:
        database.execute("PRAGMA secure_delete = ON")
        database.executemany(f"DELETE FROM {_TABLE} WHERE text = ?", ((_digest(text),) for text in texts))


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _open(path: Path) -> sqlite3.Connection:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise sqlite3.OperationalError(error.strerror) from error
    database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)
    database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (text, encoder, vector, PRIMARY KEY (text, encoder))")
    return database
