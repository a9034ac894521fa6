"""What a Bluesky export says that its author typed, and what its author asks."""

from stanceosaurus_hf.posts.privacy import SIGNED_IN_ONLY, for_the_public

RECORD = {"$type": "app.bsky.feed.post", "text": "Shut", "createdAt": "1999-01-01T00:00:00Z"}
POST = {"uri": "at://did:plc:a/app.bsky.feed.post/1", "author": {"handle": "ana"}, "record": RECORD}
LABELS = {"labels": [{"val": "!no-unauthenticated"}]}


def test_the_authors_date_counts_only_where_there_is_no_other(read):
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "2", "record": RECORD}
    event = {"did": "did:plc:a", "kind": "commit", "time_us": 1741078800000000, "commit": commit}
    view = POST | {"uri": "at://did:plc:a/app.bsky.feed.post/3", "indexedAt": "2025-03-04T09:00:00Z"}
    dates = read("a.json", [view, event, POST])["created_at"]
    assert dates == ["2025-03-04T09:00:00Z", "2025-03-04T09:00:00Z", "1999-01-01T00:00:00Z"]


def test_the_wish_of_an_author_or_a_reposter_is_kept(read):
    reposter = {"did": "did:plc:b", "handle": "bo"}
    feed = [
        {"post": POST | {"author": POST["author"] | LABELS}},
        {"post": POST | LABELS, "reason": {"by": reposter}},
        {"post": POST, "reason": {"by": reposter | LABELS, "uri": "at://did:plc:b/app.bsky.feed.repost/1"}},
        {"post": POST | {"uri": "at://did:plc:a/app.bsky.feed.post/2", "labels": [{"val": "spam"}, None]}},
    ]
    assert read("a.json", {"feed": feed})["warning"] == [*[SIGNED_IN_ONLY] * 3, ""]


def test_the_wish_holds_where_the_words_are_answered_or_quoted(read):
    shy = POST | {"author": POST["author"] | LABELS}
    quoted = {"author": shy["author"], "value": RECORD}
    feed = [
        {"post": POST, "reply": {"parent": shy}},
        {"post": POST | {"embed": {"record": quoted}}},
        {"post": POST | {"embed": {"record": {"record": quoted}}}},
        {"post": POST, "reply": {"parent": POST}},
    ]
    rows = [post.fields for post in read("a.json", {"feed": feed}).posts]
    assert [row["parent_text"] + row["quoted_text"] for row in rows] == ["Shut"] * 4
    printed = [(row["text"], row["parent_text"] + row["quoted_text"]) for row in map(for_the_public, rows)]
    assert printed == [*[("Shut", "")] * 3, ("Shut", "Shut")]
