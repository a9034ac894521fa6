"""Cross-validation on MultiFC's training split, to compare settings of the `veracity` recipe.

python benchmarks/veracity_folds.py RUNS_DIR DATA_DIR [PART ...]

The network and the linear part train apart, so each is run once for each fold, and their scores are mixed here as
`lexical_share` and `prior_shifts` would mix them. Finished folds are reused. Dev is never read.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from veracity_tables import FIGURES, figures, print_table

from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.training.recipe import load_recipe
from stanceosaurus_hf.training.run import run_recipe
from stanceosaurus_hf.training.sources import Source
from stanceosaurus_hf.training.veracity.data import Rows, read_claims

FOLDS = 4
NETWORK = "network"
# An untrained network with next to no share leaves the linear part alone.
_LINEAR = [
    "model.encoder=average",
    "model.lexical_share=0.999",
    "options.labels_from_names=false",
    "options.embedding_cache=null",
    "training.max_steps=1",
]
PARTS = {
    NETWORK: ["model.lexical_share=0"],
    "linear": [*_LINEAR, "model.mention_contexts=false"],
    "linear-contexts": [*_LINEAR, "model.mention_contexts=true"],
}
SHARES, SHIFTS = (0.6, 0.75, 0.9), (0.0, 0.2, 0.4)
# Predictions are stored to five places.
_LEAST_PROBABILITY = 1e-6
# By claim id, the logarithm of each label's probability.
Scores = dict[str, dict[str, float]]


def fold_of(row: dict) -> int:
    return zlib.crc32(row["id"].encode()) % FOLDS


def out_of_fold(part: str, claims: Rows, runs_dir: Path) -> Scores:
    scores: Scores = {}
    for fold in range(FOLDS):
        folder = runs_dir / "folds" / f"{part}-{fold}"
        if not (folder / "run.json").exists():
            train_fold(part, fold, claims, folder, runs_dir / "embeddings")
        scores |= log_probabilities(read_rows(folder / "predictions" / "validation-fold.jsonl"))
    return scores


def log_probabilities(predicted: Rows) -> Scores:
    return {
        row["id"]: {label: np.log(max(chance, _LEAST_PROBABILITY)) for label, chance in row["probabilities"].items()}
        for row in predicted
    }


def train_fold(part: str, fold: int, claims: Rows, folder: Path, cache: Path) -> None:
    rest, held = folder / "rest.parquet", folder / "fold.parquet"
    write_rows(rest, [row for row in claims if fold_of(row) != fold])
    write_rows(held, [row for row in claims if fold_of(row) == fold])
    settings = [f"output_dir={folder}", f"options.embedding_cache={cache}", "options.prior_shifts=[]", "save=nothing"]
    recipe = load_recipe("veracity", settings + PARTS[part])
    run_recipe(replace(recipe, train=[Source(str(rest))], validation=[Source(str(held))], test=[]))
    rest.unlink()
    held.unlink()


def mixed(claims: Rows, linear: Scores, network: Scores, share: float) -> Scores:
    return {
        id: {label: share * linear[id][label] + (1 - share) * network[id][label] for label in linear[id]}
        for id in (row["id"] for row in claims)
    }


def shifted(claims: Rows, scores: Scores, shift: float, log_prior: Callable[[dict, str], float]) -> Rows:
    def best(row: dict) -> str:
        own = scores[row["id"]]
        return max(own, key=lambda label: own[label] - shift * log_prior(row, label))

    return [{"site": row["site"], "label": row["label"], "prediction": best(row)} for row in claims]


def predictions(claims: Rows, scores: Scores, shift: float) -> Rows:
    """Each claim's label counts come from the other folds, as its model's did."""
    counts = Counter((row["site"], row["label"], fold) for row in claims for fold in {*range(FOLDS)} - {fold_of(row)})
    return shifted(claims, scores, shift, lambda row, label: np.log(1 + counts[row["site"], label, fold_of(row)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("data_dir", help="the folder that holds the built `multifc`")
    parser.add_argument("parts", nargs="*", help=f"default: {', '.join(PARTS)}")
    args = parser.parse_args()
    if unknown := set(args.parts) - PARTS.keys():
        parser.error(f"no part is called {', '.join(sorted(unknown))}")
    claims = read_claims(Source("multifc"), args.data_dir)
    parts = {part: out_of_fold(part, claims, args.runs_dir) for part in args.parts or PARTS}
    models = dict(parts)
    if NETWORK in parts:
        for part, share in product((part for part in parts if part != NETWORK), SHARES):
            models[f"{part} at {share}, and the network"] = mixed(claims, parts[part], parts[NETWORK], share)
    rows = (
        [name, shift, *figures(predictions(claims, models[name], shift))] for name, shift in product(models, SHIFTS)
    )
    print_table(f"{FOLDS} folds of the training split", ["Model", "Prior shift", *FIGURES], rows)


if __name__ == "__main__":
    main()
