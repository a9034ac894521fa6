import csv
import random

import numpy as np
import pytest
from desk_visitor import BRIDGE, CASE, POSTS, TEA, post

from stanceosaurus_hf.case.browse import browser
from stanceosaurus_hf.case.browse.figures import claim_figures
from stanceosaurus_hf.case.browse.view import Search
from stanceosaurus_hf.case.case import Case
from stanceosaurus_hf.case.folder import reviews
from stanceosaurus_hf.case.review import session as sessions
from stanceosaurus_hf.case.review.session import Session
from stanceosaurus_hf.report.tally import Tally


def rows_of(response):
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


def test_claims_are_typed_reworded_merged_and_removed(ana, case, work):
    def numbered():
        work()
        return {number: claim.text for number, claim in case.numbered_claims().items()}

    assert "empty" in ana.open(CASE).press("Add", claims=" \n").text("[role=alert]")
    ana.press("Add", claims="zebras juggle\r\n\r\n  the bridge, they say, is shut \r\n")
    assert numbered() == {1: BRIDGE, 2: TEA, 3: "zebras juggle", 4: "the bridge, they say, is shut"}
    ana.open(f"{CASE}/claims/3/edit").press("Reword", text="zebras juggle at zoos")
    ana.open(f"{CASE}/claims/4/edit").press("Merge", into=1)
    ana.open(f"{CASE}/claims/2/edit").press("Remove")
    assert numbered() == {1: BRIDGE, 3: "zebras juggle at zoos"}
    assert ana.open(CASE).texts(".claims .number") == ["Claim 1", "Claim 3"]
    assert "no claim 2" in ana.open(f"{CASE}/claims/2").text("[role=alert]")
    ana.send(f"{CASE}/claims", claims=TEA)
    assert numbered()[2] == TEA


def test_a_claim_found_among_the_unmatched_posts_is_taken_with_one_click(ana, case, work):
    case.add([post(7, "zebras juggle at the zoo daily"), post(8, f"{TEA} overnight, truly")])
    ana.open(CASE).press("Look for claims")
    work()
    [offered] = ana.open(CASE).texts(".suggestion h3")
    assert offered.lower().startswith("zebras juggle") and len(ana.texts(".suggestion blockquote")) == 2
    assert not ana.press("Add this claim").texts(".suggestion")
    work()
    assert offered in ana.open(CASE).texts(".claims .title") and "No other claim stands out" in ana.text("main")


def test_a_claims_page_has_its_figures_for_a_range_of_days(ana):
    ana.open(f"{CASE}/claims/1")
    assert ana.texts(".figure a") == ["2 believe it", "1 denies it"] and ana.texts("h2 .flag") == ["not corrected"]
    assert ana.texts(".accounts tbody tr") == ["Ana 10901", "bo 011", "cy 1041"]
    assert "software marked 2 as believing" in ana.text(".sentence")
    ana.open(f"{CASE}/claims/1", since="2025-03-04", until="2025-03-04")
    assert ana.texts(".figure a") == ["1 believes it", "1 denies it"] and "dated 4 March 2025," in ana.text(".sentence")
    files = {
        link["href"].partition("?")[0][-9:]: ana.client.get(link["href"]) for link in ana.page.select("[download]")
    }
    assert [row["posts"] for row in rows_of(files["sides.csv"])] == ["1", "1"]
    assert files["eline.png"].content.startswith(b"\x89PNG") and b"<svg" in files["sides.svg"].content
    assert "on those days" in ana.open(f"{CASE}/claims/1", since="2026-01-01").text(".empty")
    assert "swap them" in ana.open(f"{CASE}/claims/1", since="2025-03-05", until="2025-03-04").text("[role=alert]")


