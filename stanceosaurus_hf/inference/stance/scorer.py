"""Scores stance rows in bulk: the call behind `classify`, `evaluate` and the demo."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ...labels import fold_probabilities, result_columns, scheme_labels, scheme_of
from ...modeling.configuration_stance import StanceConfig
from ...modeling.replies import through_parents
from ...modeling.rows import STANCE_TEXTS, as_rows, stance_row
from ...modeling.stance_results import stance_result
from ...modeling.windows import Decision, Reading, read_rows, window_outputs
from ...posts.values import as_text, as_text_list
from ...pretrained.loading import MULTILINGUAL_FALLBACK
from ..engine.batching import batch_tokens, in_batches
from ..engine.runner import Runner
from ..language import is_short

Row = Mapping[str, Any]
_MOST_UNKNOWN_TOKENS = 0.2
_UNKNOWN_CHARACTERS = "the model does not know many of these characters"


class StanceScorer(Runner):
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
        super().__init__(model, precision, device)
        if not isinstance(self.config, StanceConfig):
            raise ValueError(f"{str(model)!r} rates claims and gives no stances: use it with `stanceosaurus verify`.")
        self.labels = self.config.label_names if scheme is None else list(scheme_labels(scheme))
        if scheme is not None and not _can_fold(self.config.label_names, scheme):
            raise ValueError(
                f"The labels {', '.join(self.config.label_names)} do not fold into {scheme}: drop the scheme."
            )
        self.columns = [*result_columns(self.labels), "warning"]
        self._own_labels, self._scheme, self._threshold = self.config.label_names, scheme, self.config.review_threshold
        self._reviews_sides = self.config.reviews_sides
        self._name = Path(model).resolve().name if Path(model).is_dir() else str(model)

    def predict(self, rows: Any, progress: bool = False, claim: str | None = None, states: bool = False) -> Any:
        """A result for one row, or a list of results for many: a list, a DataFrame or a Dataset.

        A row is a `(claim, text)` pair, or a mapping of `claim`, `text` and optionally `parent_text`, `quoted_text`,
        `link_titles`, `domain` and `ancestor_texts`, the posts above the parent from the nearest up. With `claim`,
        every row is scored against that one, and may be a bare text.

        With `states`, a result also has `states`, a float32 array of two rows from the same pass of the same `model`:
        the last layer's first token, and the token mean of the layer two thirds up. Where the model gives leanings, it
        has their probabilities too, as `leanings`.
        """
        if claim is None and isinstance(rows, list) and len(rows) == 2 and all(isinstance(row, str) for row in rows):
            rows = tuple(rows)
        given, single = as_rows(rows, ("claim", "text") if claim is None else ("text",))
        checked = [_stance_row(row, claim, number) for number, row in enumerate(given, 1)]
        results = self._route(checked, _telling_texts, lambda scorer, own: scorer._score(own, progress, states))
        return results[0] if single else results

    def _with_model(self, model: str) -> "StanceScorer":
        return StanceScorer(model, self._precision, str(self._device), self._scheme)

    def _score(self, rows: Sequence[Row], progress: bool, states: bool) -> list[dict[str, Any]]:
        model, _ = self._loaded
        readings = read_rows(rows, model.tokenizer, model.config)

        def decide(others: Sequence[Row]) -> list[Decision]:
            return self._decide(read_rows(others, model.tokenizer, model.config))

        decisions = through_parents(rows, self._decide(readings, progress, states), decide, model.config)
        unknown, results = model.tokenizer.unk_token_id, []
        for row, reading, decision in zip(rows, readings, decisions, strict=True):
            token_ids = reading.windows[0]["input_ids"]
            doubts = [_UNKNOWN_CHARACTERS] * (token_ids.count(unknown) > _MOST_UNKNOWN_TOKENS * len(token_ids))
            if self._source not in MULTILINGUAL_FALLBACK and (language := self._foreign_language(_telling_texts(row))):
                doubts.insert(0, f"the model does not read this language ({language})")
            results.append(self._result(decision, doubts))
        return results

    def _decide(self, readings: list[Reading], progress: bool = False, states: bool = False) -> list[Decision]:
        """Each distinct window is read once."""
        keys = [[_key(window) for window in reading.windows] for reading in readings]
        distinct = dict(zip(chain(*keys), chain(*(reading.windows for reading in readings)), strict=True))
        lengths = [len(window["input_ids"]) for window in distinct.values()]
        tokens, bar = batch_tokens(self._device.type), self._name if progress else None
        outputs = in_batches(partial(self._score_batch, states=states), list(distinct.values()), lengths, tokens, bar)
        by_key = dict(zip(distinct, outputs, strict=True))
        return [
            reading.decide([by_key[key] for key in own], self._own_labels)
            for reading, own in zip(readings, keys, strict=True)
        ]

    @torch.inference_mode()
    def _score_batch(self, windows: list[dict[str, Any]], states: bool) -> list[dict[str, np.ndarray]]:
        model, encode = self._loaded
        batch = {name: values.to(self._device) for name, values in _pad(windows, model.tokenizer.pad_token_id).items()}
        pooled, kept = encode.with_states(batch)
        outputs = window_outputs(*model.classify(pooled, batch["domain_ids"]))
        for output, values in zip(outputs, kept.cpu().numpy(), strict=True) if states else ():
            output["states"] = values
        return outputs

    def _result(self, decision: Decision, doubts: list[str]) -> dict[str, Any]:
        chances, leanings = decision.chances(self.config.last_temperature)
        result = stance_result(chances, self._own_labels, leanings)
        if self._scheme is not None:
            side = result["side"]
            [chances] = fold_probabilities(chances[None], self._own_labels, self._scheme, leanings)
            result = stance_result(chances, self.labels, leanings)
            if self._scheme == "3-way":
                result.update(label=side, side=side, side_score=float(chances[self.labels.index(side)]))
        values = chances.round(4).tolist()
        confidence = values[self.labels.index(result["label"])]
        deciding = result["side_score"] if self._reviews_sides else confidence
        cells = {
            "stance": result["label"],
            "confidence": confidence,
            **{f"p_{label}": value for label, value in zip(self.labels, values, strict=True)},
            "needs_review": bool(doubts) or decision.doubtful or deciding < self._threshold,
            "leaning": result["leaning"],
            "model": self._name,
            "side": result["side"],
            "side_confidence": result["side"] and round(result["side_score"], 4),
            "warning": "; ".join(filter(None, [*doubts, decision.warning])) or None,
        }
        if "states" in decision.outputs:
            cells["states"] = decision.outputs["states"]
            if leanings is not None and "discussing" in self.labels:
                cells["leanings"] = leanings.round(4).tolist()
        return cells


def _telling_texts(row: Row) -> Iterator[str]:
    """Those that decide which model can read the row. A short reply means nothing without its context."""
    yield from (row["claim"], row["text"])
    if is_short(row["text"]):
        yield from (row["quoted_text"], row["parent_text"])


def _stance_row(row: dict[str, Any], claim: str | None, number: int) -> Row:
    """Cells of a file may be numbers, or lists written as JSON."""
    cells = {name: as_text(row[name]) for name in STANCE_TEXTS if not isinstance(row.get(name), str | None)}
    lists = {name: as_text_list(row[name]) for name in ("link_titles", "ancestor_texts") if row.get(name)}
    return stance_row(row | cells | lists, claim, f"Row {number}")


def _key(window: dict[str, Any]) -> tuple[int, ...]:
    return window["domain_ids"], *window["input_ids"]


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
