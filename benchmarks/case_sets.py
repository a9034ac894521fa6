"""Labelled real posts that no bundled model trained on, as cases for case_learning.py and case_counts.py.

The model reads each set once, and what it gave stays in a cache until its weights change.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from stanceosaurus_hf.case.identity import content_digest
from stanceosaurus_hf.case.weights import fingerprint
from stanceosaurus_hf.labels import STANCES, fold_label, fold_probabilities, scheme_labels
from stanceosaurus_hf.posts.fields import post_fields
from stanceosaurus_hf.posts.tables import read_rows


@dataclass(frozen=True)
class LabelledSet:
    table: str
    scheme: str
    model: str
    takes: Callable[[dict], bool]
    most: int | None = None

    def rows(self, data: Path) -> list[dict]:
        rows = list(filter(self.takes, read_rows(data / self.table)))
        random.Random(0).shuffle(rows)
        return rows[: self.most]


def ruarg(half: int, most: int) -> LabelledSet:
    """Only the comments on each claim's topic, as a search for it would give. Later editions trained on RuArg."""

    def takes(row: dict) -> bool:
        return row["label"] != "irrelevant" and int(row["post_id"]) % 2 == half

    return LabelledSet("ruarg/default/train.parquet", "3-way-explicit", "stance-multilingual@1", takes, most)


def real_posts(split: str) -> LabelledSet:
    """Later editions were calibrated on the validation split."""
    table = f"stance-mix/real-posts-{split}.parquet"
    return LabelledSet(table, "5-way", "stance@1", lambda row: row["language"] == "en")


TEST_SETS = {
    "rumoureval": LabelledSet(
        "rumoureval2019/default/test.parquet", "4-way", "stance@1", lambda row: row["platform"] == "twitter"
    ),
    "ruarg": ruarg(1, 800),
    "real-posts": real_posts("test"),
}
DEV_SETS = {"ruarg-dev": ruarg(0, 450), "real-posts-dev": real_posts("validation")}


@dataclass(frozen=True)
class Scored:
    labels: tuple[str, ...]
    truth: np.ndarray
    probabilities: np.ndarray
    states: np.ndarray
    claims: np.ndarray
    groups: np.ndarray  # the same for exact copies


def scored(name: str, data: Path, cache: Path) -> Scored:
    chosen = (TEST_SETS | DEV_SETS)[name]
    kept = cache / f"{name}-{fingerprint(chosen.model, None)[:8]}.npz"
    rows, labels = chosen.rows(data), scheme_labels(chosen.scheme)
    if not kept.exists():
        from stanceosaurus_hf import StanceScorer

        results = StanceScorer(chosen.model, "bfloat16").predict(rows, progress=True, states=True)
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(
            kept,
            probabilities=[[result[f"p_{label}"] for label in STANCES] for result in results],
            states=np.array([result["states"].ravel() for result in results], np.float16),
            models=[result["model"] for result in results],
        )
    saved = np.load(kept)
    own = saved["models"] == chosen.model  # a few rows go to the other model, whose states are of another kind
    # RuArg's comments are also in the training mix, under other claims.
    in_mix = {row["text"] for row in read_rows(data / "stance-mix/real-posts-train.parquet")}
    own &= np.array([row["text"] not in in_mix for row in rows])
    rows = [row for row, is_own in zip(rows, own, strict=True) if is_own]
    return Scored(
        labels,
        np.array([labels.index(fold_label(row["label"], chosen.scheme)) for row in rows]),
        fold_probabilities(saved["probabilities"][own], STANCES, chosen.scheme),
        saved["states"][own].astype(np.float32),
        np.unique([row["claim"] for row in rows], return_inverse=True)[1],
        np.unique([row["claim"] + content_digest(post_fields(row)).hex() for row in rows], return_inverse=True)[1],
    )
