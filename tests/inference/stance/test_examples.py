"""What the README, the docs, the cards, the app and `make demo` show gets its right side from the bundled models."""

from pathlib import Path

import pytest

from stanceosaurus_hf import StanceScorer
from stanceosaurus_hf.app.examples import THREADS
from stanceosaurus_hf.app.typed_text import read_thread
from stanceosaurus_hf.case.classify import classify_posts
from stanceosaurus_hf.posts.tables import read_rows

pytestmark = pytest.mark.pretrained

ROOT = Path(__file__).parents[3]
SIDES = {"S": "supporting", "R": "refuting", "O": "other"}
BRIDGE, OLD_BRIDGE = "The bridge is closed.", "The old bridge closes on Monday."
LEMON = "Drinking hot lemon water cures the flu."
# The page, the claim, the post, its parent and its side.
QUOTED = [
    ("README.md", BRIDGE, "Not true, I just drove over it.", "", "R"),
    ("README.md", BRIDGE, "¿Hay alguna fuente?", "", "O"),
    ("docs/hub.md", BRIDGE, "Not true, I just drove over it.", "", "R"),
    ("model_cards/stance.md", BRIDGE, "Not true, I just drove over it.", "", "R"),
    ("docs/models.md", OLD_BRIDGE, "No it doesn't.", "", "R"),
    ("docs/models.md", OLD_BRIDGE, "No it doesn't.", "Bridge shut!", "R"),
    ("docs/desk.md", LEMON, "It cured mine!", "", "S"),
    ("docs/desk.md", LEMON, "That is a myth.", "It cured mine!", "R"),
]
IN_THE_APP = {"A thread": "SORSO", "One post": "R", "Arabic": "SRO", "Hindi": "SRO", "Spanish": "SRO"}
IN_THE_DEMO = "SSROSRSO"
SHORT_REPLIES = list(read_rows(Path(__file__).parent / "fixtures" / "short_replies.csv"))
DEMO = list(read_rows(ROOT / "examples" / "thread.csv"))
# By the start of a post, the side that the model gives in place of the right one.
MISSED = dict.fromkeys(["They should have spent", "🧢", "cap", "Yeah right"], "other")


def case(text, *values):
    given = [side for start, side in MISSED.items() if text.startswith(start)]
    marks = [pytest.mark.xfail(strict=True, reason=f"the model calls it {side}") for side in given]
    return pytest.param(*values, id=text[:30], marks=marks)


@pytest.fixture(scope="module", params=["float32", "auto"])
def scorer(request):
    return StanceScorer(precision=request.param)


@pytest.mark.parametrize(("page", "claim", "text", "parent", "side"), [case(each[2], *each) for each in QUOTED])
def test_a_quoted_example(page, claim, text, parent, side, scorer):
    assert all(part in (ROOT / page).read_text(encoding="utf-8") for part in (claim, text, parent))
    assert scorer.predict({"claim": claim, "text": text, "parent_text": parent})["side"] == SIDES[side]


@pytest.mark.parametrize(
    ("row", "side"),
    [
        case(post["text"], post | {"claim": claim}, side)
        for name, (claim, thread) in THREADS.items()
        for post, side in zip(read_thread(thread), IN_THE_APP[name], strict=True)
    ],
)
def test_an_example_of_the_app(row, side, scorer):
    assert scorer.predict(row)["side"] == SIDES[side]


@pytest.fixture(scope="module")
def demo_sides(scorer):
    return {row["id"]: row["side"] for row in classify_posts(ROOT / "examples/thread.csv", scorer=scorer).first_rows}


@pytest.mark.parametrize(
    ("post", "side"), [case(row["text"], row["id"], side) for row, side in zip(DEMO, IN_THE_DEMO, strict=True)]
)
def test_a_post_of_make_demo(post, side, demo_sides):
    assert demo_sides[post] == SIDES[side]


@pytest.mark.parametrize("row", [case(row["text"], row) for row in SHORT_REPLIES])
def test_a_short_reply(row, scorer):
    assert scorer.predict(row)["side"] == row["label"]
