"""From a row's probabilities to its labels, for the pipeline and the scorer alike."""

from collections.abc import Sequence

import numpy as np

from .configuration_stance import LEANINGS

_SIDES = dict(zip(LEANINGS, LEANINGS, strict=True)) | dict.fromkeys(("discussing", "irrelevant", "querying"), "other")


def side_chances(chances: np.ndarray, labels: Sequence[str], leanings: np.ndarray | None) -> np.ndarray:
    """Each side's probability, from those of the `labels` and of a discussing post's leanings, along the last axis."""
    sides = np.array([[side == _SIDES[label] for side in LEANINGS] for label in labels], float)
    if leanings is None or "discussing" not in labels:
        return chances @ sides
    sides[index := labels.index("discussing")] = 0
    return chances @ sides + chances[..., index, None] * leanings


def stance_result(chances: np.ndarray, labels: Sequence[str], leanings: np.ndarray | None) -> dict:
    """The likeliest `label`, with its `leaning`, its `side` and that side's probability, `side_score`.

    The side is what the post's author believes. Labels of the user's own have none.
    """
    label = labels[int(chances.argmax())]
    leaning = LEANINGS[int(leanings.argmax())] if label == "discussing" and leanings is not None else None
    side = (leaning or _SIDES[label]) if set(labels) <= _SIDES.keys() else None
    side_score = side and float(side_chances(chances, labels, leanings)[LEANINGS.index(side)])
    return {"label": label, "leaning": leaning, "side": side, "side_score": side_score}
