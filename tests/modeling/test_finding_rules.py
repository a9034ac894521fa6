"""What is read, counted and quoted, with a reader that goes by keywords in place of an encoder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stanceosaurus_hf.modeling.configuration_finding import STANCES, FindingConfig
from stanceosaurus_hf.modeling.finding_results import SIGNALS, find
from stanceosaurus_hf.modeling.finding_text import CUES, cues_of, excerpts_of, overlap, tidy

CLAIM = "The mill has closed."
STORY = "Owners confirmed on Monday that the old mill by the river has closed after ninety years of making paper there."


class Desk:
    def __init__(self, gate=None, **settings):
        self.config, self.gate = FindingConfig(**settings), gate
        self.read, self.signals = [], None

    def __call__(self, *evidence, claim=CLAIM):
        (result,) = find(
            [{"claim": claim, "evidence": list(evidence)}], self.config, self._read, self._weigh, self.gate
        )
        return result

    def _read(self, pairs):
        for _, text in pairs:
            self.read.append(text)
            spread = "owns the mill" in text and "shut everything" in text
            stance = "refuting" if "denied" in text else "supporting" if "confirmed" in text or spread else "discussing"
            yield [0.92 if name == stance else 0.02 for name in STANCES]

    def _weigh(self, values):
        self.signals = signals = dict(zip(SIGNALS, values, strict=True))
        if signals["both"] > 0.5:
            return [0.0, 0.0, 1.0, 0.0]
        supported, refuted = (max(signals[f"first_{s}"], signals[f"joint_{s}"]) for s in ("supporting", "refuting"))
        return [supported, refuted, 0.0, 1 - supported - refuted]


def quotes(result):
    return [(quote["stance"], quote["sentence"]) for quote in result["deciding_sentences"]]


@pytest.mark.parametrize(("claim", "evidence"), [(CLAIM, []), (CLAIM, [" "]), (" ", [STORY]), (None, [STORY])])
def test_without_a_claim_or_evidence_nothing_is_read(claim, evidence):
    desk = Desk()
    result = desk(*evidence, claim=claim)
    assert (result["finding"], result["finding_confidence"], quotes(result), desk.read) == ("insufficient", 1, [], [])


def test_one_passage_gives_its_own_stance_in_one_pass():
    desk = Desk()
    result = desk({"snippet": "Owners denied it.", "url": "https://example.org/a", "date": "2020"})
    assert (result["finding"], result["finding_confidence"], len(desk.read)) == ("refuted", 0.92, 1)
    assert result["deciding_sentences"][0]["url"] == "https://example.org/a"
    assert result["evidence"][0].items() >= {"stance": "refuting", "date": "2020", "is_copy": False}.items()


def test_a_conflict_quotes_both_sides():
    result = Desk()("Owners denied it.", "Mills make paper.", STORY)
    assert result["finding"] == "conflicting"
    assert quotes(result) == [("supporting", STORY), ("refuting", "Owners denied it.")]
    assert [passage["stance"] for passage in result["evidence"]] == ["refuting", "discussing", "supporting"]


def test_passages_that_decide_only_together_are_quoted_together():
    result = Desk()("Acme owns the mill.", "Acme has shut everything.")
    assert result["finding"] == "supported"
    assert [sentence for _, sentence in quotes(result)] == ["Acme owns the mill.", "Acme has shut everything."]


def test_copies_count_once_and_take_no_other_passages_place():
    once, often = Desk(max_excerpts=2), Desk(max_excerpts=2)
    once(STORY, "Owners denied it.")
    result = often(*[STORY] * 40, f"(Wire) {STORY}", "Owners denied it.")
    assert often.signals == once.signals and often.read.count(STORY) == 1
    assert [passage["is_copy"] for passage in result["evidence"]] == [False, *[True] * 40, False]


def test_a_near_copy_that_says_the_opposite_is_heard():
    long = f"{STORY} About two hundred people worked in its three halls until the very end."
    result = Desk()(long, long.replace("confirmed", "denied"))
    assert result["finding"] == "conflicting" and not any(passage["is_copy"] for passage in result["evidence"])


def test_a_gated_passage_costs_no_pass():
    desk = Desk(gate=lambda pairs: ["mill" in pair.text for pair in pairs])
    result = desk("The chef denied it.", STORY)
    assert (result["finding"], desk.read) == ("supported", [STORY])
    assert (result["evidence"][0]["stance"], result["evidence"][0]["stance_confidence"]) == ("irrelevant", None)


def test_the_deciding_sentence_is_found_deep_in_a_long_page():
    filler = " ".join(f"Item {number} is about gardening." for number in range(2000))
    desk = Desk()
    result = desk(f"{filler} {STORY} {filler}")
    assert quotes(result) == [("supporting", STORY)]
    assert max(map(len, desk.read)) <= 2 * desk.config.joint_characters and len(desk.read) < 40


def test_passages_past_the_limit_are_marked_unread():
    result = Desk(max_excerpts=2)("Rain is likely.", STORY, "The mill has a wheel.")
    assert [passage["stance"] for passage in result["evidence"]] == [None, "supporting", "discussing"]


@given(st.text(alphabet="ab.?A 。\n", max_size=300), st.integers(5, 50))
def test_excerpts_lose_nothing_and_keep_to_their_length(text, characters):
    excerpts = excerpts_of("", 0, {"title": "", "snippet": text}, characters)
    assert "".join(excerpt.text for excerpt in excerpts).replace(" ", "") == tidy(text).replace(" ", "")
    assert all(len(excerpt.text) <= characters for excerpt in excerpts)


def test_sentences_are_not_cut_at_initials_or_decimals():
    text = "Dr. Ito of the U.S. Army paid 3.5 million. Really? पुल खुला है। नहीं"
    (excerpt,) = excerpts_of("", 0, {"title": "", "snippet": text}, 600)
    assert excerpt.sentences == ["Dr. Ito of the U.S. Army paid 3.5 million.", "Really?", "पुल खुला है।", "नहीं"]


def test_overlap_reads_any_script():
    assert overlap("पुल गिर गया", "आज पुल गिर गया।") == 1 and overlap("мост рухнул", "Рецепт супа") == 0


@pytest.mark.parametrize(
    ("claim", "text", "cues"),
    [
        (CLAIM, "Posts claim that it has closed.", {"hearsay"}),
        ("Insurance claims rose.", "Claims rose.", set()),
        (CLAIM, "Has it closed? Really?", {"only_asks"}),
        (CLAIM, "Has it closed? Yes.", set()),
        (CLAIM, "هل أغلق؟", {"only_asks"}),
        (CLAIM, "FALSE: the claim that the mill has closed", {"hearsay", "denial"}),
        (CLAIM, "Ivy grows on false walls.", set()),
    ],
)
def test_cues(claim, text, cues):
    values = cues_of(claim, text, {"hearsay": [" claim"], "denial": [" false "]})
    assert {cue for cue, value in zip(CUES, values, strict=True) if value} - {"overlap"} == cues
