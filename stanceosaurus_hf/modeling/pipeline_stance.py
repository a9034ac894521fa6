"""`pipeline("stance-detection")`."""

from collections.abc import Mapping
from typing import Any

import torch

from .pipeline_rows import NOT_GIVEN, RowPipeline, given, ranked_labels, top_k_setting
from .rows import Row, stance_row
from .stance_results import stance_result
from .windows import Reading, read_rows, window_outputs

_SHORTEST_LIMIT = 16


class StancePipeline(RowPipeline):
    """Takes `{"claim", "text"}`, optionally with `parent_text`, `quoted_text`, `link_titles` and `domain`.

    Gives `label`, `score`, `scores` (every label's probability), `leaning`, `side`, `side_score`, `needs_review`
    and `warning`.
    A long post is read whole, in windows of at most `max_length` tokens, unless `truncation=True` asks to cut it.
    """

    def _sanitize_parameters(
        self,
        claim: str | None = None,
        top_k: int | None = NOT_GIVEN,
        truncation: bool | str | None = None,
        max_length: int | None = None,
        padding: Any = None,  # Batches are padded in any case.
    ) -> tuple[dict, dict, dict]:
        if truncation not in (None, True, False, "longest_first", "do_not_truncate"):
            raise ValueError(f"`truncation` is True or False here, not {truncation!r}.")
        if max_length is not None and max_length < _SHORTEST_LIMIT:
            raise ValueError(f"`max_length` must be {_SHORTEST_LIMIT} or more, to hold a claim and a post.")
        if claim is not None and not isinstance(claim, str):
            raise ValueError("`claim=` takes one text: give rows with a `claim` each for several.")
        return given(claim=claim, truncation=truncation, max_length=max_length), {}, top_k_setting(top_k)

    def _columns(self, settings: Mapping[str, Any]) -> tuple[str, ...]:
        return ("claim", "text") if settings.get("claim") is None else ("text",)

    def _checked(self, row: Row, settings: Mapping[str, Any], name: str) -> Row:
        return stance_row(row, settings.get("claim"), name)

    def preprocess(
        self, row: Any, claim: str | None = None, truncation: bool | str = False, max_length: int | None = None
    ) -> dict[str, Any]:
        """The first window's tensors, which the stock batching pads, and the `reading`, which it passes on whole."""
        max_windows = 1 if truncation in (True, "longest_first") else None
        row = self._row(row, {"claim": claim})
        [reading] = read_rows([row], self.tokenizer, self.model.config, max_length, max_windows)
        return _tensors(reading.windows[0]) | {"reading": reading}

    def _forward(self, inputs: dict[str, Any]) -> dict[str, Any]:
        readings = inputs.pop("reading")
        is_batch = not isinstance(readings, Reading)
        decisions = []
        for reading, first in zip(readings if is_batch else [readings], self._outputs(inputs), strict=True):
            later = (self._outputs(self.ensure_tensor_on_device(**_tensors(each)))[0] for each in reading.windows[1:])
            decisions.append(reading.decide([first, *later], self.model.config.label_names))
        return {"decision": decisions if is_batch else decisions[0]}

    def _outputs(self, inputs: dict[str, torch.Tensor]) -> list[dict[str, Any]]:
        outputs = self.model(**inputs)
        return window_outputs(outputs["logits"], outputs.get("leaning_logits"))

    def postprocess(self, outputs: dict[str, Any], top_k: int | None = NOT_GIVEN) -> Any:
        config, decision = self.model.config, outputs["decision"]
        chances = decision.outputs["stances"]
        scores = dict(zip(config.label_names, chances.tolist(), strict=True))
        if top_k is not NOT_GIVEN:
            return ranked_labels(scores, top_k, decision.warning)
        result = stance_result(chances, config.label_names, decision.outputs.get("leanings"))
        score = scores[result["label"]]
        needs_review = (
            decision.doubtful or (result["side_score"] if config.reviews_sides else score) < config.review_threshold
        )
        return result | {"score": score, "scores": scores, "needs_review": needs_review, "warning": decision.warning}


def _tensors(window: dict[str, Any]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor([values]) for name, values in window.items()}
