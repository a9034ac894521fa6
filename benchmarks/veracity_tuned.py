"""Whether tuning the encoder pays, on the slice of MultiFC's training split that the runs held out.

python benchmarks/veracity_tuned.py RUNS_DIR DATA_DIR

It needs the runs `veracity-minilm` and `veracity-held-out`, and mixes each one's network with the same linear part.
Dev is never read.
"""

import argparse
from itertools import product
from pathlib import Path

from veracity_folds import Scores, log_probabilities, mixed, shifted
from veracity_tables import FIGURES, figures, print_table, read_record

from stanceosaurus_hf import load_model
from stanceosaurus_hf.modeling.modeling_veracity import VeracityModel
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.training.sources import Source
from stanceosaurus_hf.training.veracity.cache import cached_vectors
from stanceosaurus_hf.training.veracity.data import hold_out, read_claims
from stanceosaurus_hf.training.veracity.labels import add_to_biases, log_shares
from stanceosaurus_hf.training.veracity.scoring import predict

SHARES, SHIFTS = (0.0, 0.3, 0.45, 0.6, 0.75, 1.0), (0.2, 0.4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("data_dir", help="the folder that holds the built `multifc`")
    args = parser.parse_args()
    run = args.runs_dir / "veracity-minilm"
    record = read_record(run)
    model, tokenizer = load_model(run)
    assert isinstance(model, VeracityModel)
    train, held = hold_out(read_claims(Source("multifc"), args.data_dir), record["recipe"]["options"]["holdout"])
    shares = log_shares(model, train)
    add_to_biases(model, record["prior_shift"] * shares / (1 - model.config.lexical_share))  # takes the run's shift out
    model.cached_vectors = cached_vectors(model, tokenizer, held, args.runs_dir / "embeddings")

    def at_share(share: float) -> Scores:
        model.config.lexical_share = share
        return log_probabilities(predict(model, tokenizer, held))

    frozen = read_rows(args.runs_dir / "veracity-held-out" / "predictions" / "validation-held-out.jsonl")
    linear, networks = at_share(1), {"frozen": log_probabilities(frozen), "tuned": at_share(0)}
    by_label = dict(zip(model.config.site_labels, shares.tolist(), strict=True))

    def log_prior(row: dict, label: str) -> float:
        return by_label[row["site"], label]

    rows = (
        [name, share, shift, *figures(shifted(held, mixed(held, linear, networks[name], share), shift, log_prior))]
        for name, share, shift in product(networks, SHARES, SHIFTS)
    )
    print_table(f"{len(held):,} held-out claims", ["Encoder", "Linear part's share", "Prior shift", *FIGURES], rows)


if __name__ == "__main__":
    main()
