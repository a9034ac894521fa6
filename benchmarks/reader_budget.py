"""What a budget buys: how much of the gap between the model and a reader closes, on posts that people labelled.

    python benchmarks/reader_budget.py DATA_DIR CACHE_DIR [--dev]

People's sides stand in for the reader, as they are and with 15% of them made wrong. Each draw is a case of four fifths
of the posts. The gap is in accuracy. Settings were chosen on the dev sets. For the ceiling the learner is also given,
free, the reader's answers on four fifths of the other posts.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from case_sets import DEV_SETS, TEST_SETS, scored

from stanceosaurus_hf.case.reader.choosing import choose, round_size, worth
from stanceosaurus_hf.case.reader.learning import PRIORS
from stanceosaurus_hf.case.review.learning import Correction, Examples, cross_validated
from stanceosaurus_hf.terminal import markdown_table, percent

SHARES = (0.1, 0.25, 0.5, 0.75)
ERRORS = (0.0, 0.15)


def learnt(posts: Examples, said: np.ndarray, asked: np.ndarray) -> np.ndarray:
    return Correction(posts[asked], said[asked], PRIORS)(posts)


def ask_more(posts: Examples, sides: np.ndarray, asked: np.ndarray, count: int) -> np.ndarray:
    """One round, as in a case whose posts have no copies and no counts of shares."""
    waiting, asked = np.flatnonzero(~asked), asked.copy()
    worths = worth(sides[waiting], np.ones(len(waiting)), np.zeros(len(waiting)))
    asked[waiting[choose(worths, lambda places: posts.states[waiting[places]], count)]] = True
    return asked


def in_rounds(posts: Examples, said: np.ndarray, budgets: list[int]) -> list[np.ndarray]:
    """Every post's side after each budget. A smaller budget has the same rounds as a larger, but for its last."""
    asked, sides, results = np.zeros(len(said), bool), posts.probabilities, []
    for budget in budgets:
        while asked.sum() + (size := round_size(asked.sum())) < budget:
            asked = ask_more(posts, sides, asked, size)
            sides = learnt(posts, said, asked)
        last = ask_more(posts, sides, asked, budget - asked.sum())
        results.append(np.where(last, said, learnt(posts, said, last).argmax(1)))
    return results


def by_doubt_alone(posts: Examples, said: np.ndarray, budgets: list[int]) -> list[np.ndarray]:
    ranks = np.argsort(np.argsort(posts.probabilities.max(1)))
    return [np.where(ranks < budget, said, posts.probabilities.argmax(1)) for budget in budgets]


def ceiling(posts: Examples, said: np.ndarray, budgets: list[int]) -> list[np.ndarray]:
    return by_doubt_alone(replace(posts, probabilities=cross_validated(posts, said, PRIORS)), said, budgets)


WAYS = {"doubt alone": by_doubt_alone, "rounds": in_rounds, "ceiling": ceiling}


def accuracies(posts: Examples, truth: np.ndarray, errors: float, seed: int) -> list[list[float]]:
    """For each way of choosing: of the model, after each budget, and of the reader."""
    chance = np.random.default_rng(seed)
    drawn = chance.permutation(len(truth))[: len(truth) * 4 // 5]
    posts, truth = posts[drawn], truth[drawn]
    said = np.where(chance.random(len(truth)) < errors, (truth + chance.integers(1, 3, len(truth))) % 3, truth)
    budgets = [round(share * len(truth)) for share in SHARES]
    return [
        [np.mean(sides == truth) for sides in (posts.probabilities.argmax(1), *way(posts, said, budgets), said)]
        for way in WAYS.values()
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("cache_dir", type=Path)
    parser.add_argument("--dev", action="store_true")
    parser.add_argument("--draws", type=int, default=10)
    args = parser.parse_args()
    rows = []
    for name, errors in product(DEV_SETS if args.dev else TEST_SETS, ERRORS):
        posts = scored(name, args.data_dir, args.cache_dir)
        title = f"{name}, {len(posts.truth):,}, {np.bincount(posts.truth).max() / len(posts.truth):.0%}"
        means = np.mean([accuracies(posts.examples, posts.truth, errors, seed) for seed in range(args.draws)], axis=0)
        for way, (model, *mixed, reader) in zip(WAYS, means, strict=True):
            cells = [f"{percent(each)} ({(each - model) / (reader - model):.0%})" for each in mixed]
            rows.append([title, f"{errors:.0%}", way, percent(model), *cells, percent(reader)])
    print("Accuracy by the share of posts asked, and in brackets the share of the gap that is closed.\n")
    shares = (f"{share:.0%}" for share in (0, *SHARES, 1))
    print(markdown_table(["Set, posts, commonest side", "Reader wrong", "Chosen by", *shares], rows))


if __name__ == "__main__":
    main()
