from contextlib import closing
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from gradio_client import Client
from gradio_client.exceptions import AppError

from stanceosaurus_hf.app.server import launch
from stanceosaurus_hf.app.wiring import render
from stanceosaurus_hf.inference.engine import runner
from stanceosaurus_hf.inference.verify.verifier import Verifier
from stanceosaurus_hf.labels import STANCES, known_side
from stanceosaurus_hf.report.charts import label_colours

FINDING_MODEL = str(Path(__file__).parents[1] / "stored" / "format-1" / "finding")


def shown(selector, **changes):
    passage = {"snippet": "<b>It is open.</b> We crossed.", "url": "https://example.org/a", "weight": 0.5}
    rating = {
        "claim": "The bridge is closed.",
        "finding": "refuted",
        "finding_confidence": 0.93,
        "deciding_sentences": [{"sentence": "<b>It is open.</b>", "stance": "refuting", "url": passage["url"]}],
        "label": "0",
        "label_gloss": "false",
        "probabilities": {"0": 0.8, "10": 0.2},
        "evidence": [
            passage | {"stance": "refuting", "stance_confidence": 0.9, "is_copy": True},
            passage | {"stance": "irrelevant", "stance_confidence": None},
            passage | {"stance": None, "stance_confidence": None},
        ],
    }
    page = render("rating.html", rating=rating | changes, site="Alpha", confident=0.6, colours=label_colours(STANCES))
    return [" ".join(part.text.split()) for part in BeautifulSoup(page, "html.parser").select(selector)]


def test_the_finding_leads_and_the_rating_has_its_gloss():
    assert shown("h2") == ["Refuted 93% confident", "The model's guess on the Alpha scale: 0 (false)"]
    assert shown("blockquote") == ["<b>It is open.</b> refuting example.org/a"]
    assert [byline.removesuffix(" example.org/a") for byline in shown(".post .byline")] == [
        "refuting 90% weight 50% a copy, counted once",
        "irrelevant weight 50%",
        "not read weight 50%",
    ]


def test_an_address_alone_is_not_given_a_stance():
    evidence = [{"snippet": "", "url": "https://example.org/a", "weight": 1, "stance": "irrelevant"}]
    assert shown(".post", evidence=evidence)[0].startswith("not read weight 100% example.org/a It could not be opened")


@pytest.mark.parametrize(
    ("changes", "follows"), [({}, True), ({"finding": "conflicting"}, False), ({"finding_confidence": 0.4}, False)]
)
def test_the_rating_is_said_to_follow_the_finding_only_where_it_does(changes, follows):
    assert ("in line with the finding" in shown(".rating .aside", **changes)[0]) == follows


def test_an_unsure_finding_says_so():
    assert shown(".finding h2", finding_confidence=0.4) == ["Refuted 40% confident uncertain"]


@pytest.mark.parametrize("finding", ["supported", "refuted", "conflicting", "insufficient"])
def test_a_finding_stands_alone_where_the_scale_has_no_rating(finding):
    assert shown("h2", finding=finding, label=None) == [f"{finding.capitalize()} 93% confident"]


def test_a_finding_model_that_cannot_load_is_explained_without_a_flag(app_models, monkeypatch):
    def offline(name):
        raise OSError("The encoder could not be downloaded.")

    monkeypatch.setattr(runner, "load_for_inference", offline)
    app = launch(*app_models, host="127.0.0.1", wait=False, finding_model=FINDING_MODEL)
    try:
        with closing(Client(app.local_url, verbose=False)) as client, pytest.raises(AppError, match=r"downloaded\.$"):
            client.predict("tea", "no that is fake", api_name="/verify")
    finally:
        app.close()


def test_verify_keeps_the_finding_models_stances_beside_the_stance_models_columns(app_models):
    snippets = ["no that is fake", "tea cures colds yes it is true"]
    [expected] = Verifier(app_models[1], finding_model=FINDING_MODEL).predict([{"claim": "tea", "evidence": snippets}])
    app = launch(*app_models, host="127.0.0.1", wait=False, finding_model=FINDING_MODEL)
    try:
        rating = (client := Client(app.local_url, verbose=False)).predict(
            "tea", "\n".join(snippets), api_name="/verify"
        )
        client.close()
    finally:
        app.close()
    assert rating["finding"] == expected["finding"] is not None
    assert [passage["stance"] for passage in rating["evidence"]] == [part["stance"] for part in expected["evidence"]]
    assert all("p_refuting" in passage for passage in rating["evidence"])
    assert all(part["side"] == known_side(part["stance"], part["leaning"] or "other") for part in rating["evidence"])
