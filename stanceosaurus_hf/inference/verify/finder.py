"""Runs a finding model over claims: the fast engine, a gate on the topic, and a fallback for other languages."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import torch

from ...modeling.configuration_finding import FindingConfig
from ...modeling.finding_results import Pair, find
from ...modeling.overflow import finite
from ...pretrained.loading import BUNDLED, locate_model
from ..engine.batching import batch_tokens, in_batches
from ..engine.runner import Runner
from .fact_checks import read_with_fact_checks
from .topic_gate import TopicGate
from .verdicts import VerdictReader

_ENGLISH, _MULTILINGUAL = "finding", "finding-multilingual"
_CHARACTERS_PER_TOKEN = 4


class FindingModelError(OSError):
    """The finding model's weights did not load. A rating does not need them."""


class Finder(Runner):
    """Weights load on first use, so a run without evidence costs no model."""

    def __init__(self, model: str | os.PathLike = _ENGLISH, precision: str = "auto", device: str | None = None) -> None:
        super().__init__(model, precision, device)
        if not isinstance(self.config, FindingConfig):
            raise ValueError(f"{model} is not a finding model; use `{_ENGLISH}` or `{_MULTILINGUAL}`.")
        # Its encoder is a download, which somebody with a model of their own has not asked for.
        self._gate = TopicGate(str(self._device)) if Path(locate_model(model)).parent == BUNDLED else None
        # A copy of a bundled model must not read "Falso: X" as X. One that owes nothing to the Hub stays off it.
        self._verdicts = VerdictReader(str(self._device)) if self.config.backbone_name else None

    def find(self, rows: Sequence[Mapping[str, Any]], progress: bool = False) -> list[dict[str, Any]]:
        def find_with(finder: Finder, own: list[Mapping[str, Any]]) -> list[dict[str, Any]]:
            plainly = partial(finder._read_any_language, progress=progress)
            read = partial(read_with_fact_checks, plainly, read_rating=self._verdicts)
            return find(own, finder.config, read, finder._weigh, self._gate)

        return self._route(rows, lambda row: [str(row["claim"] or "")], find_with)

    def _read_any_language(self, pairs: list[Pair], progress: bool) -> list[list[float]]:
        def read_with(finder: Finder, own: list[Pair]) -> list[list[float]]:
            lengths = [len(pair.claim + pair.text) // _CHARACTERS_PER_TOKEN for pair in own]
            bar = "Reading evidence" if progress else None
            return in_batches(finder._read_batch, own, lengths, batch_tokens(self._device.type), bar)

        return self._route(pairs, lambda pair: [pair.text], read_with)

    @torch.inference_mode()
    def _read_batch(self, pairs: list[Pair]) -> list[list[float]]:
        model, encode = self._loaded
        features = model.encode_rows([pair._asdict() for pair in pairs], model.tokenizer)
        batch = model.collator(model.tokenizer)(features).to(self._device)
        return finite(model.classifier(model.head_inputs(encode(batch), batch["cues"]))).softmax(-1).tolist()

    def _weigh(self, signals: list[float]) -> list[float]:
        return self._loaded[0].weigh(signals)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        try:
            return super()._loaded
        except OSError as error:
            raise FindingModelError(str(error)) from error

    def _with_model(self, model: str) -> "Finder":
        return Finder(model, self._precision, str(self._device))
