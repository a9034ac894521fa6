import pytest
from report_rows import result, texts


def leaning(text, side, side_confidence=0.8, **fields):
    return result(text, "discussing", 0.55, leaning=side, side=side, side_confidence=side_confidence, **fields)


def bylines(soup, selector):
    return texts(soup, f"{selector} .post > .byline:first-child")


def test_a_post_that_leans_counts_for_its_side_everywhere(report):
    rows = [leaning(f"typical {n}", "supporting", author="bo", created_at="2025-03-05T12:00Z") for n in range(3)]
    rows += [leaning("first", "supporting", 0.7, author="al", shares=10, created_at="2025-03-02T12:00Z")]
    rows += [leaning("as if", "refuting", author="cy", created_at="2025-03-05T12:00Z")]
    rows += [result("today?", "querying", side="other", side_confidence=0.95, created_at="2025-03-01T12:00Z")]
    rows += [leaning("news", "other"), result("soup", "irrelevant", side="other")]
    rows += [result(f"yes {n}", claim="stated", side="supporting", side_confidence=0.93) for n in range(2)]
    soup = report(rows)
    assert texts(soup, ".totals b") == ["2", "9", "6", "1", "0"]
    assert texts(soup, "#claims td.wording") == ["tea cures colds rising", "stated"]
    assert texts(soup, "#claims tbody tr:first-child [data-name]") == ["14", "4", "1", "0", "7"]
    claim = soup.select_one("#claim-1")
    assert texts(claim, ".stance-mix text") == ["supporting", "4 (57%)", "refuting", "1 (14%)", "other", "2 (29%)"]
    assert [bar["fill"] for bar in claim.select(".timeline rect")] == ["#d9631e", "#d9631e", "#2270b8", "#a9b3be"]
    assert texts(claim, ".accounts tbody tr") == ["al 1 11", "bo 3 3", "cy 1 1"]
    assert "3 supporting posts in the latest 24 hours, against 0" in texts(claim, ".opening")[0]
    assert bylines(claim, ".earliest") == [
        "other 95% querying",
        "supporting 70% discussing, leans to support 10 shares",
    ]
    assert bylines(claim, ".confident")[-1] == "refuting 80% discussing, leans to refute"
    assert bylines(soup, "#claim-2") == ["supporting 93%"] * 2
    assert "unknown" not in soup.text


def test_posts_of_equal_reach_go_by_the_confidence_of_their_side(report):
    rows = [result("stated", confidence=0.7, side="supporting", side_confidence=0.75), leaning("meant", "supporting")]
    assert texts(report(rows), ".confident .words") == ["meant", "stated"]


def test_what_a_person_called_only_discussing_has_no_side_whatever_the_model_leant_to(report):
    unknown = leaning("hm", "supporting", shares=5, reviewed=True) | {"side": None, "side_confidence": None}
    soup = report([unknown, result(), result(claim="another", stance="refuting")])
    assert "unknown" not in soup.select_one("#claim-2").text
    assert texts(soup, "#claim-1 .stance-mix text")[::2] == ["supporting", "refuting", "other", "side unknown"]
    assert texts(soup, "#claim-1 .stance-mix text")[1::2] == ["1 (50%)", "0 (0%)", "0 (0%)", "1 (50%)"]
    assert bylines(soup, ".others") == ["side unknown discussing reviewed 5 shares"]
    assert "Side unknown: 1 post that a person labelled only “discussing”." in texts(soup, "#counts")[0]


@pytest.mark.parametrize(
    ("stance", "fields", "byline"),
    [
        ("refuting", {}, "refuting 90%"),
        ("discussing", {"leaning": "supporting"}, "supporting discussing, leans to support"),
        ("discussing", {}, "other discussing"),
        ("discussing", {"reviewed": True}, "side unknown discussing reviewed"),
        ("querying", {}, "other querying"),
    ],
)
def test_rows_without_a_side_take_it_from_their_stance_and_leaning(report, stance, fields, byline):
    assert bylines(report([result(stance=stance, created_at="2025-03-04", **fields)]), ".earliest") == [byline]


def test_a_users_own_labels_are_counted_as_they_are(report):
    labels = ("agrees", "discussing", "querying")
    soup = report([result(label, label, labels=labels, side=None, side_confidence=None) for label in labels])
    assert texts(soup, ".stance-mix text")[::2] == list(labels)
    assert bylines(soup, ".confident") == [f"{label} 90%" for label in labels]
