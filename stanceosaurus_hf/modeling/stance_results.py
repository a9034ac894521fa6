"""From a row's probabilities to its labels, for the pipeline and the scorer alike."""

from collections.abc import Sequence

import numpy as np

from .configuration_stance import LEANINGS

_NO_SIDE = ("irrelevant", "querying")


def side_of(stance: str | None, leaning: str | None) -> str | None:
    """What a post's author believes. None for a label of the user's own, or a discussing post of unknown leaning."""
    side = leaning if stance == "discussing" else "other" if stance in _NO_SIDE else stance
    return side if side in LEANINGS else None


def side_chances(chances: np.ndarray, labels: Sequence[str], leanings: np.ndarray | None) -> np.ndarray:
    """Each side's probability, from those of the `labels` and of a discussing post's leanings, along the last axis."""
    sides = np.array([[side == side_of(label, "other") for side in LEANINGS] for label in labels], float)
    if leanings is None or "discussing" not in labels:
        return chances @ sides
    sides[index := labels.index("discussing")] = 0
    return chances @ sides + chances[..., index, None] * leanings


def stance_result(chances: np.ndarray, labels: Sequence[str], leanings: np.ndarray | None) -> dict:
    """The likeliest `label`, with its `leaning`, its `side` and that side's probability, `side_score`."""
    label = labels[int(chances.argmax())]
    leaning = LEANINGS[int(leanings.argmax())] if label == "discussing" and leanings is not None else None
    side = side_of(label, leaning or "other")
    side_score = side and float(side_chances(chances, labels, leanings)[LEANINGS.index(side)])
    return {"label": label, "leaning": leaning, "side": side, "side_score": side_score}
