import json
import tarfile

import pytest

from stanceosaurus_hf.posts.claims import Claim, read_claims
from stanceosaurus_hf.posts.tables import read_records, read_rows


def saved(tmp_path, *documents, name="export.jsonl"):
    (tmp_path / name).write_text("\n".join(map(json.dumps, documents)))
    return tmp_path / name


ORIGINAL = {
    "id": "10",
    "text": "The bridge is shut &amp; will stay shut",
    "entities": {"urls": [{"title": "Bridge shut"}, {"url": "https://example.org"}]},
}
PAGE = {
    "data": [
        {"id": "11", "author_id": "1", "text": "No", "referenced_tweets": [{"type": "replied_to", "id": "10"}]},
        {"id": "12", "text": "RT @desk: The bri…", "referenced_tweets": [{"type": "retweeted", "id": "10"}]},
        {"id": "13", "text": "Long…", "note_tweet": {"text": "Long post"}, "public_metrics": {"like_count": 4}},
    ],
    "includes": {"tweets": [ORIGINAL], "users": [{"id": "1", "username": "driver"}]},
}


def test_x_page(tmp_path):
    reply, retweet, long = read_rows(saved(tmp_path, PAGE, {"meta": {"result_count": 0}}))
    assert (reply["parent_id"], reply["parent_text"]) == ("10", "The bridge is shut & will stay shut")
    assert reply["url"] == "https://x.com/driver/status/11"
    assert (retweet["text"], retweet["link_titles"]) == ("The bridge is shut & will stay shut", ["Bridge shut"])
    assert retweet["parent_id"] is None
    assert (long["text"], long["like_count"]) == ("Long post", 4)


def test_x_errors_and_odd_shapes_are_marked(tmp_path):
    odd = {"id": "1", "text": "a", "referenced_tweets": ["10"]}
    records = read_records(saved(tmp_path, {"errors": [{"title": "operational-disconnect"}]}, odd, ORIGINAL))
    assert [bool(record.problem) for record in records] == [True, True, False]


def uri(key):
    return f"at://did:plc:abc/app.bsky.feed.post/{key}"


def record(text, parent=None, **more):
    reply = {"reply": {"parent": {"uri": uri(parent)}}} if parent else {}
    return {"$type": "app.bsky.feed.post", "text": text, "createdAt": "2025-03-02T08:00:00Z", **reply, **more}


def view(key, text, answers=None, **more):
    post = {"uri": uri(key), "author": {"handle": "desk.example"}, "record": record(text, answers)}
    return {"$type": "app.bsky.feed.defs#threadViewPost", "post": post, **more}


def test_bluesky_thread(tmp_path):
    gone = {"$type": "app.bsky.feed.defs#notFoundPost", "uri": uri("e"), "notFound": True}
    replies = [view("c", "third", "b", replies=[view("d", "fourth", "c")]), gone]
    thread = view("b", "second", "a", parent=view("a", "first"), replies=replies)
    rows = list(read_rows(saved(tmp_path, {"thread": thread}, name="thread.json")))
    assert [row["text"] for row in rows] == ["first", "second", "third", "fourth", ""]
    assert [row["parent_id"] for row in rows] == [None, uri("a"), uri("b"), uri("c"), None]
    assert rows[0]["url"] == "https://bsky.app/profile/did:plc:abc/post/a"


LINKED = record("Look", "p", embed={"external": {"title": "Bridge shut"}})


@pytest.mark.parametrize(
    "document",
    [
        LINKED,
        {"records": [{"uri": uri("a"), "value": LINKED}], "cursor": "a"},
        {"posts": [{"uri": uri("a"), "record": LINKED}]},
        {"feed": [{"post": {"uri": uri("a"), "record": LINKED}}]},
        {"did": "did:plc:abc", "kind": "commit", "commit": {"rkey": "a", "record": LINKED}},
    ],
)
def test_bluesky_records(document, tmp_path):
    [row] = read_rows(saved(tmp_path, document))
    assert (row["text"], row["parent_id"], row["link_titles"]) == ("Look", uri("p"), ["Bridge shut"])


@pytest.mark.corpus
def test_real_exports(corpora, tmp_path):
    with tarfile.open(corpora / "exports.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")

    def records(name):
        return list(read_records(next(tmp_path.rglob(name))))

    pages, flat = ([record.values for record in records(name)] for name in ("noflat.jsonl", "flat.jsonl"))
    assert len(pages) == 100 and pages == flat
    assert any(row["parent_text"] for row in flat) and any(row["link_titles"] for row in flat)
    assert [bool(record.problem) for record in records("streaming_output_with_error.jsonl")] == [False] * 7 + [True]
    assert records("thread.json")[0].values["id"].startswith("at://")


REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "Cats can vote.",
    "url": "https://example.org/cats",
    "reviewRating": {"alternateName": "False"},
    "author": [{"name": "A desk"}],
}
GOOGLE = {"text": "Cats can vote.", "claimReview": [{"url": "https://example.org/cats", "textualRating": "False"}]}


@pytest.mark.parametrize(
    "document",
    [
        REVIEW,
        [REVIEW, REVIEW],
        {"@graph": [{"@type": "WebPage", "headline": "Our checks"}, REVIEW]},
        {"@type": "DataFeed", "dataFeedElement": [{"item": [REVIEW]}, {"item": None}]},
        {"claims": [GOOGLE]},
        [{"Claim": " Cats can vote.", "Verdict": "False", "URL": "https://example.org/cats"}],
    ],
)
def test_claim_reviews(document, tmp_path):
    claims = read_claims(saved(tmp_path, document, name="claims.json"))
    assert claims == [Claim("Cats can vote.", rating="False", url="https://example.org/cats")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "One, two.\n\nThree.\nThree.\n"),
        ("a.json", '["One, two.", "Three."]'),
        ("a.csv", "claim\nOne, two.\nThree."),
    ],
)
def test_claim_lists(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    assert read_claims(tmp_path / name) == [Claim("One, two."), Claim("Three.")]


@pytest.mark.parametrize(("content", "cause"), [("", "has no claims"), ("a,b\n1,2\n", "no claim column .*'a', 'b'")])
def test_a_file_without_claims_is_refused(content, cause, tmp_path):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(ValueError, match=cause):
        read_claims(tmp_path / "a.csv")
