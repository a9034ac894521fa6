import numpy as np
import pytest

from stanceosaurus_hf.case.folder.lots import relevance, stratum
from stanceosaurus_hf.case.review.counts import UNREAD, Plan, Population, drawing_order
from stanceosaurus_hf.case.review.queue import RANDOM_SHARE


@pytest.fixture
def mostly_soup(case, posts, five_labels):
    case.add(
        [
            row | {"text": "soup " * (n % 10 > 0) + f"{'fake' * (n % 40 == 0)} {n}"}
            for n, row in enumerate(posts(range(2000)))
        ],
        claim="c",
    )
    return case


def answer(case, rows):
    labels = (
        "irrelevant" if "soup" in (text := row["text"]) else "refuting" if "fake" in text else "supporting"
        for row in rows
    )
    return case.review([row | {"corrected_stance": label} for row, label in zip(rows, labels, strict=True)])


def test_no_estimate_is_announced_without_a_random_review(case, posts):
    case.add(posts(range(25)), claim="c")
    case.review(posts(range(25), corrected_stance="refuting"))
    [whole, _] = case.show().estimates
    assert whole.is_census and str(whole) == "All claims: 0 supporting and 25 refuting of 25 posts; all were read."
    case.add(posts(range(25, 100)))
    overview = case.show()
    assert not overview.estimates and "more reviews would give" in overview.about_counts()


def test_the_reviews_that_are_said_to_be_needed_are_about_enough(mostly_soup):
    case = mostly_soup
    answer(case, case.to_review(case.reviews_needed()))
    assert case.show().estimates and case.reviews_needed() == 0
    answer(case, case.to_review(case.reviews_needed(25)))
    [estimate, _] = case.show().estimates
    assert 12 <= estimate.margin <= 25 and estimate.sample < 400
    assert estimate.counts["refuting"][1] <= 50 <= estimate.counts["refuting"][2]
    assert case.reviews_needed(0) == len(case.to_review(2000))


def test_a_sheet_that_is_still_out_does_not_hold_up_the_estimate(mostly_soup):
    out = mostly_soup.to_review(60)
    answer(mostly_soup, mostly_soup.to_review(60))
    assert 45 <= mostly_soup.show().estimates[0].sample < 80
    answer(mostly_soup, out)
    assert mostly_soup.show().estimates[0].sample > 100


def test_an_edit_or_another_model_leaves_the_sample_whole(mostly_soup, scorer, tmp_path):
    answer(mostly_soup, rows := mostly_soup.to_review(40))
    sample = mostly_soup.show().estimates[0].sample
    mostly_soup.add([{"id": rows[1]["id"], "text": "edited"}])
    (tmp_path / "model").mkdir()
    scorer.predict = type(scorer)().predict
    mostly_soup.add(model=tmp_path / "model")
    assert mostly_soup.show().estimates[0].sample == sample and rows[1]["offered_as"] == "random"


@pytest.mark.parametrize(("missed", "width"), [(0, 0.5), (0.01, 0.6), (0.03, 0.65)])
def test_where_nine_in_ten_are_irrelevant_intervals_are_half_as_wide_and_still_hold(missed, width):
    """`missed` of the pairs that the model is sure are irrelevant do support the claim."""
    chance, size, relevant = np.random.default_rng(0), 2000, 200
    truth = np.r_[chance.choice(3, relevant), np.where(chance.random(size - relevant) < missed, 0, 2)]
    sides = np.eye(3)[np.where(chance.random(size) < 0.75, truth, chance.integers(3, size=size))] * 0.7 + 0.1
    sides[relevant:], irrelevant = (0.01, 0.01, 0.98), np.where(np.arange(size) < relevant, 0.03, 0.95)
    names = ("p_supporting", "p_refuting", "p_irrelevant")
    strata = np.array([stratum(dict(zip(names, row, strict=True))) for row in np.c_[sides[:, :2], irrelevant]])

    def intervals(chances, strata, count):
        for lots in (chance.permutation(size) for _ in range(300)):
            drawn = np.isin(np.arange(size), drawing_order(chances[lots, :2], strata[lots])[:count])
            known = np.where(drawn, truth[lots], UNREAD)
            yield Population.of(chances[lots], known, drawn, np.arange(size), strata[lots]).count(0)

    even = np.array(list(intervals(sides, 0 * strata, 50)))
    counts, low, high = np.array(
        list(intervals(sides * relevance(irrelevant)[:, None], strata, int(100 * RANDOM_SHARE)))
    ).T
    true = np.count_nonzero(truth == 0)
    assert np.mean((low <= true) & (true <= high)) >= 0.93 and counts.mean() == pytest.approx(true, rel=0.06)
    assert np.mean(high - low) <= width * np.mean(even[:, 2] - even[:, 1])


def test_a_sheet_whose_headings_were_retyped_keeps_its_sample(case, posts):
    case.add(posts(range(100)), claim="c")
    rows = [row | {"corrected_stance": "refuting"} for row in case.to_review(40)]
    retyped = [{name.upper().replace("_", " "): cell for name, cell in row.items()} for row in rows]
    taken = case.review([retyped[1] | {"CORRECTED STANCE": ""}, *retyped[2:]])
    assert any("the random sample ends" in note for note in taken.notes)
    case.review(retyped)
    assert case.show().estimates[0].sample >= 30


def test_a_side_that_was_typed_over_is_taken_under_retyped_headings(case, posts, five_labels):
    case.add(posts([0]), claim="c")
    [row] = case.results()
    assert case.review([{name.title(): cell for name, cell in (row | {"side": "refuting"}).items()}]).saved == 1


def test_a_stratum_with_few_reviews_or_none_does_not_make_the_plan_hopeful():
    strata = np.repeat([0, 2], [10, 90])
    plan = Plan(np.where(strata, 0.9, 0.01)[:, None], strata)
    assert plan.correction(5, np.arange(100) >= 10) == 1
    assert plan.correction(5, np.arange(100) >= 9) == pytest.approx(1, abs=0.2)  # the nine unread are all that is open


@pytest.mark.parametrize(("chosen", "truth"), [([2, 0, 1], [2, 0, 1]), ([1, 2], [1, 2]), ([True, False, True], [0, 2])])
def test_pairs_are_chosen_by_place_or_by_mask(chosen, truth):
    pairs = Population.of(np.eye(3), np.arange(3), np.zeros(3, bool), np.arange(3), np.zeros(3, int))
    assert pairs[np.array(chosen)].truth.tolist() == truth
