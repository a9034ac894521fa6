import pytest
from hypothesis import given
from hypothesis import strategies as st

from stanceosaurus_hf.case.folder.temporary import threaded_posts
from stanceosaurus_hf.posts.fields import post_fields
from stanceosaurus_hf.posts.ids import RoundedIds
from stanceosaurus_hf.posts.records import Post
from stanceosaurus_hf.posts.threads import pass_down, with_threads
from stanceosaurus_hf.progress import silent


def rebuilt(rows, field="parent_text"):
    """In memory and in a case, which must agree."""
    rows = [dict(zip(("id", "parent_id", "text", "claim", "url"), row, strict=False)) for row in rows]
    in_memory, in_a_case = (
        {post.fields["text"]: post.fields[field] for post in link([Post(row, post_fields(row), "a") for row in rows])}
        for link in (with_threads, lambda posts: threaded_posts(posts, silent))
    )
    assert in_memory == in_a_case
    return in_memory


THREADS = [("1", "", "root"), ("2", "1", "reply"), ("3", "2", "deep"), ("4", "9", "orphan"), ("5", "5", "self")]
THREADS += [("6", "7", "ping"), ("7", "6", "pong"), ("", "", "nameless")]


@given(st.permutations(THREADS))
def test_any_order_with_missing_parents_and_cycles(rows):
    parents = {"reply": "root", "deep": "reply", "ping": "pong", "pong": "ping"}
    assert rebuilt(rows) == dict.fromkeys(["root", "orphan", "self", "nameless"], "") | parents


def test_ids_that_restart_under_each_claim():
    rows = [("1", "", "a", "A"), ("1", "", "b", "B"), ("2", "1", "to a", "A"), ("2", "1", "to b", "B")]
    assert rebuilt([*rows, ("3", "1", "to either", "C")]) == {
        "a": "",
        "b": "",
        "to a": "a",
        "to b": "b",
        "to either": "",
    }


@pytest.mark.parametrize(
    ("post_id", "parent_id", "found"), [("ab", "t1_ab", "root"), ("12", "12.0", "root"), ("1.9E+18", "1.9E+18", "")]
)
def test_how_a_reply_may_name_its_parent(post_id, parent_id, found):
    assert rebuilt([(post_id, "", "root"), ("x", parent_id, "reply")])["reply"] == found


def test_a_reply_may_name_its_parent_by_its_address():
    rows = [("2", "https://example.com/1", "reply"), ("1", "", "root", "", "https://example.com/1")]
    assert rebuilt(rows) == {"reply": "root", "root": ""}


def test_a_reply_without_a_claim_takes_its_threads():
    rows = [("3", "2", "deep", ""), ("2", "1", "reply", ""), ("1", "", "root", "A"), ("4", "1", "own", "B")]
    assert rebuilt(rows, "claim") == {"deep": "A", "reply": "A", "root": "A", "own": "B"}


@given(st.dictionaries(st.integers(0, 7), st.integers(0, 7)))
def test_every_post_hears_from_exactly_its_ancestors(parents):
    def ancestors(post):
        seen = set()
        while post is not None and post not in seen:
            seen.add(post)
            post = parents.get(post)
        return seen

    values = {post: {post} for post in range(8)}
    pass_down(parents, values, set.union)
    assert values == {post: ancestors(post) for post in range(8)}


def test_depth_is_no_limit():
    values = dict(enumerate([""] * 50_000 + ["claim"]))
    pass_down({post: post + 1 for post in range(50_000)}, values, max)
    assert values[0] == "claim"


@pytest.mark.parametrize(
    ("ids", "rounded"),
    [
        (["1.895E+18", "5"], True),
        (["1,895E+18"], True),
        (["1895000000123450000", "1895000000987650000"], True),
        ([str(1895000000123450000 + number) for number in range(100)], False),
        (["1000", "3e5"], False),
    ],
)
def test_rounded_ids(ids, rounded):
    watched = RoundedIds("ids")
    for post_id in ids:
        watched.see(post_id)
    assert bool(watched.warning()) == rounded
