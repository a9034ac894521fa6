"""A validation or test source of a stance recipe, and how a model's logits are scored on it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import softmax

from ...evaluation.scores import score
from ...labels import LEANINGS, SIDES, fold_label, fold_probabilities
from ..examples import Row

# The stance logits and, where the model has them, the leaning logits.
Logits = tuple[np.ndarray, np.ndarray | None]


class Outcome(NamedTuple):
    """One source's probabilities, a row an example, and the indices of its predicted and its true labels."""

    probabilities: np.ndarray
    answers: np.ndarray
    truth: np.ndarray

    @property
    def confidence(self) -> np.ndarray:
        return self.probabilities[np.arange(len(self.answers)), self.answers]

    def label_losses(self) -> np.ndarray:
        """How unlikely each true label is held to be."""
        return -np.log(self.probabilities[np.arange(len(self.truth)), self.truth].clip(min=1e-12))

    def confidence_losses(self) -> np.ndarray:
        """How badly each row's confidence foretells whether its answer is right."""
        return -np.log(np.where(self.answers == self.truth, self.confidence, 1 - self.confidence) + 1e-6)


@dataclass
class HeldOut:
    """A validation or test source, with its labels under the scheme that it is scored by."""

    name: str
    scheme: str | None
    labels: list[str]
    rows: list[Row]

    @cached_property
    def truth(self) -> np.ndarray:
        return np.array([self.labels.index(row["label"]) for row in self.rows])

    @property
    def claims(self) -> list[str]:
        return [str(row.get("claim_id") or row["claim"]) for row in self.rows]

    def inputs(self, model_labels: list[str]) -> list[Row]:
        """The trainer wants labels that the model has; the scores use the source's own."""
        return [row | {"label": row["label"] if row["label"] in model_labels else model_labels[0]} for row in self.rows]

    def outcome(self, logits: np.ndarray, leanings: np.ndarray | None, model_labels: list[str]) -> Outcome:
        """The answers are those that the scorer gives: under 3-way, the side of the likeliest stance."""
        chances = softmax(logits.astype(float), axis=-1)
        if self.scheme is not None:
            leaning_chances = None if leanings is None else softmax(leanings.astype(float), axis=-1)
            chances = fold_probabilities(chances, model_labels, self.scheme, leaning_chances)
        if self.scheme != "3-way":
            return Outcome(chances, chances.argmax(-1), self.truth)
        sides = [[SIDES.index(fold_label(label, "3-way", leaning)) for leaning in LEANINGS] for label in model_labels]
        leaning = LEANINGS.index("other") if leanings is None else leanings.argmax(-1)
        return Outcome(chances, np.array(sides)[logits.argmax(-1), leaning], self.truth)

    def score(self, outcome: Outcome) -> dict[str, Any]:
        answers = [self.labels[index] for index in outcome.answers]
        return score(answers, [row["label"] for row in self.rows], order=self.labels)
