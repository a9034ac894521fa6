"""Hugging Face encoders as backbones."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers import AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

# These number positions from the padding id plus one, which costs them the first slots.
_OFFSET_POSITIONS = {"roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer"}


@contextmanager
def explaining_failure(name: str) -> Iterator[None]:
    """Turns the many ways a model can fail to load into one line."""
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise OSError(
            f"Cannot load the model {name!r} ({cause}) Check the name and the connection to huggingface.co, "
            "or give a folder that holds the model with safetensors weights."
        ) from error


def load_encoder(name: str, auto_class: type = AutoModel) -> PreTrainedModel:
    with explaining_failure(name):
        return auto_class.from_pretrained(  # type: ignore[attr-defined]
            str(name), dtype=torch.float32, use_safetensors=True, trust_remote_code=False
        )


def load_tokenizer(name: str) -> PreTrainedTokenizerBase:
    with explaining_failure(name):
        return AutoTokenizer.from_pretrained(str(name), trust_remote_code=False)


def build_backbone(config: PreTrainedConfig) -> PreTrainedModel:
    """An encoder with random weights, from its own config."""
    backbone = AutoModel.from_config(config, trust_remote_code=False)
    if getattr(backbone, "pooler", None) is not None:
        backbone.pooler = None  # Unused weights break distributed training.
    return backbone


def copy_encoder_weights(encoder: PreTrainedModel, backbone: PreTrainedModel) -> None:
    weights = encoder.base_model.state_dict()
    backbone.load_state_dict({name: weights[name] for name in backbone.state_dict()})


def token_limit(backbone_config: PreTrainedConfig) -> int:
    """How many tokens the encoder can read."""
    positions = getattr(backbone_config, "max_position_embeddings", 512)
    if backbone_config.model_type in _OFFSET_POSITIONS:
        return positions - backbone_config.pad_token_id - 1
    return positions
