"""Chooses the weights and the rule of claim matching on training splits, and scores the defaults on held-out ones.

    python benchmarks/claim_matching.py DATA

DATA holds the built checkthat21, checkthat22, emergent, ruarg, rumoureval2019 and x-claim. The choice finds the most
true claims, as the mean of three English tasks, within the limits below. Vectors are cached, so only the first run
is slow.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from matching_data import (
    LANGUAGES,
    Task,
    checkthat,
    emergent,
    labelled_posts,
    romanised_hindi,
    sample,
    table,
    unrelated,
)

from stanceosaurus_hf.inference.retrieval.embedder import SENTENCE_ENCODER, bare_text
from stanceosaurus_hf.inference.retrieval.hybrid import HybridIndex, Likeness
from stanceosaurus_hf.inference.retrieval.keywords import keywords
from stanceosaurus_hf.inference.retrieval.matching import Matching, nearest_first
from stanceosaurus_hf.inference.retrieval.vector_cache import user_cache
from stanceosaurus_hf.terminal import markdown_table

LEAST_OF_EMERGENT, MOST_PAIRS, MOST_UNRELATED = 0.97, 3, 0.18
SHORT_POST = 14  # keywords; such a post looks like a headline, so it is the hardest to turn away
WEIGHTS = list(product((0.04, 0.06, 0.08, 0.1, 0.12), (0.06, 0.1, 0.14, 0.18)))
RULES = [
    Matching(min_similarity=floor / 200, lead=lead / 100) for floor, lead in product(range(60, 96), range(30, 55, 5))
]
COSINE_RULE = Matching(min_similarity=0.3, margin=0.3, lead=-100)  # for the multilingual encoder's cosines alone
HELD_OUT = ("validation", "test")


class Ranking:
    """Each post's nearest claims."""

    def __init__(self, task: Task, similarities: np.ndarray) -> None:
        claims, self.values = nearest_first(similarities)
        self.right = np.array(
            [[claim in truth for claim in row] for row, truth in zip(claims, task.truth, strict=True)]
        )

    def measure(self, rule: Matching) -> tuple[float, float, float]:
        """The share of posts that get a true claim, the pairs for each post, and the share that get any claim."""
        kept = rule.keeps(self.values)
        return (kept & self.right).any(1).mean(), kept.sum(1).mean(), kept.any(1).mean()

    @property
    def reciprocal_rank(self) -> float:
        return (self.right.any(1) / (1 + self.right.argmax(1))).mean()


def compare(task: Task, encoder: str | None = None) -> Likeness:
    return HybridIndex(task.claims, encoder).compare(task.posts, cache=user_cache())


def unrelated_posts(data: Path, split: str) -> dict[str, Task]:
    """Emergent's rumours date from 2014 and 2015, before these posts."""
    posts = {
        "CheckThat! 2021 tweets": checkthat(data, "english", split).posts,
        "CheckThat! 2022 tweets": sample(table(data, "checkthat22", "english-checkworthy", split).text, 400),
    }
    if split != "train":  # RumourEval's other splits share events with Emergent
        replies = table(data, "rumoureval2019", split="test").query(
            "platform == 'twitter' and original_label == 'comment'"
        )
        posts["RumourEval replies"] = sample(replies.text, 200)
    return {name: unrelated(emergent(data).claims, texts) for name, texts in posts.items()}


