"""How often a case's 95% intervals hold the true count, by drawing its random reviews again and again.

    python benchmarks/case_counts.py DATA_DIR CACHE_DIR

The sets are those of case_sets.py. As on the review page, there are as many doubtful reviews as random ones, and a
label carries over to exact copies.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from case_sets import TEST_SETS, Scored, scored

from stanceosaurus_hf.case.review.counts import UNREAD, Population
from stanceosaurus_hf.case.review.queue import doubt
from stanceosaurus_hf.case.review.state import COUNTED_LABELS
from stanceosaurus_hf.terminal import markdown_table, percent

SIZES = (20, 50, 100, 200)


def population(posts: Scored) -> Population:
    """Exact copies all have the first one's label, as they would from one reader."""
    firsts = np.unique(posts.groups, return_index=True)[1]
    truth = posts.truth[firsts[posts.groups]]
    return Population(posts.probabilities, truth, np.zeros(len(truth), bool), posts.groups)


def reviewed(whole: Population, count: int, chance: np.random.Generator) -> Population:
    pairs = whole[chance.permutation(len(whole.truth))]
    queues = iter(np.argsort(-doubt(pairs.probabilities))), iter(range(len(pairs.truth)))
    read: set[int] = set()
    for turn in range(2 * count):
        if (index := next((index for index in queues[turn % 2] if pairs.groups[index] not in read), None)) is not None:
            read.add(pairs.groups[index])
            pairs.drawn[index] = turn % 2
    return replace(pairs, truth=np.where(np.isin(pairs.groups, list(read)), pairs.truth, UNREAD))


def simulate(whole: Population, label: int, count: int, draws: int) -> str:
    chance, true = np.random.default_rng(0), np.count_nonzero(whole.truth == label)
    _, low, high = np.array([reviewed(whole, count, chance).count(label) for _ in range(draws)]).T
    return f"{percent(np.mean((low <= true) & (true <= high)))}% (±{np.mean(high - low) / 2:.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("cache_dir", type=Path)
    parser.add_argument("--draws", type=int, default=1000)
    args = parser.parse_args()
    rows = []
    for name, side in product(TEST_SETS, COUNTED_LABELS):
        posts = scored(name, args.data_dir, args.cache_dir)
        whole, label = population(posts), posts.labels.index(side)
        counts = (np.count_nonzero(labels == label) for labels in (whole.truth, whole.probabilities.argmax(1)))
        covered = (simulate(whole, label, size, args.draws) for size in SIZES)
        rows.append([f"{name}, {len(whole.truth):,}", side, *counts, *covered])
    print("Intervals that hold the true count, and half their mean width, by the number of random reviews")
    print(markdown_table(["Set, posts", "Label", "True", "Model's", *map(str, SIZES)], rows))


if __name__ == "__main__":
    main()
