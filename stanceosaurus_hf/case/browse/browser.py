"""A case that stays open, for a program that asks it many things."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from ..folder.database import reading
from ..folder.files import Folder
from ..review.background import Background
from ..review.session import Session
from .catalogue import Catalogue
from .figures import what_reviews_buy
from .view import View

Value = TypeVar("Value")

_SMALL = 5000  # posts or pairs, up to which a caller waits for what is current
_REVIEWS_BETWEEN_FORECASTS = 5  # in a larger case


class _Latest(Generic[Value]):
    """What is slow to compute. While it is computed again in the background, the last value serves."""

    def __init__(self) -> None:
        self.version: object = None
        self._values: list[Value] = []  # none, until the first
        self._computing = threading.Lock()
        self._background: Background | None = None

    def get(self, version: object, compute: Callable[[], Value], wait: bool) -> Value:
        if not self._values or (wait and version != self.version):
            self._compute(version, compute)
        elif version != self.version and not (self._background and self._background.is_alive()):
            self._background = Background(lambda: self._compute(version, compute))
        return self._values[0]

    def _compute(self, version: object, compute: Callable[[], Value]) -> None:
        with self._computing:
            if not self._values or version != self.version:
                self._values, self.version = [compute()], version


class Browser:
    """It is thread-safe, and follows what other processes do to the case."""

    def __init__(self, path: Path) -> None:
        self._path, self.session = path, Session(path)
        self._catalogue = _Latest[Catalogue]()
        self._forecasts: dict[int | None, _Latest[str]] = defaultdict(_Latest)

    @contextmanager
    def view(self) -> Iterator[View]:
        with self.session.opened() as folder:
            yield View(folder, self.session.state(), self._latest_catalogue(folder))

    def is_behind(self) -> bool:
        """Whether a view would lack the latest change, which is then being read."""
        with self.session.opened() as folder:
            if self._catalogue.version is not None:
                self._latest_catalogue(folder)
            is_catalogued = self._catalogue.version in (None, _posts_version(folder))
            return not is_catalogued or self.session.state().revision != folder.setting("revision")

    def forecast(self, claim: int | None) -> str:
        """`what_reviews_buy`, at once, though in a large case it may be a few reviews old."""
        state = self.session.state()
        is_small = len(state.posts) <= _SMALL
        version = state.revision, state.last_entry // (1 if is_small else _REVIEWS_BETWEEN_FORECASTS)
        return self._forecasts[claim].get(version, lambda: what_reviews_buy(state, claim), wait=is_small)

    def _latest_catalogue(self, folder: Folder) -> Catalogue:
        is_small = not folder.value("SELECT 1 FROM posts LIMIT 1 OFFSET ?", _SMALL)
        return self._catalogue.get(_posts_version(folder), self._read_catalogue, wait=is_small)

    def _read_catalogue(self) -> Catalogue:
        with reading(self._path) as folder:
            return Catalogue(folder)


def _posts_version(folder: Folder) -> tuple:
    """Unlike the revision, it stays the same when classifying ends."""
    return tuple(folder.database.execute("SELECT number, time FROM additions ORDER BY number DESC LIMIT 1"))
