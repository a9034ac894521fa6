"""Folds PEFT's layers into a model. They are known by their methods, since this file travels without `peft`."""

import copy

from torch import nn


def _is_adapted(module: nn.Module) -> bool:
    return hasattr(type(module), "get_base_layer") or hasattr(type(module), "unload_and_optionally_merge_module")


def has_adapter_layers(model: nn.Module) -> bool:
    return any(_is_adapted(module) for module in model.modules())


def without_adapter_layers(model: nn.Module) -> nn.Module:
    """A copy that computes the same with plain layers. The model itself can go on training."""
    merged = copy.deepcopy(model)
    _merge_children(merged)
    return merged


def _merge_children(parent: nn.Module) -> None:
    for name, child in list(parent.named_children()):
        if not _is_adapted(child):
            _merge_children(child)
        elif hasattr(child, "unload_and_optionally_merge_module"):
            setattr(parent, name, child.unload_and_optionally_merge_module(True, safe_merge=False, adapter_names=None))
        else:
            child.merge()
            setattr(parent, name, child.get_base_layer())
