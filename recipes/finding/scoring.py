"""Scores findings against the right ones, for the finding models and their peers alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from samples import Row

from stanceosaurus_hf.evaluation.bootstrap import interval, resampled_macro_f1, score_with_interval
from stanceosaurus_hf.evaluation.scores import expected_calibration_error, score
from stanceosaurus_hf.terminal import markdown_table, percent

# For each row, the probability of each finding.
Odds = Sequence[dict[str, float]]
SIDES = ("supported", "refuted")


def _answers(rows: Sequence[Row], odds: Odds) -> tuple[list[str], list[str], list[str]]:
    """Predictions, labels and groups. Where a row has several right findings, the one given counts as its label."""
    predicted = [max(chances, key=chances.__getitem__) for chances in odds]
    gold = [
        given if given in row["findings"] else min(row["findings"]) for given, row in zip(predicted, rows, strict=True)
    ]
    return predicted, gold, [row["claim"] for row in rows]


def scores_of(rows: Sequence[Row], odds: Odds) -> dict[str, Any]:
    predicted, gold, groups = _answers(rows, odds)
    confidence, right = np.array([max(chances.values()) for chances in odds]), np.array(predicted) == np.array(gold)
    # MultiFC's claims are true or false by their rating, whatever their snippets say.
    truths = [row["label"] if row["label"] in SIDES else min(row["findings"]) for row in rows]
    settled = [index for index, truth in enumerate(truths) if truth in SIDES]
    decided = [predicted[index] == truths[index] for index in settled if predicted[index] in SIDES]
    likelier_sides = [max(SIDES, key=odds[index].__getitem__) for index in settled]
    return score_with_interval(predicted, gold, groups) | {
        "rows": len(rows),
        "calibration_error": expected_calibration_error(confidence, right),
        "decided": len(decided) / len(settled),
        "right_when_decided": float(np.mean(decided)),
        "two_way_macro_f1": score(likelier_sides, [truths[index] for index in settled])["macro_f1"],
    }


def lead_interval(rows: Sequence[Row], own: Odds, other: Odds) -> list[float]:
    """The 95% interval of the difference in macro-F1, with both systems scored on the same resamples."""
    return interval(resampled_macro_f1(*_answers(rows, own)) - resampled_macro_f1(*_answers(rows, other)))


def table(scores: dict[str, dict[str, Any]]) -> str:
    shares = ("two_way_macro_f1", "decided", "right_when_decided")
    return markdown_table(
        ["", "Rows", "Macro-F1", "95% interval", "True or false", "Decided", "Right when decided", "Calibration error"],
        [
            [
                *(name, found["rows"], percent(found["macro_f1"]), "–".join(map(percent, found["interval"]))),
                *(percent(found[key]) for key in shares),
                f"{found['calibration_error']:.3f}",
            ]
            for name, found in scores.items()
        ],
    )
