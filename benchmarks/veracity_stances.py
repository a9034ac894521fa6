"""Whether the passages' stances, as features, add to the veracity model's out-of-fold scores.

python benchmarks/veracity_stances.py RUNS_DIR DATA_DIR [--model stance-fast] [--passages 3] [--claims-per-site 2000]

Each site's scores from veracity_folds.py get a linear correction, fitted on the other folds, from the stance
probabilities of the passages that share most words with the claim. Those stay in RUNS_DIR and are reused.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from veracity_folds import FOLDS, NETWORK, Scores, fold_of, mixed, out_of_fold, predictions
from veracity_tables import FIGURES, figures, print_table

from stanceosaurus_hf import StanceScorer
from stanceosaurus_hf.labels import STANCES
from stanceosaurus_hf.modeling.configuration_veracity import VeracityConfig
from stanceosaurus_hf.modeling.veracity_lexical import lexical_features
from stanceosaurus_hf.modeling.veracity_text import passage_text, passages_of
from stanceosaurus_hf.training.sources import Source
from stanceosaurus_hf.training.veracity.data import Rows, read_claims

# The settings of the run `veracity-contexts`.
LINEAR, SHARE, SHIFT = "linear-contexts", 0.6, 0.4
PENALTIES = (3.0, 30.0)


def first_of_each_site(claims: Rows, most: int) -> Rows:
    seen: Counter = Counter()
    kept = []
    for row in claims:
        seen[row["site"]] += 1
        if seen[row["site"]] <= most:
            kept.append(row)
    return kept


def nearest_passages(row: dict, count: int) -> list[str]:
    config = VeracityConfig(sites={row["site"]: [row["label"]]})
    relevance = lexical_features(row, row["site"], config)["relevance"]
    passages = passages_of(row)
    return [passage_text(passages[index], False) for index in np.argsort(-relevance, kind="stable")[:count]]


def stance_features(claims: Rows, model: str, passages: int) -> np.ndarray:
    """For each claim, the mean and the greatest probability of each stance; zeros without evidence."""
    texts = [nearest_passages(row, passages) for row in claims]
    pairs = [{"claim": row["claim"], "text": text} for row, own in zip(claims, texts, strict=True) for text in own]
    results = StanceScorer(model).predict(pairs, progress=True)
    table = np.array([[result[f"p_{stance}"] for stance in STANCES] for result in results])
    by_claim = np.split(table, np.cumsum([*map(len, texts)])[:-1])
    return np.array([[*own.mean(0), *own.max(0)] if len(own) else [0] * 2 * len(STANCES) for own in by_claim])


def fit_correction(scores: np.ndarray, features: np.ndarray, truth: np.ndarray, penalty: float) -> np.ndarray:
    """The weights of a logistic regression that starts from `scores`."""
    shape = features.shape[1], scores.shape[1]

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances = log_softmax(scores + features @ weights.reshape(shape), axis=1)
        gradient = (features.T @ (np.exp(chances) - truth)).ravel()
        return penalty / 2 * weights @ weights - (chances * truth).sum(), penalty * weights + gradient

    return minimize(loss_and_gradient, np.zeros(np.prod(shape)), jac=True, method="L-BFGS-B").x.reshape(shape)


def corrected(claims: Rows, scores: Scores, features: np.ndarray, penalty: float) -> Scores:
    found: Scores = {}
    sites = np.array([row["site"] for row in claims])
    for site in set(sites):
        rows = [claims[index] for index in np.flatnonzero(sites == site)]
        labels = sorted(scores[rows[0]["id"]])
        start = np.array([[scores[row["id"]][label] for label in labels] for row in rows])
        truth = np.array([[row["label"] == label for label in labels] for row in rows])
        centred = features[sites == site] - features[sites == site].mean(0)
        folds, table = np.array([fold_of(row) for row in rows]), start.copy()
        for held in (folds == fold for fold in range(FOLDS)):
            table[held] += centred[held] @ fit_correction(start[~held], centred[~held], truth[~held], penalty)
        found |= {row["id"]: dict(zip(labels, own, strict=True)) for row, own in zip(rows, table, strict=True)}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("data_dir", help="the folder that holds the built `multifc`")
    parser.add_argument("--model", default="stance-fast")
    parser.add_argument("--passages", type=int, default=3, help="how many of each claim's passages are read")
    parser.add_argument("--claims-per-site", type=int, default=2000, help="limits the stance passes at large sites")
    args = parser.parse_args()
    everything = read_claims(Source("multifc"), args.data_dir)
    claims = first_of_each_site(everything, args.claims_per_site)
    kept = args.runs_dir / f"{Path(args.model).name}-{len(claims)}-claims-{args.passages}-passages.npy"
    if not kept.exists():
        np.save(kept, stance_features(claims, args.model, args.passages))
    parts = (out_of_fold(part, everything, args.runs_dir) for part in (LINEAR, NETWORK))
    scores = mixed(claims, *parts, SHARE)
    models = {"Without stances": scores}
    models |= {f"With stances, penalty {each:g}": corrected(claims, scores, np.load(kept), each) for each in PENALTIES}
    rows = ([name, *figures(predictions(claims, own, SHIFT))] for name, own in models.items())
    print_table(f"Stances as features, {len(claims):,} training claims", ["Model", *FIGURES], rows)


if __name__ == "__main__":
    main()
