import random
import re
import tracemalloc
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report_rows import result, texts

from stanceosaurus_hf.labels import SCHEMES
from stanceosaurus_hf.report import page
from stanceosaurus_hf.report.markup import direction
from stanceosaurus_hf.report.tally import Tally
from stanceosaurus_hf.report.timeline import Timeline, read_date

MARKUP = '<script>alert(1)</script><img src="x" onerror="alert(1)"> {{ 7 * 7 }} $\\frac{$ &amp;'


def test_without_shares_claims_are_ordered_by_supporting_posts(report):
    rows = [result(claim="busy", stance="refuting")] * 5 + [result(claim="some")] + [result(claim="most")] * 2
    soup = report(rows)
    assert texts(soup, ".claim h2") == texts(soup, "td.wording") == ["most", "some", "busy"]
    assert texts(soup, "tbody tr:last-child td")[2:7] == ["0", "0", "5", "0", "5"]
    assert "5 (100%)" in texts(soup, "#claim-3 .stance-mix svg text")
    assert all(soup.select_one(link["href"]) for link in soup.select("a[href^='#']"))


def test_confident_and_uncertain_posts_come_in_order_with_their_context(report):
    rows = [result(f"yes {number}", confidence=number / 100) for number in range(30, 99)]
    rows += [result("no", "refuting", parent_text="is it so?", link_titles=["Tea"], url="https://example.org/1")] * 3
    random.Random(0).shuffle(rows)
    soup = report(rows)
    assert texts(soup, ".confident .words") == ["yes 98", "yes 97", "yes 96", "yes 95", "yes 94", "no"]
    assert texts(soup, ".uncertain .words") == [f"yes {number}" for number in range(30, 36)]
    refuting = soup.select(".confident")[1]
    assert texts(refuting, ".context p") == ["is it so?", "Tea"]
    assert refuting.a["href"] == "https://example.org/1"
    assert "3 copies" in refuting.text
    assert "20 posts, by reach and then the least confident" in soup.text


def test_users_text_stays_text_everywhere(report):
    fields = ("id", "claim", "parent_text", "author", "created_at", "url", "warning", "model", "claim_rating")
    fields += ("claim_warning", "original_author", "platform", "quoted_text", "shares")
    labels = ("$\\frac{$<b>", "中立")
    row = result(MARKUP, labels[0], 0.4, labels, link_titles=[MARKUP], **dict.fromkeys(fields, MARKUP))
    group = {"claim": MARKUP, "posts": 1, "first_seen": MARKUP, "known_claim": MARKUP, "examples": [row]}
    options = {"title": MARKUP, "notes": [MARKUP], "last_addition": MARKUP, "unmatched_groups": [group]}
    soup = report([row | {"new": True}, row | {"claim": "another"}], **options)
    assert not soup.select("script, img, svg b, [onerror], [src]")
    assert MARKUP in texts(soup, ".words") and MARKUP in texts(soup, "h2")
    assert set(labels) <= set(texts(soup, "svg text"))


@pytest.mark.parametrize("url", ["javascript:alert(1)", "data:text/html,x", "//example.org", "file:///a", "http:///"])
def test_only_web_addresses_become_links(report, url):
    assert not report([result(url=url, claim_url=url)]).select("a")


def test_page_needs_no_other_file_and_is_reproducible(report):
    rows = [result(created_at="2025-03-04", claim_rating="False", claim_url='https://example.org/"check')]
    soup = report(rows)
    assert [link["href"] for link in soup.select("[href]")] == ['https://example.org/"check']
    assert not re.search(r"url\((?!#)|@import|src=", str(soup))
    assert "From your file of claims: rated “False”" in texts(soup, ".claim")[0]
    assert str(report(rows)) == str(soup)


@pytest.mark.parametrize("labels", [*SCHEMES.values(), ("favour", "against", "none")])
def test_any_label_scheme(report, labels):
    soup = report([result(f"post {label}", label, labels=labels) for label in labels])
    shown = ["supporting", "refuting"] if "supporting" in labels else labels
    assert texts(soup, ".confident .words") == [f"post {label}" for label in shown]
    charted = [*shown, "other"] if "supporting" in labels and len(labels) > 2 else list(shown)
    assert texts(soup, ".stance-mix text")[::2] == charted


def test_rows_without_a_stance_are_counted(report):
    blank = {"stance": None, "confidence": None}
    rows = [result(status="unmatched") | blank] * 2 + [result(status="unreadable", warning="line 3: bad") | blank]
    soup = report(rows)
    assert texts(soup, "#skipped") == ["Posts not classified: 2 near no claim, 1 unreadable."]
    assert "1 row: line 3: bad" in texts(soup, ".caution")
    assert texts(soup, "h2") == texts(report([]), "h2") == ["No post was classified"]


