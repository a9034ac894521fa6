"""Rewrites the bundled models' cards: `python -m stanceosaurus_hf.hub.bundled_cards`."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import yaml

from ..pretrained import loading
from ..resources import shipped
from ..settings import check_keys
from .model_card import Notes, SourceNote, render_card
from .training_facts import RUN_FILE, TrainingFacts, facts_from_run


def _read_notes(path: Path) -> dict[str, Any]:
    """What the file leaves out comes from the notes of the model that it is `like`."""
    given = yaml.safe_load(path.read_bytes())
    if (like := given.pop("like", None)) is None:
        return given
    inherited = _read_notes(path.with_stem(like))
    return inherited | given | {"sources": inherited.get("sources", {}) | given.get("sources", {})}


def render_bundled_card(name: str) -> str:
    path = shipped("model_cards") / "notes" / f"{name}.yaml"
    given = _read_notes(path)
    check_keys(given, [entry.name for entry in fields(Notes)], path.name)
    given["sources"] = {source: SourceNote(**note) for source, note in (given.get("sources") or {}).items()}
    notes = Notes(**given)

    def render(record: dict[str, Any]) -> str:
        facts = facts_from_run(record)
        if not facts.train:  # It only calibrated, which can change an answer only where probabilities are summed.
            trained = facts_from_run(record["earlier_run"])
            kept = [result for result in trained.results if result.data.scheme in (None, "3-way")]
            facts = TrainingFacts([], kept + facts.results, trained.settings | facts.settings)
        used = [*facts.train, *(result.data for result in facts.results)]
        if unknown := sorted({data.name for data in used if data.corpus is None} - notes.sources.keys()):
            raise ValueError(f"The terms of {', '.join(unknown)} are unknown: add them under `sources` in {path}.")
        earlier_card = render(record["earlier_run"]) if "earlier_run" in record else None
        return render_card(loading.load_config(name), facts, notes, earlier_card)

    return render(json.loads(Path(loading.locate_model(name), RUN_FILE).read_bytes()))


if __name__ == "__main__":
    for model in loading.bundled_models():
        loading.bundled_card(model).write_text(render_bundled_card(model), encoding="utf-8")
        print(f"Wrote {loading.bundled_card(model)}.")
