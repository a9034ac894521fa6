"""Accuracy against coverage: what is gained by leaving the least confident posts to a person.

python benchmarks/stance_confidence.py RESULTS [--scheme 4-way]

RESULTS is what `stanceosaurus classify` wrote for a table that has true labels in `label`.
"""

import argparse

import pandas as pd

from stanceosaurus_hf.labels import fold_label
from stanceosaurus_hf.posts.tables import read_rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results")
    parser.add_argument("--scheme", default="4-way")
    args = parser.parse_args()
    table = pd.DataFrame([row for row in read_rows(args.results) if row["status"] == "classified"])
    stance, label = (table[name].map(lambda value: fold_label(value, args.scheme)) for name in ("stance", "label"))
    right = (stance == label)[table["confidence"].astype(float).sort_values(ascending=False).index]
    print("| Posts kept, most confident first | Accuracy |\n| --- | --- |")
    for share in (0.1, 0.25, 0.5, 0.75, 1.0):
        print(f"| {share:.0%} | {right.head(round(share * len(right))).mean():.1%} |")
    kept = table["needs_review"].astype(str).str.lower() == "false"
    print(f"| {kept.mean():.0%}: those without `needs_review` | {right[kept].mean():.1%} |")


if __name__ == "__main__":
    main()
