"""Real posts that people labelled and no bundled model trained on, as cases for the benchmarks of learning.

The model reads each set once, and what it gave stays in a cache until its weights change.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from stanceosaurus_hf.case.folder.lots import relevance, stratum
from stanceosaurus_hf.case.review.learning import Examples
from stanceosaurus_hf.case.weights import fingerprint
from stanceosaurus_hf.labels import SIDES, STANCES, fold_probabilities, known_side
from stanceosaurus_hf.posts.tables import read_rows


@dataclass(frozen=True)
class LabelledSet:
    table: str
    most: int
    model: str = "stance"
    takes: Callable[[dict], bool] = bool

    def rows(self, data: Path) -> list[dict]:
        """Without exact copies, which one answer would decide."""
        rows = {(row["claim"], row["text"]): row for row in read_rows(data / self.table) if self.takes(row)}
        random.Random(0).shuffle(shuffled := list(rows.values()))
        return shuffled[: self.most]


def _is_english(row: dict) -> bool:
    return row["source"] in ("srq", "disbelief")


SETS = {
    "srq-disbelief": LabelledSet("stance-mix/people-test.parquet", 800, takes=_is_english),
    "rumoureval": LabelledSet("rumoureval2019/default/test.parquet", 500),
    "rustance": LabelledSet("rustance/default/test.parquet", 500, "stance-multilingual"),
    "srq-disbelief-dev": LabelledSet("stance-mix/people-validation.parquet", 1400, takes=_is_english),
    "rumoureval-dev": LabelledSet("rumoureval2019/default/validation.parquet", 600),
    "zs-csd-dev": LabelledSet(
        "stance-mix/people-validation.parquet", 700, "stance-multilingual", lambda row: row["source"] == "zs-csd"
    ),
}
TEST_SETS, DEV_SETS = ([name for name in SETS if name.endswith("-dev") == is_dev] for is_dev in (False, True))


@dataclass(frozen=True)
class Scored:
    """By side. `chances` and `strata` are what a case draws its random reviews by."""

    examples: Examples
    truth: np.ndarray
    chances: np.ndarray
    strata: np.ndarray


@cache
def _scorer():
    from stanceosaurus_hf import StanceScorer

    return StanceScorer("stance", "int8")


def _score(rows: list[dict], model: str) -> dict[str, np.ndarray]:
    results = _scorer().predict(rows, progress=True, states=True)
    own = [index for index, result in enumerate(results) if result["model"] == model]  # one kind of states
    results = [results[index] for index in own]
    stances = np.array([[result[f"p_{label}"] for label in STANCES] for result in results])
    sides = fold_probabilities(stances, STANCES, "3-way", np.array([result["leanings"] for result in results]))
    return {
        "own": np.array(own),
        "sides": sides,
        "chances": sides * relevance(stances[:, [STANCES.index("irrelevant")]]),
        "strata": np.array(list(map(stratum, results))),
        "states": np.array([result["states"].ravel() for result in results], np.float16),
    }


def scored(name: str, data: Path, folder: Path) -> Scored:
    """A comment or a question of a corpus without sides counts as `other`."""
    rows, kept = SETS[name].rows(data), folder / f"{name}-{fingerprint('stance', None)[:8]}.npz"
    if not kept.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.savez(kept, **_score(rows, SETS[name].model))
    saved = np.load(kept)
    rows, states = [rows[index] for index in saved["own"]], saved["states"].astype(np.float32)
    claims = np.unique([row["claim"] for row in rows], return_inverse=True)[1]
    examples = Examples(saved["sides"], (states - states.mean(0)) / states.std(0), claims)
    truth = np.array([SIDES.index(known_side(row["label"], "other")) for row in rows])
    return Scored(examples, truth, saved["chances"], saved["strata"])
