"""Long posts and claims, from a file to what a person reads."""

from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from stanceosaurus_hf import StanceScorer
from stanceosaurus_hf.app.typed_text import read_thread
from stanceosaurus_hf.app.wiring import render
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.modeling.windows import BOTH_SIDES, CLAIM_CUT
from stanceosaurus_hf.report.charts import label_colours

FIXTURES = Path(__file__).parent / "fixtures"
POSTS = pd.read_csv(FIXTURES / "long_posts.csv", index_col="id")
# Model-written.
DEBUNK = {
    "claim": "The council is adding a charge for every bin collection from May.",
    "text": 'This is all over the local groups: "From May the council will charge you for every single bin collection. '
    "It was agreed behind closed doors last week, and the first bills are already being printed. Share this so that "
    'everyone knows!" Several neighbours have asked me about it, and some of the older ones were quite upset, so this '
    "morning I walked over to the town hall, waited my turn and asked to see the minutes of that meeting and the "
    "budget for next year. The message is a hoax. There will be no charge for bin collections, in May or later.",
}


@pytest.fixture(scope="module")
def scorer():
    return StanceScorer(precision="float32")


@pytest.mark.pretrained
@pytest.mark.parametrize("post", POSTS.index)
def test_a_long_post_that_ends_in_a_denial_is_refuting(scorer, post):
    result = scorer.predict(POSTS.loc[post])
    assert result["stance"] == POSTS.loc[post, "label"] and result["warning"] in (None, BOTH_SIDES)


@pytest.mark.pretrained
def test_a_debunk_that_first_quotes_the_rumour_is_refuting(scorer):
    assert scorer.predict(DEBUNK)["stance"] == "refuting"


def test_a_claim_too_long_to_read_is_warned_of_in_the_row_the_report_and_the_terminal(
    tiny_stance_model, tmp_path, capsys
):
    files = ["--output", str(tmp_path / "results.csv"), "--report", str(tmp_path / "report.html")]
    assert main(["classify", str(FIXTURES / "long_claims.csv"), "--model", str(tiny_stance_model), *files]) == 0
    results = pd.read_csv(tmp_path / "results.csv")
    assert results["warning"].str.contains(CLAIM_CUT).tolist() == results["needs_review"].tolist() == [True, True]
    report = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert any(CLAIM_CUT in note.text for note in report.select(".post .caution"))
    assert CLAIM_CUT in "".join(capsys.readouterr())


def test_a_claim_too_long_to_read_is_warned_of_in_the_app(tiny_stance_model):
    case, scorer = pd.read_csv(FIXTURES / "long_claims.csv").iloc[0], StanceScorer(tiny_stance_model)
    [post] = read_thread(case["text"])
    row = post | {"claim": case["claim"]} | scorer.predict(case)
    page = BeautifulSoup(render("thread.html", rows=[row], colours=label_colours(scorer.labels)), "html.parser")
    assert CLAIM_CUT in page.select_one(".post .caution").text


def test_classify_reads_the_quoted_post(tiny_stance_model, tmp_path):
    rows = pd.DataFrame({"claim": "tea cures colds", "text": "yes", "quoted_text": ["no that is fake", "soup"]})
    rows.to_csv(tmp_path / "posts.csv", index=False)
    settings = ["--model", str(tiny_stance_model), "--precision", "float32", "--output", str(tmp_path / "results.csv")]
    assert main(["classify", str(tmp_path / "posts.csv"), *settings]) == 0
    expected = [result["p_refuting"] for result in StanceScorer(tiny_stance_model, "float32").predict(rows)]
    assert expected[0] != expected[1]
    assert pd.read_csv(tmp_path / "results.csv")["p_refuting"].tolist() == pytest.approx(expected, abs=1e-4)
