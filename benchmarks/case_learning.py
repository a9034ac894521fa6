"""What a case gains by learning from reviews, on labelled posts that the model never trained on.

    python benchmarks/case_learning.py DATA_DIR CACHE_DIR [--tune]

Each set of case_sets.py is one case, and its labels stand in for the reviews. Macro-F1 by side is taken on the posts
that were not reviewed. --tune compares priors on the dev sets.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from case_sets import DEV_SETS, TEST_SETS, Scored, scored

from stanceosaurus_hf.case.review.counts import drawing_order
from stanceosaurus_hf.case.review.learning import Correction, Priors, cross_validated_gain, macro_f1
from stanceosaurus_hf.case.review.queue import RANDOM_SHARE, doubt
from stanceosaurus_hf.case.review.state import COUNTED_LABELS
from stanceosaurus_hf.labels import SIDES
from stanceosaurus_hf.terminal import markdown_table, percent

HEADER = ["Set, posts", "Reviews", "Plain", "After", "Gain", "Gain as told", "Correction used", "Accuracy"]


def choose(posts: Scored, count: int, seed: int) -> np.ndarray:
    """As `case review --to` does where no post has reached far: at random by strata, and the rest by doubt."""
    lots = np.random.default_rng(seed).permutation(len(posts.truth))
    counted = posts.chances[lots][:, [SIDES.index(side) for side in COUNTED_LABELS]]
    drawn = lots[drawing_order(counted, posts.strata[lots])][: round(RANDOM_SHARE * count)]
    doubtful = np.argsort(-doubt(posts.examples.probabilities))
    return np.concatenate([drawn, doubtful[~np.isin(doubtful, drawn)]])[:count]


def trial(posts: Scored, reviewed: np.ndarray, priors: Priors) -> np.ndarray:
    """Macro-F1 and accuracy on the other posts: a row for the plain model, and one for the corrected."""
    examples, truth, unread = posts.examples, posts.truth, np.setdiff1d(np.arange(len(posts.truth)), reviewed)
    both = examples.probabilities[unread], Correction(examples[reviewed], truth[reviewed], priors)(examples[unread])
    return np.array([[macro_f1(each, truth[unread]), np.mean(each.argmax(1) == truth[unread])] for each in both])


def measure(posts: Scored, count: int, draws: int) -> list[str]:
    scores = []
    for seed in range(draws):
        reviewed = choose(posts, count, seed)
        gain = cross_validated_gain("stance", posts.examples[reviewed], posts.truth[reviewed], Priors())
        plain, corrected = trial(posts, reviewed, Priors())
        after = corrected if gain.is_used else plain
        scores.append([after[0] - plain[0], *plain, *after, gain.corrected - gain.plain, gain.is_used])
    gained, plain, right_before, after, right, told, used = np.mean(scores, axis=0)
    gains = percent(gained, np.std(scores, axis=0)[0]), percent(told)
    return [percent(plain), percent(after), *gains, f"{used:.0%}", f"{percent(right_before)} to {percent(right)}"]


def tune(sets: list[Scored], draws: int) -> None:
    def gain(posts: Scored, priors: Priors) -> float:
        trials = [trial(posts, choose(posts, 100, seed), priors) for seed in range(draws)]
        plain, corrected = np.mean(trials, axis=0)[:, 0]
        return corrected - plain

    grid = product((1.0, 2.0, 3.0), (0.3, 1.0), (1.0,), (0.0, 0.5, 1.0))
    gains = {values: [gain(each, Priors(*values)) for each in sets] for values in grid}
    rows = [[*values, *map(percent, gains[values])] for values in sorted(gains, key=lambda key: -sum(gains[key]))]
    print(markdown_table(["states", "claim", "label", "balance", *DEV_SETS], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("cache_dir", type=Path)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--tune", action="store_true")
    args = parser.parse_args()
    names = DEV_SETS if args.tune else TEST_SETS
    sets = {name: scored(name, args.data_dir, args.cache_dir) for name in names}
    if args.tune:
        tune(list(sets.values()), args.draws)
        return
    rows = [
        [f"{name}, {len(posts.truth):,}", count, *measure(posts, count, args.draws)]
        for (name, posts), count in product(sets.items(), (50, 100, 200))
    ]
    print(markdown_table(HEADER, rows))


if __name__ == "__main__":
    main()
