"""Runs models over labelled rows."""

from collections.abc import Sequence

from ..inference.stance.scorer import StanceScorer
from ..inference.verify.verifier import Verifier
from ..modeling.configuration_stance import StanceConfig
from ..posts.records import Row
from ..pretrained.loading import load_config
from .predictions import Prediction


def are_veracity_models(models: Sequence[str]) -> bool:
    kinds = {not isinstance(load_config(model), StanceConfig) for model in models}
    if len(kinds) > 1:
        raise ValueError("Stance and veracity models cannot be averaged or compared: evaluate them one kind at a time.")
    return kinds.pop()


def predict_stances(
    model: str, rows: list[Row], scheme: str | None, precision: str, device: str | None
) -> list[Prediction]:
    if lacking := sum(not (row["claim"] and (row.get("text") or row.get("link_titles"))) for row in rows):
        raise ValueError(
            f"{lacking:,} of {len(rows):,} rows have no `text` or no `claim` for a model to read. Stanceosaurus's "
            "public files hold tweet ids only: hydrate them (`stanceosaurus dataset --help`), and leave out deleted "
            "tweets with `--without text=`."
        )
    results = StanceScorer(model, precision, device, scheme).predict(rows, progress=True)
    return [Prediction(result["stance"], result["confidence"]) for result in results]


def predict_verdicts(model: str, rows: list[Row], precision: str, device: str | None) -> list[Prediction]:
    if not all(row["claim"] for row in rows):
        raise ValueError("A model needs every row's `claim`: fill that column in, or give --predictions.")
    verifier = Verifier(model, precision, device, finding_model=None)
    verdicts = {label.lower() for labels in verifier.sites.values() for label in labels}
    if not any(row["label"].lower() in verdicts for row in rows):
        raise ValueError(f"{model} gives none of the data's labels: `stanceosaurus verify --list-sites` shows its own.")
    results = verifier.predict(rows, progress=True)
    return [Prediction(result["label"], result["confidence"]) for result in results]
