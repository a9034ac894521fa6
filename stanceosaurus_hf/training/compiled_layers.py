"""Training with the encoder's layers compiled, which fuses the many small steps between their products."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from transformers.modeling_layers import GradientCheckpointingLayer

from ..notes import note

# Each 8-bit layer is traced apart, and again for a batch without padding or of one row. Torch's default is 8 in all.
_TRACES_A_LAYER = 8


def layers_to_compile(model: torch.nn.Module, device: torch.device) -> list[torch.nn.Module]:
    """None on a machine that cannot compile, so that one recipe serves every machine."""
    layers: list[torch.nn.Module] = [part for part in model.modules() if isinstance(part, GradientCheckpointingLayer)]
    if not layers:
        raise ValueError("`compiled_layers` finds no Transformer layers in this model: remove it.")
    try:
        torch.compile(lambda values: values + 1)(torch.zeros(2, device=device))
    except RuntimeError as error:
        note("Training runs without compiled layers. " + str(error).partition("\n")[0])
        return []
    return layers


@contextmanager
def compiled_layers(layers: list[torch.nn.Module]) -> Iterator[None]:
    """Layer by layer, since the model around them shapes its batch by the data, which cannot be traced."""
    for layer in layers:
        compiled = torch.compile(layer.forward, dynamic=True, recompile_limit=_TRACES_A_LAYER * len(layers))
        layer.forward = partial(_forward, layer, layer.forward, compiled)
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


def _forward(layer: torch.nn.Module, plain: Callable, compiled: Callable, *args: Any, **kwargs: Any) -> Any:
    # Evaluation is too short to pay for code of its own.
    return (compiled if layer.training else plain)(*args, **kwargs)
