"""Runs a stance model's encoder for inference alone.

BERT, RoBERTa, XLM-R and DeBERTa-v3 get a forward pass of their own: one product for queries, keys and values,
weights packed once, optional int8, no padding on a CPU, and only the first token through the last layer.
Others run as they are.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from itertools import accumulate, groupby
from typing import NamedTuple

import torch
from torch.nn import functional

from ...modeling.encoders import token_limit, token_mean
from ...modeling.modeling_stance import StanceModel
from ...notes import note
from .products import FloatProduct, Int8Product, RecordingProduct
from .relative_positions import PositionBias, has_shared_positions

Batch = Mapping[str, torch.Tensor]
Product = Callable[[torch.Tensor], torch.Tensor]

# The outsized channels are the same for any text, so a few made-up rows find them.
_CALIBRATION_ROWS = [
    {"claim": "The city will close 3 bridges on Monday.", "text": "@ana NO it won't!! read the notice https://t.co/a"},
    {
        "claim": "Garlic cures flu",
        "text": "Is that true? Source, please 🤔",
        "parent_text": "Doctors confirm: it works.",
    },
    {"claim": "सरकार सबको मुफ़्त फ़ोन दे रही है", "text": "هذا الخبر غير صحيح. Это правда, yo lo vi ayer #fake"},
]


def build_encoder(model: StanceModel, dtype: torch.dtype, int8: bool) -> "_Encoder":
    """A function from a padded batch to pooled states. It takes the model's backbone over."""
    if not _has_own_pass(model):
        if int8:
            note(f"int8 does not cover {model.backbone.config.model_type} encoders.")
        return _StockEncoder(model, dtype)
    with torch.inference_mode():
        return _PackedEncoder(model, dtype, int8)


def _has_own_pass(model: StanceModel) -> bool:
    config = model.backbone.config
    if has_shared_positions(config):
        return not getattr(config, "conv_kernel_size", 0)
    return config.model_type in ("bert", "roberta", "xlm-roberta") and not config.is_decoder


