import pytest

from stanceosaurus_hf.case import pairing
from stanceosaurus_hf.posts.claims import wording_key

CLAIM = 'The café\'s "fine" is 5 euros'


@pytest.mark.parametrize(
    "variant",
    [
        'The cafe\u0301\'s "fine" is 5\u00a0euros',
        "The café’s “ﬁne” is ５ euros\u200b",
        "The  café's « fine » is 5 euros",
    ],
)
def test_typography_makes_no_second_claim(variant, case, posts):
    case.add(posts([0]), claim=[CLAIM, variant])
    assert case.add(claim=variant).new_claims == 0 and [claim.text for claim in case.claims()] == [CLAIM]
    assert case.review(posts([0], claim=variant, corrected_stance="refuting")).saved == 1


@pytest.mark.parametrize(("one", "other"), [("It is 10² m", "It is 102 m"), ("Visit the US", "Visit the us")])
def test_other_differences_do(one, other):
    assert wording_key(one) != wording_key(other)


def test_a_claim_has_one_number_for_life(case, posts):
    case.add(posts([0]), claim=["a", "b", "1"])
    case.remove(claims=["1"])
    case.add(claim="d")
    case.reword(2, "e")
    assert [(row["claim_number"], row["claim"]) for row in case.results()] == [(2, "e"), (3, "1"), (4, "d")]
    case.add(claim="a")
    assert case.show().summary.claim_numbers == {claim.text: number for number, claim in case.numbered_claims().items()}


def test_merged_claims_keep_their_posts_reviews_and_wordings(case, posts):
    case.add([*posts([0, 1], claim="a"), *posts([1, 2], claim="b"), *posts([3], claim="c")])
    case.review(posts([0, 1], claim="a", corrected_stance="supporting"), reviewer="ana")
    case.review(posts([1], claim="b", corrected_stance="refuting"), reviewer="ben")
    assert case.merge("a", "b").scored == 1
    case.merge(2, 3)
    case.add(posts([4], claim="a"))
    rows = [(row["claim"], row["reviewer"], row["disputed"]) for row in case.results()]
    assert rows == [("c", "ana", False), ("c", "ana; ben", True), *[("c", None, False)] * 3]
    for claims, words in (((1, 3), "claim 1 was merged into claim 3"), (("a", "c"), "both are claim 3")):
        with pytest.raises(ValueError, match=words):
            case.merge(*claims)


def test_a_change_of_claims_matches_only_the_posts_that_it_can_change(case, embedded, monkeypatch):
    def matched_by(change):
        seen.clear()
        change()
        return sorted(seen)

    seen, predict = [], pairing.ClaimMatcher.predict
    monkeypatch.setattr(pairing.ClaimMatcher, "predict", lambda self, rows: seen.extend(rows) or predict(self, rows))
    texts = ["bridge closed today", "tea cures fake", "lovely soup", "cats vote now"]
    case.add([{"text": text} for text in texts], claim="bridge closed", matched=True)
    assert matched_by(lambda: case.add(claim="tea cures", matched=True)) == ["tea cures fake"]
    assert matched_by(lambda: case.reword(2, "cats vote")) == ["cats vote now", "tea cures fake"]
    assert matched_by(lambda: case.remove(claims=[1])) == ["bridge closed today"]
    assert matched_by(lambda: case.add(claim="for every post")) == []
    assert [row["text"] for row in case.results() if row["claim_number"] == 2] == ["tea cures fake", "cats vote now"]
