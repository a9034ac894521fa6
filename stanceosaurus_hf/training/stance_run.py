"""Trains and scores a stance model from a recipe."""

from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from scipy.special import softmax
from transformers import EvalPrediction

from ..labels import canonical_label, fold_probabilities, scheme_labels, scheme_of
from ..loading import load_model
from ..modeling.configuration_stance import StanceConfig
from ..modeling.modeling_stance import StanceModel
from ..posts.writers import write_rows
from .calibration import Outcome, adjust_logits, fit_temperature, review_threshold, tune_shifts
from .examples import Row, fold_rows, require_text
from .recipe import Recipe, check_keys, check_numbers
from .run import fit, label_counts, save_run
from .scoring import macro_f1
from .sources import Source, read_source
from .trainer import ClassBalancedTrainer

# The stance logits and, where the model has them, the leaning logits.
Logits = tuple[np.ndarray, np.ndarray | None]


@dataclass
class HeldOut:
    """A validation or test source, with its labels under the scheme that it is scored by."""

    name: str
    scheme: str | None
    labels: list[str]
    rows: list[Row]

    def inputs(self, model_labels: list[str]) -> list[Row]:
        """The trainer wants labels that the model has; the scores use the source's own."""
        return [row | {"label": row["label"] if row["label"] in model_labels else model_labels[0]} for row in self.rows]

    def probabilities(self, logits: np.ndarray, model_labels: list[str], leanings: np.ndarray | None) -> np.ndarray:
        probabilities = softmax(logits.astype(float), axis=-1)
        if self.scheme is None:
            return probabilities
        leanings = None if leanings is None else softmax(leanings.astype(float), axis=-1)
        return fold_probabilities(probabilities, model_labels, self.scheme, leanings)

    def score(self, probabilities: np.ndarray) -> dict[str, Any]:
        references = [row["label"] for row in self.rows]
        present = [label for label in self.labels if label in references]
        return macro_f1([self.labels[index] for index in probabilities.argmax(-1)], references, labels=present)


def run_stance_recipe(recipe: Recipe) -> dict[str, Any]:
    check_keys(recipe.options, ["calibrate", "tune_biases", "review_accuracy", "encoder_dropout"], "`options`")
    if recipe.options.get("tune_biases") and not recipe.options.get("calibrate"):
        raise ValueError("`tune_biases` is a step of calibration: set `calibrate` too.")
    if recipe.options.get("calibrate") and not recipe.validation:
        raise ValueError("`calibrate` needs `validation` sources: add some, or remove it.")
    settings = dict(recipe.model)
    model = _load_start(settings) if "start_from" in settings else None
    labels = model.config.label_names if model else StanceConfig(labels=settings.get("labels")).label_names

    train = [(source, _read(source, recipe, scheme_of(labels), labels)) for source in recipe.train]
    validation = [_held_out(source, recipe, labels) for source in recipe.validation]
    test = [_held_out(source, recipe, labels) for source in recipe.test]
    train_rows = [row for _, rows in train for row in rows]
    model = model or _new_model(settings, train_rows)
    if not recipe.options.get("encoder_dropout", True):
        _turn_off_dropout(model.backbone)

    def validation_scores(evaluation: EvalPrediction) -> dict[str, float]:
        logits = evaluation.predictions
        pieces = np.split(logits, np.cumsum([len(part.rows) for part in validation])[:-1])
        scores = {
            f"{part.name}_macro_f1": part.score(part.probabilities(piece, labels, None))["macro_f1"]
            for part, piece in zip(validation, pieces, strict=True)
        }
        return {"macro_f1": fmean(scores.values())} | scores

    validation_rows = [row for part in validation for row in part.inputs(labels)]
    trainer = fit(recipe, model, model.tokenizer, train_rows, validation_rows, validation_scores)
    trainer.extra_metrics = None
    outputs = [_predict(trainer, part) for part in validation]
    facts = {"calibration": _calibrate(model, validation, outputs, recipe)} if recipe.options.get("calibrate") else {}
    scores = {
        "validation": {
            part.name: _score_and_store(trainer, part, output, "validation", recipe)
            for part, output in zip(validation, outputs, strict=True)
        },
        "test": {part.name: _score_and_store(trainer, part, _predict(trainer, part), "test", recipe) for part in test},
    }
    data = [{"name": source.name, "labels": label_counts(rows)} for source, rows in train]
    return save_run(recipe, trainer, scores, data=data, **facts)


