"""Reading a large case again without holding up those who use it meanwhile.

Threads share one interpreter, and a page gives it up at each query. Beside a busy thread it then takes several times
as long, so the background pauses while anyone is waiting for an answer.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

Item = TypeVar("Item")

_LONGEST_PAUSE, _SHORTEST_TURN = 0.03, 0.002  # seconds; so the background ends, however busy the case is
_waiting: list[None] = []  # an entry for each block in the foreground
_changed = threading.Condition()


class Background(threading.Thread):
    def __init__(self, work: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.start()

    def run(self) -> None:
        with suppress(OSError, ValueError):  # the next caller meets the same error, and has someone to tell
            _pause()
            self._work()


@contextmanager
def foreground() -> Iterator[None]:
    _waiting.append(None)
    try:
        yield
    finally:
        with _changed:
            _waiting.pop()
            _changed.notify_all()


def giving_way(items: Iterable[Item]) -> Iterator[Item]:
    """In the background, with a pause between items wherever the foreground is busy."""
    is_background, turn_ends = isinstance(threading.current_thread(), Background), 0.0
    for item in items:
        if is_background and _waiting and time.monotonic() > turn_ends:
            _pause()
            turn_ends = time.monotonic() + _SHORTEST_TURN
        yield item


def _pause() -> None:
    with _changed:
        _changed.wait_for(lambda: not _waiting, _LONGEST_PAUSE)
