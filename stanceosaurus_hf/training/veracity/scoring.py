"""Predictions for labelled veracity rows, and their scores."""

import math
from collections.abc import Sequence
from typing import Any

from transformers import PreTrainedTokenizerBase

from ...evaluation.scores import score
from ...inference.engine.hardware import in_fastest_float
from ...inference.verify.verifier import rate_in_batches
from ...modeling.modeling_veracity import VeracityModel
from .data import Rows


def predict(model: VeracityModel, tokenizer: PreTrainedTokenizerBase, rows: Rows) -> Rows:
    """Each row's `id`, `site` and true `label`, with the model's `prediction` and `probabilities`."""
    with in_fastest_float(model.device):
        results = rate_in_batches(model.eval(), tokenizer, rows, "Predicting")
    return [
        {
            "id": row["id"],
            "site": result["site"],
            "label": row["label"],
            "prediction": result["label"],
            "probabilities": {label: round(value, 5) for label, value in result["probabilities"].items()},
        }
        for row, result in zip(rows, results, strict=True)
    ]


def score_predictions(predictions: Rows) -> dict[str, Any]:
    """F1 within each site, then the mean over sites. In `pooled`, each site's labels are classes of their own."""
    return score(
        [f"{row['site']}: {row['prediction']}" for row in predictions],
        [f"{row['site']}: {row['label']}" for row in predictions],
        sites=[row["site"] for row in predictions],
    )


def best_prior_shift(predictions: Rows, log_shares: dict[tuple[str, str], float], shifts: Sequence[float]) -> float:
    """The multiple of each label's log share whose removal gives the best micro plus macro F1."""

    def shifted(row: dict[str, Any], shift: float) -> str:
        odds = row["probabilities"]
        return max(odds, key=lambda label: odds[label] * math.exp(-shift * log_shares[row["site"], label]))

    def merit(shift: float) -> float:
        scores = score_predictions([row | {"prediction": shifted(row, shift)} for row in predictions])
        return scores["micro_f1"] + scores["macro_f1"]

    return max(shifts, key=merit)
