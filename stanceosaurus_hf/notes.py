"""The one way to tell the user something that is not an error. A note that nobody collects is logged."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

logger = logging.getLogger(__package__)


@dataclass
class Notes:
    """Each line once, in the order in which they came."""

    read_as: list[str] = field(default_factory=list)  # for each file, its format and the columns that were used
    texts: list[str] = field(default_factory=list)
    show: Callable[["Notes"], None] | None = None  # for a caller that can show them before the work has ended


_collectors: ContextVar[tuple[Notes, ...]] = ContextVar("collectors", default=())


def note(*texts: str) -> None:
    for text in texts:
        _add(text, [notes.texts for notes in _collectors.get()], logging.WARNING)


def note_reading(line: str) -> None:
    _add(line, [notes.read_as for notes in _collectors.get()], logging.INFO)


def _add(text: str, lists: list[list[str]], level: int) -> None:
    if not lists:
        logger.log(level, text)
    for lines in lists:
        if text not in lines:
            lines.append(text)


def show_notes() -> None:
    """Call it before hours of work, which a misread column would waste."""
    for notes in _collectors.get():
        if notes.show:
            notes.show(notes)


@contextmanager
def collecting(notes: Notes | None = None, *, alone: bool = False) -> Iterator[Notes]:
    """The notes of this block and thread. Those who collect around it get them too, unless `alone`."""
    notes = notes or Notes()
    token = _collectors.set((notes,) if alone else (*_collectors.get(), notes))
    try:
        yield notes
    finally:
        _collectors.reset(token)
