"""What reaches standard error besides progress: our own notes, once each, and none of the libraries' chatter."""

import logging
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wrapt import register_post_import_hook

from ..posts.records import READ_AS
from ..resources import PACKAGE
from ..terminal import one_line as one_line
from .reading import print_reading

_VERBOSITY_VARIABLES = ("TRANSFORMERS_VERBOSITY", "HF_HUB_VERBOSITY", "DATASETS_VERBOSITY")


class _Notes(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.read_as: list[str] = []
        self._printed: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.texts.append(record.getMessage())
        elif getattr(record, "ends_reading", False):
            self.print_new()
        elif record.name == READ_AS.name:
            self.read_as.append(record.getMessage())

    def print_new(self) -> None:
        read_as, texts = (
            [line for line in dict.fromkeys(lines) if line not in self._printed] for lines in (self.read_as, self.texts)
        )
        print_reading(read_as, texts)
        self._printed.update(read_as, texts)

    def keep_own_warning(self, message: Warning | str, category: type, filename: str, *_: Any, **__: Any) -> None:
        if category is UserWarning and Path(filename).is_relative_to(PACKAGE):
            self.texts.append(str(message))


@contextmanager
def notes_after_success() -> Iterator[None]:
    """Holds our notes back until the command has succeeded or training begins, so that a refusal is one line."""
    _quieten_libraries()
    notes, logger = _Notes(), logging.getLogger(PACKAGE.name)
    logger.addHandler(notes)
    level = READ_AS.level
    READ_AS.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            if not sys.warnoptions:
                warnings.showwarning = notes.keep_own_warning
            yield
    finally:
        logger.removeHandler(notes)
        READ_AS.setLevel(level)
    notes.print_new()


def _quieten_libraries() -> None:
    for variable in _VERBOSITY_VARIABLES:
        os.environ.setdefault(variable, "error")
    # `disable_progress_bar` would hide the downloads too, which are worth a bar.
    register_post_import_hook(lambda module: module.set_tqdm_hook(_hidden_bar), "transformers.utils.logging")


def _hidden_bar(make_bar: Callable[..., Any], args: tuple, kwargs: dict[str, Any]) -> Any:
    return make_bar(*args, **kwargs | {"disable": True})
