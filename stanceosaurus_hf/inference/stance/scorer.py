"""Scores stance rows in bulk: the call behind `classify`, `evaluate` and the demo."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...labels import LEANINGS, fold_probabilities, scheme_labels, scheme_of
from ...modeling.configuration_stance import StanceConfig
from ...modeling.rows import STANCE_TEXTS, as_rows, stance_row
from ...modeling.windows import Reading, read_rows
from ...posts.values import as_text, as_text_list
from ...pretrained.loading import MULTILINGUAL_FALLBACK, load_config, load_model
from ..engine.batching import batch_tokens, in_batches
from ..engine.encoder import build_encoder
from ..engine.hardware import choose_device, choose_precision
from ..language import foreign_language

Row = Mapping[str, Any]
_MOST_UNKNOWN_TOKENS = 0.2
_UNKNOWN_CHARACTERS = "the model does not know many of these characters"


class StanceScorer:
    """Tells each post's stance towards a claim. With "stance", rows in other languages go to the multilingual model.

    ```python
    StanceScorer().predict(["Not true, I just drove over it.", "Any source?"], claim="The bridge is closed.")
    ```

    Args:
        model: A bundled model's name, a folder or a Hub id.
        precision: "auto", "float32", "bfloat16", "float16" or "int8".
        device: By default CUDA or MPS where present, else the processor.
        scheme: A label scheme to fold the model's probabilities into, such as "3-way".
    """

    def __init__(
        self,
        model: str | os.PathLike = "stance",
        precision: str = "auto",
        device: str | None = None,
        scheme: str | None = None,
    ) -> None:
        self.config = load_config(model)
        if not isinstance(self.config, StanceConfig):
            raise ValueError(f"{str(model)!r} rates claims and gives no stances: use it with `stanceosaurus verify`.")
        self.labels = self.config.label_names if scheme is None else list(scheme_labels(scheme))
        if scheme is not None and not _can_fold(self.config.label_names, scheme):
            raise ValueError(
                f"The labels {', '.join(self.config.label_names)} do not fold into {scheme}: drop the scheme."
            )
        probabilities = [f"p_{label}" for label in self.labels]
        self.columns = ["stance", "confidence", *probabilities, "needs_review", "leaning", "model", "warning"]
        self._own_labels = self.config.label_names
        self._source, self._precision, self._scheme = model, precision, scheme
        self._name = Path(model).resolve().name if Path(model).is_dir() else str(model)
        self._device = choose_device(device)
        self._dtype, self._int8 = choose_precision(precision, self._device)

    def predict(self, rows: Any, progress: bool = False, claim: str | None = None, states: bool = False) -> Any:
        """A result for one row, or a list of results for many: a list, a DataFrame or a Dataset.

        A row is a `(claim, text)` pair, or a mapping of `claim`, `text` and optionally `parent_text`, `quoted_text`,
        `link_titles` and `domain`. With `claim`, every row is scored against that one, and may be a bare text.

        With `states`, a result also has `states`, a float32 array of two rows from the same pass of the same `model`:
        the last layer's first token, and the token mean of the layer two thirds up.
        """
        if claim is None and isinstance(rows, list) and len(rows) == 2 and all(isinstance(row, str) for row in rows):
            rows = tuple(rows)
        given, single = as_rows(rows, ("claim", "text") if claim is None else ("text",))
        checked = [_stance_row(row, claim, number) for number, row in enumerate(given, 1)]
        results = self._route(checked, progress, states)
        return results[0] if single else results

    def _route(self, rows: Sequence[Row], progress: bool, states: bool) -> list[dict[str, Any]]:
        languages = [self._foreign_language(row) for row in rows]
        routed = self._source in MULTILINGUAL_FALLBACK
        own = [row for row, language in zip(rows, languages, strict=True) if not (routed and language)]
        others = [row for row, language in zip(rows, languages, strict=True) if routed and language]
        own_results = iter(self._score(own, progress, states) if own else ())
        other_results = iter(self._fallback.predict(others, progress, states=states) if others else ())
        results = [next(other_results if routed and language else own_results) for language in languages]
        for result, language in zip(results, languages, strict=True):
            if language and not routed:
                warning = _joined(f"the model does not read this language ({language})", result["warning"])
                result.update(warning=warning, needs_review=True)
        return results

    def _foreign_language(self, row: Row) -> str | None:
        if not self.config.languages:
            return None
        texts = (row.get(column) or "" for column in ("claim", "text" if row.get("text") else "quoted_text"))
        return next(filter(None, (foreign_language(text, tuple(self.config.languages)) for text in texts)), None)

    @cached_property
    def _fallback(self) -> "StanceScorer":
        return StanceScorer(MULTILINGUAL_FALLBACK[self._source], self._precision, str(self._device), self._scheme)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        """Loaded on first use, so that a file in one language costs one model."""
        model, _ = load_model(self._source)
        model.to(self._device)
        return model, build_encoder(model, self._dtype, self._int8)

    def _score(self, rows: Sequence[Row], progress: bool, states: bool) -> list[dict[str, Any]]:
        model, _ = self._loaded
        readings = read_rows(rows, model.tokenizer, model.config)
        distinct = {_key(window): window for reading in readings for window in reading.windows}
        lengths = [len(window["input_ids"]) for window in distinct.values()]
        tokens, bar = batch_tokens(self._device.type), self._name if progress else None
        outputs = in_batches(partial(self._score_batch, states=states), list(distinct.values()), lengths, tokens, bar)
        by_key = dict(zip(distinct, outputs, strict=True))
        unknown = model.tokenizer.unk_token_id
        return [self._result(each, [by_key[_key(window)] for window in each.windows], unknown) for each in readings]

    @torch.inference_mode()
    def _score_batch(self, windows: list[dict[str, Any]], states: bool) -> list[dict[str, np.ndarray]]:
        model, encode = self._loaded
        batch = {name: values.to(self._device) for name, values in _pad(windows, model.tokenizer.pad_token_id).items()}
        pooled, kept = encode.with_states(batch)
        logits, leaning_logits = model.classify(pooled, batch["domain_ids"])
        own = logits.cpu().double().softmax(-1).numpy()
        outputs = {"own": own, "folded": own}
        if leaning_logits is not None:
            outputs["leanings"] = leaning_logits.cpu().double().softmax(-1).numpy()
        if self._scheme is not None:
            outputs["folded"] = fold_probabilities(own, self.config.label_names, self._scheme, outputs.get("leanings"))
        if states:
            outputs["states"] = kept.cpu().numpy()
        return [{name: values[index] for name, values in outputs.items()} for index in range(len(windows))]

    def _result(self, reading: Reading, outputs: list[dict[str, np.ndarray]], unknown: int | None) -> dict[str, Any]:
        decision = reading.decide([output["own"] for output in outputs], self._own_labels)
        chosen = [outputs[index] for index in decision.windows]
        mean = chosen[0]
        if len(chosen) > 1:
            mean = {name: np.mean([output[name] for output in chosen], 0) for name in mean}
        values, best = mean["folded"].round(4).tolist(), int(mean["folded"].argmax())
        token_ids = reading.windows[0]["input_ids"]
        unreadable = token_ids.count(unknown) > _MOST_UNKNOWN_TOKENS * len(token_ids)
        has_leaning = "leanings" in mean and self.labels[best] == "discussing"
        return {
            "stance": self.labels[best],
            "confidence": values[best],
            **{f"p_{label}": value for label, value in zip(self.labels, values, strict=True)},
            "needs_review": unreadable or decision.doubtful or values[best] < self.config.review_threshold,
            "leaning": LEANINGS[mean["leanings"].argmax()] if has_leaning else None,
            "model": self._name,
            "warning": _joined(_UNKNOWN_CHARACTERS if unreadable else None, decision.warning),
        } | ({"states": mean["states"]} if "states" in mean else {})


def _stance_row(row: dict[str, Any], claim: str | None, number: int) -> Row:
    """Cells of a file may be numbers, or lists written as JSON."""
    cells = {name: as_text(row[name]) for name in STANCE_TEXTS if row.get(name) is not None}
    return stance_row(row | cells | {"link_titles": as_text_list(row.get("link_titles"))}, claim, f"Row {number}")


def _key(window: dict[str, Any]) -> tuple[int, ...]:
    return window["domain_ids"], *window["input_ids"]


def _joined(*warnings: str | None) -> str | None:
    return "; ".join(filter(None, warnings)) or None


def _can_fold(labels: list[str], scheme: str) -> bool:
    own = scheme_of(labels)
    return own is not None and len(scheme_labels(scheme)) <= len(labels)


def _pad(longest_first: list[dict[str, Any]], pad_token_id: int) -> dict[str, torch.Tensor]:
    """Several times quicker than the tokenizer's own `pad`, which would dominate with a small model."""
    batch = {"domain_ids": torch.tensor([row["domain_ids"] for row in longest_first])}
    for name in longest_first[0].keys() - batch.keys():
        shape = len(longest_first), len(longest_first[0][name])
        padded = np.full(shape, pad_token_id if name == "input_ids" else 0, dtype=np.int64)
        for target, row in zip(padded, longest_first, strict=True):
            target[: len(row[name])] = row[name]
        batch[name] = torch.from_numpy(padded)
    return batch
