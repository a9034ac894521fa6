"""The stance model: any encoder under a linear or an EasyAdapt head."""

import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Self

import torch
from torch import nn
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    DataCollatorWithPadding,
    PreTrainedTokenizerBase,
)
from transformers.activations import ACT2FN
from transformers.utils import ModelOutput, can_return_tuple

from .configuration_stance import LEANINGS, StanceConfig
from .easyadapt import easyadapt_features
from .encoders import build_backbone, eager_attention, load_encoder, load_pretrained, token_limit, token_mean
from .nli import NliHead, has_nli_head
from .normalising import normalising_tokenizer
from .pipeline_stance import StancePipeline  # noqa: F401  (so that a remotely loaded model has the file to save again)
from .portable import PortableModel
from .text import pair_tokenizer, tokenize_rows

UNKNOWN_LEANING = -100
MOST_SHARPNESS = 3.0


@dataclass
class StanceOutput(ModelOutput):
    loss: torch.Tensor | None = None
    logits: torch.Tensor | None = None
    leaning_logits: torch.Tensor | None = None
    hidden_states: tuple[torch.Tensor, ...] | None = None
    attentions: tuple[torch.Tensor, ...] | None = None


class StanceModel(PortableModel):
    """Classifies a post's stance towards a claim.

    ```python
    model = StanceModel.from_encoder("FacebookAI/xlm-roberta-base", head="easyadapt", domains=["news", "tweets"])
    ```
    """

    config_class = StanceConfig

    def __init__(self, config: StanceConfig) -> None:
        super().__init__(config)
        if config.backbone_config is None:
            raise ValueError("The config names no encoder: use StanceModel.from_encoder, or set `backbone_config`.")
        self.backbone = build_backbone(config.backbone_config)
        width = self.backbone.config.hidden_size
        blocks = len(config.domains or ()) + 1 if config.head == "easyadapt" else 1
        self.projection = nn.Linear(width, width) if config.projection_activation else None
        self.dropout = nn.Dropout(config.classifier_dropout)
        self.classifier = nn.Linear(width * blocks, config.num_labels)
        self.leaning_head = nn.Linear(width, len(LEANINGS)) if config.predict_leaning else None
        self.sharpness: nn.Linear | None = None
        self.post_init()
        if config.row_temperature:
            self.add_row_temperature()

    def add_row_temperature(self) -> None:
        """Adds the head that gives the logarithm of each row's inverse temperature. At first it changes nothing."""
        self.config.row_temperature = True
        if self.sharpness is None:
            self.sharpness = nn.Linear(self.backbone.config.hidden_size, 1).to(self.classifier.weight)
            nn.init.zeros_(self.sharpness.weight)
            nn.init.zeros_(self.sharpness.bias)

    @classmethod
    def from_encoder(cls, name: str | os.PathLike, use_nli_head: bool = True, **settings: Any) -> Self:
        """A new model over a pretrained encoder; `settings` go to `StanceConfig`.

        Where the encoder is an NLI model, the head starts from its head unless `use_nli_head` is false.
        """
        config = StanceConfig(backbone_name=str(name), **settings)
        encoder_config = load_pretrained(AutoConfig, name, revision=config.backbone_revision)
        if not (use_nli_head and has_nli_head(encoder_config) and "supporting" in config.label2id):
            return cls.from_config_and_encoder(config)

        encoder = load_encoder(str(name), AutoModelForSequenceClassification, config.backbone_revision)
        nli = NliHead.of(encoder)
        config.projection_activation = nli.activation
        model = cls.from_config_and_encoder(config, encoder)
        assert model.projection is not None
        model.projection.load_state_dict(nli.dense.state_dict())
        nli.start(model.classifier, config.label_names)
        if model.leaning_head is not None:
            nli.start(model.leaning_head, LEANINGS)
        return model

    def fit_tokenizer(self, tokenizer: PreTrainedTokenizerBase) -> PreTrainedTokenizerBase:
        config = self.config
        limit = min(config.max_tokens, token_limit(config.backbone_config))
        return normalising_tokenizer(pair_tokenizer(tokenizer, config), config.user_token, config.url_token, limit)

    @can_return_tuple
    def forward(
        self,
        input_ids: torch.Tensor | None = None,
        attention_mask: torch.Tensor | None = None,
        token_type_ids: torch.Tensor | None = None,
        domain_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        inputs_embeds: torch.Tensor | None = None,
        output_hidden_states: bool | None = None,
        output_attentions: bool | None = None,
        **kwargs: Any,
    ) -> StanceOutput:
        if (input_ids is None) == (inputs_embeds is None):
            raise ValueError("Give either `input_ids` or `inputs_embeds`.")
        if output_hidden_states is None:
            output_hidden_states = self.config.output_hidden_states
        if output_attentions is None:
            output_attentions = self.config.output_attentions
        # The fused kernels never form the attention weights.
        with eager_attention(self.backbone) if output_attentions else nullcontext():
            outputs = self.run_backbone(
                input_ids,
                attention_mask,
                token_type_ids,
                inputs_embeds=inputs_embeds,
                output_hidden_states=output_hidden_states,
                output_attentions=output_attentions,
            )
        heads = self.classify(self._pooled(outputs[0], attention_mask), domain_ids)
        temperature = 1.0 if self.training else self.config.last_temperature
        logits, leaning_logits = heads[0] / temperature, None if heads[1] is None else heads[1] / temperature
        return StanceOutput(
            loss=None if labels is None else nn.functional.cross_entropy(logits.float(), labels),
            logits=logits,
            leaning_logits=leaning_logits,
            hidden_states=outputs.get("hidden_states"),
            attentions=outputs.get("attentions"),
        )

    def pool(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor | None, token_type_ids: torch.Tensor | None
    ) -> torch.Tensor:
        return self._pooled(self.run_backbone(input_ids, attention_mask, token_type_ids)[0], attention_mask)

    def _pooled(self, states: torch.Tensor, attention_mask: torch.Tensor | None) -> torch.Tensor:
        if self.config.pooling == "first":
            return states[:, 0]
        return states.mean(1) if attention_mask is None else token_mean(states, attention_mask)

    def run_backbone(
        self,
        input_ids: torch.Tensor | None,
        attention_mask: torch.Tensor | None,
        token_type_ids: torch.Tensor | None,
        **kwargs: Any,
    ) -> ModelOutput:
        # Some encoders take no segments at all, and others have a single one.
        has_segments = token_type_ids is not None and getattr(self.backbone.config, "type_vocab_size", 0) > 1
        segments = {"token_type_ids": token_type_ids} if has_segments else {}
        return self.backbone(input_ids=input_ids, attention_mask=attention_mask, return_dict=True, **segments, **kwargs)

    def classify(
        self, pooled: torch.Tensor, domain_ids: torch.Tensor | None
    ) -> tuple[torch.Tensor, torch.Tensor | None]:
        """The stance and leaning logits of pooled encoder states, before `last_temperature`."""
        pooled = pooled.to(next(self.classifier.parameters()).dtype)
        # Only calibration fits the scale: on the training rows it would learn to be sure of everything.
        scale = 1.0
        if self.sharpness is not None:
            scale = self.sharpness(pooled).detach().clamp(-MOST_SHARPNESS, MOST_SHARPNESS).exp()
        if self.projection is not None:
            pooled = ACT2FN[self.config.projection_activation](self.projection(pooled))
        pooled = self.dropout(pooled)
        leaning_logits = None if self.leaning_head is None else self.leaning_head(pooled)
        if self.config.head == "easyadapt":
            pooled = easyadapt_features(pooled, domain_ids, len(self.config.domains))
        return self.classifier(pooled) * scale, leaning_logits

    def encode_rows(
        self, rows: Sequence[Mapping[str, Any]], tokenizer: PreTrainedTokenizerBase
    ) -> list[dict[str, Any]]:
        """Stance rows as unpadded inputs, with `labels` where a row names its label."""
        features = tokenize_rows(rows, tokenizer, self.config)
        for row, feature in zip(rows, features, strict=True):
            feature["domain_ids"] = self.config.domain_id(row.get("domain"))
            if (label := row.get("label")) is None:
                continue
            if label not in self.config.label2id:
                raise ValueError(f"Unknown label {label!r}: this model has {', '.join(self.config.label_names)}.")
            feature["labels"] = self.config.label2id[label]
            if self.config.predict_leaning:
                known = label == "discussing" and row.get("leaning") in LEANINGS
                feature["leanings"] = LEANINGS.index(row["leaning"]) if known else UNKNOWN_LEANING
        return features

    def collator(self, tokenizer: PreTrainedTokenizerBase) -> DataCollatorWithPadding:
        return DataCollatorWithPadding(tokenizer)
