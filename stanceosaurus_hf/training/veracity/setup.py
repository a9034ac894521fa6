"""Builds the veracity model that a recipe's `model:` describes, fitted to the sites and labels of the data."""

from collections import Counter, defaultdict
from dataclasses import fields
from statistics import mode
from typing import Any

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors, trainers
from transformers import PreTrainedTokenizerBase, PreTrainedTokenizerFast

from ...modeling.configuration_veracity import VeracityConfig
from ...modeling.modeling_veracity import VeracityModel
from ...modeling.veracity_features import claim_texts, evidence_texts
from ...modeling.veracity_text import metadata_values
from ...pretrained.loading import load_model
from ...settings import check_keys
from .data import Rows

_WORD_ENCODERS = ("bilstm", "average")
_FROM_THE_DATA = {"sites", "sentence_encoder", "backbone_name", "backbone_config"}
_DEFAULT_VOCAB_SIZE = 30_000
# Values seen once become "unknown", so that the id for unseen values is trained too.
_MIN_METADATA_COUNT = 2
# What may differ from the model that fine-tuning starts from; the rest would change the shape of its weights.
_TUNABLE = {"default_site", "site_names", "dropout", "passage_dropout", "evidence_dropout", "metadata_dropout"}


def scales_of(rows: Rows) -> dict[str, list[str]]:
    labels = defaultdict(set)
    for row in rows:
        labels[row["site"]].add(row["label"])
    return {site: sorted(names) for site, names in labels.items()}


def new_model(
    settings: dict[str, Any], sites: dict[str, list[str]], rows: Rows
) -> tuple[VeracityModel, PreTrainedTokenizerBase]:
    """`settings` are those of `VeracityConfig`, except that `metadata` lists fields and `encoder` names the encoder."""
    check_keys(settings, {"encoder", *(field.name for field in fields(VeracityConfig))} - _FROM_THE_DATA, "`model`")
    settings = {"default_site": mode(row["site"] for row in rows), **settings, "sites": sites}
    if not (encoder := settings.pop("encoder", None)):
        raise ValueError("The recipe needs model.encoder: bilstm, average, or the name of a Hugging Face encoder.")
    settings["metadata"] = {field: _known_values(rows, field) for field in settings.get("metadata") or ()}
    if encoder not in _WORD_ENCODERS:
        model = VeracityModel.from_config_and_encoder(VeracityConfig(backbone_name=str(encoder), **settings))
        assert model.tokenizer is not None
        return model, model.tokenizer
    config = VeracityConfig(sentence_encoder=encoder, **settings)
    texts = claim_texts(rows) + [text for texts in evidence_texts(rows, config) for text in texts]
    tokenizer = train_word_tokenizer(texts, config.vocab_size or _DEFAULT_VOCAB_SIZE)
    config.vocab_size = len(tokenizer)
    model = VeracityModel(config)
    model.tokenizer = tokenizer
    return model, tokenizer


def continued_model(
    settings: dict[str, Any], sites: dict[str, list[str]], rows: Rows
) -> tuple[VeracityModel, PreTrainedTokenizerBase]:
    """The model `start_from` for just these sites. A site it knows keeps its weights and its whole scale."""
    check_keys(settings, {"start_from", *_TUNABLE}, "a `model` with `start_from`")
    trained, tokenizer = load_model(settings["start_from"])
    if not isinstance(trained, VeracityModel) or trained.config.head == "single_task":
        raise ValueError(f"Cannot start from {settings['start_from']}: it must be a veracity model with a shared head.")
    known = trained.config.sites or {}
    changes = {
        "sites": {site: sorted({*labels, *known.get(site, ())}) for site, labels in sites.items()},
        "default_site": mode(row["site"] for row in rows),
        **{name: value for name, value in settings.items() if name in _TUNABLE},
    }
    model = VeracityModel(VeracityConfig.from_dict(trained.config.to_dict() | changes))
    model.load_state_dict(_carried_weights(trained, model))
    model.tokenizer = tokenizer
    return model, tokenizer


def _carried_weights(trained: VeracityModel, model: VeracityModel) -> dict[str, torch.Tensor]:
    """The trained weights, with the tables that have a row for each label or site rearranged for `model`."""
    weights, fresh = trained.state_dict(), model.state_dict()
    by_label = (trained.config.site_labels, model.config.site_labels)
    tables: dict[str, tuple[list, list]] = {"head.labels.weight": by_label, "head.labels.bias": by_label}
    if model.config.matching_size:
        tables["head.sites.weight"] = (trained.config.domains, model.config.domains)
    for name, (old_rows, new_rows) in tables.items():
        carried = dict(zip(old_rows, weights[name], strict=True))
        weights[name] = torch.stack([carried.get(key, row) for key, row in zip(new_rows, fresh[name], strict=True)])
    return weights


def train_word_tokenizer(texts: list[str], vocab_size: int) -> PreTrainedTokenizerFast:
    tokenizer = Tokenizer(models.WordLevel(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    specials = ["[PAD]", "[UNK]", "[BOS]"]
    trainer = trainers.WordLevelTrainer(
        vocab_size=vocab_size, min_frequency=2, special_tokens=specials, show_progress=False
    )
    tokenizer.train_from_iterator(texts, trainer)
    # The first token gives even an empty text something to encode.
    tokenizer.post_processor = processors.TemplateProcessing(single="[BOS] $A", special_tokens=[("[BOS]", 2)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]", unk_token="[UNK]", bos_token="[BOS]")


def _known_values(rows: Rows, field: str) -> list[str]:
    counts = Counter(value for row in rows for value in metadata_values(row, field))
    return sorted(value for value, count in counts.items() if count >= _MIN_METADATA_COUNT)
