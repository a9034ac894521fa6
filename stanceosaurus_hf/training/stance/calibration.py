"""The calibration step of a stance recipe: class biases, temperature and review threshold."""

from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize_scalar

from ...evaluation.scores import score
from ...labels import LEANINGS
from ...modeling.modeling_stance import StanceModel
from .held_out import HeldOut, Logits, Outcome
from .row_temperature import fit_row_temperature

_TEMPERATURES = [0.2 * 2**step for step in range(13)]
_SHIFT_STEPS = (0, -0.1, 0.1, -0.25, 0.25, -0.5, 0.5)
# A shift of 1 must gain a point of macro-F1, so that the search does not chase noise.
_SHIFT_COST = 0.01


def calibrate(
    model: StanceModel,
    validation: list[HeldOut],
    outputs: list[Logits],
    options: dict[str, Any],
    states: list[torch.Tensor] | None = None,
) -> dict[str, Any]:
    """Adjusts the model's head, and `outputs` in place to what it now gives. `states` fit a temperature by row.

    The sources named in `options["unseen"]` take no part in those fits. They then set `last_temperature` and the
    review threshold alone, since a model is surer than it should be on a corpus that it has never seen.
    """
    config, classes = model.config, model.config.num_labels
    by_side = [part.scheme == "3-way" and model.leaning_head is not None for part in validation]
    unseen = [part.name in options.get("unseen", ()) for part in validation]
    seen = [not each for each in unseen]
    unshifted = np.zeros(classes + len(LEANINGS) * any(by_side))

    def adjusted(shifts: np.ndarray, temperature: float) -> list[Logits]:
        """Only a source that is scored by side can tell how to adjust the leanings."""
        return [
            (
                (logits + shifts[:classes]) / temperature,
                (leanings + shifts[classes:]) / temperature if any(by_side) else leanings,
            )
            for logits, leanings in outputs
        ]

    def divided(temperature: float) -> list[Logits]:
        return [(logits / temperature, None if lean is None else lean / temperature) for logits, lean in outputs]

    def outcomes(chosen: list[bool], given: list[Logits]) -> list[Outcome]:
        pieces = compress(zip(validation, given, strict=True), chosen)
        return [part.outcome(*output, config.label_names) for part, output in pieces]

    def seen_outcomes(shifts: np.ndarray, temperature: float) -> list[Outcome]:
        return outcomes(seen, adjusted(shifts, temperature))

    facts: dict[str, Any] = {}
    if any(seen):
        shifts, temperature = unshifted, fit_temperature(partial(seen_outcomes, unshifted))
        if options.get("tune_biases"):
            shifts = tune_shifts(partial(seen_outcomes, temperature=temperature), len(shifts))
            temperature = fit_temperature(partial(seen_outcomes, shifts))
        adjust_logits(model.classifier, shifts[:classes], temperature)
        if any(by_side):
            adjust_logits(model.leaning_head, shifts[classes:], temperature)
        outputs[:] = adjusted(shifts, temperature)
        facts |= {"shifts": shifts.tolist(), "temperature": temperature}
    if states is not None:
        facts["calibration_error"] = fit_row_temperature(model, validation, outputs, states, seen)
    if any(unseen):
        # Other labellers give labels that the model rules out. Making those likely would leave it too unsure.
        last = fit_temperature(lambda tried: outcomes(unseen, divided(tried)), Outcome.confidence_losses)
        outputs[:] = divided(last)
        config.last_temperature = facts["last_temperature"] = last
    judges = unseen if any(unseen) else seen
    sided = [judge and side for judge, side in zip(judges, by_side, strict=True)]
    config.reviews_sides = any(sided)
    reviewed = outcomes(sided if any(sided) else judges, outputs)
    config.review_threshold = review_threshold(reviewed, options.get("review_accuracy", 0.9))
    return facts | {"review_threshold": config.review_threshold}


def fit_temperature(
    outcomes_at: Callable[[float], list[Outcome]], losses: Callable[[Outcome], np.ndarray] = Outcome.label_losses
) -> float:
    """The divisor of the logits that gives the least loss, every source counting equally."""

    def surprise(temperature: float) -> float:
        return float(np.mean([losses(outcome).mean() for outcome in outcomes_at(temperature)]))

    near = min(_TEMPERATURES, key=surprise)  # Where the model is very sure the loss is flat, and shows no way down.
    return float(minimize_scalar(surprise, bounds=(near / 2, near * 2), method="bounded").x)


def tune_shifts(outcomes_at: Callable[[np.ndarray], list[Outcome]], classes: int) -> np.ndarray:
    """What to add to each class's logit for the best mean macro-F1 over the sources, found a class at a time."""

    def merit(shifts: np.ndarray) -> float:
        scores = [score(answers.tolist(), truth.tolist())["macro_f1"] for _, answers, truth in outcomes_at(shifts)]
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
    confidence = np.concatenate([outcome.confidence for outcome in outcomes])
    right = np.concatenate([answers == truth for _, answers, truth in outcomes])
    order = np.argsort(-confidence)
    good_enough = np.flatnonzero(np.cumsum(right[order]) / np.arange(1, len(order) + 1) >= accuracy)
    return float(confidence[order[good_enough[-1]]]) if len(good_enough) else 1.0