def test_reviews_correct_a_claims_counts_wherever_they_are_shown(ana, case, work):
    case.add([post(number, f"{BRIDGE} {number}") for number in range(10, 210)])
    session = Session(case.folder)
    assert "will correct the counts" in ana.open(f"{CASE}/claims/1").text(".foot")
    while not (estimate := session.estimate(1)):
        session.answer("Ana", session.next("Ana", 1).token, "refuting")
    count, low, high = estimate.counts["refuting"]
    assert (
        count > 100
        and ana.open(f"{CASE}/claims/1").texts(".figure")[1] == f"{count} deny it 95% interval {low} to {high}"
    )
    sentence = ana.text(".sentence")
    assert f"an estimated {count} (95% interval {low} to {high}) denied" in sentence and "narrow that" in ana.text(
        ".foot"
    )
    assert ana.open(CASE).texts(".claims td b")[1] == str(count)
    ana.press("Make a report")
    work()
    assert ana.open(CASE).page.select_one(f'.job a[href="{CASE}/report"]')
    assert ana.open(f"{CASE}/report").texts("#claim-1 .printable p")[0] == sentence
    case.add([post(number, f"{BRIDGE} {number}", 9) for number in range(300, 700)])
    assert ana.open(f"{CASE}/claims/1").texts("h2 .flag") == ["not corrected"]
    assert "Without the newest 400 posts" in ana.text(".foot") and f"{count} refuting" in ana.text(".foot")
    assert ana.open(f"{CASE}/claims/1", until="2025-03-08").text(".sentence") == sentence


def test_the_desks_figures_are_the_reports(case):
    chance, posts = random.Random(0), []
    for number in range(10, 130):
        cue, claim = chance.choice(["fake", "true", "so?"]), chance.choice([BRIDGE, TEA])
        words = f"{cue} {claim} says source number {chance.randrange(6)}"
        repost = chance.choice(["", "", "RT @user1: ", "RT @absent: "])
        author, shares = chance.choice(["", *(f"user{n}" for n in range(4))]), chance.choice([0, 0, 5, 70, 300])
        posts.append(post(number, repost + words, chance.randint(1, 9), author=author, shares=shares))
    case.add(posts)
    with browser.Browser(case.folder).view() as view:
        for expected in Tally((row for _, row, _ in view.results), since_last_addition=True).ranked_claims():
            found = claim_figures(view, Search(claim=expected.number))
            assert (+found.sides, +found.reach, found.trend) == (expected.sides, expected.reach, expected.trend)
            assert {
                side: counts for side, counts in found.timeline.counts.items() if counts
            } == expected.timeline.counts
            for side in ("supporting", "refuting"):
                ours, theirs = (
                    sorted((each.reach, each.name, each.posts, each.reposts) for each in claim.accounts[side])
                    for claim in (found, expected)
                )
                assert ours == theirs and found.furthest[side][0]["id"] == expected.furthest[side][0]["id"]


@pytest.mark.parametrize(
    ("search", "numbers"),
    [
        ({}, [6, 5, 4, 3, 2, 1]),
        ({"order": "reach"}, [1, 3, 5, 2, 4, 6]),
        ({"words": "CAFE bridge"}, [4]),
        ({"words": '"bridge is closed" -RT'}, [1]),
        ({"author": "@ana", "order": "oldest"}, [1, 2, 5]),
        ({"since": "2025-03-04", "until": "2025-03-04"}, [3, 2]),
        ({"claim": 1, "side": "supporting"}, [2, 1]),
        ({"side": "no claim"}, [6]),
        ({"decided_by": "person"}, []),
        ({"words": "%"}, []),
    ],
)
def test_posts_are_found_and_what_is_shown_is_downloaded(ana, search, numbers):
    ana.open(f"{CASE}/posts", **search)
    assert [each["id"] for each in ana.page.select("article")] == [f"post-{number}" for number in numbers]
    downloaded = rows_of(ana.client.get(f"{CASE}/posts.csv", params=search))
    assert [row["id"] for row in downloaded] == [POSTS[number - 1]["id"] for number in numbers]


