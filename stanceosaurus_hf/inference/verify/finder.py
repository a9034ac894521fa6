"""Runs a finding model over claims: the fast engine, a gate on the topic, and a fallback for other languages."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import torch

from ...modeling.configuration_finding import FindingConfig
from ...modeling.finding_results import Pair, find
from ...pretrained.loading import load_config, load_model
from ..engine.batching import batch_tokens, in_batches
from ..engine.encoder import build_encoder
from ..engine.hardware import choose_device, choose_precision
from ..language import foreign_language
from .fact_checks import read_with_fact_checks
from .topic_gate import TopicGate

_ENGLISH, _MULTILINGUAL = "finding", "finding-multilingual"
_CHARACTERS_PER_TOKEN = 4


class FindingModelError(OSError):
    """The finding model's weights did not load. A rating does not need them."""


class Finder:
    """Weights load on first use, so a run without evidence costs no model, and a run in one language costs one."""

    def __init__(self, model: str | os.PathLike = _ENGLISH, precision: str = "auto", device: str | None = None) -> None:
        config = load_config(model)
        if not isinstance(config, FindingConfig):
            raise ValueError(f"{model} is not a finding model; use `{_ENGLISH}` or `{_MULTILINGUAL}`.")
        self.config = config
        self._source, self._precision, self._device = model, precision, choose_device(device)
        # The gate's encoder is a download, which somebody with a model of their own has not asked for.
        self._gate = TopicGate(str(self._device)) if model in (_ENGLISH, _MULTILINGUAL) else None

    def find(self, rows: Sequence[Mapping[str, Any]], progress: bool = False) -> list[dict[str, Any]]:
        results: dict[int, dict[str, Any]] = {}
        for finder, indices in self._share_out([str(row["claim"] or "") for row in rows]).items():
            read = partial(read_with_fact_checks, partial(finder._read_any_language, progress=progress))
            found = find([rows[index] for index in indices], finder.config, read, finder._weigh, self._gate)
            results.update(zip(indices, found, strict=True))
        return [results[index] for index in range(len(rows))]

    def _share_out(self, texts: list[str]) -> dict["Finder", list[int]]:
        """By the model that can read them, the texts' indices."""
        shares: dict[Finder, list[int]] = {}
        for index, text in enumerate(texts):
            is_foreign = self._source == _ENGLISH and foreign_language(text, tuple(self.config.languages or ()))
            shares.setdefault(self._fallback if is_foreign else self, []).append(index)
        return shares

    def _read_any_language(self, pairs: list[Pair], progress: bool) -> list[list[float]]:
        stances: dict[int, list[float]] = {}
        for finder, indices in self._share_out([pair.text for pair in pairs]).items():
            own = [pairs[index] for index in indices]
            lengths = [len(pair.claim + pair.text) // _CHARACTERS_PER_TOKEN for pair in own]
            tokens, bar = batch_tokens(self._device.type), "Reading evidence" if progress else None
            stances.update(zip(indices, in_batches(finder._read_batch, own, lengths, tokens, bar), strict=True))
        return [stances[index] for index in range(len(pairs))]

    @torch.inference_mode()
    def _read_batch(self, pairs: list[Pair]) -> list[list[float]]:
        model, encode = self._loaded
        features = model.encode_rows([pair._asdict() for pair in pairs], model.tokenizer)
        batch = model.collator(model.tokenizer)(features).to(self._device)
        return model.classifier(model.head_inputs(encode(batch), batch["cues"])).softmax(-1).tolist()

    def _weigh(self, signals: list[float]) -> list[float]:
        return self._loaded[0].weigh(signals)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        try:
            with torch.inference_mode(False):
                model, _ = load_model(self._source)
        except OSError as error:
            raise FindingModelError(str(error)) from error
        model.to(self._device)
        return model, build_encoder(model, *choose_precision(self._precision, self._device))

    @cached_property
    def _fallback(self) -> "Finder":
        return Finder(_MULTILINGUAL, self._precision, str(self._device))
