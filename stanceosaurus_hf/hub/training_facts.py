"""What a card may say about a training run. Only listed settings pass, so that no path or token does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..corpora.catalogue import corpus_names
from ..corpora.manifest import MANIFEST_NAME, read_manifest
from ..modeling.portable import hub_id_or_none

RUN_FILE = "run.json"
_TRAINING_SETTINGS = (
    *("loss", "beta", "gamma", "upsample", "learning_rate", "lr_scheduler_type", "warmup_steps", "weight_decay"),
    *("num_train_epochs", "max_steps", "per_device_train_batch_size", "gradient_accumulation_steps"),
    *("early_stopping_patience", "bf16", "fp16", "int8_frozen_layers", "seed"),
)
_LORA_SETTINGS = ("r", "lora_alpha", "lora_dropout")
_OPTIONS = (
    *("calibrate", "row_temperature", "unseen", "review_accuracy", "distil"),
    *("holdout", "without_fact_checks", "small_site_rows", "labels_from_names", "lexical_penalty"),
)
_LOGGED_SCORE = re.compile(r"eval_(?:(.+)_)?macro_f1")


@dataclass(frozen=True)
class Data:
    """One source of rows. `corpus` is its name in the catalogue, where it has one."""

    name: str
    corpus: str | None = None
    hub_id: str | None = None
    config: str | None = None
    split: str | None = None
    scheme: str | None = None
    is_selection: bool = False
    rows: int | None = None


@dataclass(frozen=True)
class Result:
    name: str
    data: Data
    chose_the_model: bool
    scores: Mapping[str, Any]


@dataclass
class TrainingFacts:
    train: list[Data] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)


def facts_from_run(record: Mapping[str, Any]) -> TrainingFacts:
    """`record` is what `run.json` holds."""
    recipe = record["recipe"]
    if recipe["task"] != "veracity":
        counts = [sum(entry["labels"].values()) for entry in record["data"]]
    else:  # A veracity run counts its rows together.
        counts = [record["data"]["train"]] if len(recipe["train"]) == 1 else [None] * len(recipe["train"])
    sources = list(zip(recipe["train"], counts, strict=True))
    # A source that is listed again is seen again, and brings no more data.
    train = [_data(each[0], recipe, each[1]) for index, each in enumerate(sources) if each not in sources[:index]]
    results = [
        Result(name, _scored_data(name, recipe, split), split == "validation", scores)
        for split in ("test", "validation")
        for name, scores in record["scores"].get(split, {}).items()
    ]
    settings = _listed(recipe["training"], _TRAINING_SETTINGS) | _listed(recipe["options"], _OPTIONS)
    settings |= _lora_settings(recipe["lora"] or {}) | _listed(record, ("prior_shift", "device", "bf16"))
    return TrainingFacts(train, results, settings)


def facts_from_trainer(trainer: Any) -> TrainingFacts:
    """A trainer knows its data only by domain, which in a built stance corpus is the corpus's name."""
    counts = {domain: sum(classes) for domain, classes in trainer.class_counts.items()}
    if trainer.classifier.config.pipeline_task == "claim-veracity":
        counts = {"rated claims": sum(counts.values())}
    train = [
        Data(domain or "labelled rows", domain if domain in corpus_names() else None, rows=rows)
        for domain, rows in counts.items()
    ]
    settings = _listed(trainer.args.to_dict(), _TRAINING_SETTINGS)
    if adapter := getattr(trainer.model, "active_peft_config", None):
        settings |= _lora_settings(adapter.to_dict())
    return TrainingFacts(train, _logged_results(trainer), settings)


def _logged_results(trainer: Any) -> list[Result]:
    """The evaluations made in training of the weights that the trainer now holds."""
    state = trainer.state
    holds_the_best = trainer.args.load_best_model_at_end and state.best_global_step and not trainer.is_in_train
    step = state.best_global_step if holds_the_best else state.global_step
    results: dict[str, Result] = {}
    for entry in state.log_history:
        if "train_runtime" in entry:  # Later evaluations may be of any data.
            break
        for key in entry if entry["step"] == step else ():
            micro = key.replace("macro_f1", "micro_f1")
            if (match := _LOGGED_SCORE.fullmatch(key)) and micro in entry:
                name = match[1] or "validation"
                results[name] = Result(name, Data(name), True, {"macro_f1": entry[key], "micro_f1": entry[micro]})
    return list(results.values())


def _listed(settings: Mapping[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: settings[name] for name in names if settings.get(name) is not None}


def _lora_settings(lora: Mapping[str, Any]) -> dict[str, Any]:
    return {f"lora.{name}": value for name, value in _listed(lora, _LORA_SETTINGS).items()}


def _scored_data(name: str, recipe: Mapping[str, Any], split: str) -> Data:
    # A veracity source is also scored under longer names, with parts of its input hidden.
    sources = [source for source in recipe[split] if name == source["name"] or name.startswith(f"{source['name']}-no-")]
    if sources:
        return _data(max(sources, key=lambda source: len(source["name"])), recipe)
    return _data(recipe["train"][0] | {"is_held_out": True}, recipe) if len(recipe["train"]) == 1 else Data(name)


def _data(source: Mapping[str, Any], recipe: Mapping[str, Any], rows: int | None = None) -> Data:
    path = Path(source["path"])
    local = next((place for place in (recipe["data_dir"] / path, path) if place.exists()), None)
    corpus = path.name if path.name in corpus_names() else None
    if local is not None and (local / MANIFEST_NAME).is_file():
        corpus = read_manifest(local).name
    is_on_hub = local is None and len(path.parts) == 2 and not path.suffix and corpus is None
    return Data(
        name=Path(source["name"]).name,
        corpus=corpus,
        hub_id=hub_id_or_none(source["path"]) if is_on_hub else None,
        config=source["config"],
        split=None if path.suffix else source["split"],
        scheme=source["scheme"],
        is_selection=any(source.get(key) for key in ("where", "without", "cap", "limit", "is_held_out")),
        rows=rows,
    )
