import csv
import random
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from report_rows import result, texts

from stanceosaurus_hf.report.page import write_discovery_report
from stanceosaurus_hf.report.tally import Tally

RUMOUR = "Hot lemon water cured my flu in 2 days. It really works!"


def day(number, hour=12):
    return f"2025-03-{number:02}T{hour:02}:00:00Z"


def accounts(soup, side=0):
    return [texts(row, "td") for row in soup.select(".accounts")[side].select("tbody tr")]


@pytest.mark.parametrize("seed", range(3))
def test_a_much_copied_post_comes_first_and_is_credited_to_its_earliest_author(report, seed):
    with Path(__file__).with_name("copied_post.csv").open(encoding="utf-8") as file:
        rows = [
            result(row["text"], confidence=0.6 if row["text"] == RUMOUR else 0.99, created_at=row["created_at"])
            | {"author": row["username"], "shares": row["repost_count"]}
            for row in csv.DictReader(file)
        ]
    random.Random(seed).shuffle(rows)
    soup = report(rows)
    assert texts(soup, ".confident .post")[0].startswith(f"supporting 60% 50 copies 9,000 shares {RUMOUR} first by c0 ")
    assert accounts(soup)[:2] == [["c0", "1", "9,001"], ["lone0", "1", "1"]]
    assert texts(soup, ".earliest .author") == ["lone0"]


def test_an_account_is_marked_by_how_sure_its_labels_are(report):
    rows = [result("one", author="seen", shares=9, reviewed=True), result("two", confidence=0.4, author="seen")]
    rows += [result("three", author="mixed", shares=5), result("four", confidence=0.4, author="mixed")]
    soup = report([*rows, result("five", confidence=0.4, author="guessed"), result("six", "irrelevant", 0.4)])
    assert [name for name, *_ in accounts(soup)] == ["seen reviewed", "mixed", "guessed uncertain"]
    assert "1 pair of post and claim, with 1 of the uncertain ones." in texts(soup, "#counts")[0]


def test_claims_go_by_the_reach_of_their_supporting_posts(report):
    rows = [result(f"post {number}", claim="many posts", shares=1) for number in range(9)]
    rows += [result(claim="far", shares=500), result(claim="debunked", stance="refuting", shares=9000)]
    soup = report(rows)
    assert texts(soup, "#claims td.wording") == ["far", "many posts", "debunked"]
    assert texts(soup, "[data-name=reach]") == ["501", "18", "0"]


@pytest.mark.parametrize("repost", [{"original_author": "ann"}, {"text": f"RT @ann: {RUMOUR}"}])
@pytest.mark.parametrize("with_original", [True, False])
def test_a_reposts_words_and_shares_are_the_original_authors(report, repost, with_original):
    rows = [result(RUMOUR, author=f"fan{n}", created_at=day(n), shares=40 + n) | repost for n in (3, 2)]
    soup = report(rows + [result(RUMOUR, author="Ann", created_at=day(1), shares=10)] * with_original)
    assert texts(soup, ".confident .words") == [RUMOUR]
    byline = "first by Ann 1 Mar" if with_original else "ann reposted by fan2 2 Mar"
    assert texts(soup, ".confident .origin")[0].startswith(byline)
    leader = ["Ann", "1", "0", "44"] if with_original else ["ann", "1", "0", "43"]
    assert accounts(soup) == [leader, ["fan2", "0", "1", "1"], ["fan3", "0", "1", "1"]]


