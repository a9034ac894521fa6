"""Fits a bundled finding model, scores it, and writes it into the package.

python recipes/finding/fit.py finding|finding-multilingual DATA_DIR [--cache DIR] [--output DIR]
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import yaml
from heads import FOLDS, as_stances, fit_heads
from samples import HERE, Row, test_rows, training_rows
from scoring import Odds, scores_of, table
from states import States

from stanceosaurus_hf.hub.training_facts import RUN_FILE
from stanceosaurus_hf.inference.verify.topic_gate import TopicGate
from stanceosaurus_hf.modeling.finding_results import select_evidence
from stanceosaurus_hf.modeling.modeling_finding import FindingModel
from stanceosaurus_hf.pretrained.adapters import save_adapter
from stanceosaurus_hf.pretrained.loading import BUNDLED

ENCODERS: dict[str, dict[str, Any]] = {
    "finding": {
        "name": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "backbone_revision": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        "languages": ["en"],
    },
    "finding-multilingual": {
        "name": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "backbone_revision": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    },
}


def findings_of(rows: Sequence[Row], model: FindingModel, states: States) -> Odds:
    """As `verify` finds them, but from cached states."""
    selections = select_evidence(rows, model.config, TopicGate())
    pairs = [pair for selection in selections for pair in selection.pairs]
    with torch.no_grad():
        stances = as_stances(pairs, model.classifier(states.head_inputs(pairs)))
    return [selection.probabilities(stances, model.weigh) for selection in selections]


def source(name: str) -> dict[str, Any]:
    path, _, split = name.partition("/")
    return {"name": path, "path": path, "config": None, "split": split or "train", "scheme": None, "limit": True}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=ENCODERS)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("runs/finding"))
    parser.add_argument("--output", type=Path, help="default: the bundled model's folder")
    args = parser.parse_args()
    torch.manual_seed(0)
    cue_words = yaml.safe_load((HERE / "cue_words.yaml").read_bytes())
    model = FindingModel.from_encoder(**ENCODERS[args.model], cue_words=cue_words).eval()
    states = States(model, args.cache)
    train, test = training_rows(args.model, args.data_dir), test_rows(args.model, args.data_dir)
    penalty, odds = fit_heads(model, states, [row for rows in train.values() for row in rows])

    remaining = iter(odds)
    validation = {name: scores_of(rows, [next(remaining) for _ in rows]) for name, rows in train.items()}
    tested = {name: scores_of(rows, findings_of(rows, model, states)) for name, rows in test.items()}
    print(table(tested | validation))

    folder = args.output or BUNDLED / args.model
    save_adapter(model, folder)
    recipe = {"task": "finding", "data_dir": "data", "training": {}, "options": {}, "lora": None}
    record = {
        "recipe": recipe | {"train": [*map(source, train)], "validation": [], "test": [*map(source, test)]},
        "data": [{"labels": {"rows": len(rows)}} for rows in train.values()],
        "state_penalty": penalty,
        "folds": FOLDS,
        "cross_validation": validation,
        "scores": {"test": {source(name)["name"]: scores for name, scores in tested.items()}},
    }
    (folder / RUN_FILE).write_text(json.dumps(record), encoding="utf-8")


if __name__ == "__main__":
    main()
