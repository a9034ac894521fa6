"""Scores the bundled stance models on the test sets, through `classify` and `evaluate`.

python benchmarks/stance_scores.py DATA_DIR OUTPUT_DIR [--models M ...]

Predictions stay in OUTPUT_DIR and are reused. Those that zero_shot_peer.py wrote there are scored too.
"""

import argparse
import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from stance_sets import PEER, SETS

from stanceosaurus_hf.cli import main as stanceosaurus
from stanceosaurus_hf.posts.writers import write_rows


def run(*arguments: object) -> str:
    with redirect_stdout(io.StringIO()) as output:
        if status := stanceosaurus([str(argument) for argument in arguments]):
            sys.exit(status)
    return output.getvalue()


def cells(gold: Path, predictions: Path, scheme: str) -> list[str]:
    scores = json.loads(run("evaluate", gold, "--predictions", predictions, "--scheme", scheme, "--json"))
    return [
        f"{100 * scores['macro_f1']['mean']:.1f}",
        "–".join(f"{100 * end:.1f}" for end in scores["macro_f1"]["interval"]),
        f"{100 * scores['per_class']['refuting']['f1']['mean']:.1f}",
        f"{scores['calibration_error']['mean']:.3f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--models", nargs="+", help="only these")
    args = parser.parse_args()
    args.output_dir.mkdir(parents=True, exist_ok=True)
    print("| Test set | Model | Macro-F1 | 95% interval | Refuting F1 | Calibration error |\n" + "| --- " * 6 + "|")
    for test in SETS:
        gold = args.data_dir / test.source.path
        posts = gold / "default" / "test.parquet"
        if gold.is_file():
            gold = posts = args.output_dir / f"{test.name}.parquet"
            write_rows(gold, test.rows(args.data_dir))
        for model in (model for model in test.models if model in (args.models or test.models)):
            if not (predictions := test.predictions(model, args.output_dir)).exists():
                if model == PEER:
                    continue
                run("classify", posts, "--model", model, "--output", predictions)
            print(f"| {test.name}, {test.scheme} | {model} | {' | '.join(cells(gold, predictions, test.scheme))} |")


if __name__ == "__main__":
    main()
