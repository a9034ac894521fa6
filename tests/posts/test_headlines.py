from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stanceosaurus_hf.posts.claims import Claim, claim_notes, distinct_claims, read_claims
from stanceosaurus_hf.posts.headlines import Reading, read_headline
from stanceosaurus_hf.posts.tables import read_rows

CASES = Path(__file__).parent / "fixtures/headlines"


@pytest.mark.parametrize(
    ("headline", "rumour"),
    [
        ("FALSE: The ferry sank", "The ferry sank"),
        ("❌ Fake news | the ferry sank", "The ferry sank"),
        ("[Misleading] The ferry sank", "The ferry sank"),
        ("PARTLY FALSE – The ferry sank", "The ferry sank"),
        ("Fact check: HOAX: The ferry sank", "The ferry sank"),
        ("TRUE: The ferry sank", "The ferry sank"),
        ("The ferry sank (false)", "The ferry sank"),
        ("The ferry sank-Fiction!", "The ferry sank"),
        ("It's not true that the ferry sank", "The ferry sank"),
        ("No, the ferry did not sink", "The ferry did sink"),
        ("Fact Check: No, Gov. Okoro Isn’t Selling the Ferry", "Gov. Okoro Is Selling the Ferry"),
        ("No, mRNA vaccines don't alter genes.", "mRNA vaccines alter genes."),
        ("No, you can't vote by text", "You can vote by text"),
        ("No, the ferry won’t stop running", "The ferry will stop running"),
        ("No, the mayor never owned a ferry", "The mayor owned a ferry"),
        ("Es falso que el ferri se hundió", "El ferri se hundió"),
        ("No, el ferri no se hundió en el puerto", "El ferri se hundió en el puerto"),
        ("Фейк: паром затонул", "Паром затонул"),
        ("Нет, паром не затонул", "Паром затонул"),
        ("زائف: غرقت العبارة", "غرقت العبارة"),
        ("फ़र्ज़ी: नाव डूब गई", "नाव डूब गई"),
        ("नहीं, नाव नहीं डूबी", "नाव डूबी"),
    ],
)
def test_the_rumour_is_taken_out_of_a_headline(headline, rumour):
    [claim] = distinct_claims([Claim(headline)])
    assert (claim.text, claim.headline, claim.warning) == (rumour, headline, "")
    assert distinct_claims([claim]) == [claim]


@pytest.mark.parametrize(
    "headline",
    [
        "No, the ferry is afloat",
        "No, the ferry did not sink. It is in dock",
        "No, the ferry did not sink, it was sold",
        "No, the mayor hasn't sold any ferry",
        "No, the mayor didn't say that ferries can't sink",
        "No, the man who did not pay is free",
        "No, there is no evidence that the ferry sank",
        "Non, le ferry n'a pas coulé",
        "Fact check: The ferry did not sink",
        "This video does not show the ferry sinking",
        "Old clip falsely shared as the ferry sinking",
        "Reports that the ferry sank are false",
    ],
)
def test_a_debunk_that_cannot_be_turned_is_warned_of(headline):
    [claim] = distinct_claims([Claim(headline)])
    assert claim.text == headline.removeprefix("Fact check: ")
    assert "debunk" in claim.remark and claim.text in claim_notes([claim])[-1]


def test_a_negation_after_a_verdict_may_be_the_correction():
    assert read_headline("FALSE: The ferry has not sunk") == Reading("The ferry has not sunk", "FALSE", True)


@pytest.mark.parametrize(
    "text",
    [
        "Vaccines do not work",
        "No one was hurt on the ferry",
        "No. 10 has sold the ferry",
        "False teeth cause cancer",
        "Fake-meat plants are closing",
        "Mayor Okoro: the ferry sank",
        "Did the mayor say that the ferry is not safe?",
    ],
)
def test_an_ordinary_claim_is_left_alone(text):
    assert distinct_claims([Claim(text)]) == [Claim(text)] and not claim_notes([Claim(text)])


@pytest.mark.parametrize(("column", "warned"), [("title", True), ("Headline", True), ("claim", False)])
def test_a_bare_negation_is_suspect_only_in_a_title(tmp_path, column, warned):
    (tmp_path / "claims.csv").write_text(f"{column},verdict\nTea does not cure colds,False\n")
    assert bool(read_claims(tmp_path / "claims.csv")[0].warning) == warned


def test_the_verdict_serves_as_the_rating_and_wordings_of_one_rumour_merge():
    claims = distinct_claims([Claim("HOAX: It sank"), Claim("It sank"), Claim("FALSE: It flew", rating="Satire")])
    assert [(claim.text, claim.rating) for claim in claims] == [("It sank", "HOAX"), ("It flew", "Satire")]


def test_a_file_of_headlines_gives_rumours_and_a_note():
    claims = read_claims(CASES / "headline_claims.csv")
    rumours = ["A crocodile was seen in the town reservoir", "The town reservoir has run dry"]
    assert [claim.text for claim in claims] == rumours
    [note] = claim_notes(claims)
    assert note.startswith("2 claims") and all(claim.headline in note for claim in claims)


@given(st.lists(st.sampled_from(["FALSE", "No", "fact check", "not", "is", "it", ":", ",", ".", " ", "[", "]"])))
def test_no_claim_is_turned_into_nothing(parts):
    text = "".join(parts).strip()
    assert bool(read_headline(text).rumour) == bool(text)


@pytest.mark.pretrained
def test_stances_are_towards_the_rumour():
    from stanceosaurus_hf import StanceScorer

    crocodile, dry = read_claims(CASES / "headline_claims.csv")
    posts = list(read_rows(CASES / "headline_posts.csv"))
    rows = [{"claim": (crocodile if "crocodile" in post["text"] else dry).text, "text": post["text"]} for post in posts]
    assert [row["stance"] for row in StanceScorer().predict(rows)] == [post["expected"] for post in posts]
