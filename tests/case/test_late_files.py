"""Edits, older exports, other tools and deletions."""

import sqlite3
from contextlib import closing
from itertools import permutations, product

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stanceosaurus_hf.case.case import Case
from stanceosaurus_hf.case.classify import classify_posts
from stanceosaurus_hf.case.folder.threads import _may_be_bare
from stanceosaurus_hf.case.review.session import Session
from stanceosaurus_hf.modeling.replies import _first_clause
from stanceosaurus_hf.posts.addresses import read_address
from stanceosaurus_hf.posts.privacy import CONTEXT_SIGNED_IN_ONLY, SIGNED_IN_ONLY
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows

GONE, FINE = "The ferry is gone", "Correction: the ferry is fine"
ID = "1895000000190065001"
ADDRESS = f"https://x.com/ana/status/{ID}"


def test_an_edited_post_goes_back_to_the_queue_with_its_history(case, posts):
    case.add(posts([0, 1], text=GONE), claim="c")
    [row] = case.to_review()
    case.review(posts([0], corrected_stance="supporting"), reviewer="ana")
    case.add(posts([0], text=FINE))
    assert [row["reviewed"] for row in case.results()] == [False, True]  # its copy still has the old words
    case.remove(posts=[str(10**12 + 1)])
    late = case.review([row | {"id": str(10**12), "corrected_stance": "refuting"}], reviewer="ben")
    assert "no longer has" in late.notes[0] and [row["text"] for row in case.to_review()] == [FINE]
    history = [(each.reviewer, each.status, each.seen["text"]) for each in Session(case.folder).history(1, 1)]
    assert history == [("ana", "outdated", GONE), ("ben", "outdated", GONE)]


def test_another_tools_links_and_spacing_are_no_edit(case, posts):
    case.add(posts([0], text="@ben Ships &amp; ferries https://t.co/a"), claim="c")
    case.review(posts([0], corrected_stance="refuting"))
    assert not case.add(posts([0], text="Ships\u00a0& ferries https://example.org/a")).notes
    assert case.results()[0]["reviewed"]


def dated(*days):
    return [{"id": str(10**13 + day), "text": f"day {day}", "created_at": f"2025-03-0{day}T09:00:00Z"} for day in days]


@pytest.mark.parametrize(
    ("older", "newer", "others"),
    [
        ({"likes": 5}, {"likes": 9}, ((), ())),
        ({"likes": 9, "collected_at": "2025-03-01"}, {"likes": 5, "collected_at": "2025-03-02"}, ((), ())),
        ({"edited_at": "2025-03-01T10:00:00Z"}, {"edited_at": "2025-03-01T11:00:00Z"}, ((), ())),
        ({"edited": "False"}, {"edited": "True"}, ((), ())),
        ({"edited": "False"}, {"edited": "1740830000"}, ((), ())),
        ({}, {}, ((1, 2), (2, 3))),
    ],
)
def test_the_order_of_files_does_not_matter_where_they_show_it(older, newer, others, tmp_path, scorer):
    files = (
        [{"id": ID, "text": GONE} | older, *dated(*others[0])],
        [{"id": ID, "text": FINE} | newer, *dated(*others[1])],
    )
    for number, order in enumerate(permutations(files)):
        case = Case(tmp_path / str(number))
        notes = [note for rows in order for note in case.add(rows).notes]
        [row] = [row for row in case.results() if row["id"] == ID]
        assert (row["text"], row["likes"]) == (FINE, newer.get("likes")) and ("seem older" in notes[0]) == number


def test_words_that_a_post_had_before_are_older_and_fill_only_its_gaps(case, posts):
    for rows in (posts([0], text=GONE), posts([0], text=FINE), posts([0], text=GONE, author="ana")):
        case.add(rows)
    assert [(row["text"], row["author"]) for row in case.results()] == [(FINE, "ana")]
    case.add(posts([0], text=GONE, edited_at="2025-03-05"))  # as the note advises, where it was changed back
    assert case.results()[0]["text"] == GONE


