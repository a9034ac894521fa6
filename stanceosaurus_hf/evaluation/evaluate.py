"""The one call behind `stanceosaurus evaluate`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..labels import canonical_label, fold_rows, scheme_labels
from ..posts.records import Row
from ..posts.selection import require_columns, select_rows
from ..pretrained.loading import load_config
from .bootstrap import RESAMPLES
from .gold import Gold, read_gold, read_gold_beside_predictions
from .predictions import Prediction, match_predictions
from .report import Outcome, Resampling, build_report
from .schemes import default_scheme, fold_prediction, labels_of_file
from .systems import are_veracity_models, predict_stances, predict_verdicts

REPORT_FORMAT = 1
_FROM_FILES = "_predictions"  # A row keeps its predictions under this key, so that they are filtered with it.


@dataclass
class Evaluation:
    """The options of `stanceosaurus evaluate`, which its `--help` describes."""

    data: str | None = None
    config: str | None = None
    split: str | None = None
    models: Sequence[str] = ()
    predictions: Sequence[str] = ()
    scheme: str | None = None
    where: Mapping[str, list[str]] = field(default_factory=dict)
    without: Mapping[str, list[str]] = field(default_factory=dict)
    skip_missing: bool = False
    by: Sequence[str] = ()
    resample_by: str | None = None
    resamples: int = RESAMPLES
    seed: int = 0
    precision: str = "auto"
    device: str | None = None
    against: Sequence[str] = ()


def evaluate(request: Evaluation) -> dict[str, Any]:
    """Scores every model or file on the same rows. Several are taken for seeds of one system, as are `against`."""
    gold = _read(_with_both_systems(request))
    if not (request.models or request.predictions):
        request = replace(request, models=["veracity" if gold.is_veracity else "stance"])
    own = [*request.models, *request.predictions]
    request = _with_both_systems(request)
    named = [*request.by, *filter(None, [request.resample_by]), *request.where, *request.without]
    require_columns(gold.rows, named, gold.name)
    left_out: dict[str, int] = {}
    rows = _scorable_rows(request, gold, left_out)
    if gold.is_veracity:
        scheme, train = None, gold.train
        rows, systems = _verdicts(request, rows)
    else:
        scheme = request.scheme or _checked_default_scheme(request, rows)
        rows = _keep(rows, _folded(rows, scheme), f"have no place in {scheme}", left_out)
        train = _folded(gold.train, scheme)
        systems = _stances(request, rows, scheme)

    sites = [row["site"] if gold.is_veracity else None for row in rows]
    majority = _commonest_labels(rows, gold.is_veracity) | _commonest_labels(train, gold.is_veracity)
    outcomes = [
        Outcome(row, predictions[: len(own)], majority[site], site, predictions[len(own) :])
        for row, predictions, site in zip(rows, zip(*systems, strict=True), sites, strict=True)
    ]
    by = list(dict.fromkeys([*(["site"] if len(set(sites)) > 1 else []), *request.by]))
    resampling = Resampling(request.resample_by, request.resamples, request.seed)
    return {
        "format": REPORT_FORMAT,
        "task": "veracity" if gold.is_veracity else "stance",
        "data": gold.name,
        "systems": own,
        **({"against": list(request.against)} if request.against else {}),
        "scheme": scheme,
        "left_out": left_out,
        "bootstrap": {"resamples": request.resamples, "seed": request.seed},
        "majority_from": "train" if train else "scored rows",
        **build_report(outcomes, scheme_labels(scheme) if scheme else (), by, resampling),
    }


def _with_both_systems(request: Evaluation) -> Evaluation:
    """Two systems are comparable only on the same rows and under the same scheme, so they are read together."""
    for name in request.against:
        if Path(name).is_file() != bool(request.predictions):
            wanted = "a file of predictions, as --predictions is" if request.predictions else "a model"
            raise ValueError(f"--against {name} is not {wanted}: compare models with models, or files with files.")
    if request.predictions:
        return replace(request, predictions=[*request.predictions, *request.against])
    return replace(request, models=[*request.models, *request.against])


def _read(request: Evaluation) -> Gold:
    if request.models and request.predictions:
        raise ValueError("Give models or files of predictions, not both.")
    is_veracity = are_veracity_models(request.models) if request.models else None
    files = [Path(path).resolve() for path in request.predictions]
    # Read as a labelled table, a results file would be scored against its own predictions.
    if request.data is not None and Path(request.data).resolve() not in files:
        return read_gold(request.data, request.config, request.split, is_veracity)
    if not request.predictions:
        raise ValueError("There is nothing to score against: name a built corpus or a labelled table as DATA.")
    index = 0 if request.data is None else files.index(Path(request.data).resolve())
    return read_gold_beside_predictions(request.predictions[index], is_veracity)


def _scorable_rows(request: Evaluation, gold: Gold, left_out: dict[str, int]) -> list[Row]:
    matched = [match_predictions(path, gold.rows, undo_edits=path == gold.name) for path in request.predictions]
    rows = [row | {_FROM_FILES: [each[index] for each in matched]} for index, row in enumerate(gold.rows)]
    rows = _keep(rows, select_rows(rows, request.where, request.without), "are filtered out", left_out)
    labelled = [row | {"label": canonical_label(row["label"])} for row in rows if row["label"] not in (None, "")]
    rows = _keep(rows, labelled, "have no label", left_out)
    for index, path in enumerate(request.predictions):
        missing = [row["id"] for row in rows if row[_FROM_FILES][index] is None]
        if missing and not request.skip_missing:
            raise ValueError(
                f"{path} has no prediction for {len(missing):,} of {len(rows):,} rows, such as the id {missing[0]!r}: "
                "check the data and split, or score the rest with --skip-missing."
            )
    return _keep(rows, [row for row in rows if None not in row[_FROM_FILES]], "have no prediction", left_out)


def _keep(rows: list[Row], kept: list[Row], reason: str, left_out: dict[str, int]) -> list[Row]:
    if not kept:
        raise ValueError(f"Nothing is left to score, since all {len(rows):,} rows {reason}: check data and options.")
    if len(kept) < len(rows):
        left_out[reason] = len(rows) - len(kept)
    return kept


def _from_files(rows: list[Row]) -> list[list[Prediction]]:
    return [list(system) for system in zip(*(row[_FROM_FILES] for row in rows), strict=True)]


def _checked_default_scheme(request: Evaluation, rows: list[Row]) -> str | None:
    system_labels = [load_config(model).label_names for model in request.models]
    system_labels += [labels_of_file(system, rows) for system in _from_files(rows)]
    scheme = default_scheme(rows, system_labels)
    for labels in system_labels if scheme is None else ():
        if unknown := sorted({row["label"] for row in rows}.difference(labels)):
            raise ValueError(f"Unknown label {unknown[0]!r} in the data: the model's labels are {', '.join(labels)}.")
    return scheme


def _folded(rows: list[Row], scheme: str | None) -> list[Row]:
    return rows if scheme is None else fold_rows(rows, scheme)


def _stances(request: Evaluation, rows: list[Row], scheme: str | None) -> list[list[Prediction]]:
    if request.models:
        return [predict_stances(model, rows, scheme, request.precision, request.device) for model in request.models]
    if scheme is None:
        return _from_files(rows)
    systems = []
    for path, system in zip(request.predictions, _from_files(rows), strict=True):
        try:
            systems.append([fold_prediction(prediction, scheme) for prediction in system])
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
    return systems


def _verdicts(request: Evaluation, rows: list[Row]) -> tuple[list[Row], list[list[Prediction]]]:
    """The rows and the predictions, with labels in lower case as MultiFC has them."""
    if request.scheme:
        raise ValueError("Verdicts are scored on each site's own scale: leave out --scheme.")
    systems = [predict_verdicts(model, rows, request.precision, request.device) for model in request.models]
    rows = [row | {"label": row["label"].lower(), "site": row.get("site") or "default"} for row in rows]
    return rows, [
        [replace(each, label=each.label.lower()) for each in system] for system in systems or _from_files(rows)
    ]


def _commonest_labels(rows: list[Row], by_site: bool) -> dict[str | None, str]:
    counts: dict[str | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        counts[row["site"] if by_site else None][row["label"]] += 1
    return {site: labels.most_common(1)[0][0] for site, labels in counts.items()}
