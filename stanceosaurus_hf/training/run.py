"""Runs a recipe: what training a stance model and a veracity model have in common."""

import json
import logging
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel
from transformers import PreTrainedTokenizerBase, set_seed

from .. import __version__
from ..adapters import save_adapter
from ..hub.training_facts import facts_from_run
from ..modeling.portable import PortableModel
from .arguments import ClassBalancedTrainingArguments
from .examples import Row
from .recipe import Recipe, check_keys, check_numbers
from .trainer import ClassBalancedTrainer

logger = logging.getLogger(__name__)

RUN_FILE = "run.json"
RUN_FORMAT = 1
CHECKPOINTS = "_checkpoints"  # Uploads skip names that start with an underscore.


def run_recipe(recipe: Recipe) -> dict[str, Any]:
    """Trains, going on from the last checkpoint of a killed run, and returns what `run.json` holds."""
    output_dir = Path(recipe.output_dir)
    if (output_dir / RUN_FILE).is_file():
        finished = json.loads((output_dir / RUN_FILE).read_text(encoding="utf-8"))
        _require_same_recipe(finished["recipe"], recipe)
        logger.warning(
            "%s was finished already, so nothing was trained; for new data, choose a new `output_dir`.", output_dir
        )
        return finished
    if recipe.save != "nothing" and not (output_dir / CHECKPOINTS).is_dir():
        _require_nothing_to_overwrite(output_dir)
    set_seed(recipe.training.get("seed", 42))
    if recipe.task == "veracity":
        from .veracity_run import run_veracity_recipe

        return run_veracity_recipe(recipe)
    from .stance_run import run_stance_recipe

    return run_stance_recipe(recipe)


def fit(
    recipe: Recipe,
    model: PortableModel | PeftModel,
    tokenizer: PreTrainedTokenizerBase,
    train_rows: list[Row],
    validation_rows: list[Row],
    compute_metrics: Callable | None = None,
) -> ClassBalancedTrainer:
    """The trainer, holding the best weights."""
    if recipe.lora is not None:
        check_keys(recipe.lora, [entry.name for entry in fields(LoraConfig)], "`lora`")
        check_numbers(recipe.lora, LoraConfig, "`lora`")
    trainer = ClassBalancedTrainer(
        model,
        _training_arguments(recipe),
        train_dataset=train_rows,
        eval_dataset=validation_rows or None,
        processing_class=tokenizer,
        compute_metrics=compute_metrics,
        peft_config=None if recipe.lora is None else LoraConfig(**recipe.lora),
    )
    started = Path(trainer.args.output_dir) / "recipe.json"
    if started.is_file() and any(started.parent.glob("checkpoint-*")):
        _require_same_recipe(json.loads(started.read_text(encoding="utf-8")), recipe)
    elif trainer.args.should_save:
        _write_json(started, recipe.to_dict())
    trainer.train(resume_from_checkpoint=True)
    return trainer


def save_run(recipe: Recipe, trainer: ClassBalancedTrainer, scores: dict[str, Any], **facts: Any) -> dict[str, Any]:
    """Saves the model as the recipe asks, and then `run.json`, whose presence marks the run finished."""
    output_dir = Path(recipe.output_dir)
    names = trainer.classifier.config.id2label
    record = {
        "format": RUN_FORMAT,
        "version": __version__,
        "recipe": recipe.to_dict(),
        "device": torch.cuda.get_device_name() if trainer.args.device.type == "cuda" else trainer.args.device.type,
        "class_counts": {
            domain: {names[index]: count for index, count in enumerate(counts) if count}
            for domain, counts in trainer.class_counts.items()
        },
        "history": [entry for entry in trainer.state.log_history if "loss" not in entry],
        "scores": scores,
        **facts,
    }
    if trainer.args.should_save:
        trainer.facts = facts_from_run(record)
        if recipe.save == "adapter":
            save_adapter(trainer.model, output_dir)
            trainer.update_card()
            trainer.classifier.save_card(output_dir)
        elif recipe.save == "model":
            trainer.save_model(str(output_dir))
        _write_json(output_dir / RUN_FILE, record)
        shutil.rmtree(output_dir / CHECKPOINTS)
    return record


def label_counts(rows: list[Row]) -> dict[str, int]:
    return dict(Counter(row["label"] for row in rows))


def _training_arguments(recipe: Recipe) -> ClassBalancedTrainingArguments:
    known = [entry.name for entry in fields(ClassBalancedTrainingArguments) if entry.name != "output_dir"]
    check_keys(recipe.training, known, "`training`")
    check_numbers(recipe.training, ClassBalancedTrainingArguments, "`training`")
    defaults = {
        "use_cpu": not torch.accelerator.is_available(),
        "dataloader_pin_memory": torch.cuda.is_available(),
        "save_total_limit": 2,
        "save_strategy": "epoch" if "eval_steps" not in recipe.training else "steps",
        "eval_strategy": "steps" if "eval_steps" in recipe.training and recipe.validation else "no",
        "per_device_eval_batch_size": 32,
        "report_to": "none",
        "disable_tqdm": False,
    }
    checkpoints = str(Path(recipe.output_dir) / CHECKPOINTS)
    try:
        return ClassBalancedTrainingArguments(output_dir=checkpoints, **defaults | recipe.training)
    except TypeError as error:
        raise ValueError(f"A value under `training` has the wrong type ({error}): correct the recipe.") from error


def _require_nothing_to_overwrite(output_dir: Path) -> None:
    for name in ("config.json", "README.md"):
        if (output_dir / name).exists():
            raise ValueError(f"The run would overwrite {output_dir / name}: choose a new `output_dir`.")


def _require_same_recipe(stored: dict[str, Any], recipe: Recipe) -> None:
    current = json.loads(json.dumps(recipe.to_dict()))
    changed = [key for key in current if key not in ("output_dir", "data_dir") and stored.get(key) != current[key]]
    if changed:
        raise ValueError(
            f"{recipe.output_dir} holds a run with another `{changed[0]}`: choose a new `output_dir` or remove it."
        )


def _write_json(path: Path, content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    partial.replace(path)
