"""The model-labelled real posts of the stance mix."""

import runpy
from collections import Counter

import pytest

from stanceosaurus_hf.corpora.build import build_corpus
from stanceosaurus_hf.resources import shipped


@pytest.fixture(scope="module")
def mix():
    return runpy.run_path(str(shipped("recipes") / "stance_mix" / "build.py"))


@pytest.fixture(scope="module")
def claims(mix):
    return mix["read_lines"]("real_posts/labels_*.jsonl")


def test_the_files_hold_only_ids_claims_and_codes_and_a_story_has_one_split(mix, claims):
    assert {tuple(claim) for claim in claims} == {("claim_id", "story", "split", "language", "claim", "posts")}
    assert {code for claim in claims for code in claim["posts"].values()} == mix["CODES"].keys()
    assert len({claim["claim_id"] for claim in claims}) == len(claims)
    stories = Counter(story for story, _ in {((c["language"], c["story"]), c["split"]) for c in claims})
    assert max(stories.values()) == 1


def test_training_loses_the_posts_of_the_other_splits_and_their_near_copies(mix):
    texts = {
        "shared": "https://example.com/only-a-link",
        "held": "The old bridge is closed to all traffic from Monday",
        "copy": "BREAKING: the old bridge is closed to all traffic from Monday! https://example.com/a1b2c3",
        "own": "Cats have never had a vote",
    }
    claims = [
        {"claim_id": "1", "split": "train", "posts": {"shared": "S", "copy": "S", "own": "DR"}},
        {"claim_id": "2", "split": "validation", "posts": {"shared": "I"}},
        {"claim_id": "3", "split": "test", "posts": {"held": "R"}},
    ]
    tables = mix["real_posts"](claims, texts)
    assert {name: [(row["id"], row["label"], row["leaning"]) for row in rows] for name, rows in tables.items()} == {
        "real-posts-train": [("1:own", "discussing", "refuting")],
        "real-posts-validation": [("2:shared", "irrelevant", None)],
        "real-posts-test": [("3:held", "refuting", None)],
    }
    del texts["own"]
    with pytest.raises(ValueError, match="lack the post own"):
        mix["real_posts"](claims, texts)


@pytest.mark.corpus
def test_the_builders_resolve_every_id(mix, claims, corpora, tmp_path):
    for name in mix["REAL_POST_CORPORA"]:
        build_corpus(name, corpora / "real-posts.tar.xz", tmp_path / name)
    tables = mix["real_posts"](claims, mix["real_post_texts"](tmp_path))
    assert [len(rows) for rows in tables.values()] == [4794, 1358, 2006]


def test_a_teachers_pairs_avoid_held_out_posts_and_stories_and_labelled_pairs():
    real_pairs = runpy.run_path(str(shipped("recipes") / "stance_mix" / "real_pairs.py"))["real_pairs"]
    texts = {
        "new": "Apparently garlic soup cures winter colds, says my aunt",
        "labelled": "Purple parrots were elected mayor twice, really",
        "held": "Heard that garlic soup cures colds and also hiccups",
        "story": "Is the harbour bridge closed to lorries on Monday?",
        "unmatched": "Good morning everyone",
    }
    garlic, parrots, bridge = "Garlic soup cures colds", "Purple parrots were elected", "The harbour bridge is closed"
    pairs = real_pairs(
        [{"post_id": name, "text": text} for name, text in texts.items()],
        [garlic, bridge, "Tea is bad"],
        [{"post_id": "labelled", "claim": parrots}, {"post_id": "other", "claim": "Cats can vote"}],
        [{"post_id": "held", "text": texts["held"], "claim": f"{bridge} today"}],
    )
    assert [(pair["post_id"], pair["claim"]) for pair in pairs] == [("new", garlic)]
