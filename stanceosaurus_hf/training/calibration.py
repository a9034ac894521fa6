"""Makes a confidence of 0.8 mean being right four times in five."""

from collections.abc import Callable

import numpy as np
import torch
from scipy.optimize import minimize_scalar

# One source's probabilities, a row an example, and the indices of its true labels.
Outcome = tuple[np.ndarray, np.ndarray]


def fit_temperature(outcomes_at: Callable[[float], list[Outcome]]) -> float:
    """The divisor of the logits under which the true labels are likeliest, every source counting equally."""

    def surprise(temperature: float) -> float:
        chances = [probabilities[np.arange(len(truth)), truth] for probabilities, truth in outcomes_at(temperature)]
        return float(np.mean([-np.log(chance.clip(min=1e-12)).mean() for chance in chances]))

    return float(minimize_scalar(surprise, bounds=(0.1, 10), method="bounded").x)


@torch.no_grad()
def scale_logits(output_layer: torch.nn.Module, factor: float) -> None:
    """Scaling the weights themselves calibrates every way of running the model, the stock pipeline included."""
    for parameter in output_layer.parameters():
        parameter.mul_(factor)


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
