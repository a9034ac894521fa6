"""Macro-F1, from the same file that `evaluate.load` runs, so that training and the metric cannot disagree."""

import importlib.util
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from ..resources import shipped


def macro_f1(
    predictions: Sequence[Any],
    references: Sequence[Any],
    labels: Sequence[Any] | None = None,
    groups: Sequence[Any] | None = None,
) -> dict[str, Any]:
    """See `metrics/macro_f1/README.md` for the arguments and the result."""
    return _metric_function()(predictions, references, labels, groups)


@cache
def _metric_function() -> Callable[..., dict[str, Any]]:
    spec = importlib.util.spec_from_file_location("f1_scores", shipped("metrics") / "macro_f1" / "f1_scores.py")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.f1_scores
