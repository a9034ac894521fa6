"""A linear correction to the model's log-probabilities, fitted to reviews over the encoder's stored states."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from ...labels import SIDES, fold_probabilities, known_side
from ...resources import f1_function

FEWEST_REVIEWS = 20
_FOLDS = 5
_SMALLEST_PROBABILITY = 1e-4  # the scorer rounds to this


@dataclass(frozen=True)
class Priors:
    """How far each part may move a log-probability: the standard deviations that the ridge penalty amounts to."""

    states: float = 2.0
    claim: float = 1.0
    label: float = 1.0
    balance: float = 0.5  # a review weighs as its label's count to the power of minus this


@dataclass(frozen=True)
class Examples:
    probabilities: np.ndarray
    states: np.ndarray  # standardised
    claims: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Examples":
        return Examples(self.probabilities[chosen], self.states[chosen], self.claims[chosen])

    @property
    def log_probabilities(self) -> np.ndarray:
        return np.log(self.probabilities.clip(min=_SMALLEST_PROBABILITY))


class Correction:
    def __init__(self, examples: Examples, truth: np.ndarray, priors: Priors) -> None:
        self._priors, self._claims = priors, np.unique(examples.claims)
        features, offsets = self._features(examples), examples.log_probabilities
        targets = np.eye(offsets.shape[1])[truth]
        weights = np.bincount(truth)[truth, None] ** -priors.balance
        weights /= weights.mean()

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            logs = log_softmax(offsets + features @ flat.reshape(features.shape[1], -1), axis=1)
            gradient = features.T @ (weights * (np.exp(logs) - targets))
            return flat @ flat / 2 - (weights * targets * logs).sum(), flat + gradient.ravel()

        start = np.zeros(features.shape[1] * offsets.shape[1])
        fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-5})
        self._matrix = fitted.x.reshape(features.shape[1], -1)

    def _features(self, examples: Examples) -> np.ndarray:
        priors, (count, width) = self._priors, examples.states.shape
        states, claims = examples.states / np.sqrt(width), examples.claims[:, None] == self._claims
        return np.hstack([priors.states * states, priors.claim * claims, np.full((count, 1), priors.label)])

    def __call__(self, examples: Examples) -> np.ndarray:
        return softmax(examples.log_probabilities + self._features(examples) @ self._matrix, axis=1)


def scaled_to_sides(
    probabilities: np.ndarray, labels: Sequence[str], leanings: np.ndarray, sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities of the labels and the leanings that add up to `sides`, and keep their shares within a side."""
    probabilities, leanings = (each.clip(min=_SMALLEST_PROBABILITY) for each in (probabilities, leanings))
    factors = sides / fold_probabilities(probabilities, labels, "3-way", leanings)
    leanings = leanings * factors
    columns = [known_side(label, None) for label in labels]
    scaled = probabilities * np.column_stack(
        [factors[:, SIDES.index(side)] if side else leanings.sum(1) for side in columns]
    )
    return scaled / scaled.sum(1, keepdims=True), leanings / leanings.sum(1, keepdims=True)


@dataclass(frozen=True)
class Gain:
    """Macro-F1 on the reviewed posts, each corrected by what the others teach."""

    model: str
    reviews: int
    plain: float
    corrected: float

    @property
    def is_used(self) -> bool:
        return self.corrected > self.plain

    def __str__(self) -> str:
        scores = f"{100 * self.plain:.1f} to {100 * self.corrected:.1f}"
        outcome = "the correction is used" if self.is_used else "the plain model is kept"
        return (
            f"Learning from {self.reviews:,} reviews takes {self.model}'s cross-validated macro-F1 on the reviewed "
            f"posts from {scores}, so {outcome}."
        )


def macro_f1(probabilities: np.ndarray, truth: np.ndarray) -> float:
    return f1_function()(probabilities.argmax(1), truth, labels=truth)["macro_f1"]


def cross_validated(examples: Examples, truth: np.ndarray, priors: Priors) -> np.ndarray:
    """Each example's probabilities, corrected by what the other folds teach."""
    folds = np.argsort(np.argsort(truth, kind="stable")) % _FOLDS  # each with its share of every label
    held_out = np.empty_like(examples.probabilities)
    for fold in range(_FOLDS):
        held = folds == fold
        held_out[held] = Correction(examples[~held], truth[~held], priors)(examples[held])
    return held_out


def cross_validated_gain(model: str, examples: Examples, truth: np.ndarray, priors: Priors) -> Gain:
    corrected = cross_validated(examples, truth, priors)
    return Gain(model, len(truth), macro_f1(examples.probabilities, truth), macro_f1(corrected, truth))
