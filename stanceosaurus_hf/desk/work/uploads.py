"""Files that wait in a case: exports, until someone has seen how they are read, and evidence."""

import secrets
import shutil
import time
from pathlib import Path
from typing import IO

from ...posts.formats.unpacked_size import check_unpacked_size
from ..cases import own_folder, safe_name

UPLOAD_MEGABYTES, UNPACKED_MEGABYTES, MOST_UPLOADS = 500, 2000, 20


class Uploads:
    """Each has a folder to itself, whose name is its token, so that it keeps its own name."""

    _FOLDER, _SECONDS_KEPT = "uploads", 7 * 86_400

    def __init__(self, case: Path) -> None:
        self._folder = own_folder(case) / self._FOLDER

    def waiting(self) -> dict[str, Path]:
        """By token, the oldest first."""
        return {path.parent.name: path for path in sorted(self._folder.glob("*/*"))}

    def file(self, token: str) -> Path:
        if (path := self.waiting().get(token)) is None:
            raise ValueError("that file has been added or discarded; upload it again if the case lacks it")
        return path

    def save(self, name: str, content: IO[bytes]) -> str:
        if len(self.waiting()) >= MOST_UPLOADS:
            raise ValueError(f"{MOST_UPLOADS} files are waiting already; add or discard some first")
        token = f"{time.time_ns()}-{secrets.token_hex(4)}"
        path = self._folder / token / safe_name(name.replace("\\", "/").rpartition("/")[2])
        path.parent.mkdir(parents=True)
        try:
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            check_unpacked_size(path, UNPACKED_MEGABYTES)
        except BaseException:
            shutil.rmtree(path.parent)
            raise
        return token

    def discard(self, token: str) -> None:
        if path := self.waiting().get(token):
            shutil.rmtree(path.parent, ignore_errors=True)

    def discard_forgotten(self, now: float) -> None:
        for token in self.waiting():
            if now - int(token.partition("-")[0]) / 1e9 > self._SECONDS_KEPT:
                self.discard(token)


class EvidenceUploads(Uploads):
    """No page lists them, so one whose job failed or was cancelled stays only long enough to be tried again."""

    _FOLDER, _SECONDS_KEPT = "evidence", 600
