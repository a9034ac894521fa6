"""The calibration step of a stance recipe: class biases, temperature and review threshold."""

from functools import partial
from typing import Any

import numpy as np
import torch

from ..modeling.modeling_stance import StanceModel
from .calibration import (
    Outcome,
    adjust_logits,
    expected_calibration_error,
    fit_temperature,
    review_threshold,
    tune_shifts,
)
from .held_out import HeldOut, Logits
from .row_temperature import fit_sharpness


def calibrate(
    model: StanceModel,
    validation: list[HeldOut],
    outputs: list[Logits],
    options: dict[str, Any],
    states: list[torch.Tensor] | None = None,
) -> dict[str, Any]:
    """Adjusts the model's head, and `outputs` in place to what it now gives. `states` fit a temperature by row."""
    config = model.config

    def outcomes(shifts: np.ndarray | float, temperature: float) -> list[Outcome]:
        return [
            (part.probabilities((logits + shifts) / temperature, config.label_names, None), part.truth)
            for part, (logits, _) in zip(validation, outputs, strict=True)
        ]

    shifts = np.zeros(config.num_labels)
    temperature = fit_temperature(partial(outcomes, shifts))
    if options.get("tune_biases"):
        shifts = tune_shifts(partial(outcomes, temperature=temperature), config.num_labels)
        temperature = fit_temperature(partial(outcomes, shifts))
    adjust_logits(model.classifier, shifts, temperature)
    outputs[:] = [((logits + shifts) / temperature, leanings) for logits, leanings in outputs]
    facts = {"shifts": shifts.tolist(), "temperature": temperature}
    if states is not None:
        facts["calibration_error"] = _fit_row_temperature(model, validation, outputs, states)
    config.review_threshold = review_threshold(outcomes(0, 1), options.get("review_accuracy", 0.9))
    return facts | {"review_threshold": config.review_threshold}


@torch.no_grad()
def _fit_row_temperature(
    model: StanceModel, validation: list[HeldOut], outputs: list[Logits], states: list[torch.Tensor]
) -> dict[str, dict[str, float]]:
    """Returns each source's calibration error with one temperature, and by row on claims that the fit did not see."""
    ends = np.cumsum([len(part.rows) for part in validation])[:-1]

    def scaled(entries: np.ndarray) -> list[np.ndarray]:
        pieces = zip(outputs, np.split(entries, ends), strict=True)
        return [logits * np.exp(piece)[:, None] for (logits, _), piece in pieces]

    def chances(entries: np.ndarray) -> list[np.ndarray]:
        pieces = zip(validation, scaled(entries), strict=True)
        return [part.probabilities(logits, model.config.label_names, None) for part, logits in pieces]

    inputs = torch.cat(states).double().cpu().numpy()
    unchanged = np.zeros(len(inputs))
    answers = [piece.argmax(-1) for piece in chances(unchanged)]

    def losses(entries: np.ndarray) -> np.ndarray:
        """How badly confidence foretells whether the answer is right, every source counting equally."""
        by_source = []
        for part, piece, answer in zip(validation, chances(entries), answers, strict=True):
            confidence = piece[np.arange(len(piece)), answer]
            by_source.append(-np.log(np.where(answer == part.truth, confidence, 1 - confidence) + 1e-6) / len(piece))
        return np.concatenate(by_source)

    def errors(entries: np.ndarray) -> dict[str, float]:
        return {
            part.name: expected_calibration_error(piece.max(-1), piece.argmax(-1) == part.truth)
            for part, piece in zip(validation, chances(entries), strict=True)
        }

    claims = [claim for part in validation for claim in part.claims]
    weights, bias, held_out = fit_sharpness(inputs, losses, claims)
    report = {"one_temperature": errors(unchanged), "by_row": errors(held_out)}
    head: Any = model.sharpness
    head.weight.copy_(torch.from_numpy(weights))
    head.bias.fill_(bias)
    outputs[:] = zip(scaled(inputs @ weights + bias), [leanings for _, leanings in outputs], strict=True)
    return report