def test_a_long_list_has_pages_and_a_bad_filter_is_explained(ana, case):
    case.add([post(number, f"note {number}", 9) for number in range(10, 40)])
    ana.open(ana.open(f"{CASE}/posts", words="note").page.select_one("[rel=next]")["href"])
    assert len(ana.texts("article")) == 5 and "26 to 30 of 30" in ana.text(".pager")
    assert len(ana.open(f"{CASE}/posts", page=99).texts("article")) == 11
    for wrong in ({"since": "yesterday"}, {"claim": "x"}, {"page": "²"}, {"order": "any"}):
        assert ana.open(f"{CASE}/posts", **wrong).status == 400
    assert ana.open(f"{CASE}/posts/{'9' * 30}").status == 400 and ana.open(f"{CASE}/posts/99").status == 404


def test_a_post_is_read_in_its_thread_and_corrected_where_it_stands(ana, case):
    ana.open(f"{CASE}/posts/3")
    assert [each["id"] for each in ana.page.select("article")] == ["post-1", "post-3", "post-4"]
    ana.press("Believes it", "#post-3", note="sarcasm")
    assert ana.response.url.path == f"{CASE}/posts/3" and "Ana Believes it" in ana.text(".history")
    [row] = [row for row in case.results() if row["reviewed"]]
    assert (row["id"], row["side"], row["reviewer"], row["note"]) == (POSTS[2]["id"], "supporting", "Ana", "sarcasm")
    assert "Believes it by Ana" in ana.open(f"{CASE}/posts", decided_by="person").text("summary")


def test_a_large_case_is_shown_as_it_was_until_it_has_been_read_again(ana, case, monkeypatch):
    waiting = []
    ana.open(f"{CASE}/posts")
    monkeypatch.setattr(browser, "_SMALL", 0)
    monkeypatch.setattr(browser, "Background", waiting.append)
    case.remove(posts=[POSTS[0]["id"]])
    case.add([post(7, BRIDGE)])
    for path in ("/claims/1", "", "/posts"):
        assert "Taking in the latest changes" in ana.open(CASE + path).text(".job")
    assert len(ana.texts("article")) == 5
    waiting[0]()
    assert len(ana.open(f"{CASE}/posts").texts("article")) == 6 and not ana.texts(".job")


def test_a_page_opens_its_case_once_and_waits_for_no_backup(ana, ben, monkeypatch):
    opened, reading = [], sessions.reading
    ana.open(f"{CASE}/review")
    monkeypatch.setattr(sessions, "reading", lambda path: opened.append(path) or reading(path))
    for path in ("", "/claims/1", "/posts", "/posts/1", "/review", "/review/answers"):
        assert ben.open(CASE + path).status == 200 and opened.pop() and not opened
    monkeypatch.setattr(reviews, "back_up_reviews", lambda folder: ben.open(CASE))
    ana.press("Denies it")
    assert "1review" in ben.texts(".tiles a")


def test_a_damaged_case_is_recovered_from_its_page(ana, case, work):
    (case.folder / "case.sqlite").write_bytes(b"not a database" * 100)
    assert "cannot be read" in ana.open("/").text(".rows") and "case.sqlite" in ana.open(CASE).text("[role=alert]")
    assert "Recovering" in ana.press("Recover").text(".job")
    work()
    assert ana.open(f"{CASE}/posts").text("h1") == "6 posts"


def test_a_model_with_labels_of_its_own_is_counted_and_reviewed_by_those(ana, case, scorer, monkeypatch):
    result = {"stance": "FAVOR", "confidence": 0.8, "p_FAVOR": 0.8, "p_AGAINST": 0.2, "side": None, "warning": None}
    monkeypatch.setattr(scorer, "labels", ["FAVOR", "AGAINST"])
    monkeypatch.setattr(scorer, "_result", lambda text: result | {"needs_review": False, "states": np.ones((2, 4))})
    Case(case.folder.with_name("own")).add(POSTS[2:], claim=BRIDGE)
    ana.open("/cases/own/review").press("AGAINST")
    assert "labels have no sides" in ana.open("/cases/own").text("#claims")
    assert ana.open("/cases/own/claims/1").texts(".figure a") == ["3 FAVOR", "1 AGAINST"] and not ana.texts(".sentence")
    assert ana.open("/cases/own/posts", side="AGAINST").text("h1") == "1 post"
