"""What training a stance model and a veracity model have in common."""

import json
import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, PeftModel
from transformers import PreTrainedTokenizerBase

from .. import __version__
from ..hub.training_facts import RUN_FILE, facts_from_run
from ..inference.engine.hardware import fastest_float
from ..modeling.portable import PortableModel
from ..notes import note, show_notes
from ..posts.writers import replacing
from ..pretrained.adapters import save_adapter
from ..pretrained.loading import bundled_models, copy_bundled
from ..settings import check_keys, check_numbers
from .arguments import ClassBalancedTrainingArguments
from .examples import Row
from .recipe import Recipe
from .trainer import ClassBalancedTrainer

RUN_FORMAT = 1
CHECKPOINTS = "_checkpoints"  # Uploads skip names that start with an underscore.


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
        train_dataset=train_rows if recipe.train else None,
        eval_dataset=validation_rows or None,
        processing_class=tokenizer,
        compute_metrics=compute_metrics,
        peft_config=None if recipe.lora is None else LoraConfig(**recipe.lora),
    )
    if started := _unfinished_run(recipe):
        require_same_recipe(started, recipe)
    elif trainer.args.should_save:
        shutil.rmtree(_start_copy(recipe), ignore_errors=True)
        if "start_from" in recipe.model:
            copy_bundled(recipe.model["start_from"], _start_copy(recipe))
        write_json(_started_file(recipe), recipe.to_dict())
    show_notes()
    if recipe.train:
        # A stance model's sides are scored through its leanings, which `Trainer` would drop.
        trainer.train(resume_from_checkpoint=True, ignore_keys_for_eval=[] if recipe.task == "stance" else None)
    else:
        note("The recipe has no `train`, so the model is only calibrated.")
    return trainer


def model_settings(recipe: Recipe) -> dict[str, Any]:
    """A killed run goes on over its own copy of a bundled model, since an upgrade may have changed that."""
    if not (started := _unfinished_run(recipe)):
        return dict(recipe.model)
    require_same_recipe(started, recipe)
    if _start_copy(recipe).is_dir():
        return recipe.model | {"start_from": str(_start_copy(recipe))}
    if (name := recipe.model.get("start_from")) in bundled_models():  # Earlier releases stored only the edition.
        return recipe.model | {"start_from": started.get("edition", f"{name}@1")}
    return dict(recipe.model)


def stored_recipe(recipe: Recipe) -> dict[str, Any] | None:
    """That of the finished or killed run in `output_dir`."""
    finished = Path(recipe.output_dir, RUN_FILE)
    return json.loads(finished.read_bytes())["recipe"] if finished.is_file() else _unfinished_run(recipe)


def _start_copy(recipe: Recipe) -> Path:
    return Path(recipe.output_dir, CHECKPOINTS, "start")


def _started_file(recipe: Recipe) -> Path:
    return Path(recipe.output_dir, CHECKPOINTS, "recipe.json")


def _unfinished_run(recipe: Recipe) -> dict[str, Any] | None:
    path = _started_file(recipe)
    return json.loads(path.read_bytes()) if path.is_file() and any(path.parent.glob("checkpoint-*")) else None


def save_run(recipe: Recipe, trainer: ClassBalancedTrainer, scores: dict[str, Any], **facts: Any) -> dict[str, Any]:
    """Saves the model as the recipe asks, and then `run.json`, whose presence marks the run finished."""
    output_dir = Path(recipe.output_dir)
    names = trainer.classifier.config.id2label
    record = {
        "format": RUN_FORMAT,
        "version": __version__,
        "recipe": recipe.to_dict(),
        "device": torch.cuda.get_device_name() if trainer.args.device.type == "cuda" else trainer.args.device.type,
        "bf16": trainer.args.bf16,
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
        write_json(output_dir / RUN_FILE, record)
        shutil.rmtree(output_dir / CHECKPOINTS)
    return record


def label_counts(rows: list[Row]) -> dict[str, int]:
    return dict(Counter(row["label"] for row in rows))


def _training_arguments(recipe: Recipe) -> ClassBalancedTrainingArguments:
    known = [entry.name for entry in fields(ClassBalancedTrainingArguments) if entry.name != "output_dir"]
    check_keys(recipe.training, known, "`training`")
    check_numbers(recipe.training, ClassBalancedTrainingArguments, "`training`")
    saves_apart = "save_steps" in recipe.training and not recipe.training.get("load_best_model_at_end")
    defaults = {
        "use_cpu": not torch.accelerator.is_available(),
        "dataloader_pin_memory": torch.cuda.is_available(),
        "save_total_limit": 2,
        "save_strategy": "steps" if "eval_steps" in recipe.training or saves_apart else "epoch",
        "eval_strategy": "steps" if "eval_steps" in recipe.training and recipe.validation else "no",
        "per_device_eval_batch_size": 32,
        "report_to": "none",
        "disable_tqdm": False,
    }
    settings = defaults | recipe.training
    for name in ("dataloader_drop_last", "batch_eval_metrics"):
        if settings.get(name) and (recipe.validation or recipe.test):
            raise ValueError(f"A recipe scores all its held-out rows together: remove `{name}` from `training`.")
    if settings.get("bf16") and settings["use_cpu"] and fastest_float(torch.device("cpu")) != torch.bfloat16:
        note("bfloat16 is no faster on this CPU, so training runs in float32.")
        settings["bf16"] = False
    checkpoints = str(Path(recipe.output_dir) / CHECKPOINTS)
    try:
        return ClassBalancedTrainingArguments(output_dir=checkpoints, **settings)
    except TypeError as error:
        raise ValueError(f"A value under `training` has the wrong type ({error}): correct the recipe.") from error


def require_same_recipe(stored: dict[str, Any], recipe: Recipe) -> None:
    # Reading the stored recipe fills in the defaults of settings that a later release added.
    recipes = recipe, Recipe.from_dict({key: value for key, value in stored.items() if key != "edition"})
    current, stored = (json.loads(json.dumps(each.to_dict())) for each in recipes)
    changed = [key for key in current if key not in ("output_dir", "data_dir") and stored.get(key) != current[key]]
    if changed:
        raise ValueError(
            f"{recipe.output_dir} holds a run with another `{changed[0]}`: choose a new output folder, or remove it."
        )


def write_json(path: Path, content: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
