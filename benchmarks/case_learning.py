"""What a case gains by learning from reviews, on labelled posts that the model never trained on.

    python benchmarks/case_learning.py DATA_DIR CACHE_DIR [--tune]

Each set of case_sets.py is one case, and its labels stand in for the reviews. Macro-F1 is taken on the posts that were
not reviewed. --tune compares priors on the dev sets.
"""

import argparse
from itertools import product
from pathlib import Path

import numpy as np
from case_sets import DEV_SETS, TEST_SETS, Scored, scored

from stanceosaurus_hf.case.review.learning import Correction, Examples, Priors, cross_validated_gain, macro_f1
from stanceosaurus_hf.case.review.queue import doubt
from stanceosaurus_hf.terminal import markdown_table, percent

HEADER = ["Set, posts", "Reviews", "Plain", "After", "Gain", "Gain as told", "Correction used", "Accuracy"]


def distinct(posts: Scored) -> tuple[Examples, np.ndarray]:
    """Without exact copies, which take a review's label and would flatter the learning."""
    kept = np.sort(np.unique(posts.groups, return_index=True)[1])
    states = posts.states[kept]
    standardised = (states - states.mean(0)) / states.std(0)
    return Examples(posts.probabilities[kept], standardised, posts.claims[kept]), posts.truth[kept]


def choose(examples: Examples, count: int, seed: int) -> np.ndarray:
    """As `case review --to` does where no post has reached far: half doubtful, and half at random."""
    lots = np.random.default_rng(seed).permutation(len(examples.claims))
    doubtful = np.argsort(-doubt(examples.probabilities))[: count // 2]
    return np.concatenate([doubtful, lots[~np.isin(lots, doubtful)]])[:count]


def trial(examples: Examples, truth: np.ndarray, reviewed: np.ndarray, priors: Priors) -> np.ndarray:
    """Macro-F1 and accuracy on the other posts: a row for the plain model, and one for the corrected."""
    unread = np.setdiff1d(np.arange(len(truth)), reviewed)
    both = examples.probabilities[unread], Correction(examples[reviewed], truth[reviewed], priors)(examples[unread])
    return np.array([[macro_f1(each, truth[unread]), np.mean(each.argmax(1) == truth[unread])] for each in both])


def measure(examples: Examples, truth: np.ndarray, count: int, draws: int) -> list[str]:
    scores = []
    for seed in range(draws):
        reviewed = choose(examples, count, seed)
        gain = cross_validated_gain("stance", examples[reviewed], truth[reviewed], Priors())
        plain, corrected = trial(examples, truth, reviewed, Priors())
        after = corrected if gain.is_used else plain
        scores.append([after[0] - plain[0], *plain, *after, gain.corrected - gain.plain, gain.is_used])
    gained, plain, right_before, after, right, told, used = np.mean(scores, axis=0)
    gains = percent(gained, np.std(scores, axis=0)[0]), percent(told)
    return [percent(plain), percent(after), *gains, f"{used:.0%}", f"{percent(right_before)} to {percent(right)}"]


def tune(sets: list[tuple[Examples, np.ndarray]], draws: int) -> None:
    def gain(examples: Examples, truth: np.ndarray, priors: Priors) -> float:
        trials = [trial(examples, truth, choose(examples, 100, seed), priors) for seed in range(draws)]
        plain, corrected = np.mean(trials, axis=0)[:, 0]
        return corrected - plain

    grid = product((1.0, 2.0, 3.0, 5.0), (0.3, 1.0), (1.0,), (0.0, 0.5, 1.0))
    gains = {values: [gain(*each, Priors(*values)) for each in sets] for values in grid}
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
    sets = {name: distinct(scored(name, args.data_dir, args.cache_dir)) for name in names}
    if args.tune:
        tune(list(sets.values()), args.draws)
        return
    rows = [
        [f"{name}, {len(truth):,}", count, *measure(examples, truth, count, args.draws)]
        for (name, (examples, truth)), count in product(sets.items(), (50, 100, 200))
    ]
    print(markdown_table(HEADER, rows))


if __name__ == "__main__":
    main()
