"""Runs a `task: veracity` recipe."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import PreTrainedTokenizerBase

from ...modeling.modeling_veracity import VeracityModel
from ...posts.writers import write_rows
from ..fitting import fit, label_counts, model_settings, save_run
from ..processor import turn_off_dropout
from ..recipe import Recipe
from .cache import cached_vectors
from .data import VIEWS, Rows, hold_out, read_claims, small_site_repeats, without_fact_checks
from .labels import add_to_biases, label_embeddings, log_shares, start_labels_from_names
from .lexical_fit import fit_lexical
from .options import VeracityOptions
from .scoring import best_prior_shift, predict, score_predictions
from .setup import continued_model, new_model, scales_of

HELD_OUT = "held-out"


def run_veracity_recipe(recipe: Recipe) -> dict[str, Any]:
    options = VeracityOptions.from_dict(recipe.options)
    labelled = [row for source in recipe.train for row in read_claims(source, recipe.data_dir)]
    validation = {source.name: read_claims(source, recipe.data_dir) for source in recipe.validation}
    tests = {source.name: read_claims(source, recipe.data_dir, labelled=False) for source in recipe.test}
    sites = scales_of(labelled + _joined(validation))
    everything = labelled + _joined(validation) + _joined(tests)
    train, validation = _training_rows(labelled, validation, recipe, options)

    model, tokenizer = _starting_model(recipe, options, sites, train)
    for site in {row["site"] for row in _joined(tests)}:
        model.config.find_site(site)  # fails now rather than after training
    if model.config.lexical_share:
        fit_lexical(model, train, options.lexical_penalty)
    if options.embedding_cache:
        _freeze_and_cache(recipe, model, tokenizer, everything, Path(options.embedding_cache))
    upsample = small_site_repeats(train, options.small_site_rows) | (recipe.training.get("upsample") or {})
    balanced = replace(recipe, training=recipe.training | {"upsample": upsample})
    features = model.encode_rows(train, tokenizer, lexical=False)
    examples = [feature | {"domain": row["domain"]} for row, feature in zip(train, features, strict=True)]
    trainer = fit(balanced, model, tokenizer, examples, _joined(validation))
    if model.config.sentence_encoder == "transformer" and not options.embedding_cache:
        with TemporaryDirectory() as scratch:  # Every view would otherwise encode the same passages again.
            model.cached_vectors = cached_vectors(model, tokenizer, _joined(validation) + _joined(tests), Path(scratch))
    prior_shift = _shift_priors(model, tokenizer, options, train, _joined(validation))

    viewed = {name + suffix: view(rows) for name, rows in tests.items() for suffix, view in VIEWS.items()}
    folder = Path(recipe.output_dir) if trainer.args.should_save else None
    scores = {
        split: _score_sources(model, tokenizer, split, sources, folder)
        for split, sources in (("validation", validation), ("test", viewed))
    }
    if folder and model.config.head == "label_embedding":
        write_rows(folder / "label_embeddings.json", label_embeddings(model))
    data = {
        "train": len(train),
        "validation": len(_joined(validation)),
        "labels": {site: label_counts([row for row in labelled if row["site"] == site]) for site in sites},
    }
    return save_run(recipe, trainer, scores, data=data, prior_shift=prior_shift)


def _joined(sources: dict[str, Rows]) -> Rows:
    return [row for rows in sources.values() for row in rows]


def _training_rows(
    train: Rows, validation: dict[str, Rows], recipe: Recipe, options: VeracityOptions
) -> tuple[Rows, dict[str, Rows]]:
    if not validation:
        train, held_out = hold_out(train, options.holdout)
        validation = {HELD_OUT: held_out} if held_out else {}
    if not validation and (recipe.training.get("early_stopping_patience") or len(options.prior_shifts) > 1):
        raise ValueError(
            "Early stopping and a choice of prior_shifts need validation rows: "
            "add a `validation` source or raise options.holdout."
        )
    if options.without_fact_checks:
        return without_fact_checks(train), {name: without_fact_checks(rows) for name, rows in validation.items()}
    return train, validation


def _starting_model(
    recipe: Recipe, options: VeracityOptions, sites: dict[str, list[str]], train: Rows
) -> tuple[VeracityModel, PreTrainedTokenizerBase]:
    is_new = "start_from" not in recipe.model
    model, tokenizer = (new_model if is_new else continued_model)(model_settings(recipe), sites, train)
    if model.config.sentence_encoder != "transformer" and (recipe.lora is not None or options.embedding_cache):
        raise ValueError("`lora` and options.embedding_cache need a Hugging Face encoder: remove them, or name one.")
    if not options.encoder_dropout and model.config.sentence_encoder == "transformer":
        turn_off_dropout(model.backbone)
    if is_new:
        # A small site gets too few steps to learn even how common its labels are.
        add_to_biases(model, log_shares(model, train))
        if options.labels_from_names:
            start_labels_from_names(model, tokenizer)
    return model, tokenizer


def _freeze_and_cache(
    recipe: Recipe, model: VeracityModel, tokenizer: PreTrainedTokenizerBase, rows: Rows, folder: Path
) -> None:
    if recipe.lora is not None:
        raise ValueError("options.embedding_cache freezes the encoder, which `lora` would tune: remove one of them.")
    model.backbone.requires_grad_(False)
    if torch.cuda.is_available() and not recipe.training.get("use_cpu"):
        model.cuda()
    model.cached_vectors = cached_vectors(model, tokenizer, rows, folder)


def _shift_priors(
    model: VeracityModel, tokenizer: PreTrainedTokenizerBase, options: VeracityOptions, train: Rows, validation: Rows
) -> float:
    shares = log_shares(model, train)
    if len(options.prior_shifts) > 1:
        by_label = dict(zip(model.config.site_labels, shares.tolist(), strict=True))
        shift = best_prior_shift(predict(model, tokenizer, validation), by_label, options.prior_shifts)
    else:
        shift = options.prior_shifts[0] if options.prior_shifts else 0.0
    add_to_biases(model, -shift * shares / (1 - model.config.lexical_share))
    return shift


def _score_sources(
    model: VeracityModel, tokenizer: PreTrainedTokenizerBase, split: str, sources: dict[str, Rows], folder: Path | None
) -> dict[str, Any]:
    """Writes every source's predictions, and scores those that have labels."""
    scores = {}
    for name, rows in sources.items():
        predictions = predict(model, tokenizer, rows)
        if folder:
            write_rows(folder / "predictions" / f"{split}-{name}.jsonl", predictions)
        if labelled := [row for row in predictions if row["label"] is not None]:
            scores[name] = score_predictions(labelled)
    return scores
