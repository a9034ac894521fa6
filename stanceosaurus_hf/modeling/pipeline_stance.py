"""`pipeline("stance-detection")`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from .pipeline_rows import NOT_GIVEN, RowPipeline, given, ranked_labels, top_k_setting
from .replies import through_parents
from .rows import Row, stance_row
from .stance_results import stance_result
from .windows import Decision, Reading, read_rows, window_outputs

_SHORTEST_LIMIT = 16


@dataclass
class _Post:
    row: Row
    reading: Reading


class StancePipeline(RowPipeline):
    """Takes `{"claim", "text"}`, and optionally `parent_text`, `ancestor_texts`, `quoted_text`, `link_titles`
    and `domain`.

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
        """The first window's tensors, which the stock batching pads, and the `post`, which it passes on whole."""
        max_windows = 1 if truncation in (True, "longest_first") else None
        row = self._row(row, {"claim": claim})
        [reading] = read_rows([row], self.tokenizer, self.model.config, max_length, max_windows)
        return _tensors(reading.windows[0]) | {"post": _Post(row, reading)}

    def _forward(self, inputs: dict[str, Any]) -> dict[str, Any]:
        given_posts, config = inputs.pop("post"), self.model.config
        posts = [given_posts] if isinstance(given_posts, _Post) else given_posts
        firsts = zip(posts, self._outputs(inputs), strict=True)
        decisions = [self._decide(post.reading, first) for post, first in firsts]

        def decide(rows: Sequence[Mapping[str, Any]]) -> list[Decision]:
            return [self._decide(reading) for reading in read_rows(rows, self.tokenizer, config)]

        decisions = through_parents([post.row for post in posts], decisions, decide, config)
        return {"decision": decisions[0] if isinstance(given_posts, _Post) else decisions}

    def _decide(self, reading: Reading, *known: dict[str, Any]) -> Decision:
        """`known` are the outputs of the first windows."""
        windows = (self.ensure_tensor_on_device(**_tensors(each)) for each in reading.windows[len(known) :])
        return reading.decide([*known, *(self._outputs(each)[0] for each in windows)], self.model.config.label_names)

    def _outputs(self, inputs: dict[str, torch.Tensor]) -> list[dict[str, Any]]:
        outputs = self.model(**inputs)
        return window_outputs(outputs["logits"], outputs.get("leaning_logits"), self.model.config.last_temperature)

    def postprocess(self, outputs: dict[str, Any], top_k: int | None = NOT_GIVEN) -> Any:
        config, decision = self.model.config, outputs["decision"]
        chances, leanings = decision.chances(config.last_temperature)
        scores = dict(zip(config.label_names, chances.tolist(), strict=True))
        if top_k is not NOT_GIVEN:
            return ranked_labels(scores, top_k, decision.warning)
        result = stance_result(chances, config.label_names, leanings)
        score = scores[result["label"]]
        needs_review = (
            decision.doubtful or (result["side_score"] if config.reviews_sides else score) < config.review_threshold
        )
        return result | {"score": score, "scores": scores, "needs_review": needs_review, "warning": decision.warning}


def _tensors(window: dict[str, Any]) -> dict[str, torch.Tensor]:
    return {name: torch.tensor([values]) for name, values in window.items()}
