"""What reaches standard error besides progress: our own notes, once each, and none of the libraries' chatter."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from wrapt import register_post_import_hook

from ..notes import Notes, collecting
from ..terminal import one_line

_VERBOSITY_VARIABLES = ("TRANSFORMERS_VERBOSITY", "HF_HUB_VERBOSITY", "DATASETS_VERBOSITY")


@contextmanager
def notes_after_success() -> Iterator[None]:
    """Holds our notes back until the command has succeeded or training begins, so that a refusal is one line."""
    _quieten_libraries()
    printed: set[str] = set()

    def print_new(notes: Notes) -> None:
        for line in (*notes.read_as, *(f"Note: {text}" for text in notes.texts)):
            if line not in printed:
                printed.add(line)
                print(one_line(line), file=sys.stderr)

    with collecting(Notes(show=print_new)) as notes, warnings.catch_warnings():
        if not sys.warnoptions:
            warnings.showwarning = lambda *args, **kwargs: None
        yield
    print_new(notes)


def _quieten_libraries() -> None:
    for variable in _VERBOSITY_VARIABLES:
        os.environ.setdefault(variable, "error")
    # `disable_progress_bar` would hide the downloads too, which are worth a bar.
    register_post_import_hook(lambda module: module.set_tqdm_hook(_hidden_bar), "transformers.utils.logging")


def _hidden_bar(make_bar: Callable[..., Any], args: tuple, kwargs: dict[str, Any]) -> Any:
    return make_bar(*args, **kwargs | {"disable": True})
