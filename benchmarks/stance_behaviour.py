"""How often a stance model behaves as it must, over the model-written claims that training never saw.

python benchmarks/stance_behaviour.py [MODEL]
"""

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from stanceosaurus_hf.case.weights import fingerprint
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.resources import shipped

Row = dict[str, Any]
# The rows of one case, and the side each must get, or "irrelevant".
Case = tuple[list[Row], list[str]]
OPPOSITE = {"S": ["supporting", "refuting"], "R": ["refuting", "supporting"]}
MOST_CASES = 100
DENIALS = ["that's not true", "No, that is wrong.", "this isn't true at all", "Not true."]


def held_out_posts(english: bool) -> list[Row]:
    """Top-level posts of every tenth claim, as recipes/stance_mix/build.py holds them out."""

    def read(pattern: str) -> list[Row]:
        paths = sorted((shipped("recipes") / "stance_mix").glob(pattern))
        return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]

    claims = sorted(read("written_claims.jsonl"), key=lambda claim: claim["claim_id"])[9::10]
    by_id = {claim["claim_id"]: claim for claim in claims if (claim["language"] == "en") == english}
    posts = [post for post in read("written_posts_*.jsonl") if "parent_id" not in post]
    return [by_id[key] | post for post in posts if (key := post["id"].partition("-")[0]) in by_id]


def negation(posts: list[Row], chance: random.Random) -> list[Case]:
    sided = [post for post in posts if post["code"] in OPPOSITE and post["negated"]]
    return [([post, post | {"claim": post["negated"]}], OPPOSITE[post["code"]]) for post in sided]


def another_topic(posts: list[Row], chance: random.Random) -> list[Case]:
    pairs = [(post, chance.choice(posts)) for post in posts if post["code"] != "I"]
    return [
        ([post | {"claim": other["claim"]}], ["irrelevant"]) for post, other in pairs if other["claim"] != post["claim"]
    ]


def denial_of_the_parent(posts: list[Row], chance: random.Random) -> list[Case]:
    cases: list[Case] = []
    for claim in dict.fromkeys(post["claim"] for post in posts):
        sides = [[post["text"] for post in posts if post["claim"] == claim and post["code"] == code] for code in "SR"]
        for parents in zip(*sides, strict=False):
            denial = chance.choice(DENIALS)
            cases.append(
                ([{"claim": claim, "text": denial, "parent_text": parent} for parent in parents], OPPOSITE["R"])
            )
    return cases


BEHAVIOURS: dict[str, Callable[[list[Row], random.Random], list[Case]]] = {
    "negating the claim swaps supporting and refuting": negation,
    "a post on another topic is irrelevant": another_topic,
    "a denial takes its side from its parent": denial_of_the_parent,
}


def passes(model: str, english: bool, kept_in: Path | None = None) -> dict[str, np.ndarray]:
    """By behaviour, whether every row of each case is right."""
    kept = kept_in and kept_in / f"behaviour-{english}-{fingerprint(model, None)[:8]}.npz"
    if kept and kept.exists():
        return dict(np.load(kept))
    scorer, posts, found = StanceScorer(model, "float32"), held_out_posts(english), {}
    for name, make_cases in BEHAVIOURS.items():
        chance = random.Random(0)
        cases = make_cases(posts, chance)
        cases = chance.sample(cases, min(MOST_CASES, len(cases)))
        results = scorer.predict([row for rows, _ in cases for row in rows])
        answers = iter("irrelevant" if each["stance"] == "irrelevant" else each["side"] for each in results)
        found[name] = np.array([[next(answers) for _ in rows] == expected for rows, expected in cases])
    if kept:
        np.savez(kept, **found)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="stance")
    model = parser.parse_args().model
    for name, passed in passes(model, english=not model.startswith("stance-multilingual")).items():
        print(f"| {name} | {passed.mean():.0%} of {len(passed)} |")


if __name__ == "__main__":
    main()
