"""The model that a stance recipe starts from: a trained one, perhaps under new labels, or a new one over an encoder."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from torch import nn
from transformers import AutoConfig

from ...evaluation.own_labels import counted_as, counterpart
from ...labels import LEANINGS, fine_classes
from ...modeling.configuration_stance import StanceConfig
from ...modeling.encoders import load_pretrained
from ...modeling.modeling_stance import StanceModel
from ...modeling.nli import has_nli_head
from ...pretrained.adapters import adapter_base, base_model_of, is_adapter, rebuilt
from ...pretrained.loading import bundled_models, load_config, load_model, locate_model, stored_card
from ...settings import check_keys, check_numbers
from ..examples import Row

_TUNABLE = ("max_tokens", "composes_replies", "names_emoji", "reads_topics")  # These change no weight.
_OF_THE_OLD_LABELS = {
    "id2label",
    "label2id",
    "composes_replies",
    "row_temperature",
    "last_temperature",
    "reviews_sides",
    "review_threshold",
}


def load_start(settings: dict[str, Any], without_adapter: bool) -> StanceModel:
    name = settings["start_from"]
    if others := sorted(settings.keys() - {"start_from", "labels", *_TUNABLE}):
        raise ValueError(f"`start_from` keeps that model's own settings: remove `{others[0]}` from `model`.")
    check_numbers(settings, StanceConfig, "`model`")
    folder = Path(locate_model(name))
    if without_adapter and "labels" in settings:
        raise ValueError("An adapter cannot go on under new `labels`: use `save: model`.")
    if without_adapter and (base := base_model_of(folder)):
        raise ValueError(f"The adapter in {name} lies over {base} and not over a public encoder: use `save: model`.")
    if without_adapter and not is_adapter(folder):
        raise ValueError(f"{name} is not a folder with an adapter, so there is none to go on with: use `save: model`.")
    model = adapter_base(load_config(name)) if without_adapter else load_model(name)[0]
    if not isinstance(model, StanceModel):
        raise ValueError(f"{name} is not a stance model: set `task: veracity` to train it.")
    model.card = model.card or stored_card(name)
    model.config.update({key: settings[key] for key in _TUNABLE if key in settings})
    model.tokenizer = model.fit_tokenizer(model.tokenizer)
    return relabelled(model, settings["labels"]) if "labels" in settings else model


def new_model(settings: dict[str, Any], rows: list[Row]) -> StanceModel:
    known = ["encoder", "start_from", "labels", "use_nli_head", *(entry.name for entry in fields(StanceConfig))]
    check_keys(settings, known, "`model`")
    check_numbers(settings, StanceConfig, "`model`")
    if "encoder" not in settings:
        raise ValueError("The recipe's `model` needs an `encoder`, or a model to `start_from`.")
    settings = dict(settings)
    encoder = settings.pop("encoder")
    if str(encoder).partition("@")[0] in bundled_models():
        raise ValueError(f"{encoder!r} is a trained model, not an encoder: name it as `start_from`.")
    if settings.get("head") == "easyadapt":
        domains = sorted({row["domain"] for row in rows})
        if unknown := sorted(set(settings.setdefault("domains", domains)) - set(domains)):
            raise ValueError(f"Unknown domain {unknown[0]!r}: the training data has {', '.join(domains)}.")
    labels = StanceConfig(labels=settings.get("labels")).label_names
    if "supporting" in labels or "supporting" not in map(counterpart, labels) or not _is_nli(encoder, settings):
        return StanceModel.from_encoder(encoder, **settings)
    settings["labels"] = "3-way"
    return relabelled(StanceModel.from_encoder(encoder, **settings), labels)


def _is_nli(encoder: str, settings: dict[str, Any]) -> bool:
    config = load_pretrained(AutoConfig, encoder, revision=settings.get("backbone_revision"))
    return settings.get("use_nli_head", True) and has_nli_head(config)


@torch.no_grad()
def relabelled(model: StanceModel, labels: str | list[str]) -> StanceModel:
    """The model under other labels. Each starts as the mean of the classes that fall under it, or else of them all."""
    names = StanceConfig(labels=labels).label_names
    if names == model.config.label_names:
        return model
    keeps_leanings = model.config.predict_leaning and "discussing" in names
    kept = {key: value for key, value in model.config.to_dict().items() if key not in _OF_THE_OLD_LABELS}
    new = rebuilt(model, StanceConfig(**kept | {"labels": names, "predict_leaning": keeps_leanings}))
    classes = _fine_classes(model)
    for index, name in enumerate(names):
        covered = [
            weights for (label, leaning), weights in classes.items() if name in counted_as(label, leaning, names)
        ]
        weights = torch.stack(covered or list(classes.values())).mean(0)
        new.classifier.weight[index], new.classifier.bias[index] = weights[:-1], weights[-1]
    return new


def _fine_classes(model: StanceModel) -> dict[tuple[str, str | None], torch.Tensor]:
    """Each class's weights and bias. For a leaning, that is discussing's plus what sets the leaning apart."""
    config, stances = model.config, _with_bias(model.classifier)
    offsets = {}
    if model.leaning_head is not None:
        leanings = _with_bias(model.leaning_head)
        # EasyAdapt's shared block is its last.
        leanings = nn.functional.pad(leanings - leanings.mean(0), (stances.shape[1] - leanings.shape[1], 0))
        offsets = dict(zip(LEANINGS, leanings, strict=True))
    return {
        (label, leaning): stances[config.label2id[label]] + offsets.get(leaning or "", 0)
        for label, leaning in fine_classes(config.label_names, config.predict_leaning)
    }


def _with_bias(layer: nn.Linear) -> torch.Tensor:
    return torch.column_stack([layer.weight, layer.bias])
