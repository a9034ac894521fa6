"""What the benchmarks of `Verifier`'s speed share."""

import argparse
import time

from datasets import load_dataset

from stanceosaurus_hf.inference.verify.verifier import Verifier
from stanceosaurus_hf.training.veracity.data import Rows


def timing_parser(description: str | None, claims: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("dataset")
    parser.add_argument("--claims", type=int, default=claims)
    parser.add_argument("--threads", type=int, default=2)
    return parser


def claims_of_ten_snippets(dataset: str, count: int) -> Rows:
    dev = load_dataset(dataset, split="validation").shuffle(seed=0).to_list()
    return [row for row in dev if len(row["evidence"]) == 10][:count]


def timed(verifier: Verifier, rows: Rows) -> tuple[Rows, float]:
    """The results, and the claims a second."""
    start = time.perf_counter()
    results = verifier.predict(rows)
    return results, len(rows) / (time.perf_counter() - start)
