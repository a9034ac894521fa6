"""A desk counts who believes a claim, which is more than who says so outright."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stanceosaurus_hf import Case, StanceScorer
from stanceosaurus_hf.case.classify import ScorerSettings, classify_posts
from stanceosaurus_hf.case.folder.database import reading
from stanceosaurus_hf.case.results import Results
from stanceosaurus_hf.case.review.learning import scaled_to_sides
from stanceosaurus_hf.case.review.state import learnt_state
from stanceosaurus_hf.labels import SIDES, STANCES, fold_probabilities, known_side
from stanceosaurus_hf.modeling.stance_results import stance_result
from stanceosaurus_hf.posts.labelled import read_labelled
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows


def distributions(size):
    return st.lists(st.floats(0.01, 1), min_size=size, max_size=size).map(lambda raw: np.array(raw) / sum(raw))


@given(distributions(5), distributions(3))
def test_the_code_on_the_hub_and_the_package_agree_on_sides(chances, leanings):
    result = stance_result(chances, STANCES, leanings)
    [sides] = fold_probabilities(chances[None], STANCES, "3-way", leanings)
    assert result["side"] == known_side(result["label"], result["leaning"])
    assert result["side_score"] == pytest.approx(sides[SIDES.index(result["side"])])


@given(distributions(5), distributions(3), distributions(3))
def test_learnt_sides_are_shared_out_over_the_labels(chances, leanings, sides):
    scaled, scaled_leanings = scaled_to_sides(chances[None], STANCES, leanings[None], sides[None])
    assert fold_probabilities(scaled, STANCES, "3-way", scaled_leanings)[0] == pytest.approx(sides)
    assert scaled[0, 0] / scaled[0, 4] == pytest.approx(chances[0] / chances[4])


def test_the_3_way_scheme_gives_the_side_as_its_stance(tiny_stance_model, stance_rows):
    five, three = (StanceScorer(tiny_stance_model, scheme=scheme).predict(stance_rows) for scheme in (None, "3-way"))
    assert [row["side"] for row in five] == [row["stance"] for row in three] == [row["side"] for row in three]


@pytest.fixture
def leaning_case(tmp_path, scorer, monkeypatch):
    """Its model calls every post discussing, and leans to support."""
    plain = scorer.predict
    chances = dict(zip((f"p_{label}" for label in STANCES), (0.05, 0.1, 0.05, 0.75, 0.05), strict=True))
    cells = {"stance": "discussing", "confidence": 0.75, "leaning": "supporting", "side": "supporting"} | chances
    scorer.labels = list(STANCES)
    scorer.predict = lambda rows, states: [row | cells | {"leanings": [0.6, 0.1, 0.3]} for row in plain(rows, states)]
    monkeypatch.setattr(ScorerSettings, "load", lambda settings: scorer)
    return Case(tmp_path / "case")


def test_leanings_are_counted_as_sides(leaning_case, posts):
    leaning_case.add(posts(range(3)), claim="c")
    leaning_case.review(posts([0], corrected_stance="other"))
    summary = leaning_case.show().summary
    assert summary.sides == summary.claim_sides["c"] == {"supporting": 2, "other": 1}
    first = leaning_case.results()[0]
    assert (first["stance"], first["leaning"], first["side"]) == ("discussing", "other", "other")


def test_a_review_that_says_only_discussing_has_an_unknown_side(leaning_case, posts):
    leaning_case.add(posts(range(30)), claim="c")
    leaning_case.review(
        posts(range(10), corrected_stance="discussing") + posts(range(10, 30), corrected_stance="other")
    )
    overview = leaning_case.show()
    assert overview.summary.sides == {"unknown": 10, "other": 20}
    assert overview.estimates[0].counts["supporting"][1:] == (0, 10)
    assert {row["id"] for row in leaning_case.to_review()} == {row["id"] for row in posts(range(10))}


def test_a_case_learns_the_side_of_posts_that_it_calls_discussing(leaning_case, posts):
    leaning_case.add(rows := posts(range(80)), claim="c")
    sides = ["refuting" if "fake" in row["text"] else "supporting" for row in rows]
    leaning_case.review([row | {"corrected_stance": side} for row, side in zip(rows[:40], sides, strict=False)])
    results = leaning_case.results()
    assert np.mean([row["side"] == side for row, side in zip(results[40:], sides[40:], strict=True)]) > 0.9
    assert all(row["side"] == known_side(row["stance"], row["leaning"]) for row in results)


def test_a_side_that_is_typed_over_is_a_correction(leaning_case, table, tmp_path):
    leaning_case.add(posts := table(["text"], ["a"], ["b"]), claim="c")
    classify_posts(posts, claim="c", output=(output := tmp_path / "results.csv"))
    first, second = read_rows(output)
    write_rows(output, [first | {"side": "Other"}, second])
    with pytest.raises(ValueError, match="holds corrected stances"):
        classify_posts(posts, claim="c", output=output)
    labelled = [(row["label"], row["leaning"]) for row in read_labelled(output)]
    assert labelled == [("discussing", "other"), ("discussing", "supporting")]
    assert leaning_case.review(output).saved == 1 and leaning_case.results()[0]["side"] == "other"


def test_a_persons_discussing_does_not_take_the_models_leaning(leaning_case, posts, tmp_path):
    leaning_case.add(posts(range(2)), claim="c")
    leaning_case.review(posts([0], corrected_stance="discussing"))
    first, second = leaning_case.results()
    assert (first["stance"], first["leaning"], first["side"]) == ("discussing", None, None)
    write_rows(output := tmp_path / "results.csv", [first, second | {"corrected_stance": "discussing"}])
    assert [row["leaning"] or None for row in read_labelled(output)] == [None, None]


def test_a_post_of_unknown_side_is_not_offered_once_someone_cannot_tell(leaning_case, posts):
    leaning_case.add(posts([0]), claim="c")
    for answer, offers in (("discussing", 1), ("cannot tell", 0)):
        leaning_case.review(posts([0], corrected_stance=answer))
        assert len(leaning_case.to_review()) == offers


@pytest.mark.parametrize("dropped", ["leaning", "stance"])
def test_results_with_a_column_deleted_hold_no_corrections(dropped, leaning_case, posts):
    leaning_case.add(posts(range(2)), claim="c")
    rows = [{name: row[name] for name in row if name != dropped} for row in leaning_case.results()]
    with pytest.raises(ValueError, match="there are no corrections"):
        leaning_case.review(rows)


def test_the_models_side_does_not_undo_a_stance_in_results_without_probabilities(leaning_case, posts, tmp_path):
    leaning_case.add(posts([0]), claim="c")
    [row] = leaning_case.results()
    kept = {name: row[name] for name in row if not name.startswith("p_")}
    write_rows(output := tmp_path / "results.csv", [kept | {"stance": "refuting"}])
    assert read_labelled(output)[0]["label"] == "refuting"


def test_a_learnt_row_needs_review_by_the_side_that_it_shows(leaning_case, posts):
    leaning_case.add(posts([0]), claim="c")
    with reading(leaning_case.folder) as folder:
        state = learnt_state(folder)
        state.is_corrected[:] = True
        state.probabilities[:], state.sides[:] = (0.3, 0.35, 0, 0.05, 0.3), (0.35, 0, 0.65)
        [(_, row, _)] = Results(folder, state)
    assert (row["side"], row["side_confidence"], row["needs_review"]) == ("supporting", 0.35, True)


def test_a_review_sheet_is_a_labelled_table(leaning_case, posts, tmp_path):
    leaning_case.add(posts(range(2)), claim="c")
    first, second = leaning_case.to_review()
    write_rows(
        tmp_path / "sheet.csv", [first | {"corrected_stance": "other"}, second | {"corrected_stance": "refuting"}]
    )
    labelled = [(row["label"], row.get("leaning")) for row in read_labelled(tmp_path / "sheet.csv")]
    assert labelled == [("discussing", "other"), ("refuting", None)]
