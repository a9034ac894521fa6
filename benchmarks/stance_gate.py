"""Scores a candidate against a bundled stance model on every dev set and behaviour, and fails on a loss beyond noise.

python benchmarks/stance_gate.py CANDIDATE NAME DATA_DIR

The dev sets are the `validation` sources of recipes/stance-agreement.yaml, or of stance-multilingual-calibrated.yaml.
Both models read them in int8, and the predictions are kept in DATA_DIR/predictions.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest
from stance_behaviour import passes
from stance_sets import compared, gold_file, predictions_file

from stanceosaurus_hf.terminal import markdown_table, percent
from stanceosaurus_hf.training.recipe import load_recipe

_TAIL = 0.025


class Check(NamedTuple):
    name: str
    bundled: float
    candidate: float
    evidence: str
    is_loss: bool


def dev_set_check(name: str, report: dict) -> Check:
    """A loss is beyond noise where the whole 95% interval of the paired difference, over claims, lies below zero."""
    difference = report["comparison"]["macro_f1"]
    low, high = difference["interval"]
    evidence = f"{100 * low:+.1f} to {100 * high:+.1f}"
    return Check(name, difference["against"], report["macro_f1"]["mean"], evidence, high < 0)


def behaviour_check(name: str, bundled: np.ndarray, candidate: np.ndarray) -> Check:
    """A sign test on the cases that only one of the two passes."""
    won, lost = int((candidate & ~bundled).sum()), int((bundled & ~candidate).sum())
    is_loss = lost > won and binomtest(won, won + lost, alternative="less").pvalue < _TAIL
    return Check(name, bundled.mean(), candidate.mean(), f"won {won}, lost {lost}", is_loss)


def checks(candidate: str, name: str, data_dir: Path) -> Iterator[Check]:
    english = name != "stance-multilingual"
    for source in load_recipe("stance-agreement" if english else "stance-multilingual-calibrated").validation:
        gold = gold_file(source, data_dir)
        ours, theirs = (predictions_file(model, gold, "int8") for model in (candidate, name))
        yield dev_set_check(f"{source.name}, {source.scheme or '5-way'}", compared(gold, ours, source.scheme, theirs))
    ours, theirs = (passes(model, english, kept_in=data_dir / "predictions") for model in (candidate, name))
    yield from (behaviour_check(behaviour, theirs[behaviour], ours[behaviour]) for behaviour in ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("candidate")
    parser.add_argument("name")
    parser.add_argument("data_dir", type=Path)
    args = parser.parse_args()
    found = list(checks(args.candidate, args.name, args.data_dir))
    lines = ([check.name, percent(check.bundled), percent(check.candidate), check.evidence] for check in found)
    print(markdown_table(["Dev set or behaviour", args.name, "Candidate", "Difference"], lines))
    if losses := [check.name for check in found if check.is_loss]:
        sys.exit(f"The candidate loses beyond noise on: {'; '.join(losses)}.")


if __name__ == "__main__":
    main()
