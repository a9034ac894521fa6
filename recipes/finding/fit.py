"""Fits the two layers of a finding model that tune.py has tuned, and scores it. bundle.py takes RUN_DIR then.

python recipes/finding/fit.py MODEL DATA_DIR RAW_DIR RUN_DIR [--cache DIR]
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from heads import FOLDS, as_stances, fit_heads
from peft.utils import SAFETENSORS_WEIGHTS_NAME
from safetensors.torch import load_file, save_file
from samples import Row, test_rows, training_rows
from scoring import Odds, scores_of, table
from states import States
from tune import ENCODERS, TUNING_FILE

from stanceosaurus_hf import load_model
from stanceosaurus_hf.hub.training_facts import RUN_FILE
from stanceosaurus_hf.inference.verify.topic_gate import TopicGate
from stanceosaurus_hf.modeling.finding_results import select_evidence
from stanceosaurus_hf.modeling.modeling_finding import FindingModel
from stanceosaurus_hf.pretrained.adapters import copy_adapter


def findings_of(rows: Sequence[Row], model: FindingModel, states: States) -> Odds:
    """As `verify` finds them, but from cached states."""
    selections = select_evidence(rows, model.config, TopicGate())
    pairs = [pair for selection in selections for pair in selection.pairs]
    with torch.no_grad():
        stances = as_stances(pairs, model.classifier(states.head_inputs(pairs)))
    return [selection.probabilities(stances, model.weigh) for selection in selections]


def precision_of(name: str) -> str:
    """That in which `verify` runs it by default."""
    return "int8" if name == "finding" else "auto"


def source(name: str) -> dict[str, Any]:
    path, _, split = name.partition("/")
    return {"name": path, "path": path, "config": None, "split": split or "train", "scheme": None, "limit": True}


def save_layers(model: FindingModel, folder: Path) -> None:
    weights = load_file(path := folder / SAFETENSORS_WEIGHTS_NAME)
    for name, values in model.state_dict().items():
        if name.startswith(("classifier.", "weighing.")):
            weights[f"base_model.model.{name}"] = values.half()
    save_file({name: values.clone() for name, values in weights.items()}, path, metadata={"format": "pt"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=ENCODERS)
    for name in ("data_dir", "raw_dir", "run_dir"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--cache", type=Path, default=Path("runs/finding"))
    args = parser.parse_args()
    torch.manual_seed(0)
    model, _ = load_model(args.run_dir / "encoder")
    states = States(model, args.cache, precision_of(args.model))
    train = training_rows(args.model, args.data_dir, args.raw_dir, held=True)
    test = test_rows(args.model, args.data_dir)
    penalty, odds = fit_heads(model, states, [row for rows in train.values() for row in rows])

    remaining = iter(odds)
    validation = {name: scores_of(rows, [next(remaining) for _ in rows]) for name, rows in train.items()}
    tested = {name: scores_of(rows, findings_of(rows, model, states)) for name, rows in test.items()}
    print(table(tested | validation))

    copy_adapter(args.run_dir / "encoder", args.run_dir)
    save_layers(model, args.run_dir)
    tuning = json.loads((args.run_dir / TUNING_FILE).read_bytes())
    recipe = {"task": "finding", "model": {}, "options": {}, "training": tuning["training"], "lora": tuning["lora"]}
    record = {
        "recipe": recipe | {"train": [*map(source, train)], "validation": [], "test": [*map(source, test)]},
        "data": [{"labels": {"rows": len(rows) + tuning["rows"].get(name, 0)}} for name, rows in train.items()],
        "state_penalty": penalty,
        "folds": FOLDS,
        "cross_validation": validation,
        "scores": {"test": {source(name)["name"]: scores for name, scores in tested.items()}},
    }
    (args.run_dir / RUN_FILE).write_text(json.dumps(record), encoding="utf-8")


if __name__ == "__main__":
    main()
