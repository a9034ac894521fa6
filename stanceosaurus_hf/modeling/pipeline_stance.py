"""`pipeline("stance-detection")`."""

from collections.abc import Mapping
from typing import Any

import torch
from transformers import Pipeline

from .configuration_stance import LEANINGS
from .text import tokenize_rows


class StancePipeline(Pipeline):
    """Takes `{"claim", "text"}`, optionally with `parent_text`, `link_titles` and `domain`, or a list of those.

    Gives `label`, `score`, `scores` (every label's probability), `needs_review` and `leaning`.
    """

    _load_tokenizer = True
    _load_processor = False
    _load_image_processor = False
    _load_video_processor = False
    _load_feature_extractor = False

    def __call__(self, inputs: Any, **kwargs: Any) -> Any:
        return [] if isinstance(inputs, list) and not inputs else super().__call__(inputs, **kwargs)

    def _sanitize_parameters(self, claim: str | None = None) -> tuple[dict, dict, dict]:
        return ({} if claim is None else {"claim": claim}), {}, {}

    def preprocess(self, row: Mapping[str, Any] | str, claim: str | None = None) -> dict[str, torch.Tensor]:
        row = {"text": row} if isinstance(row, str) else row
        if claim is not None:
            row = {**row, "claim": claim}
        [features] = tokenize_rows([row], self.tokenizer, self.model.config)
        features["domain_ids"] = self.model.config.domain_id(row.get("domain"))
        return {name: torch.tensor([value]) for name, value in features.items()}

    def _forward(self, features: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        return dict(self.model(**features))

    def postprocess(self, outputs: dict[str, torch.Tensor]) -> dict[str, Any]:
        config = self.model.config
        scores = dict(zip(config.label_names, outputs["logits"][0].float().softmax(-1).tolist(), strict=True))
        label = max(scores, key=scores.__getitem__)
        has_leaning = label == "discussing" and "leaning_logits" in outputs
        return {
            "label": label,
            "score": scores[label],
            "scores": scores,
            "needs_review": scores[label] < config.review_threshold,
            "leaning": LEANINGS[int(outputs["leaning_logits"][0].argmax())] if has_leaning else None,
        }
