"""One score over several seeds."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any


def mean_and_deviation(values: Sequence[float]) -> dict[str, Any]:
    """The deviation is the sample's, so it needs two values."""
    return {
        "mean": fmean(values) if values else None,
        "deviation": stdev(values) if len(values) > 1 else None,
        "values": list(values),
    }
