"""Prints the `stanceosaurus train` commands that choose the stance mix and its encoder, or their table.

python recipes/stance_mix/ablations.py RUNS_DIR | sh
python recipes/stance_mix/ablations.py RUNS_DIR --table

Emergent is left out of training and all but its test split is scored, which shows what carries over to a new corpus.
"""

import argparse
import json
import shlex
from pathlib import Path
from typing import Any

from stanceosaurus_hf.training.recipe import read_settings

ORIGINAL_RUMOUREVAL = {"path": "rumoureval2019", "domain": "rumoureval"}
PERSPECTRUM = {"path": "perspectrum", "limit": 1500, "domain": "claims"}
VALIDATION = [
    {"path": "rumoureval2019", "scheme": "4-way"},
    {"path": "emergent", "split": "train", "scheme": "3-way-explicit"},
    {"path": "stance-mix/multifc-held-out.parquet"},
    {"path": "stance-mix/written-held-out.parquet", "where": {"language": "en"}},
]


def variants() -> dict[str, dict[str, Any]]:
    mix = [source for source in read_settings("stance")["train"] if source["path"] not in ("emergent", "perspectrum")]

    def without(part: str) -> list[dict[str, Any]]:
        return [source for source in mix if part not in source["path"]]

    return {
        "whole-mix": {"train": mix},
        "without-written": {"train": without("written")},
        "without-multifc": {"train": without("multifc")},
        "with-perspectrum": {"train": [*mix, PERSPECTRUM]},
        "rumoureval-unrefined": {"train": [ORIGINAL_RUMOUREVAL, *without("rumoureval")]},
        "without-mined": {"train": without("mined")},
        "rumoureval-alone": {"train": [ORIGINAL_RUMOUREVAL]},
        "minilm-encoder": {"train": mix, "model.encoder": "cross-encoder/nli-MiniLM2-L6-H768"},
        "multilingual-encoder": {
            "train": mix,
            "model.encoder": read_settings("stance-multilingual")["model"]["encoder"],
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("--table", action="store_true")
    args = parser.parse_args()
    for name, changes in variants().items():
        if args.table:
            scores = json.loads((args.runs_dir / name / "run.json").read_bytes())["scores"]["validation"]
            print(f"| {name} |", " | ".join(f"{100 * entry['macro_f1']:.1f}" for entry in scores.values()), "|")
            continue
        fixed = {"validation": VALIDATION, "training.num_train_epochs": 2, "training.beta": 0.999, "save": "nothing"}
        overrides = [f"{key}={json.dumps(value)}" for key, value in (fixed | changes).items()]
        print(shlex.join(["stanceosaurus", "train", "stance", f"output_dir={args.runs_dir / name}", *overrides]))


if __name__ == "__main__":
    main()
