"""The passages in this file are model-written, and nothing was fitted on them."""

import json
from itertools import product
from pathlib import Path

import pytest

from stanceosaurus_hf import Verifier
from stanceosaurus_hf.inference.verify.ratings import side_of
from stanceosaurus_hf.pretrained.loading import copy_bundled
from stanceosaurus_hf.services.evidence.factchecks import _review

pytestmark = pytest.mark.pretrained
PLAIN = [json.loads(line) for line in Path(__file__).with_name("plain_evidence.jsonl").read_bytes().splitlines()]
STRIKE = "Five hundred nurses went on strike in Oakhaven on 4 June."
WALKOUT = "On June 4, 500 nurses in Oakhaven walked out on strike."
SMALLER = "Only 50 nurses took part in the Oakhaven strike on 4 June."
RUMOUR = "Posts on Facebook claim that five hundred nurses went on strike in Oakhaven on 4 June."


@pytest.fixture(scope="module")
def verifier():
    return Verifier()


def test_plain_evidence_gives_the_finding_and_a_rating_on_its_side(verifier):
    results = verifier.predict(PLAIN)
    assert [result["finding"] for result in results] == [row["expected"] for row in PLAIN]
    for result in results:
        if result["finding"] == "insufficient":
            assert result["warning"]
        else:
            assert side_of(result["site"], result["label"]) == result["finding"]


@pytest.mark.parametrize(
    ("claim", "evidence", "finding"),
    [
        (STRIKE, [WALKOUT], "supported"),
        (STRIKE, [SMALLER], "refuted"),
        (STRIKE, ["The strike of 500 nurses in Oakhaven took place on 19 October."], "refuted"),
        (STRIKE, [RUMOUR], "insufficient"),
        (STRIKE, ["Did 500 nurses go on strike in Oakhaven on 4 June?"], "insufficient"),
        (STRIKE, [RUMOUR] * 5 + ["No nurses went on strike in Oakhaven in June, their union says."], "refuted"),
        (STRIKE, [WALKOUT] * 5 + [SMALLER], "conflicting"),
        ("The author of Winter Salt is Irish.", ["Nora Keane wrote Winter Salt.", "Nora Keane is Irish."], "supported"),
        ("El museo de Alba cerró en mayo.", ["El museo de Alba cerró sus puertas el 2 de mayo."], "supported"),
        ("Завод в Туле закрылся.", ["Завод в Туле не закрылся и работает как обычно."], "refuted"),
        ("दिल्ली में स्कूल बंद हैं।", ["दिल्ली में स्कूल बंद नहीं हैं, सभी खुले हैं।"], "refuted"),
        ("فاز الفريق بالكأس.", ["توج الفريق بالكأس بعد فوزه في النهائي."], "supported"),
        ("The plant in Tula has closed.", ["Завод в Туле не закрылся и работает как обычно."], "refuted"),
    ],
)
def test_kinds_of_evidence(verifier, claim, evidence, finding):
    assert verifier.predict((claim, evidence))["finding"] == finding


def test_studies_that_disagree_conflict(verifier):
    evidence = [
        "A large study found that coffee drinkers had a lower risk of heart disease.",
        "A new trial found coffee does not lower the risk of heart disease.",
    ]
    assert verifier.predict(("Coffee lowers the risk of heart disease", evidence))["finding"] == "conflicting"


CLAIMS = {
    "en": "The town hall of Valdemora was built in 1932.",
    "es": "El ayuntamiento de Valdemora se construyó en 1932.",
}
PASSAGES = {
    "supported": {
        "en": "Work on Valdemora's town hall began and ended in 1932.",
        "es": "Las obras del ayuntamiento de Valdemora empezaron y terminaron en 1932.",
    },
    "refuted": {
        "en": "Valdemora had no town hall until the present one was built in 1978.",
        "es": "Valdemora no tuvo ayuntamiento hasta que se construyó el actual en 1978.",
    },
    "insufficient": {
        "en": "The town hall of Valdemora is open from Monday to Friday.",
        "es": "El ayuntamiento de Valdemora abre de lunes a viernes.",
    },
}


@pytest.mark.parametrize("finding", PASSAGES)
@pytest.mark.parametrize(("claim", "passage"), [*product(CLAIMS, repeat=2)])
def test_the_finding_is_the_same_across_languages(verifier, claim, passage, finding):
    assert verifier.predict((CLAIMS[claim], [PASSAGES[finding][passage]]))["finding"] == finding


def test_an_off_topic_passage_is_not_read(verifier):
    (passage,) = verifier.predict((STRIKE, "Whisk the cream until it is stiff."))["evidence"]
    assert (passage["stance"], passage["stance_confidence"]) == ("irrelevant", None)


def test_a_language_that_the_rating_model_cannot_read_is_warned_of(verifier):
    row = {"claim": "Правительство закрыло все школы.", "evidence": ["Школы работают как обычно."]}
    assert "does not read this language (ru)" in verifier.predict(row)["warning"]


def test_a_copy_of_a_bundled_model_reads_verdicts_too(tmp_path):
    copy_bundled("finding", tmp_path)
    assert Verifier(finding_model=tmp_path).predict((STRIKE, [f"Falso: {STRIKE}"]))["finding"] == "refuted"


def rated(claim, rating):
    return _review({"text": claim}, {"textualRating": rating, "publisher": {"name": "Verifica"}})["snippet"]


VACCINE = "A vacina contra a gripe causa autismo em crianças."
BRIDGE = "Le pont de Valmont est fermé depuis lundi."


@pytest.mark.parametrize(
    ("claim", "passage", "finding"),
    [
        (STRIKE, rated(STRIKE, "Richtig"), "supported"),
        (STRIKE, rated(STRIKE, "Niet juist"), "refuted"),
        (STRIKE, rated(STRIKE, "Half true"), "insufficient"),
        (STRIKE, rated(STRIKE, "That is untrue. Only fifty did, and on another day."), "refuted"),
        (VACCINE, rated(VACCINE, "Falso"), "refuted"),
        (VACCINE, rated(VACCINE, "FALSO!"), "refuted"),
        (BRIDGE, f"Trompeur: {BRIDGE}", "refuted"),
        (BRIDGE, f"Vrai : {BRIDGE}", "supported"),
        (BRIDGE, f"Circulation : {BRIDGE}", "supported"),
        (STRIKE, f"Trompeur: {STRIKE}", "refuted"),
        (STRIKE, f"Debunked: {STRIKE}", "refuted"),
        (STRIKE, f"Hospital chaos: {STRIKE}", "supported"),
    ],
)
def test_a_verdict_in_any_language(verifier, claim, passage, finding):
    assert verifier.predict((claim, [passage]))["finding"] == finding