def test_timeline_appears_only_with_dates_and_owns_up_to_the_rest(report):
    dates = ["2025-03-04T10:00:00Z", "2025-03-06T10:00:00Z", "03/04/2025", ""]
    soup = report([result(created_at=date) for date in dates] + [result(claim="undated")])
    assert texts(soup, ".timeline figcaption") == [
        "Posts per hour 4 Mar 2025, 10:00 to 6 Mar 2025, 10:00 UTC; without 2 undated posts"
    ]
    assert "leave out 1 date that could not be read, such as “03/04/2025”" in texts(soup, ".caution")[0]


@pytest.mark.parametrize(
    "written",
    [
        "2025-03-04T21:45:00.000Z",
        "2025-03-04 23:45+02:00",
        "2025/03/04 21:45:00 UTC",
        "Tue Mar 04 21:45:00 +0000 2025",
        "Tue, 4 Mar 2025 16:45:00 -0500",
        "4 Mar 2025 9:45 PM",
        "1741124700",
        "1741124700.0",
        "1741124700000",
    ],
)
def test_dates_as_exports_write_them(written):
    assert read_date(written) == datetime(2025, 3, 4, 21, 45, tzinfo=UTC)


@pytest.mark.parametrize("written", ["03/04/2025", "0", "0001-01-01T00:00+05:00", "yesterday", " "])
def test_doubtful_dates_are_not_guessed(written):
    assert read_date(written) is None


@given(st.lists(st.integers(0, 9).flatmap(lambda digits: st.integers(0, 3 * 10**digits)), min_size=1))
def test_timeline_counts_every_post_in_its_own_period(offsets):
    moments = [datetime(1995, 1, 1, tzinfo=UTC) + timedelta(seconds=offset) for offset in offsets]
    times = [int(moment.timestamp()) for moment in moments]
    timeline = Timeline(min(times), max(times))
    timeline.add("supporting", times)
    starts = timeline.starts
    expected = Counter(max(start for start in starts if start <= moment.timestamp()) for moment in moments)
    assert timeline.counts == {"supporting": expected}
    assert len(starts) <= 120


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("days", "tick"), [(0, "12:00"), (5, "06 Mar"), (250, "Jul"), (25_000, "2060")])
def test_timeline_has_readable_dates_at_any_span(report, days, tick):
    first = datetime(2025, 3, 4, 12)
    soup = report([result(created_at=str(moment)) for moment in (first, first + timedelta(days))])
    assert tick in texts(soup, ".timeline text")


@given(st.lists(st.integers(0, 20), min_size=1))
def test_the_listed_posts_equal_sorting_everything(numbers):
    [claim] = Tally(result(str(number), confidence=0.6 + number // 2 / 100) for number in numbers).ranked_claims()
    expected = sorted(Counter(numbers).items(), key=lambda item: (-item[1], -(item[0] // 2)))[:5]
    assert [(int(post["text"]), post["copies"]) for post in claim.furthest["supporting"]] == expected


def test_direction_follows_the_words_not_the_mentions(report):
    arabic = "RT @some_long_name: هذا غير صحيح https://example.org/a/long/address"
    assert [direction(text) for text in (arabic, "שלום", "مرحبا means hello in Arabic", "")] == [
        "rtl",
        "rtl",
        "ltr",
        "ltr",
    ]
    assert report([result(arabic)]).select_one(".words")["dir"] == "rtl"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("#BreakingNews #fake_news #COVID19 هذا كذب", "rtl"),
        ('<span class="highlighted text">هذا</span> كذب &amp; www.example.org/story', "rtl"),
        ("Christopher Hollingsworth Jr قال ذلك", "rtl"),
        ("قالت Associated Press International", "rtl"),
        ("#عاجل #غزة #فلسطين this is false", "ltr"),
        ("BREAKING NEWS FROM غزة", "ltr"),
        ("#عاجل", "rtl"),
    ],
)
def test_hashtags_markup_and_names_do_not_set_the_direction(text, expected):
    assert direction(text) == expected


def test_claims_past_the_limits_are_owned_up_to(report, monkeypatch):
    monkeypatch.setattr(page, "DETAILED_CLAIMS", 1)
    monkeypatch.setattr(page, "LISTED_CLAIMS", 3)
    soup = report([result(claim=f"claim {number}") for number in range(5)])
    assert [len(soup.select(selector)) for selector in (".claim", "tbody tr", "tbody a")] == [1, 3, 1]
    assert "leaves out the last 2 claims" in soup.text


def test_memory_does_not_grow_with_posts():
    def peak(count):
        tracemalloc.start()
        Tally(
            result(f"post {n} " * 400, confidence=n / count, created_at=str(1_700_000_000 + n * 600), warning=str(n))
            for n in range(count)
        )
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(4000) < 1.5 * peak(400)


def test_a_failure_leaves_the_earlier_report(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError("no space")

    path = tmp_path / "report.html"
    path.write_text("earlier")
    monkeypatch.setattr(page, "timeline_chart", full_disk)
    with pytest.raises(OSError, match="no space"):
        page.write_report([result(created_at="2025-03-04")], path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "earlier"
