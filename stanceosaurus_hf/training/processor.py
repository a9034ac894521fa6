"""Changes that make an encoder train faster on a processor."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from transformers import PreTrainedModel

from ..inference.engine.relative_positions import PositionBias, has_shared_positions
from ..modeling.encoders import eager_attention


@contextmanager
def tuned_for_processor(backbone: PreTrainedModel) -> Iterator[None]:
    shared = has_shared_positions(backbone.config)
    attentions = [layer.attention.self for layer in backbone.encoder.layer] if shared else []
    for attention in attentions:
        attention.disentangled_attention_bias = partial(_position_scores, attention)
    try:
        with eager_attention(backbone):  # The fused kernel's backward pass is the slower one here.
            yield
    finally:
        for attention in attentions:
            del attention.disentangled_attention_bias


@contextmanager
def first_token_only(backbone: PreTrainedModel) -> Iterator[None]:
    """Drops the other tokens after the last attention, which spares most of a layer in each direction."""
    if backbone.config.model_type not in ("bert", "roberta", "xlm-roberta", "deberta-v2"):
        yield
        return
    after_attention = backbone.encoder.layer[-1].attention.output
    with after_attention.register_forward_pre_hook(lambda _, inputs: tuple(states[:, :1] for states in inputs)):
        yield


def _position_scores(
    attention: torch.nn.Module,
    queries: torch.Tensor,
    keys: torch.Tensor,
    relative_positions: torch.Tensor,
    positions: torch.Tensor,
    scale_factor: int,
) -> torch.Tensor:
    """Stands in for DeBERTa's method, which copies all 512 position vectors for every row of the batch."""
    bias = PositionBias(attention, positions, keys.shape[1], queries.dtype)
    by_head = (states.unflatten(0, (-1, attention.num_attention_heads)) for states in (queries, keys))
    return bias(*by_head).flatten(0, 1)


def turn_off_dropout(encoder: torch.nn.Module) -> None:
    """On a processor, drawing the random masks is a large part of a step."""
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
