"""The one call behind `stanceosaurus verify` and the app."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from ..loading import load_model
from ..modeling.modeling_veracity import VeracityModel
from ..modeling.veracity_results import check_claims, verify_batch
from ..modeling.veracity_text import passages_of
from .hardware import choose_device, choose_precision

PRECISIONS = ("auto", "float32", "bfloat16", "float16")
# Small batches stay in a CPU's cache; a GPU wants large ones.
_CPU_BATCH, _GPU_BATCH = 4, 64


class Verifier:
    """Rates claims with a veracity model: "veracity" (the bundled one), a folder or a Hub id.

    `sites` maps each site to its labels, `site_names` to its other name, and `default_site` is one of them.
    """

    def __init__(self, model: str | Path = "veracity", precision: str = "auto", device: str | None = None) -> None:
        if precision not in PRECISIONS:
            raise ValueError(f"Unknown precision {precision!r}: choose from {', '.join(PRECISIONS)}.")
        chosen = choose_device(device)
        dtype, _ = choose_precision(precision, chosen)
        self._model, self._tokenizer = load_model(model)
        if not isinstance(self._model, VeracityModel):
            raise ValueError(f"{model} is not a veracity model; use `veracity`, or one trained with `task: veracity`.")
        config = self._model.config
        self.sites: dict[str, list[str]] = dict(config.sites or {})
        self.site_names: dict[str, str] = dict(config.site_names or {})
        self.default_site = config.find_site(None)
        self._model.to(chosen)
        # All the time goes in the encoder, so the head keeps its precision.
        if config.sentence_encoder == "transformer":
            self._model.backbone.to(dtype)

    def verify(
        self, rows: Iterable[Mapping[str, Any]], progress: bool = False, site: str | None = None
    ) -> list[dict[str, Any]]:
        """One result for each row, in order: `id, claim, site, label, confidence, probabilities, evidence, warning`.

        A row has `claim`, and optionally `id, site, evidence, speaker, categories, tags, entities`.
        `site` is the scale of the rows that name none.
        """
        rows = list(rows)
        check_claims(rows)
        find_site = self._model.config.find_site
        site = find_site(site)
        # A bad site or bad evidence in the last row is refused before the first row is scored.
        rows = [{**row, "site": find_site(row.get("site") or site), "evidence": passages_of(row)} for row in rows]
        order = sorted(range(len(rows)), key=lambda index: len(str(rows[index]["claim"])))
        size = _CPU_BATCH if self._model.device.type == "cpu" else _GPU_BATCH
        results: dict[int, dict[str, Any]] = {}
        with tqdm(total=len(rows), unit=" claims", disable=not progress) as bar:
            for start in range(0, len(rows), size):
                batch = order[start : start + size]
                scored = verify_batch(self._model, self._tokenizer, [rows[index] for index in batch])
                results.update(zip(batch, scored, strict=True))
                bar.update(len(batch))
        return [
            {"id": str(index + 1 if row.get("id") is None else row["id"]), "claim": row["claim"], **results[index]}
            for index, row in enumerate(rows)
        ]
