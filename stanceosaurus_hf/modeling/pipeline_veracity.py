"""`pipeline("claim-veracity")`."""

from collections.abc import Mapping
from typing import Any

from transformers import Pipeline

from .veracity_results import check_claims, verify_batch


class VeracityPipeline(Pipeline):
    """Rates claims on a fact-checking site's scale and orders their evidence by weight.

    ```python
    verify = pipeline("claim-veracity", model=...)
    verify({"claim": "...", "site": "snes", "evidence": [{"title": "...", "snippet": "...", "url": "..."}]})
    ```
    A bare string is a claim without evidence. `site=` gives the scale of the rows that name none.
    """

    _load_tokenizer = True
    _load_processor = False
    _load_image_processor = False
    _load_feature_extractor = False

    def _sanitize_parameters(self, site: str | None = None) -> tuple[dict, dict, dict]:
        return ({} if site is None else {"site": site}), {}, {}

    def preprocess(self, claim: str | Mapping[str, Any], site: str | None = None) -> dict[str, Any]:
        row = {"claim": claim} if isinstance(claim, str) else claim
        check_claims([row])
        # The stock batching cannot pad evidence, so rows pass through it whole and the model's collator pads them.
        return {"rows": [{**row, "site": row.get("site") or site}]}

    def _forward(self, inputs: dict[str, Any]) -> dict[str, Any]:
        if isinstance(inputs["rows"][0], Mapping):
            return {"results": verify_batch(self.model, self.tokenizer, inputs["rows"])}
        results = verify_batch(self.model, self.tokenizer, [row for (row,) in inputs["rows"]])
        return {"results": [[result] for result in results]}

    def postprocess(self, outputs: dict[str, Any]) -> dict[str, Any]:
        return outputs["results"][0]