TOOLS = [
    {"id": ID, "platform": "x", "author": "ana"},
    {"id": ID},
    {"url": f"https://twitter.com/ana/status/{ID}?s=20"},
    {"id": "17", "url": ADDRESS, "author": "Ana Lopez"},
    {"id": "f81d4fae-7dec-65001", "url": ADDRESS, "platform": "Twitter"},
    {"id": "1.895E+18", "url": ADDRESS},
    {"id": ADDRESS},
]


def test_one_post_from_any_two_tools_is_one_post(case, tmp_path):
    """Each pairing has a post of its own."""
    files = [], []
    for number, pairing in enumerate(product(TOOLS, repeat=2)):
        for rows, tool, link in zip(files, pairing, ("https://t.co/a", "example.org"), strict=True):
            own = {name: value.replace("65001", f"651{number:02}") for name, value in tool.items()}
            rows.append(own | {"text": f"Ferry {number} has been gone since the early morning {link}"})
    assert [case.add(rows).new_posts for rows in (*files, *files)] == [49, 0, 0, 0]
    assert case.results()[7 * 3]["id"] == ID.replace("65001", "65121")  # and not the row number that it came with
    for name, rows in zip("ab", files, strict=True):
        write_rows(tmp_path / f"{name}.jsonl", rows)
    summary = classify_posts([tmp_path / "a.jsonl", tmp_path / "b.jsonl"], claim="c", output=tmp_path / "all.jsonl")
    assert summary.posts == sum(not row["repeat"] for row in read_rows(tmp_path / "all.jsonl")) == 49


def test_an_address_that_is_not_the_rows_own_joins_nothing(case):
    video = "https://www.youtube.com/watch?v=abcdefghijk"
    case.add([{"id": ID, "url": ADDRESS, "text": GONE}, *({"url": video, "text": "Fake!", "author": a} for a in "ab")])
    later = [
        {"url": ADDRESS, "text": "a reply in its thread"},
        {"id": str(int(ID) + 1), "url": ADDRESS, "text": GONE, "author": "ben"},
        {"url": ADDRESS, "text": GONE, "original_author": "ana"},
        {"url": video, "text": "Fake!", "author": "c"},
    ]
    assert case.add(later).new_posts == 4


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("https://mobile.twitter.com/i/web/status/12/photo/1", ("x", "12")),
        ("https://bsky.app/profile/ana.example/post/3kabc", ("bluesky", "3kabc")),
        ("at://did:plc:abc/app.bsky.feed.post/3kabc", ("bluesky", "3kabc")),
        ("https://old.reddit.com/r/news/comments/1abc/a_title/?utm=1", ("reddit", "1abc")),
        ("/r/news/comments/1abc/a_title/k9def/", ("reddit", "k9def")),
        ("https://www.youtube.com/watch?v=a-b_c&lc=Ugx.9", ("youtube", "Ugx.9")),
        ("https://youtu.be/a-b_c?t=1", ("youtube", "a-b_c")),
        ("https://www.facebook.com/ana/posts/12?comment_id=34", ("facebook", "34")),
        ("https://t.me/s/News/12", ("telegram", "news/12")),
        ("https://social.example/@ana/113000000000000001", ("mastodon", "113000000000000001")),
        ("https://x.com/ana", None),
        ("https://example.org/x.com/ana/status/12", None),
    ],
)
def test_addresses_name_their_posts(url, named):
    assert read_address(url) == named


def test_no_file_keeps_a_deleted_posts_words(case, posts):
    def rows(numbers):
        return [row | {"text": f"secret{n}. " + "word " * (n * 37 % 300)} for n in numbers for row in posts([n])]

    replies = posts([500], parent_id=str(10**12), parent_text=rows([0])[0]["text"])
    case.add(rows(range(200)) + replies, claim="c")
    case.review([row | {"corrected_stance": "refuting"} for row in rows(range(20)) + replies])
    case.add([row | {"likes": 1, "text": row["text"] + "more " * 99} for row in rows(range(1, 200))])
    with closing(sqlite3.connect(case.folder / "case.sqlite")) as desk:  # which keeps the journal from being deleted
        desk.execute("SELECT 1 FROM posts").fetchall()
        case.remove(posts=[row["id"] for row in rows(range(0, 200, 3))])
        case.add(replies)
        kept = b"".join(file.read_bytes() for file in case.folder.rglob("*.*"))
    assert [n for n in range(200) if f"secret{n}.".encode() not in kept] == list(range(0, 200, 3))
    assert len(case.reviews()) == 21 and case.results()[-1]["reviewed"]


