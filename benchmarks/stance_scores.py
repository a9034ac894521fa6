"""Scores a stance model on the English test sets, or on those in other languages.

python benchmarks/stance_scores.py MODEL DATA_DIR [--other-languages] [--sets NAME ...]

Predictions are kept in DATA_DIR/predictions. The MODEL `peer` takes those that zero_shot_peer.py wrote there.
"""

import argparse
from pathlib import Path
from statistics import fmean

from stance_sets import ENGLISH_SETS, OTHER_SETS, compared, gold_file, predictions_file

from stanceosaurus_hf.labels import fold_label
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.terminal import markdown_table, percent

HEADER = ["Test set", "Rows", "Macro-F1", "95% interval", "Supporting R / P", "Refuting R / P", "Calibration error"]
HEADER += ["Without `needs_review`: share / right"]


def cells(report: dict) -> list[object]:
    classes = [report["per_class"][side] for side in ("supporting", "refuting")]
    return [
        sum(each["support"] for each in report["per_class"].values()),
        percent(report["macro_f1"]["mean"]),
        "–".join(map(percent, report["macro_f1"]["interval"])),
        *(" / ".join(f"{100 * each[name]['mean']:.0f}" for name in ("recall", "precision")) for each in classes),
        percent(report["calibration_error"]["mean"]),
    ]


def unflagged(gold: Path, predictions: Path) -> str:
    pairs = list(zip(read_rows(gold), read_rows(predictions), strict=True))
    right = [
        result["side"] == fold_label(row["label"], "3-way", row.get("leaning"))
        for row, result in pairs
        if not result["needs_review"]
    ]
    return f"{100 * len(right) / len(pairs):.0f} / {100 * fmean(right):.0f}" if right else "0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--other-languages", action="store_true")
    parser.add_argument("--sets", nargs="+", help="only these")
    args = parser.parse_args()
    lines = []
    for source in OTHER_SETS if args.other_languages else ENGLISH_SETS:
        if source.name in (args.sets or [source.name]):
            gold = gold_file(source, args.data_dir)
            predictions = predictions_file(args.model, gold)
            kept = unflagged(gold, predictions) if source.scheme == "3-way" else ""
            lines.append([f"{source.name}, {source.scheme}", *cells(compared(gold, predictions, source.scheme)), kept])
    print(markdown_table(HEADER, lines))


if __name__ == "__main__":
    main()
