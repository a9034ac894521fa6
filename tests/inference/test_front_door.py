from pathlib import Path

import pandas as pd
import pytest
from datasets import Dataset, DatasetDict

from stanceosaurus_hf import StanceScorer, Verifier

STORED = Path(__file__).parents[1] / "stored" / "format-1"
CLAIM = "tea cures colds"
POSTS = [
    {"claim": CLAIM, "text": "no", "parent_text": None, "link_titles": []},
    {"claim": CLAIM, "text": "yes it is true", "parent_text": "cats can vote", "link_titles": ["the moon", "tea"]},
]
CLAIMS = [
    {"claim": CLAIM, "speaker": None, "evidence": []},
    {"claim": "cats can vote", "speaker": "a mayor", "evidence": [{"snippet": "no"}, {"snippet": "yes it is true"}]},
]
HOLDERS = {
    "generator": iter,
    "tuple": tuple,
    "frame": pd.DataFrame,
    "records with NaN": lambda rows: pd.DataFrame(rows).to_dict("records"),
    "frame of arrays": lambda rows: Dataset.from_list(rows).to_pandas(),
    "dataset": Dataset.from_list,
    "columns": lambda rows: Dataset.from_list(rows)[:],
}


@pytest.fixture(scope="module")
def scorer():
    return StanceScorer(STORED / "stance", "float32")


@pytest.fixture(scope="module")
def verifier():
    return Verifier(STORED / "veracity", "float32")


@pytest.mark.parametrize("holder", HOLDERS)
def test_many_rows_give_a_list_however_they_are_held(holder, scorer, verifier):
    assert scorer.predict(HOLDERS[holder](POSTS)) == [scorer.predict(row) for row in POSTS]
    assert verifier.predict(HOLDERS[holder](CLAIMS)) == verifier.predict(CLAIMS)


def test_a_post_may_be_a_pair_or_a_text_under_one_claim(scorer):
    expected = scorer.predict(POSTS[0])
    assert expected != scorer.predict(("no", CLAIM))
    for one in [(CLAIM, "no"), [CLAIM, "no"], pd.DataFrame(POSTS).iloc[0]]:
        assert scorer.predict(one) == expected
    assert scorer.predict("no", claim=CLAIM) == expected
    for texts in [["no", "no"], ("no", "no"), pd.Series(["no", "no"])]:
        assert scorer.predict(texts, claim=CLAIM) == [expected] * 2
    assert scorer.predict([(CLAIM, "no")]) == [expected]


def test_a_claim_may_be_bare_or_paired_with_its_evidence(verifier):
    assert verifier.predict(CLAIM) == verifier.predict([{"claim": CLAIM}])[0]
    assert [passage["snippet"] for passage in verifier.predict((CLAIM, ["no"]))["evidence"]] == ["no"]
    assert verifier.predict([]) == []


@pytest.mark.parametrize(
    "rows, message",
    [
        ("a post alone", "claim="),
        ([POSTS[0], {"claim": CLAIM, "text": float("nan")}], "Row 2"),
        ([("a", "b", "c")], "Row 1"),
        (DatasetDict(test=Dataset.from_list(POSTS)), "splits"),
    ],
)
def test_what_is_no_row_is_refused(rows, message, scorer):
    with pytest.raises(ValueError, match=message):
        scorer.predict(rows)