def _turn_off_dropout(encoder: torch.nn.Module) -> None:
    """On a processor, drawing the random masks is a large part of a step."""
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0


def _load_start(settings: dict[str, Any]) -> StanceModel:
    if others := sorted(settings.keys() - {"start_from"}):
        raise ValueError(f"`start_from` keeps that model's own settings: remove `{others[0]}` from `model`.")
    model, _ = load_model(settings["start_from"])
    if not isinstance(model, StanceModel):
        raise ValueError(f"{settings['start_from']} is not a stance model: set `task: veracity` to train it.")
    return model


def _new_model(settings: dict[str, Any], rows: list[Row]) -> StanceModel:
    known = ["encoder", "start_from", "labels", "use_nli_head", *(entry.name for entry in fields(StanceConfig))]
    check_keys(settings, known, "`model`")
    check_numbers(settings, StanceConfig, "`model`")
    if "encoder" not in settings:
        raise ValueError("The recipe's `model` needs an `encoder`, or a model to `start_from`.")
    if settings.get("head") == "easyadapt":
        domains = sorted({row["domain"] for row in rows})
        if unknown := sorted(set(settings.setdefault("domains", domains)) - set(domains)):
            raise ValueError(f"Unknown domain {unknown[0]!r}: the training data has {', '.join(domains)}.")
    return StanceModel.from_encoder(settings.pop("encoder"), **settings)


def _read(source: Source, recipe: Recipe, scheme: str | None, labels: list[str]) -> list[Row]:
    rows = read_source(source, recipe.data_dir)
    require_text(rows)
    if unlabelled := [row for row in rows if row.get("label") is None]:
        raise ValueError(f"Row {unlabelled[0].get('id')} of {source.name} has no label: fill it in or remove the row.")
    if scheme is not None:
        return fold_rows(rows, scheme)
    names = {canonical_label(label): label for label in labels}
    if unknown := sorted({row["label"] for row in rows if canonical_label(row["label"]) not in names}):
        raise ValueError(f"Unknown label {unknown[0]!r} in {source.name}: `model.labels` has {', '.join(labels)}.")
    return [row | {"label": names[canonical_label(row["label"])]} for row in rows]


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
    outputs = trainer.predict(part.inputs(trainer.classifier.config.label_names), ignore_keys=[]).predictions
    return (outputs[0], outputs[1]) if isinstance(outputs, tuple) else (outputs, None)


def _calibrate(model: StanceModel, validation: list[HeldOut], outputs: list[Logits], recipe: Recipe) -> dict[str, Any]:
    """Adjusts the model's head, and `outputs` in place to what it now gives."""
    config = model.config
    truths = [np.array([part.labels.index(row["label"]) for row in part.rows]) for part in validation]

    def outcomes(shifts: np.ndarray, temperature: float) -> list[Outcome]:
        return [
            (part.probabilities((logits + shifts) / temperature, config.label_names, None), truth)
            for part, (logits, _), truth in zip(validation, outputs, truths, strict=True)
        ]

    shifts = np.zeros(config.num_labels)
    temperature = fit_temperature(partial(outcomes, shifts))
    if recipe.options.get("tune_biases"):
        shifts = tune_shifts(partial(outcomes, temperature=temperature), config.num_labels)
        temperature = fit_temperature(partial(outcomes, shifts))
    config.review_threshold = review_threshold(
        outcomes(shifts, temperature), recipe.options.get("review_accuracy", 0.9)
    )
    adjust_logits(model.classifier, shifts, temperature)
    outputs[:] = [((logits + shifts) / temperature, leanings) for logits, leanings in outputs]
    return {"shifts": shifts.tolist(), "temperature": temperature, "review_threshold": config.review_threshold}


def _score_and_store(
    trainer: ClassBalancedTrainer, part: HeldOut, output: Logits, split: str, recipe: Recipe
) -> dict[str, Any]:
    logits, leanings = output
    probabilities = part.probabilities(logits, trainer.classifier.config.label_names, leanings)
    if trainer.args.should_save:
        folder = Path(recipe.output_dir) / "predictions"
        folder.mkdir(parents=True, exist_ok=True)
        results = (
            row
            | {"stance": part.labels[int(values.argmax())], "confidence": float(values.max())}
            | {f"p_{label}": float(value) for label, value in zip(part.labels, values, strict=True)}
            for row, values in zip(part.rows, probabilities, strict=True)
        )
        write_rows(folder / f"{split}-{part.name}.jsonl", results)
    return part.score(probabilities)