def test_a_deleted_post_stays_out_whichever_tool_brings_it(case):
    case.add([{"id": ID, "text": GONE}])
    case.remove(posts=[ID])
    assert [case.add([tool | {"text": GONE}]).posts for tool in TOOLS] == [0] * len(TOOLS)


def test_a_bare_reply_to_a_bare_reply_is_read_with_the_posts_above(case, scorer, posts):
    texts = [
        "the bridge is closed for all of this week",
        "@ana not true",
        "it is",
        "no",
        "a reply that has more than six words",
    ]
    thread = [posts([n], text=text, parent_id=str(10**12 + n - 1))[0] for n, text in enumerate(texts)]
    elsewhere = posts([11], text="not true", parent_text="other words") + posts(
        [12], text="it is", parent_id=str(10**12 + 11)
    )
    case.add(thread + elsewhere, claim="c")
    above = sorted((row["text"], row["ancestor_texts"]) for row in scorer.seen if "ancestor_texts" in row)
    assert above == [("it is", ["other words"]), ("it is", texts[:1]), ("no", texts[1::-1])]
    case.review([thread[2] | {"corrected_stance": "refuting"}])
    assert [row["reviewed"] for row in case.results()] == [False, False, True, False, False, False, False]


_PIECES = [
    "no",
    "@ana",
    "u/ben",
    "https://t.co/x",
    "WWW.a.b",
    "a/b",
    "done.",
    "一二三四五六",
    "e\u0301" * 12,
    " ",
    "\n",
]


@settings(max_examples=500, derandomize=True, database=None, deadline=None)
@example(["no "] * 6 + ["https://t.co/x"])
@example(["e\u0301" * 36])
@given(st.lists(st.sampled_from(_PIECES + [f"{piece} " for piece in _PIECES]), max_size=14))
def test_every_reply_that_the_model_takes_for_bare_gets_the_posts_above(pieces):
    text = "".join(pieces)
    assert _may_be_bare(text) or not _first_clause({"claim": "c", "text": text, "parent_text": "p"})


@pytest.mark.parametrize("text", ["", "no " * 7, "一二三四五" * 5])
def test_no_reply_that_is_plainly_longer_does(text):
    assert not _may_be_bare(text)


@pytest.mark.parametrize("repeats_it", [False, True])
def test_a_report_does_not_print_a_private_parent_above_its_replies(repeats_it, case, posts, table, tmp_path):
    [parent] = posts([0], text="words for the signed in", warning=SIGNED_IN_ONLY, parent_id="", parent_text="")
    [reply] = posts([1], warning="", parent_id=parent["id"], parent_text=parent["text"] * repeats_it)
    file = table(list(parent), reply.values(), parent.values())
    classify_posts(file, claim="c", report=tmp_path / "once.html")
    case.add([reply], claim="c")
    case.add(file)
    case.add([parent | {"warning": "", "likes": 5}])
    case.show(report=tmp_path / "case.html")
    assert case.results()[0]["parent_text"] == parent["text"]
    for report in ((tmp_path / name).read_text() for name in ("once.html", "case.html")):
        assert reply["text"] in report and parent["text"] not in report


def test_a_reply_keeps_its_private_context_when_another_tool_brings_it(case, posts):
    case.add(posts([0], parent_text="words for the signed in", warning=CONTEXT_SIGNED_IN_ONLY))
    case.add(posts([0], likes=5))
    assert [post.fields["warning"] for post in case.posts()] == [CONTEXT_SIGNED_IN_ONLY]