def test_copies_keep_their_own_shares_and_accounts_their_platform(report):
    rows = [
        result(f"{RUMOUR} https://t.co/a", author="ann", platform="x", shares=30),
        result(RUMOUR.upper(), author="ann", platform="telegram", shares=20, parent_text="Any cure?"),
        result("no", "refuting", author="desk", shares=3),
        result("no", "refuting", author="desk", parent_text="another thread"),
    ]
    soup = report(rows)
    assert "2 copies 50 shares" in texts(soup, ".confident .post")[0]
    assert texts(soup, ".confident .origin")[0].startswith("ann among others")  # no date tells who was first
    assert texts(soup, ".confident .words")[1:] == ["no", "no"]
    assert accounts(soup) == [["ann X", "1", "31"], ["ann Telegram", "1", "21"]]
    assert accounts(soup, 1) == [["desk", "2", "5"]]


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 3), st.integers(0, 4)), min_size=1), st.randoms())
def test_the_order_of_the_rows_changes_nothing(posts, chance):
    def outcome(rows):
        [claim] = Tally(rows).ranked_claims()
        return claim.reach, claim.accounts, [(post["author"], post["copies"]) for post in claim.furthest["supporting"]]

    rows = [
        result(str(text), confidence=0.9 - text / 100, author=str(author), shares=shares, created_at=str(10**9 + n))
        for n, (text, author, shares) in enumerate(posts)
    ]
    assert outcome(rows) == outcome(chance.sample(rows, len(rows)))


def test_irrelevant_pairs_are_not_a_claims_posts(report):
    rows = [result(created_at=day(2)), result("is it?", "querying", created_at=day(2, 9), shares=7)]
    rows += [result(f"soup {n}", "irrelevant", created_at=day(n), author="cook", shares=999) for n in (1, 20, 21)]
    soup = report([*rows, result(stance="irrelevant", claim="unheard of")])
    assert texts(soup, ".totals b")[:2] == ["1", "2"]
    assert texts(soup, "[data-name=posts]") == ["2", "0"]
    assert len(soup.select(".timeline rect")) == 2 and "1 (50%)" in texts(soup, ".stance-mix text")
    assert texts(soup, ".earliest .words") == ["is it?", "a post"]
    assert texts(soup, ".others .words") == ["is it?"]
    assert "soup" not in soup.text and "Left out as irrelevant: 4 pairs" in texts(soup, "#counts")[0]


def test_what_is_new_and_rising_since_the_last_addition(report):
    days = {"steady": [1, 2, 3, 3, 4, 5, 5, 6], "rising": [1, 4, 5, 6, 6], "fresh": [6], "over": [1, 2]}
    rows = [
        result(f"post {n}", claim=claim, created_at=day(date), new=date > 4)
        for claim, dates in days.items()
        for n, date in enumerate(dates)
    ]
    soup = report(rows, last_addition=day(7))
    assert texts(soup, "#news p") == [
        "rising rising 3 new posts, 3 supporting, 0 refuting. "
        "3 supporting posts in the latest 2 days, against 1 in the 2 days before.",
        "steady 3 new posts, 3 supporting, 0 refuting.",
        "fresh new 1 new post, 1 supporting, 0 refuting.",
    ]
    assert texts(soup, "[data-name=new]") == ["3", "3", "0", "1"]
    assert not report(rows).select("#news, .new")


def test_without_additions_the_latest_day_is_set_against_the_one_before(report):
    rows = [result(f"post {n}", created_at=day(date)) for n, date in enumerate([1, 4, 5, 5, 5])]
    assert "3 supporting posts in the latest 24 hours, against 1" in " ".join(report(rows).text.split())
    assert not report(rows[2:]).select(".rising")  # there is no period before


def test_without_dates_the_last_addition_is_set_against_the_earlier_ones(report):
    soup = report([result(f"post {n}", new=n > 0) for n in range(4)], last_addition=day(7))
    assert "3 supporting posts in the last addition, against 1 before it." in texts(soup, "#news p")[0]


def test_reviewed_labels_are_marked_and_not_uncertain(report):
    soup = report([result("checked", "refuting", 0.3, reviewed=True) | {"confidence": None}, result("guessed")])
    assert texts(soup, ".confident .post > .byline:first-child") == ["supporting 90%", "refuting reviewed"]
    assert not soup.select(".uncertain")
    assert "The counts are the model's, with 1 reviewed label." in texts(soup, "#counts")[0]


