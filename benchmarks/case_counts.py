"""How often a case's 95% intervals hold the true count, and how wide they are, by reviewing it again and again.

    python benchmarks/case_counts.py LABELLED PREDICTIONS

The two files are a set's in the folder `predictions` that stance_scores.py fills; the strata were chosen on
sides-validation. Each case has 5,000 pairs drawn from them. The model reads only 72 posts, under other posts' claims.
"Even" is the simpler design to compare with: every pair has the same chance, and half of the reviews are random.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from stance_sets import predictions_file

from stanceosaurus_hf.case.folder.lots import relevance, stratum
from stanceosaurus_hf.case.review.counts import UNREAD, Plan, Population, drawing_order
from stanceosaurus_hf.case.review.queue import RANDOM_SHARE, doubt
from stanceosaurus_hf.labels import SIDES, STANCES, fold_probabilities, known_side
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.terminal import markdown_table, percent

PAIRS, OFF_TOPIC, UNRELATED_POSTS = 5000, 0.9, 72
SURE_AND_WRONG = (0.03, 0.05)
COUNTED = [0, 1]  # supporting and refuting, among the sides

Labelled = list[tuple[dict, dict]]  # a row, and the model's result


def labelled(gold: Path, predictions: Path) -> Labelled:
    pairs = zip(read_rows(gold), read_rows(predictions), strict=True)
    return [(row, result) for row, result in pairs if known_side(row["label"], row.get("leaning"))]


def unrelated(gold: Path) -> Path:
    """Its posts under the claims of other stories, as when every post is paired with every claim."""
    if not (path := gold.with_stem(f"{gold.stem}-unrelated")).exists():
        rows, chance = list(read_rows(gold)), np.random.default_rng(0)
        pairs = ((rows[post], rows[claim]) for post, claim in chance.integers(len(rows), size=(5 * UNRELATED_POSTS, 2)))
        moved = [
            row | {"claim": other["claim"], "label": "irrelevant", "leaning": None}
            for row, other in pairs
            if row["story"] != other["story"] and row["source"] != other["source"]
        ]
        write_rows(path, moved[:UNRELATED_POSTS])
    return path


def drawn(posts: Labelled, count: int) -> Labelled:
    return [posts[index] for index in np.random.default_rng(0).integers(len(posts), size=count)]


def cases(gold: Path, predictions: Path, model: str) -> dict[str, Labelled]:
    posts = labelled(gold, predictions)
    relevant = drawn([each for each in posts if each[0]["label"] != "irrelevant"], round(PAIRS * (1 - OFF_TOPIC)))
    near = [each for each in posts if each[0]["label"] == "irrelevant"]
    if not near:
        return {"As collected": drawn(posts, PAIRS)}
    others = labelled(unrelated(gold), predictions_file(model, unrelated(gold)))
    far, fifth = drawn(others, PAIRS - len(relevant)), len(relevant) // 5
    missed = [(row, result) for (row, _), (_, result) in zip(relevant[:fifth], far, strict=False)]

    def sure_and_wrong(share: float) -> Labelled:
        wrong = round(share * len(far))
        return relevant + [({"label": "supporting"}, result) for _, result in far[:wrong]] + far[wrong:]

    return {
        "9 in 10 on other stories": relevant + far,
        "The same, and the model misses a fifth of the rest": missed + relevant[fifth:] + far,
        **{f"The same, but {share:.0%} of the 9 do support": sure_and_wrong(share) for share in SURE_AND_WRONG},
        "9 in 10 on the topic, but irrelevant": relevant + drawn(near, len(far)),
        "As collected": drawn(posts, PAIRS),
    }


def population(posts: Labelled, even: bool) -> Population:
    chances = np.array([[result[f"p_{label}"] for label in STANCES] for _, result in posts])
    leanings = np.eye(len(SIDES))[[SIDES.index(result["leaning"] or "other") for _, result in posts]]
    truth = np.array([SIDES.index(known_side(row["label"], row.get("leaning"))) for row, _ in posts])
    strata = np.array([0 if even else stratum(result) for _, result in posts])
    sides = fold_probabilities(chances, STANCES, "3-way", leanings)
    sides *= 1 if even else relevance(chances[:, [STANCES.index("irrelevant")]])
    return Population.of(sides, truth, np.zeros(len(posts), bool), np.arange(len(posts)), strata)


def reviewed(whole: Population, count: int, picked: np.ndarray, chance: np.random.Generator) -> Population:
    lots = chance.permutation(len(whole.truth))
    pairs, read = whole[lots], np.isin(lots, picked)
    order = drawing_order(pairs.probabilities[:, COUNTED], pairs.strata)
    pairs.drawn[order[~read[order]][: count - read.sum()]] = True
    return replace(pairs, truth=np.where(read | pairs.drawn, pairs.truth, UNREAD))


def simulate(whole: Population, count: int, random_share: float, draws: int) -> tuple[float, float]:
    """The lower of the two sides' coverages, and half the mean width."""
    chance, true = np.random.default_rng(0), np.bincount(whole.truth, minlength=2)[COUNTED]
    picked = np.argsort(-doubt(whole.probabilities))[: round(count * (1 - random_share))]
    samples = (reviewed(whole, count, picked, chance) for _ in range(draws))
    _, low, high = np.array([[sample.count(side) for side in COUNTED] for sample in samples]).transpose(2, 0, 1)
    return ((low <= true) & (true <= high)).mean(0).min(), (high - low).mean() / 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labelled", type=Path)
    parser.add_argument("predictions", type=Path)
    parser.add_argument("--model", default="stance")
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--reviews", type=int, nargs="+", default=[100, 400])
    args = parser.parse_args()
    rows = []
    for name, posts in cases(args.labelled, args.predictions, args.model).items():
        even, whole = population(posts, even=True), population(posts, even=False)
        rows.append([name, " and ".join(map(str, np.bincount(whole.truth)[COUNTED]))])
        for count in args.reviews:
            for pairs, random_share in ((even, 0.5), (whole, RANDOM_SHARE)):
                covered, margin = simulate(pairs, count, random_share, args.draws)
                rows[-1].append(f"±{margin:.0f} ({percent(covered)})")
            planned = Plan(whole.probabilities[:, COUNTED], whole.strata).margin(round(count * RANDOM_SHARE))
            rows[-1].append(f"±{planned:.0f}")
    columns = [f"{count}, {kind}" for count in args.reviews for kind in ("even", "by the model", "as planned")]
    print("Half the intervals' mean width, and the percentage that hold the true count, by the number of reviews")
    print(markdown_table(["Pairs", "Supporting and refuting", *columns], rows))


if __name__ == "__main__":
    main()
