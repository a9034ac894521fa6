"""Finds the repository's top-level folders, which the wheel carries inside the package, and the user's cache."""

import importlib.util
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parent


def shipped(folder: str) -> Path:
    in_wheel = PACKAGE / "_shipped"
    return (in_wheel if in_wheel.is_dir() else PACKAGE.parent) / folder


def cache_folder() -> Path:
    """Among Hugging Face's other caches."""
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, PACKAGE.name)


@cache
def f1_function() -> Callable[..., dict[str, Any]]:
    """The one definition of F1, from the file that `evaluate.load` runs."""
    spec = importlib.util.spec_from_file_location("f1_scores", shipped("metrics") / "macro_f1" / "f1_scores.py")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.f1_scores
