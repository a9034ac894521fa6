"""What a faster precision changes on each test set, against float32.

python benchmarks/stance_precision.py MODEL DATA_DIR [--precision int8] [--other-languages] [--avx2]

Predictions are kept in DATA_DIR/predictions.
"""

import argparse
from pathlib import Path
from statistics import fmean

from stance_sets import ENGLISH_SETS, OTHER_SETS, compared, gold_file, hold_to_avx2, predictions_file

from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.terminal import markdown_table, percent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--precision", default="int8")
    parser.add_argument("--other-languages", action="store_true")
    parser.add_argument("--avx2", action="store_true", help="as on most laptops")
    args = parser.parse_args()
    if args.avx2:
        hold_to_avx2()
    lines = []
    for source in OTHER_SETS if args.other_languages else ENGLISH_SETS:
        gold = gold_file(source, args.data_dir)
        fast, exact = (predictions_file(args.model, gold, precision) for precision in (args.precision, "float32"))
        same = [one["side"] == other["side"] for one, other in zip(read_rows(fast), read_rows(exact), strict=True)]
        change = compared(gold, fast, source.scheme, exact)["comparison"]["macro_f1"]["difference"]
        lines.append([source.name, len(same), percent(fmean(same)), f"{100 * change:+.1f}"])
    print(markdown_table(["Test set", "Rows", "Same side", "Change in macro-F1"], lines))


if __name__ == "__main__":
    main()
