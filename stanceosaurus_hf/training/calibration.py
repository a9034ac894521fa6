"""Makes a confidence of 0.8 mean being right four times in five."""

from collections.abc import Callable

import numpy as np
import torch
from scipy.optimize import minimize_scalar

from .scoring import macro_f1

# One source's probabilities, a row an example, and the indices of its true labels.
Outcome = tuple[np.ndarray, np.ndarray]
_SHIFT_STEPS = (0, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5)
# A shift of 1 must gain a point of macro-F1, so that the search does not chase noise.
_SHIFT_COST = 0.01


def fit_temperature(outcomes_at: Callable[[float], list[Outcome]]) -> float:
    """The divisor of the logits under which the true labels are likeliest, every source counting equally."""

    def surprise(temperature: float) -> float:
        chances = [probabilities[np.arange(len(truth)), truth] for probabilities, truth in outcomes_at(temperature)]
        return float(np.mean([-np.log(chance.clip(min=1e-12)).mean() for chance in chances]))

    return float(minimize_scalar(surprise, bounds=(0.1, 10), method="bounded").x)


def tune_shifts(outcomes_at: Callable[[np.ndarray], list[Outcome]], classes: int) -> np.ndarray:
    """What to add to each class's logit for the best mean macro-F1 over the sources, found a class at a time."""

    def merit(shifts: np.ndarray) -> float:
        scores = [
            macro_f1(chances.argmax(-1), list(truth), labels=list(truth))["macro_f1"]
            for chances, truth in outcomes_at(shifts)
        ]
        return float(np.mean(scores)) - _SHIFT_COST * float(np.square(shifts).sum())

    shifts = np.zeros(classes)
    for direction in np.tile(np.eye(classes), (3, 1)):
        shifts = max((shifts + step * direction for step in _SHIFT_STEPS), key=merit)
    return shifts


@torch.no_grad()
def adjust_logits(output_layer: torch.nn.Module, shifts: np.ndarray, temperature: float) -> None:
    """Changing the weights themselves calibrates every way of running the model, the stock pipeline included."""
    output_layer.bias.add_(torch.as_tensor(shifts).to(output_layer.bias))
    for parameter in (output_layer.weight, output_layer.bias):
        parameter.div_(temperature)


def review_threshold(outcomes: list[Outcome], accuracy: float) -> float:
    """The lowest confidence from which predictions are right at least `accuracy` of the time."""
    confidence = np.concatenate([probabilities.max(-1) for probabilities, _ in outcomes])
    right = np.concatenate([probabilities.argmax(-1) == truth for probabilities, truth in outcomes])
    order = np.argsort(-confidence)
    good_enough = np.flatnonzero(np.cumsum(right[order]) / np.arange(1, len(order) + 1) >= accuracy)
    return float(confidence[order[good_enough[-1]]]) if len(good_enough) else 1.0


def expected_calibration_error(confidence: np.ndarray, right: np.ndarray, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins of confidence."""
    members = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(members, weights=confidence - right)).sum() / len(confidence))
