import pytest

from stanceosaurus_hf.inference.verify.fact_checks import read_with_fact_checks
from stanceosaurus_hf.modeling.configuration_finding import STANCES
from stanceosaurus_hf.modeling.finding_results import Pair
from stanceosaurus_hf.services.evidence.factchecks import _review

CLAIM, OPPOSITE, OTHER = "The mill has closed.", "The mill is open.", "Cats can vote."
LEARNT = {"Falso": "refuted", "Faux": "refuted"}


def review(quoted, rating):
    return _review({"text": quoted}, {"textualRating": rating, "publisher": {"name": "Verifica"}})["snippet"]


def read(pairs):
    for _, text in pairs:
        stance = {CLAIM: "supporting", OPPOSITE: "refuting", OTHER: "irrelevant"}.get(text, "querying")
        yield [0.92 if name == stance else 0.02 for name in STANCES]


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        (review(CLAIM, "Mostly True"), "supporting"),
        (review(CLAIM, "Pants on Fire!"), "refuting"),
        (review(CLAIM, "Falso."), "refuting"),
        (review(OPPOSITE, "True"), "refuting"),
        (review(OPPOSITE, "False"), "discussing"),
        (review(OTHER, "False"), "irrelevant"),
        (f"Mill shuts. {review(OTHER, 'True')} {review(CLAIM, 'False')}", "refuting"),
        (review(CLAIM, "Needs context"), "discussing"),
        (review(OPPOSITE, "Half true"), "discussing"),
        (OPPOSITE, "refuting"),
        (f"Pants on Fire: {CLAIM}", "refuting"),
        (f"Mostly True: {CLAIM}", "supporting"),
        (f"FALSE: {OTHER} {CLAIM}", "supporting"),
        (f"Faux : {CLAIM}", "refuting"),
        (f"Update: {CLAIM}", "querying"),
    ],
)
def test_a_verdict_counts_as_far_as_the_rated_claim_is_ours(text, stance):
    (chances,) = read_with_fact_checks(read, [Pair(CLAIM, text)], lambda rating, _: LEARNT.get(rating, "neither"))
    assert STANCES[chances.index(max(chances))] == stance and sum(chances) == pytest.approx(1)
