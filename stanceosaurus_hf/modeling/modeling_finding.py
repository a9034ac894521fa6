"""The finding model: an NLI encoder that gives each passage a stance, and a layer that weighs those stances."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, DataCollatorWithPadding, PreTrainedTokenizerBase
from transformers.activations import ACT2FN
from transformers.modeling_outputs import SequenceClassifierOutput
from transformers.utils import ModelOutput, can_return_tuple

from .configuration_finding import FINDINGS, STANCES, FindingConfig
from .encoders import build_backbone, load_encoder, token_limit
from .finding_results import SIGNALS
from .finding_text import CUES, cues_of
from .nli import NliHead, has_nli_head
from .pipeline_finding import FindingPipeline  # noqa: F401  (a remotely loaded model needs the file to save it again)
from .portable import PortableModel


class FindingModel(PortableModel):
    """`forward` gives one passage's stance towards a claim, and `weigh` a claim's finding from its passages' stances.

    ```python
    features = model.encode_rows([{"claim": "...", "text": "...", "label": "refuting"}], tokenizer)
    output = model(**model.collator(tokenizer)(features))
    ```
    """

    config_class = FindingConfig
    config: FindingConfig

    def __init__(self, config: FindingConfig) -> None:
        super().__init__(config)
        if config.backbone_config is None:
            raise ValueError("The config names no encoder: use FindingModel.from_encoder, or set `backbone_config`.")
        self.backbone = build_backbone(config.backbone_config)
        width = self.backbone.config.hidden_size
        self.projection = nn.Linear(width, width)
        self.classifier = nn.Linear(width + len(CUES), len(STANCES))
        self.weighing = nn.Linear(len(SIGNALS), len(FINDINGS))
        self.post_init()

    @classmethod
    def from_encoder(cls, name: str | os.PathLike, **settings: Any) -> Self:
        """A model that gives an NLI model's own answers, and is yet to be fitted. `settings` go to `FindingConfig`."""
        config = FindingConfig(backbone_name=str(name), **settings)
        encoder = load_encoder(str(name), AutoModelForSequenceClassification, config.backbone_revision)
        if not has_nli_head(encoder.config):
            raise ValueError(f"{name} is not an NLI model: give one with entailment, neutral and contradiction.")
        nli = NliHead.of(encoder)
        config.projection_activation = nli.activation
        model = cls.from_config_and_encoder(config, encoder)
        model.projection.load_state_dict(nli.dense.state_dict())
        nli.start(model.classifier, STANCES)
        return model

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        cues: Tensor,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> SequenceClassifierOutput:
        states = self.run_backbone(input_ids, attention_mask, token_type_ids)[0]
        logits = self.classifier(self.head_inputs(states[:, 0], cues))
        loss = None if labels is None else nn.functional.cross_entropy(logits.float(), labels)
        return SequenceClassifierOutput(loss=loss, logits=logits)

    def run_backbone(
        self, input_ids: Tensor, attention_mask: Tensor, token_type_ids: Tensor | None, **kwargs: Any
    ) -> ModelOutput:
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        return self.backbone(input_ids=input_ids, attention_mask=attention_mask, **segments, **kwargs)

    def head_inputs(self, pooled: Tensor, cues: Tensor) -> Tensor:
        pooled = pooled.to(next(self.projection.parameters()).dtype)
        projected = ACT2FN[self.config.projection_activation](self.projection(pooled))
        return torch.cat([cues.to(projected), projected], -1)

    @torch.inference_mode()
    def weigh(self, signals: Sequence[float]) -> list[float]:
        """The probabilities of `FINDINGS`, from the values of `SIGNALS`."""
        return self.weighing(torch.tensor(signals).to(self.weighing.weight)).float().softmax(-1).tolist()

    def encode_rows(
        self, rows: Sequence[Mapping[str, Any]], tokenizer: PreTrainedTokenizerBase
    ) -> list[dict[str, Any]]:
        """Rows of `claim` and `text` as unpadded inputs, with `labels` where a row names its stance."""
        limit = min(self.config.max_tokens, token_limit(self.config.backbone_config))
        features = []
        for row in rows:
            # The passage is the premise, so it comes first.
            feature = dict(tokenizer(row["text"], row["claim"], truncation="longest_first", max_length=limit))
            feature["cues"] = cues_of(row["claim"], row["text"], self.config.cue_words or {})
            if (label := row.get("label")) is not None:
                if label not in STANCES:
                    raise ValueError(f"Unknown label {label!r}: this model has {', '.join(STANCES)}.")
                feature["labels"] = STANCES.index(label)
            features.append(feature)
        return features

    def collator(self, tokenizer: PreTrainedTokenizerBase) -> DataCollatorWithPadding:
        return DataCollatorWithPadding(tokenizer)
