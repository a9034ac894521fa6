"""Fits a temperature that depends on the row: one model can be too unsure of replies and too sure of headlines."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.optimize import minimize
from sklearn.model_selection import GroupKFold
from tqdm.auto import tqdm

from ..inference.hardware import in_fastest_float
from ..modeling.modeling_stance import MOST_SHARPNESS, StanceModel
from .examples import Row

# Each row's logits are multiplied by the exponential of its entry; out comes each row's loss.
Losses = Callable[[np.ndarray], np.ndarray]
_PENALTIES = (1e4, 100.0, 30.0, 10.0, 3.0, 1.0, 0.3)
_FOLDS = 5
_NUDGE = 1e-4
_BATCH = 16


@torch.no_grad()
def pooled_states(model: StanceModel, rows: Sequence[Row]) -> torch.Tensor:
    features = model.eval().encode_rows([{**row, "label": None} for row in rows], model.tokenizer)
    states = []
    for start in tqdm(range(0, len(features), _BATCH), desc="Calibrating", unit=" batches", delay=2):
        batch = model.collator(model.tokenizer)(features[start : start + _BATCH]).to(model.device)
        with in_fastest_float(model.device):
            states.append(model.pool(batch["input_ids"], batch["attention_mask"], batch.get("token_type_ids")).float())
    return torch.cat(states)


def require_enough_claims(claims: Sequence[str]) -> None:
    if len(set(claims)) < _FOLDS:
        raise ValueError(f"`row_temperature` needs validation rows on {_FOLDS} claims or more: add some, or remove it.")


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
