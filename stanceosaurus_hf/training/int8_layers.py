"""Training an adapter on a processor with 8-bit products in the frozen layers beneath it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch.nn import functional

from ..inference.engine.products import Int8Product, int8_works
from ..notes import note


def has_int8_products() -> bool:
    return int8_works(torch.float32)


@contextmanager
def int8_frozen_layers(backbone: torch.nn.Module) -> Iterator[None]:
    """Evaluation and the stored weights stay exact."""
    layers = [layer for layer in backbone.modules() if type(layer) is torch.nn.Linear]
    frozen = [layer for layer in layers if not any(value.requires_grad for value in layer.parameters())]
    if not frozen:
        raise ValueError("`int8_frozen_layers` needs frozen layers: train a LoRA adapter, or remove it.")
    if not has_int8_products():
        note("This processor has no 8-bit products, so training runs without them.")
        frozen = []
    for layer in frozen:
        layer.forward = _RoundedLayer(layer)  # type: ignore[method-assign]
    try:
        yield
    finally:
        for layer in frozen:
            del layer.forward


class _RoundedLayer:
    def __init__(self, layer: torch.nn.Linear) -> None:
        self.layer = layer
        self.forward = _LazyProduct(layer.weight, layer.bias)
        self.backward = _LazyProduct(layer.weight.T, None)

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        if not self.layer.training:
            return functional.linear(inputs, self.layer.weight, self.layer.bias)
        if torch.is_autocast_enabled("cpu"):  # DeBERTa fills its mask for the type that a linear layer would give.
            inputs = inputs.to(torch.get_autocast_dtype("cpu"))
        return _BothWays.apply(inputs, self)


class _LazyProduct:
    """Waits for its first inputs, since the weights are balanced against their channels."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        self.weight, self.bias = weight, torch.zeros(len(weight)) if bias is None else bias
        self.product: Int8Product | None = None

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        if self.product is None:
            peaks = inputs.flatten(0, -2).abs().amax(0).float()
            peaks /= peaks.max().clamp(min=1e-30)  # Gradients are far below the floor that suits activations.
            self.product = Int8Product(self.weight.float().contiguous(), self.bias, inputs.dtype, peaks)
        return self.product(inputs)


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: torch.Tensor, layer: _RoundedLayer) -> torch.Tensor:
        context.layer = layer
        return layer.forward(inputs)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        return context.layer.backward(gradients[0]), None
