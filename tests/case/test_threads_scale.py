"""The work of joining threads, counted in SQLite's own steps."""

import pytest

from stanceosaurus_hf.case.folder.adding import Addition
from stanceosaurus_hf.case.folder.temporary import temporary_case
from stanceosaurus_hf.case.folder.threads import gather_threads
from stanceosaurus_hf.posts.fields import post_fields
from stanceosaurus_hf.posts.records import Post


def steps_to_add(folder, rows):
    steps = []
    folder.database.set_progress_handler(lambda: steps.append(1), 10)
    Addition(folder).add_posts((Post(row, post_fields(row), "posts.csv") for row in rows), with_own_claims=True)
    gather_threads(folder)
    folder.database.execute("DELETE FROM unpaired")
    return len(steps)


def test_ids_that_start_again_in_every_thread_take_linear_work():
    def steps(threads):
        rows = [
            {"id": str(place), "parent_id": str(place - 1), "claim": f"claim {thread}", "text": f"{thread} {place}"}
            for thread in range(threads)
            for place in (1, 2)
        ]
        with temporary_case() as folder:
            return steps_to_add(folder, rows)

    assert steps(400) < 5 * steps(100)


@pytest.mark.parametrize("parent", ["root", "https://example.org/root", "https://example.org/missing"])
def test_one_more_reply_costs_the_same_in_a_larger_case(parent):
    def steps(size):
        root = {"id": "root", "url": "https://example.org/root", "claim": "c", "text": "root"}
        *replies, last = ({"id": f"reply{n}", "parent_id": parent, "text": str(n)} for n in range(size))
        with temporary_case() as folder:
            steps_to_add(folder, [root, *replies])
            return steps_to_add(folder, [last])

    assert steps(500) < 2 * steps(10)


def test_a_reply_finds_a_later_post_by_its_address(case):
    case.add([{"id": "reply", "parent_id": "https://example.org/1", "text": "no"}], claim="c")
    case.add([{"id": "root", "url": "https://example.org/1", "text": "yes"}])
    assert case.results()[0]["parent_text"] == "yes"
