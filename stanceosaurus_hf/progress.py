"""How long work tells its caller how far it is."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

# Called with a stage's name, how much of it is done, and its total if that is known.
Progress = Callable[[str, int, int | None], None]
Item = TypeVar("Item")

_ROWS_BETWEEN_REPORTS = 1000


def silent(stage: str, done: int, total: int | None) -> None:
    pass


def reporting(items: Iterable[Item], stage: str, total: int | None, progress: Progress) -> Iterator[Item]:
    done = 0
    progress(stage, done, total)
    for done, item in enumerate(items, 1):
        yield item
        if done % _ROWS_BETWEEN_REPORTS == 0:
            progress(stage, done, total)
    progress(stage, done, done)