def test_estimates_come_with_their_intervals_and_other_counts_are_called_the_models(report):
    rows = [result(), result(claim="another")]
    assert texts(report(rows), "#counts")[0].startswith("The counts are the model's: no label has been reviewed.")
    estimates = {None: {"supporting": (1200.4, 990.7, 1410.2)}, "another": {"refuting": (5, 2, 9)}}
    soup = report(rows, estimates=estimates, random_reviews=80)
    assert texts(soup, "header .estimates") == ["An estimated 1,200 supporting (95% interval 990 to 1,411)"]
    assert texts(soup, ".claim .estimates") == texts(soup, "#claim-2 .estimates")
    assert texts(soup, "#claim-2 .estimates") == ["An estimated 5 refuting (95% interval 2 to 9)"]
    assert "by 80 random reviews. The other counts are the model's." in texts(soup, "#counts")[0]


def test_a_count_that_is_known_is_not_called_an_estimate(report):
    soup = report([result(reviewed=True)], estimates={None: {"supporting": (1, 1, 1)}})
    assert texts(soup, "header .estimates") == ["1 supporting (all reviewed)"]


def test_warnings_stand_beside_their_claim_and_post(report):
    rows = [result(claim="No, it did not", claim_warning="reads as a debunk", warning="cut short"), result()]
    rows[0]["needs_review"] = True
    soup = report(rows, notes=["read as CSV"])
    assert texts(soup, "#claims .caution") == texts(soup, "#claim-1 .opening .caution") == ["reads as a debunk"]
    assert set(texts(soup, ".post .caution")) == {"cut short"} and texts(soup, ".note") == ["read as CSV"]


def test_joined_warnings_are_counted_apart_and_one_that_raises_no_doubt_is_quiet(report):
    rows = [result("long", warning="post cut; context cut", needs_review=True), result(warning="context cut")]
    soup = report(rows)
    assert texts(soup, "header .warning.caution") == ["1 row: post cut"]
    assert texts(soup, "header .warning.aside") == ["2 rows: context cut"]
    assert texts(soup, ".confident .warning.aside") == ["context cut"]


GROUPS = [
    {"claim": "The dam broke.", "posts": 40, "shares": 1200, "first_seen": day(1), "last_seen": day(2), "growth": 0.5}
    | {"replies": 7, "disputed": None},
    {"claim": "<b>Tea</b>", "posts": 3, "shares": None, "first_seen": None, "examples": [{"text": "tea!"}]}
    | {"known_claim": "Tea cures colds.", "known_rating": "False", "known_url": "javascript:alert(1)"},
]


def test_large_groups_that_match_no_claim_are_listed(report):
    soup = report([result()], unmatched_groups=GROUPS[:1])
    assert texts(soup, "#to-unmatched") == ["Matching no known claim: 1 large group of posts, led by “The dam broke”."]
    assert texts(soup, "#unmatched .group") == [
        "The dam broke. 40 posts 1,200 shares 7 replies 50% recent 1 Mar 2025, 12:00 to 2 Mar 2025, 12:00 UTC"
    ]


@pytest.mark.parametrize("groups", [GROUPS, []])
def test_the_page_of_discovered_claims(tmp_path, groups):
    write_discovery_report(iter(groups), tmp_path / "found.html", posts=100)
    soup = BeautifulSoup((tmp_path / "found.html").read_text(encoding="utf-8"), "html.parser")
    assert texts(soup, ".claim h2") == [group["claim"] for group in groups]
    assert texts(soup, ".totals div")[1] == f"{43 if groups else 0}of 100 posts in a group"
    assert texts(soup, ".known") == ["Near the known claim “Tea cures colds”, rated “False”."] * bool(groups)
    assert texts(soup, "[data-name=recent], [data-name=disputing]") == ["50%", "–"] * bool(groups)
    assert not soup.select("h2 b, [href^=javascript]")
