"""DeBERTa's relative-position attention, with everything that depends only on distance worked out once."""

import torch
from transformers import PreTrainedConfig
from transformers.models.deberta_v2.modeling_deberta_v2 import build_relative_position


def has_shared_positions(config: PreTrainedConfig) -> bool:
    """Whether the encoder attends as DeBERTa-v3 does, which is what `PositionBias` computes."""
    return (
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and config.relative_attention
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
    )


class PositionBias:
    """One layer's content-to-position and position-to-content scores.

    The stock layer projects all 512 position vectors again for every batch, which costs as much as a whole post.
    """

    def __init__(self, attention: torch.nn.Module, positions: torch.Tensor, longest: int, dtype: torch.dtype) -> None:
        tokens = torch.empty(longest, 0)
        buckets = build_relative_position(tokens, tokens, attention.position_buckets, attention.max_relative_positions)
        # The buckets of the distances from longest - 1 down to 1 - longest.
        descending = torch.cat([buckets[0, :, 0].flip(0), buckets[0, 0, 1:]]).to(positions.device)
        vectors = positions[(descending + attention.pos_ebd_size).clamp(0, len(positions) - 1)]

        def by_head(projected: torch.Tensor) -> torch.Tensor:
            return projected.unflatten(1, (attention.num_attention_heads, -1)).transpose(0, 1).to(dtype).contiguous()

        self.scale = (3 * attention.attention_head_size) ** -0.5
        self.keys = by_head(attention.key_proj(vectors) * self.scale)
        self.queries = by_head(attention.query_proj(vectors.flip(0)) * self.scale)
        self.longest = longest

    def __call__(self, queries: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
        """From (batch, heads, tokens, width) to (batch, heads, queries, keys)."""
        length = keys.shape[2]
        window = slice(self.longest - length, self.longest + length - 1)
        from_queries = _by_pair(queries, self.keys[:, window], length)
        from_keys = _by_pair(keys, self.queries[:, window], length)
        return from_queries + from_keys.transpose(2, 3)

    def attend(self, parts: torch.Tensor, padding: torch.Tensor | None) -> torch.Tensor:
        """Attention over stacked queries, keys and values. Given the bias, plain products beat a fused kernel."""
        queries, keys, values = parts.transpose(1, 2).contiguous()  # Heads first, as `_by_pair` multiplies them.
        bias = self(queries.transpose(0, 1), keys.transpose(0, 1))
        scores = (bias if padding is None else bias.add_(padding)).transpose(0, 1).flatten(0, 1)
        scores.baddbmm_(queries.flatten(0, 1), keys.flatten(0, 1).transpose(1, 2), alpha=self.scale)
        return torch.bmm(scores.softmax(-1), values.flatten(0, 1)).view_as(values).transpose(0, 1)


def _by_pair(states: torch.Tensor, by_distance: torch.Tensor, length: int) -> torch.Tensor:
    """Scores each token against every distance, then shifts each row so that columns are the other token."""
    batch, heads, tokens, width = states.shape
    scores = torch.bmm(states.transpose(0, 1).reshape(heads, batch * tokens, width), by_distance.transpose(1, 2))
    distances = scores.shape[2]
    strides = (tokens * distances, batch * tokens * distances, distances - 1, 1)
    return scores.as_strided((batch, heads, tokens, length), strides, length - 1)
