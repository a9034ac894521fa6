"""Reads the head of an NLI model, since entailment and contradiction are close to supporting and refuting."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import nn
from transformers import PreTrainedConfig, PreTrainedModel

_NLI_LABEL = {"supporting": "entailment", "refuting": "contradiction"}
# By model type: the dense layer over the first token, its activation, and the output layer.
_HEADS = {
    "bert": ("bert.pooler.dense", "tanh", "classifier"),
    "deberta-v2": ("pooler.dense", "gelu", "classifier"),
    "roberta": ("classifier.dense", "tanh", "classifier.out_proj"),
    "xlm-roberta": ("classifier.dense", "tanh", "classifier.out_proj"),
}


def has_nli_head(config: PreTrainedConfig) -> bool:
    labels = {label.lower() for label in config.id2label.values()}
    return config.model_type in _HEADS and labels == {"entailment", "neutral", "contradiction"}


@dataclass
class NliHead:
    dense: nn.Linear
    activation: str
    output: nn.Linear
    label_ids: dict[str, int]

    @classmethod
    def of(cls, model: PreTrainedModel) -> "NliHead":
        dense, activation, output = _HEADS[model.config.model_type]
        label_ids = {label.lower(): index for index, label in model.config.id2label.items()}
        return cls(model.get_submodule(dense), activation, model.get_submodule(output), label_ids)

    @torch.no_grad()
    def start(self, layer: nn.Linear, labels: Sequence[str]) -> None:
        """Gives each label its NLI counterpart's weights, in the last (for EasyAdapt, the shared) block."""
        rows = [self.label_ids[_NLI_LABEL.get(label, "neutral")] for label in labels]
        layer.weight.zero_()
        layer.weight[:, -self.output.in_features :] = self.output.weight[rows]
        layer.bias.copy_(self.output.bias[rows])
