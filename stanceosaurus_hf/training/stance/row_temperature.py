"""Fits a temperature that depends on the row: one model can be too unsure of replies and too sure of headlines."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize
from sklearn.model_selection import GroupKFold

from ...evaluation.scores import expected_calibration_error
from ...inference.engine.batching import batch_tokens, in_batches
from ...inference.engine.hardware import in_fastest_float
from ...modeling.modeling_stance import MOST_SHARPNESS, StanceModel
from ..examples import Row
from .held_out import HeldOut, Logits, Outcome

# Each row's logits are multiplied by the exponential of its entry; out comes each row's loss.
Losses = Callable[[np.ndarray], np.ndarray]
_PENALTIES = (1e4, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3)
_FOLDS = 5
_NUDGE = 1e-4


@torch.no_grad()
def pooled_states(model: StanceModel, rows: Sequence[Row]) -> torch.Tensor:
    features = model.eval().encode_rows([{**row, "label": None} for row in rows], model.tokenizer)

    def pool(group: list[Row]) -> torch.Tensor:
        batch = model.collator(model.tokenizer)(group).to(model.device)
        with in_fastest_float(model.device):
            return model.pool(batch["input_ids"], batch["attention_mask"], batch.get("token_type_ids")).float()

    lengths = [len(feature["input_ids"]) for feature in features]
    return torch.stack(in_batches(pool, features, lengths, batch_tokens(model.device.type), "Calibrating"))


def require_enough_claims(claims: Sequence[str]) -> None:
    if len(set(claims)) < _FOLDS:
        raise ValueError(f"`row_temperature` needs validation rows on {_FOLDS} claims or more: add some, or remove it.")


@torch.no_grad()
def fit_row_temperature(
    model: StanceModel, validation: list[HeldOut], outputs: list[Logits], states: list[torch.Tensor], fitted: list[bool]
) -> dict[str, dict[str, float]]:
    """Returns each source's calibration error with one temperature, and by row on claims that the fit did not see."""
    ends = np.cumsum([len(part.rows) for part in validation])[:-1]

    def scaled(entries: np.ndarray) -> list[Logits]:
        pieces = zip(outputs, np.split(entries.clip(-MOST_SHARPNESS, MOST_SHARPNESS), ends), strict=True)
        return [(logits * np.exp(piece)[:, None], leanings) for (logits, leanings), piece in pieces]

    def outcomes(entries: np.ndarray) -> list[Outcome]:
        pieces = zip(validation, scaled(entries), strict=True)
        return [part.outcome(*output, model.config.label_names) for part, output in pieces]

    inputs = torch.cat(states).double().cpu().numpy()
    unchanged = np.zeros(len(inputs))
    answers = [outcome.answers for outcome in outcomes(unchanged)]

    def losses(entries: np.ndarray) -> np.ndarray:
        """Every `fitted` source counts equally."""
        pieces = zip(outcomes(entries), answers, fitted, strict=True)
        return np.concatenate(
            [each._replace(answers=given).confidence_losses() * counts / len(given) for each, given, counts in pieces]
        )

    def errors(entries: np.ndarray) -> dict[str, float]:
        return {
            part.name: expected_calibration_error(outcome.confidence, outcome.answers == outcome.truth)
            for part, outcome in zip(validation, outcomes(entries), strict=True)
        }

    claims = [claim for part in validation for claim in part.claims]
    weights, bias, held_out = fit_sharpness(inputs, losses, claims)
    report = {"one_temperature": errors(unchanged), "by_row": errors(held_out)}
    head: Any = model.sharpness
    head.weight.copy_(torch.from_numpy(weights))
    head.bias.fill_(bias)
    outputs[:] = scaled(inputs @ weights + bias)
    return report


def fit_sharpness(states: np.ndarray, losses: Losses, claims: Sequence[str]) -> tuple[np.ndarray, float, np.ndarray]:
    """The weights and bias of a linear map from states to entries, and each row's entry when its claim is held out.

    The penalty is the one that does best on held-out claims, so with few rows this stays one temperature for all.
    """
    centre, spread = states.mean(0), states.std(0).mean() or 1.0
    inputs = np.column_stack([(states - centre) / spread, np.ones(len(states))])
    folds = list(GroupKFold(_FOLDS).split(inputs, groups=claims))

    def held_out_entries(penalty: float) -> np.ndarray:
        entries = np.zeros(len(inputs))
        for seen, unseen in folds:
            entries[unseen] = inputs[unseen] @ _solve(inputs, seen, losses, penalty)
        return entries

    held_out = {penalty: held_out_entries(penalty) for penalty in _PENALTIES}
    best = min(_PENALTIES, key=lambda penalty: losses(held_out[penalty]).sum())
    solution = _solve(inputs, np.arange(len(inputs)), losses, best)
    weights = solution[:-1] / spread
    return weights, float(solution[-1] - centre @ weights), held_out[best]


def _solve(inputs: np.ndarray, rows: np.ndarray, losses: Losses, penalty: float) -> np.ndarray:
    def loss_and_gradient(solution: np.ndarray) -> tuple[float, np.ndarray]:
        entries, penalised = (inputs @ solution).clip(-MOST_SHARPNESS, MOST_SHARPNESS), np.append(solution[:-1], 0)
        # A row's loss depends on its own entry alone, so one nudge gives every derivative, through any label scheme.
        above, below = losses(entries + _NUDGE)[rows], losses(entries - _NUDGE)[rows]
        slopes = (above - below) / (2 * _NUDGE)
        loss = (above + below).sum() / 2 + penalty * penalised @ penalised
        return loss, slopes @ inputs[rows] + 2 * penalty * penalised

    return minimize(loss_and_gradient, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x
