"""Tunes a finding model's encoder to give each passage its stance. fit.py then fits the two layers over it.

python recipes/finding/tune.py MODEL DATA_DIR RAW_DIR RUN_DIR

RAW_DIR holds factcheck-bench/ and fool-me-twice/. Repeating the command resumes it.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import yaml
from heads import labelled_pairs, loss_of
from peft import LoraConfig
from peft.helpers import disable_input_dtype_casting
from samples import HERE, LONGEST_PASSAGE, Row, training_rows
from transformers import Trainer, TrainingArguments, set_seed
from transformers.trainer_utils import get_last_checkpoint

from stanceosaurus_hf.inference.engine.hardware import choose_device, fastest_float
from stanceosaurus_hf.modeling.configuration_finding import STANCES, FindingConfig
from stanceosaurus_hf.modeling.finding_results import select_evidence
from stanceosaurus_hf.modeling.modeling_finding import FindingModel
from stanceosaurus_hf.pretrained.adapters import add_adapter, round_adapter, save_adapter
from stanceosaurus_hf.training.int8_layers import int8_frozen_layers
from stanceosaurus_hf.training.processor import first_token_only, tuned_for_processor, turn_off_dropout

ENCODERS: dict[str, dict[str, Any]] = {
    "finding": {
        "name": "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        "backbone_revision": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        "languages": ["en"],
    },
    "finding-large": {
        "name": "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
        "backbone_revision": "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
        "languages": ["en"],
    },
    "finding-multilingual": {
        "name": "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "backbone_revision": "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    },
}
LORA = {"r": 8, "lora_alpha": 16}
TUNED_LAYERS = 8
TRAINING: dict[str, Any] = {
    "learning_rate": 4e-4,
    "warmup_steps": 0.05,
    "weight_decay": 0.01,
    "num_train_epochs": 1,
    "per_device_train_batch_size": 16,
    "train_sampling_strategy": "group_by_length",
    "seed": 1,
}
TUNING_FILE = "tuning.json"


def examples(rows: Sequence[Row], model: FindingModel) -> list[Row]:
    """A labelled passage is read whole, since its label may not hold for an excerpt."""
    whole = FindingConfig(excerpt_characters=LONGEST_PASSAGE + 1)
    answers = {pair: right for pair, right in labelled_pairs(rows, select_evidence(rows, whole)).items() if right}
    features = model.encode_rows([pair._asdict() for pair in answers], model.tokenizer)
    masks = ([stance in right for stance in STANCES] for right in answers.values())
    return [feature | {"labels": mask} for feature, mask in zip(features, masks, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=ENCODERS)
    for name in ("data_dir", "raw_dir", "run_dir"):
        parser.add_argument(name, type=Path)
    args = parser.parse_args()
    set_seed(TRAINING["seed"])
    cue_words = yaml.safe_load((HERE / "cue_words.yaml").read_bytes())
    model = FindingModel.from_encoder(**ENCODERS[args.model], cue_words=cue_words)
    sources = training_rows(args.model, args.data_dir, args.raw_dir, held=False)
    tuning = {name: examples(rows, model) for name, rows in sources.items()}
    counts = {name: len(rows) for name, rows in tuning.items()}
    print(counts, flush=True)

    layers = "|".join(map(str, range(model.backbone.config.num_hidden_layers)[-TUNED_LAYERS:]))
    lora = LORA | {"target_modules": rf"backbone\.encoder\.layer\.({layers})\..*(_proj|dense)"}
    adapted = add_adapter(model, LoraConfig(**lora))
    turn_off_dropout(model.backbone)
    is_half = fastest_float(choose_device("cpu")) == torch.bfloat16
    settings = {"bf16": is_half, "use_cpu": True, "save_steps": 100, "save_total_limit": 1, "logging_steps": 50}
    trainer = Trainer(
        adapted,
        TrainingArguments(args.run_dir, label_names=["labels"], remove_unused_columns=False, **settings, **TRAINING),
        model.collator(model.tokenizer),
        [example for rows in tuning.values() for example in rows],
        compute_loss_func=lambda outputs, right, **_: loss_of(outputs.logits.float(), right.bool()) / len(right),
    )
    with (
        tuned_for_processor(model.backbone),
        first_token_only(model.backbone),
        int8_frozen_layers(model.backbone),
        disable_input_dtype_casting(adapted, active=is_half),
    ):
        trainer.train(get_last_checkpoint(args.run_dir))
    save_adapter(adapted, args.run_dir / "encoder")
    round_adapter(args.run_dir / "encoder")
    (args.run_dir / TUNING_FILE).write_text(json.dumps({"rows": counts, "lora": lora, "training": TRAINING}))


if __name__ == "__main__":
    main()