class _Encoder(ABC):
    def __init__(self, model: StanceModel) -> None:
        self.mean = model.config.pooling == "mean"
        self.inner_depth = round(model.backbone.config.num_hidden_layers * 2 / 3)

    def __call__(self, batch: Batch) -> torch.Tensor:
        return self.with_states(batch)[0]

    def with_states(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        """The pooled states; and, stacked, the last layer's first token and the mean of the layer two thirds up."""
        last, inner = self.last_and_inner_layer(batch)
        mask = batch["attention_mask"]
        states = torch.stack([last[:, 0].float(), token_mean(inner.float(), mask)], 1)
        return token_mean(last.float(), mask) if self.mean else last[:, 0], states

    @abstractmethod
    def last_and_inner_layer(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]: ...


class _StockEncoder(_Encoder):
    def __init__(self, model: StanceModel, dtype: torch.dtype) -> None:
        super().__init__(model)
        self.model = model
        model.backbone.to(dtype)

    def last_and_inner_layer(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        inputs = batch["input_ids"], batch["attention_mask"], batch.get("token_type_ids")
        outputs = self.model.run_backbone(*inputs, output_hidden_states=True)
        return outputs.last_hidden_state, outputs.hidden_states[self.inner_depth]


class _PackedEncoder(_Encoder):
    def __init__(self, model: StanceModel, dtype: torch.dtype, int8: bool) -> None:
        super().__init__(model)
        backbone = model.backbone
        self.embeddings, self.dtype = backbone.embeddings, dtype
        self.has_segments = backbone.config.type_vocab_size > 1
        longest = min(model.config.max_tokens, token_limit(backbone.config))
        positions = backbone.encoder.get_rel_embedding() if backbone.config.model_type == "deberta-v2" else None
        stock = backbone.encoder.layer  # Let go of one by one, so that the weights are never held twice.
        self.layers = [_Layer(stock.pop(0), positions, longest, dtype, int8) for _ in range(len(stock))]
        del backbone.encoder
        self.unpadded = model.device.type == "cpu"
        if int8:
            self(model.collator(model.tokenizer)(model.encode_rows(_CALIBRATION_ROWS, model.tokenizer)))
            for layer in self.layers:
                layer.quantise(dtype)

    def last_and_inner_layer(self, batch: Batch) -> tuple[torch.Tensor, torch.Tensor]:
        segments = batch.get("token_type_ids") if self.has_segments else None
        states = self.embeddings(input_ids=batch["input_ids"], token_type_ids=segments).to(self.dtype)
        mask = batch["attention_mask"]
        if self.unpadded:  # Padding would also move the last bits of a row's sums, which rounding can make a label.
            kept = mask.bool()
            runs = [_Run(len(list(same)), length, None) for length, same in groupby(mask.sum(1).tolist())]
        else:
            kept = torch.ones_like(mask, dtype=torch.bool)
            padding = (1 - mask[:, None, None, :].to(self.dtype)) * (torch.finfo(self.dtype).min / 2)
            runs = [_Run(len(mask), mask.shape[1], padding)]
        tokens = states[kept]

        def by_row(tokens: torch.Tensor) -> torch.Tensor:
            return torch.zeros_like(states).index_put_((kept,), tokens)

        for layer in self.layers[: self.inner_depth]:
            tokens = layer(tokens, runs, first_only=False)
        inner = by_row(tokens)
        for layer in self.layers[self.inner_depth :]:
            tokens = layer(tokens, runs, first_only=layer is self.layers[-1] and not self.mean)
        return tokens[:, None] if len(tokens) == len(mask) else by_row(tokens), inner


class _Run(NamedTuple):
    """Neighbouring rows of one length. The layers see all rows' tokens end to end."""

    rows: int
    length: int
    padding: torch.Tensor | None


class _Layer:
    def __init__(
        self, layer: torch.nn.Module, positions: torch.Tensor | None, longest: int, dtype: torch.dtype, recording: bool
    ) -> None:
        attention = layer.attention.self
        product = RecordingProduct if recording else FloatProduct
        self.products: dict[str, Product] = {name: product(*pair, dtype) for name, pair in _weights(layer).items()}
        self.heads = attention.num_attention_heads
        self.position_bias = None if positions is None else PositionBias(attention, positions, longest, dtype)
        self.activation = layer.intermediate.intermediate_act_fn
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def quantise(self, dtype: torch.dtype) -> None:
        for name, seen in self.products.items():
            if isinstance(seen, RecordingProduct):
                self.products[name] = Int8Product(seen.weight, seen.bias, dtype, seen.channel_peaks, rotates=True)

    def __call__(self, tokens: torch.Tensor, runs: list[_Run], first_only: bool) -> torch.Tensor:
        projected = self.products["attend"](tokens).split([run.rows * run.length for run in runs])
        attended = torch.cat(list(map(self._attend, projected, runs)))
        if first_only:  # Not sooner: the kernels for a single query sum in an order that depends on the batch.
            firsts = [0, *accumulate(run.length for run in runs for _ in range(run.rows))][:-1]
            tokens, attended = tokens[firsts], attended[firsts]
        tokens = _normalise(self.products["mix"](attended).add_(tokens), self.norms[0])
        widened = self.activation(self.products["widen"](tokens))
        return _normalise(self.products["narrow"](widened).add_(tokens), self.norms[1])

    def _attend(self, projected: torch.Tensor, run: _Run) -> torch.Tensor:
        parts = projected.view(run.rows, run.length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        if self.position_bias is None:
            queries, keys, values = parts
            attended = functional.scaled_dot_product_attention(queries, keys, values, attn_mask=run.padding)
        else:
            attended = self.position_bias.attend(parts, run.padding)
        return attended.transpose(1, 2).flatten(2).flatten(0, 1)


def _normalise(states: torch.Tensor, norm: torch.nn.LayerNorm) -> torch.Tensor:
    # The processor's kernel takes half-precision states with exact weights; accelerators' kernels do not.
    weight, bias = (part if states.is_cpu else part.to(states.dtype) for part in (norm.weight, norm.bias))
    return functional.layer_norm(states, norm.normalized_shape, weight, bias, norm.eps)


def _weights(layer: torch.nn.Module) -> dict[str, tuple[torch.Tensor, torch.Tensor]]:
    attention = layer.attention.self
    suffix = "_proj" if hasattr(attention, "query_proj") else ""
    projections = [getattr(attention, name + suffix) for name in ("query", "key", "value")]
    fused = torch.cat([each.weight for each in projections]), torch.cat([each.bias for each in projections])
    others = {"mix": layer.attention.output.dense, "widen": layer.intermediate.dense, "narrow": layer.output.dense}
    return {"attend": fused} | {name: (each.weight.detach(), each.bias.detach()) for name, each in others.items()}
