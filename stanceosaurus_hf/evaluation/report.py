"""Every figure of an evaluation, as data that JSON can hold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

import numpy as np

from ..posts.records import Row
from ..posts.values import as_text
from .bootstrap import interval, p_value, resampled_macro_f1, score_interval
from .groups import resampling_groups
from .predictions import Prediction
from .scores import expected_calibration_error, mean_and_deviation, score

AVERAGES = ("macro_f1", "micro_f1", "macro_precision", "macro_recall")


@dataclass
class Outcome:
    """One labelled row, with each system's prediction and the baseline's. `site` is None for a stance."""

    row: Row
    predictions: Sequence[Prediction]
    majority: str
    site: str | None
    against: Sequence[Prediction] = ()  # Those of the system that the others are compared with.

    def name(self, label: str) -> str:
        """Each site's labels are classes of their own."""
        return label if self.site is None else f"{self.site}: {label}"


@dataclass
class Resampling:
    column: str | None
    resamples: int
    seed: int


def build_report(
    outcomes: list[Outcome],
    label_order: Sequence[str],
    by: Sequence[str],
    resampling: Resampling,
    averaged: Sequence[str],
) -> dict[str, Any]:
    """`averaged` are the classes of F_avg, which is left out where there are none."""
    report, scores = _summary(outcomes, resampling, averaged)
    classes = _in_order({outcome.name(outcome.row["label"]) for outcome in outcomes}, label_order)
    report["per_class"] = {
        name: {"support": scores[0]["per_class"][name]["support"]}
        | {
            measure: mean_and_deviation([each["per_class"][name][measure] for each in scores])
            for measure in ("precision", "recall", "f1")
        }
        for name in classes
    }
    report["calibration_error"] = mean_and_deviation(_calibration_errors(outcomes))
    report["confusion"] = [_confusion(part, label_order) for part in _split(outcomes, None).values()]
    report["breakdowns"] = {
        column: {value: _summary(part, resampling, averaged)[0] for value, part in _split(outcomes, column).items()}
        for column in by
    }
    return report


def _summary(
    outcomes: list[Outcome], resampling: Resampling, averaged: Sequence[str]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The averages over all systems, and each system's own scores."""
    gold = [outcome.name(outcome.row["label"]) for outcome in outcomes]
    unit, groups = resampling_groups([outcome.row for outcome in outcomes], resampling.column)
    sites = None if outcomes[0].site is None else [outcome.site for outcome in outcomes]
    with_intervals = {"macro_f1": (), "f_avg": averaged} if averaged else {"macro_f1": ()}
    averages = list(dict.fromkeys([*AVERAGES, *with_intervals]))
    resample = partial(
        resampled_macro_f1, gold=gold, groups=groups, sites=sites, resamples=resampling.resamples, seed=resampling.seed
    )

    def scored(predictions: list[Sequence[Prediction]]) -> tuple[list[dict[str, Any]], dict[str, np.ndarray]]:
        named = ([outcome.name(each.label) for each in row] for outcome, row in zip(outcomes, predictions, strict=True))
        systems = list(zip(*named, strict=True))
        resampled = {
            name: np.mean([resample(predicted, average_over=classes) for predicted in systems], axis=0)
            for name, classes in with_intervals.items()
        }
        return [score(predicted, gold, sites, average_over=averaged) for predicted in systems], resampled

    scores, resampled = scored([outcome.predictions for outcome in outcomes])
    majority = score([outcome.name(outcome.majority) for outcome in outcomes], gold, sites, average_over=averaged)
    summary: dict[str, Any] = {name: mean_and_deviation([each[name] for each in scores]) for name in averages}
    for name, values in resampled.items():
        summary[name]["interval"] = score_interval(values)
    if averaged:
        summary["f_avg"]["classes"] = list(averaged)
    summary["majority"] = {name: majority[name] for name in averages}
    if outcomes[0].against:
        other_scores, other_resampled = scored([outcome.against for outcome in outcomes])
        differences = {name: values - other_resampled[name] for name, values in resampled.items()}
        summary["comparison"] = _comparison(scores, other_scores, differences)
    return {"rows": len(outcomes), "groups": len(set(groups)), "group_unit": unit} | summary, scores


def _comparison(
    own: list[dict[str, Any]], against: list[dict[str, Any]], resampled: dict[str, np.ndarray]
) -> dict[str, Any]:
    """From each side's scores, one for each seed, and by measure the paired difference on each resample."""

    def difference(measure: str, label: str | None = None) -> dict[str, Any]:
        ours, theirs = (
            fmean((scores if label is None else scores["per_class"][label])[measure] for scores in side)
            for side in (own, against)
        )
        return {"against": theirs, "difference": ours - theirs}

    def tested(differences: np.ndarray) -> dict[str, Any]:
        differences = differences.round(12)  # Seeds that are averaged in another order still tie.
        return {"interval": interval(differences), "p_value": p_value(differences)}

    classes = [name for name, scores in own[0]["per_class"].items() if scores["support"]]
    return {
        **{measure: difference(measure) | tested(differences) for measure, differences in resampled.items()},
        "micro_f1": difference("micro_f1"),
        "per_class": {name: difference("f1", name) for name in classes},
    }


def _calibration_errors(outcomes: list[Outcome]) -> list[float]:
    if any(prediction.confidence is None for outcome in outcomes for prediction in outcome.predictions):
        return []
    confidence = np.array([[prediction.confidence for prediction in each.predictions] for each in outcomes])
    right = np.array([[prediction.label == each.row["label"] for prediction in each.predictions] for each in outcomes])
    return [expected_calibration_error(*system) for system in zip(confidence.T, right.T, strict=True)]


def _confusion(outcomes: list[Outcome], label_order: Sequence[str]) -> dict[str, Any]:
    """`counts[true][predicted]`, as the mean over the systems."""
    systems = [
        Counter((outcome.row["label"], outcome.predictions[index].label) for outcome in outcomes)
        for index in range(len(outcomes[0].predictions))
    ]
    labels = _in_order({label for pairs in systems for pair in pairs for label in pair}, label_order)
    counts = [[fmean(pairs[true, predicted] for pairs in systems) for predicted in labels] for true in labels]
    return {"site": outcomes[0].site, "labels": labels, "counts": counts}


def _split(outcomes: list[Outcome], column: str | None) -> dict[str, list[Outcome]]:
    """By a column's value, or else by site; the largest part first."""
    parts = defaultdict(list)
    for outcome in outcomes:
        parts[as_text(outcome.site if column is None else outcome.row.get(column))].append(outcome)
    return dict(sorted(parts.items(), key=lambda part: (-len(part[1]), part[0])))


def _in_order(labels: set[str], order: Sequence[str]) -> list[str]:
    return [label for label in order if label in labels] + sorted(labels.difference(order))
