"""Tells claims from chatter, and doubt from the rest, by linear models that recipes/post_kinds.py fits."""

import json
import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from ..inference.retrieval.embedder import bare_text
from ..posts.headlines import denial_cues

WEIGHTS_FILE = Path(__file__).with_name("post_kinds.json")
KINDS = ("claim", "doubt")  # it states something checkable; it denies or questions something


def features(texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    """The sentence vector, the text's length, and whether it has a number, a question, a verdict or a negation."""
    shapes = [
        [math.log1p(len(text)), any(map(str.isdigit, text)), "?" in text or "؟" in text, *denial_cues(text)]
        for text in map(bare_text, texts)
    ]
    return np.hstack([vectors, np.array(shapes, np.float32)])


def kind_chances(texts: Sequence[str], vectors: np.ndarray, encoder: str) -> np.ndarray:
    """A row for each of `KINDS`, where a half or more means yes. `encoder` names the model that made the vectors."""
    inputs, models = features(texts, vectors), _models()[encoder]
    return expit([inputs @ np.array(models[kind]["weights"], np.float32) + models[kind]["bias"] for kind in KINDS])


@cache
def _models() -> dict[str, dict]:
    return json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
