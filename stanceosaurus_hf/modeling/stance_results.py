"""From a row's probabilities to its labels, for the pipeline and the scorer alike."""

from collections.abc import Sequence
from operator import mul

import numpy as np

from .configuration_stance import LEANINGS

_SIDES = dict(zip(LEANINGS, LEANINGS, strict=True)) | dict.fromkeys(("discussing", "irrelevant", "querying"), "other")


def stance_result(chances: np.ndarray, labels: Sequence[str], leanings: np.ndarray | None) -> dict:
    """The likeliest `label`, with its `leaning`, its `side` and that side's probability, `side_score`.

    The side is what the post's author believes. Labels of the user's own have none.
    """
    label = labels[int(chances.argmax())]
    leaning = LEANINGS[int(leanings.argmax())] if label == "discussing" and leanings is not None else None
    if not _SIDES.keys() >= set(labels):
        return {"label": label, "leaning": leaning, "side": None, "side_score": None}
    side = leaning or _SIDES[label]
    shares = {name: float(_SIDES[name] == side) for name in labels}
    if leanings is not None and "discussing" in shares:
        shares["discussing"] = float(leanings[LEANINGS.index(side)])
    side_score = sum(map(mul, chances.tolist(), shares.values()))
    return {"label": label, "leaning": leaning, "side": side, "side_score": side_score}
