"""Scores the bundled stance models on the real test sets, through `classify` and `evaluate`.

python benchmarks/stance_scores.py DATA_DIR OUTPUT_DIR

Predictions stay in OUTPUT_DIR and are reused. Those that zero_shot_peer.py wrote there are scored too.
"""

import argparse
import io
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from stanceosaurus_hf.cli import main as stanceosaurus

SCHEMES = {"rumoureval2019": "4-way", "emergent": "3-way-explicit", "rustance": "4-way", "ans": "2-way"}
CORPORA = {"stance": ["rumoureval2019", "emergent"], "stance-multilingual": list(SCHEMES), "peer": list(SCHEMES)}


def run(*arguments: object) -> str:
    with redirect_stdout(io.StringIO()) as output:
        if status := stanceosaurus([str(argument) for argument in arguments]):
            sys.exit(status)
    return output.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("output_dir", type=Path)
    args = parser.parse_args()
    args.output_dir.mkdir(parents=True, exist_ok=True)
    print("| Test set | Model | Macro-F1 | 95% interval | Refuting F1 | Calibration error |\n" + "| --- " * 6 + "|")
    for corpus, scheme in SCHEMES.items():
        for model in (model for model, corpora in CORPORA.items() if corpus in corpora):
            data, predictions = args.data_dir / corpus, args.output_dir / f"{model}-{corpus}.jsonl"
            if not predictions.exists():
                if model == "peer":
                    continue
                run("classify", data / "default" / "test.parquet", "--model", model, "--output", predictions)
            scores = json.loads(run("evaluate", data, "--predictions", predictions, "--scheme", scheme, "--json"))
            cells = [
                f"{100 * scores['macro_f1']['mean']:.1f}",
                "–".join(f"{100 * end:.1f}" for end in scores["macro_f1"]["interval"]),
                f"{100 * scores['per_class']['refuting']['f1']['mean']:.1f}",
                f"{scores['calibration_error']['mean']:.3f}",
            ]
            print(f"| {corpus}, {scheme} | {model} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
