import numpy as np
import pytest

from stanceosaurus_hf.evaluation.scores import expected_calibration_error
from stanceosaurus_hf.labels import STANCES, fold_label, fold_probabilities, fold_rows
from stanceosaurus_hf.training.stance.calibration import fit_temperature, review_threshold
from stanceosaurus_hf.training.stance.held_out import Outcome


@pytest.mark.parametrize(
    "label, scheme, leaning, expected",
    [
        (" Deny ", "5-way", None, "refuting"),
        ("Supporting.", "5-way", None, "supporting"),
        ("ｒｅｆｕｔｉｎｇ", "5-way", None, "refuting"),
        ("irrelevant", "4-way", None, "discussing"),
        ("discussing", "3-way", "Supporting", "supporting"),
        ("discussing", "3-way-explicit", "supporting", "other"),
        ("querying", "3-way", "refuting", "other"),
        ("querying", "2-way", None, None),
    ],
)
def test_labels_fold(label, scheme, leaning, expected):
    assert fold_label(label, scheme, leaning) == expected


@pytest.mark.parametrize(
    "scheme, expected",
    [
        ("4-way", [0.3, 0.1, 0.5, 0.1]),
        ("3-way", [0.5, 0.2, 0.3]),
        ("3-way-explicit", [0.3, 0.1, 0.6]),
        ("2-way", [0.75, 0.25]),
    ],
)
def test_probabilities_fold(scheme, expected):
    folded = fold_probabilities(np.array([[0.1, 0.3, 0.1, 0.4, 0.1]]), STANCES, scheme, np.array([[0.5, 0.25, 0.25]]))
    assert folded[0] == pytest.approx(expected)


def test_three_way_hindi_says_why_it_cannot_be_had():
    with pytest.raises(ValueError, match="Hindi"):
        fold_rows([{"label": "discussing", "leaning": None, "domain": "stanceosaurus"}], "3-way")


def test_the_temperature_undoes_overconfidence():
    truth = np.array([0, 0, 0, 1])  # Right three times in four, which odds of 3 say and odds of 9 overstate.

    def outcomes(temperature):
        odds = 9 ** (1 / temperature)
        return [Outcome(np.tile([odds / (1 + odds), 1 / (1 + odds)], (4, 1)), np.zeros(4, int), truth)]

    assert fit_temperature(outcomes) == pytest.approx(2, abs=1e-3)


def test_the_review_threshold_and_the_calibration_error():
    confidence, right = np.array([0.95, 0.85, 0.75, 0.65]), np.array([1, 1, 0, 0])
    outcome = Outcome(np.stack([1 - confidence, confidence], 1), np.ones(4, int), right)
    assert review_threshold([outcome], accuracy=0.9) == 0.85
    assert expected_calibration_error(confidence, right) == pytest.approx((0.05 + 0.15 + 0.75 + 0.65) / 4)
