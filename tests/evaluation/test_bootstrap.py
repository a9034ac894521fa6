import numpy as np
import pytest

from stanceosaurus_hf.evaluation.bootstrap import resampled_macro_f1, score_interval, score_with_interval
from stanceosaurus_hf.evaluation.scores import score


def noisy_labels(rows, seed=0):
    random = np.random.default_rng(seed)
    gold = random.choice(["a", "b", "c"], rows, p=[0.7, 0.25, 0.05])
    return np.where(random.random(rows) < 0.6, gold, random.choice(["a", "b", "c", "d"], rows)), gold


def test_each_resample_scores_as_its_rows_would():
    predicted, gold = noisy_labels(40)
    groups = np.arange(40) // 5
    draws = np.random.default_rng(3).multinomial(8, np.ones(8) / 8, 30)
    drawn_rows = [np.repeat(np.arange(40), counts[groups]) for counts in draws]
    expected = [score(predicted[rows], gold[rows])["macro_f1"] for rows in drawn_rows]
    assert resampled_macro_f1(predicted, gold, groups, resamples=30, seed=3) == pytest.approx(expected)


def test_sites_are_resampled_apart_and_averaged():
    gold, predicted = ["x: t"] * 9 + ["y: t"], ["x: t"] * 9 + ["y: f"]
    sites = ["x"] * 9 + ["y"]
    assert score(predicted, gold, sites)["macro_f1"] == 0.5
    assert set(resampled_macro_f1(predicted, gold, sites=sites, resamples=50)) == {0.5}


def test_the_interval_is_seeded_and_holds_the_score():
    predicted, gold = noisy_labels(300)
    scores = score_with_interval(predicted, gold)
    assert scores["interval"][0] < scores["macro_f1"] < scores["interval"][1]
    assert scores == score_with_interval(predicted, gold)
    assert scores["interval"] != score_with_interval(predicted, gold, seed=1)["interval"]


def test_copies_within_a_group_do_not_narrow_the_interval():
    predicted, gold = noisy_labels(60)
    copied = np.repeat(predicted, 10), np.repeat(gold, 10)
    low, high = score_with_interval(*copied, groups=np.arange(600) // 10)["interval"]
    assert [low, high] == pytest.approx(score_with_interval(predicted, gold)["interval"])
    assert np.ptp(score_with_interval(*copied)["interval"]) < (high - low) / 2


def test_too_few_groups_give_no_interval():
    assert score_with_interval(*noisy_labels(40), groups=np.arange(40) % 2)["interval"] is None


def test_rows_that_are_all_right_give_no_interval():
    labels = ["a", "b", "c"] * 5
    assert score_interval(resampled_macro_f1(labels, labels)) is None
    assert score_interval(resampled_macro_f1(["b", *labels[1:]], labels))[0] < 1
