"""Trains and scores a stance model from a recipe."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from transformers import EvalPrediction

from ...evaluation.own_labels import label_key
from ...evaluation.schemes import NO_KNOWN_SIDE, has_unknown_side
from ...labels import fold_rows, scheme_labels, scheme_of
from ...modeling.configuration_stance import StanceConfig
from ...modeling.modeling_stance import StanceModel
from ...notes import note
from ...posts.writers import write_rows
from ...pretrained.adapters import resume_adapter
from ...pretrained.loading import locate_model
from ...settings import check_keys
from ..examples import LABEL_SCHEME, SOFT_LABEL, Row, require_text
from ..fitting import fit, label_counts, model_settings, save_run
from ..processor import first_token_only, turn_off_dropout
from ..recipe import Recipe
from ..sources import Source, read_source
from ..trainer import ClassBalancedTrainer
from .calibration import calibrate
from .held_out import HeldOut, Logits
from .row_temperature import pooled_states, require_enough_claims
from .start import load_start, new_model
from .teacher import with_teachers_targets

_OPTIONS = ("calibrate", "tune_biases", "row_temperature", "unseen", "review_accuracy", "encoder_dropout", "distil")


def run_stance_recipe(recipe: Recipe) -> dict[str, Any]:
    _check_options(recipe)
    measures = ["macro_f1", "micro_f1", "loss", *(f"{source.name}_macro_f1" for source in recipe.validation)]
    if (named := str(recipe.training.get("metric_for_best_model") or "loss")).removeprefix("eval_") not in measures:
        raise ValueError(f"Unknown `metric_for_best_model` {named!r}: choose one of {', '.join(measures)}.")
    settings = model_settings(recipe)
    model = load_start(settings, recipe.continues_adapter) if "start_from" in settings else None
    labels = model.config.label_names if model else StanceConfig(labels=settings.get("labels")).label_names

    train = [(source, _read(source, recipe, scheme_of(labels), labels)) for source in recipe.train]
    if recipe.options.get("distil"):
        train = [(source, with_teachers_targets(rows, labels, source.name)) for source, rows in train]
        if not any(SOFT_LABEL in row for _, rows in train for row in rows):
            raise ValueError(
                "`distil` needs a `train` source with a teacher's probabilities: add results of `classify`."
            )
    validation = [_held_out(source, recipe, labels) for source in recipe.validation]
    test = [_held_out(source, recipe, labels) for source in recipe.test]
    train_rows = [row for _, rows in train for row in rows]
    model = model or new_model(settings, train_rows)
    if not recipe.options.get("encoder_dropout", True):
        turn_off_dropout(model.backbone)
    if recipe.options.get("row_temperature"):
        require_enough_claims([claim for part in validation for claim in part.claims])
        model.add_row_temperature()
    trained = resume_adapter(Path(locate_model(settings["start_from"])), model) if recipe.continues_adapter else model
    if recipe.options.get("calibrate"):
        model.config.last_temperature = 1.0
    if model.sharpness is not None and recipe.options.get("calibrate" if train else "row_temperature"):
        model.sharpness.weight.data.zero_()  # It is about to be outdated by training, or fitted anew.
        model.sharpness.bias.data.zero_()

    def validation_scores(evaluation: EvalPrediction) -> dict[str, float]:
        ends = np.cumsum([len(part.rows) for part in validation])[:-1]
        pieces = (
            [None] * len(validation) if head is None else np.split(head, ends)
            for head in _as_logits(evaluation.predictions)
        )
        scores = {
            f"{part.name}_macro_f1": part.score(part.outcome(logits, leanings, labels))["macro_f1"]
            for part, logits, leanings in zip(validation, *pieces, strict=True)
        }
        return {"macro_f1": fmean(scores.values())} | scores

    validation_rows = [row for part in validation for row in part.inputs(labels)]
    with first_token_only(model.backbone) if model.config.pooling == "first" else nullcontext():
        trainer = fit(recipe, trained, model.tokenizer, train_rows, validation_rows, validation_scores)
    trainer.compute_metrics = None
    if recipe.options.get("row_temperature"):
        states = [pooled_states(model, part.rows) for part in validation]
        outputs = [_classify(model, part, piece) for part, piece in zip(validation, states, strict=True)]
    else:
        states, outputs = None, [_predict(trainer, part) for part in validation]
    facts = {}
    if recipe.options.get("calibrate"):
        facts["calibration"] = calibrate(model, validation, outputs, recipe.options, states)
    scores = {
        "validation": {
            part.name: _score_and_store(trainer, part, output, "validation", recipe)
            for part, output in zip(validation, outputs, strict=True)
        },
        "test": {part.name: _score_and_store(trainer, part, _predict(trainer, part), "test", recipe) for part in test},
    }
    data = [{"name": source.name, "labels": label_counts(rows)} for source, rows in train]
    return save_run(recipe, trainer, scores, data=data, **facts)


def _check_options(recipe: Recipe) -> None:
    check_keys(recipe.options, _OPTIONS, "`options`")
    steps = [step for step in ("tune_biases", "row_temperature", "unseen") if recipe.options.get(step)]
    if steps and not recipe.options.get("calibrate"):
        raise ValueError(f"`{steps[0]}` is a step of calibration: set `calibrate` too.")
    if recipe.options.get("calibrate") and not recipe.validation:
        raise ValueError("`calibrate` needs `validation` sources: add some, or remove it.")
    names, unseen = [source.name for source in recipe.validation], recipe.options.get("unseen", [])
    if not isinstance(unseen, list) or not all(name in names for name in unseen):
        raise ValueError(f"`unseen` lists `validation` sources by name, from {', '.join(names)}: it is {unseen!r}.")
    if len(steps) > 1 and set(names) == set(unseen):
        raise ValueError(f"`{steps[0]}` is fitted on the `validation` sources that are not `unseen`: add one.")


def _read(source: Source, recipe: Recipe, scheme: str | None, labels: list[str]) -> list[Row]:
    rows = read_source(replace(source, domain=None), recipe.data_dir)  # A row's own domain tells a public corpus.
    require_text(rows)
    if unlabelled := [row for row in rows if row.get("label") is None]:
        raise ValueError(f"Row {unlabelled[0].get('id')} of {source.name} has no label: fill it in or remove the row.")
    if (source.label_scheme or scheme) == "3-way":
        rows = _with_known_sides(rows, source, labels)
    elif source.label_scheme or scheme:
        rows = _folded(rows, source, source.label_scheme or str(scheme))
    else:
        names = {label_key(label): label for label in labels}
        if unknown := sorted({row["label"] for row in rows if label_key(row["label"]) not in names}):
            raise ValueError(f"Unknown label {unknown[0]!r} in {source.name}: `model.labels` has {', '.join(labels)}.")
        rows = [row | {"label": names[label_key(row["label"])]} for row in rows]
    return [row | {"domain": source.domain} for row in rows] if source.domain else rows


def _folded(rows: list[Row], source: Source, scheme: str) -> list[Row]:
    coarse = {LABEL_SCHEME: source.label_scheme} if source.label_scheme else {}
    return [row | coarse for row in fold_rows(rows, scheme)]


def _with_known_sides(rows: list[Row], source: Source, labels: list[str]) -> list[Row]:
    """A discussing row without a side can still teach a model that has that label."""
    unknown = [row | {"label": "discussing"} for row in rows if has_unknown_side(row)]
    known = _folded([row for row in rows if not has_unknown_side(row)], source, "3-way")
    if "discussing" in labels:
        return known + unknown
    if not known:
        raise ValueError(f"All rows of {source.name} {NO_KNOWN_SIDE}: add a `leaning` column.")
    if unknown:
        note(f"{source.name}: left out {len(unknown):,} rows that {NO_KNOWN_SIDE}")
    return known


def _held_out(source: Source, recipe: Recipe, model_labels: list[str]) -> HeldOut:
    scheme = source.scheme or scheme_of(model_labels)
    labels = model_labels if scheme is None else list(scheme_labels(scheme))
    if scheme is not None and (scheme_of(model_labels) is None or len(labels) > len(model_labels)):
        raise ValueError(
            f"The labels {', '.join(model_labels)} do not fold into {scheme}: drop the `scheme` of {source.name}."
        )
    # Batches of like length need little padding.
    rows = sorted(_read(source, recipe, scheme, labels), key=_characters)
    return HeldOut(source.name, scheme, labels, rows)


def _characters(row: Row) -> int:
    return sum(len(row.get(column) or "") for column in ("claim", "text", "parent_text"))


def _predict(trainer: ClassBalancedTrainer, part: HeldOut) -> Logits:
    return _as_logits(trainer.predict(part.inputs(trainer.classifier.config.label_names), ignore_keys=[]).predictions)


def _as_logits(outputs: Any) -> Logits:
    return (outputs[0], outputs[1]) if isinstance(outputs, tuple) else (outputs, None)


@torch.no_grad()
def _classify(model: StanceModel, part: HeldOut, states: torch.Tensor) -> Logits:
    domains = torch.tensor([model.config.domain_id(row.get("domain")) for row in part.rows], device=states.device)
    logits, leanings = model.classify(states, domains)
    return logits.float().cpu().numpy(), None if leanings is None else leanings.float().cpu().numpy()


def _score_and_store(
    trainer: ClassBalancedTrainer, part: HeldOut, output: Logits, split: str, recipe: Recipe
) -> dict[str, Any]:
    outcome = part.outcome(*output, trainer.classifier.config.label_names)
    if trainer.args.should_save:
        results = (
            row
            | {"stance": part.labels[answer], "confidence": float(values[answer])}
            | {f"p_{label}": float(value) for label, value in zip(part.labels, values, strict=True)}
            for row, values, answer in zip(part.rows, outcome.probabilities, outcome.answers, strict=True)
        )
        write_rows(predictions_file(recipe, split, part.name), results)
    return part.score(outcome)


def predictions_file(recipe: Recipe, split: str, name: str) -> Path:
    return Path(recipe.output_dir, "predictions", f"{split}-{name}.jsonl")