def choose(data: Path) -> None:
    tasks = [
        checkthat(data, "english", "train"),
        emergent(data, "train"),
        labelled_posts(data, ("en",), ("train",), True),
    ]
    strangers = unrelated_posts(data, "train")
    tweets = strangers["CheckThat! 2021 tweets"]
    short = [post for post in tweets.posts if len(set(keywords(bare_text(post, keep_users=True)))) <= SHORT_POST]
    tasks += [*strangers.values(), unrelated(tweets.claims, short)]
    likenesses, allowed = list(map(compare, tasks)), []
    for weights in WEIGHTS:
        rankings = [Ranking(task, each.similarities(*weights)) for task, each in zip(tasks, likenesses, strict=True)]
        for rule in RULES:
            found, pairs, costing = np.array([ranking.measure(rule) for ranking in rankings]).T
            if found[1] >= LEAST_OF_EMERGENT and pairs[0] <= MOST_PAIRS and costing[3:].max() <= MOST_UNRELATED:
                allowed.append((found[:3].mean(), weights, rule, found[:3], costing[3:]))
    _, weights, rule, found, costing = max(allowed, key=lambda entry: entry[0])
    print(f"Chosen: words, length = {weights}; {rule}\nOn train: found {found.round(3)}, unrelated {costing.round(3)}")

    # Arabic: the most found for 2/3 of the cosine rule's pairs. Across languages: the least that finds as many as it.
    task = checkthat(data, "arabic", "train")
    likeness = compare(task)
    tried = {w: Ranking(task, likeness.similarities(*weights, w)).measure(rule) for w in np.arange(2, 11) / 25}
    most_pairs = Ranking(task, likeness.cosines).measure(COSINE_RULE)[1] * 2 / 3
    other_words = max((w for w in tried if tried[w][1] <= most_pairs), key=lambda w: tried[w][0])
    task = labelled_posts(data, LANGUAGES[1:], ("train",), True)
    likeness = compare(task)
    least_found = Ranking(task, likeness.cosines).measure(COSINE_RULE)[0]
    translation = next(
        bonus
        for bonus in np.arange(25) / 50
        if Ranking(task, likeness.similarities(*weights, other_words, bonus)).measure(rule)[0] >= least_found
    )
    print(f"Chosen: other_words = {other_words}, translation = {translation}\n")


def report(data: Path) -> None:
    english, everything = checkthat(data, "english", "validation"), emergent(data)
    across = labelled_posts(data, LANGUAGES[1:], HELD_OUT, True)
    related = {
        "CheckThat! 2021 English, dev": english,
        "CheckThat! 2021 Arabic, dev": checkthat(data, "arabic", "validation"),
        "Emergent, test": emergent(data, "test"),
        "Emergent, all": everything,
        "English posts": labelled_posts(data, ("en",), HELD_OUT, True),
        "Other languages, English claims": across,
        "Romanised Hindi, English claims": romanised_hindi(data),
    }
    rows = []
    for name, task in related.items():
        ranking = Ranking(task, compare(task).similarities())
        found, pairs, _ = ranking.measure(Matching())
        size = f"{len(task.posts):,} × {len(task.claims):,}"
        rows.append([name, size, f"{found:.1%}", f"{pairs:.1f}", f"{ranking.reciprocal_rank:.3f}"])
    print(markdown_table(["Data", "Posts × claims", "Found", "Pairs a post", "MRR"], rows), end="\n\n")

    strangers, rows = unrelated_posts(data, "validation"), []
    strangers["Posts in other languages"] = unrelated(everything.claims, across.posts)
    own = {english.claims[number] for truth in english.truth for number in truth}
    fact_checks = sample([claim for claim in english.claims if claim not in own], 300)
    strangers["CheckThat! 2021 tweets, other fact-checks"] = unrelated(fact_checks, english.posts)
    arabic = sample(table(data, "checkthat22", "arabic-claim", "validation").text, 100)
    strangers["Arabic tweets, Arabic claims"] = unrelated(
        sample(related["CheckThat! 2021 Arabic, dev"].claims, 300), arabic
    )
    for name, task in strangers.items():
        now = Ranking(task, compare(task).similarities()).measure(Matching())[2]
        cosine = Ranking(task, compare(task, SENTENCE_ENCODER).cosines).measure(COSINE_RULE)[2]
        rows.append([name, len(task.posts), f"{now:.0%}", f"{cosine:.0%}"])
    print(markdown_table(["Unrelated posts", "Posts", "Get a claim", "By a cosine of 0.3 alone"], rows), end="\n\n")

    tasks = everything, related["English posts"], strangers["CheckThat! 2021 tweets"]
    rankings, rows = [Ranking(task, compare(task).similarities()) for task in tasks], []
    for floor in (0.25, Matching.min_similarity, 0.5):
        headlines, posts, others = (ranking.measure(replace(Matching(), min_similarity=floor)) for ranking in rankings)
        rows.append([floor, f"{headlines[0]:.1%}", f"{posts[0]:.1%}", f"{others[2]:.0%}"])
    print(markdown_table(["`--min-similarity`", "Emergent", "English posts", "Unrelated tweets"], rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-choice", action="store_true", help="only score the defaults")
    args = parser.parse_args()
    if not args.no_choice:
        choose(args.data)
    report(args.data)
