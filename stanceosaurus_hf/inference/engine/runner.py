"""A model that loads on first use, and passes what it cannot read to its multilingual fallback."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import torch

from ...pretrained.loading import MULTILINGUAL_FALLBACK, bundled_models, load_config, load_for_inference, newest_edition
from ..language import unread_language
from .batching import in_groups
from .encoder import build_encoder
from .hardware import choose_device, choose_precision

Item = TypeVar("Item")
# The editions that keep their labels in int8, each with the narrowest type of states in which it does, by
# benchmarks/stance_precision.py and recipes/finding/peers.py.
_INT8_STATES: dict[object, torch.dtype] = {
    "finding@2": torch.bfloat16,
    "stance@3": torch.bfloat16,
    "stance-fast@2": torch.float32,
    "stance-multilingual@3": torch.float32,
}


class Runner(ABC):
    """Input in one language costs one model."""

    def __init__(self, model: str | os.PathLike, precision: str, device: str | None) -> None:
        self.config = load_config(model)
        self._languages = tuple(getattr(self.config, "languages", None) or ())
        self._source, self._precision, self._device = model, precision, choose_device(device)
        edition = newest_edition(str(model)) if model in bundled_models() else model
        self._dtype, self._int8 = choose_precision(precision, self._device, _INT8_STATES.get(edition))

    @abstractmethod
    def _with_model(self, model: str) -> Self: ...

    @cached_property
    def _fallback(self) -> Self:
        return self._with_model(MULTILINGUAL_FALLBACK[self._source])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        """The model, and its encoder made ready for inference."""
        with torch.inference_mode(False):
            model = load_for_inference(self._source)
        model.to(self._device)
        return model, build_encoder(model, self._dtype, self._int8)

    def _foreign_language(self, texts: Iterable[str]) -> str | None:
        """The first language among these texts that the model does not read."""
        known = self._languages
        return next(filter(None, (unread_language(text, known) for text in texts)), None) if known else None

    def _route(
        self, items: Sequence[Item], texts: Callable[[Item], Iterable[str]], run: Callable[[Self, list[Item]], list]
    ) -> list:
        """`run`'s result for each item, from the model that can read its `texts`."""
        routes = self._source in MULTILINGUAL_FALLBACK
        return in_groups(
            items, lambda item: self._fallback if routes and self._foreign_language(texts(item)) else self, run
        )
