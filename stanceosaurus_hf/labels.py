"""Stance label schemes, and how labels and probabilities of one fold into another."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

STANCES = ("irrelevant", "supporting", "refuting", "discussing", "querying")
SIDES = LEANINGS = ("supporting", "refuting", "other")
UNKNOWN_SIDE = "unknown"  # in counts: a person said only that the post discusses the claim
SCHEMES: dict[str, tuple[str, ...]] = {
    "5-way": STANCES,
    "4-way": STANCES[1:],  # RumourEval has no irrelevant class: such posts are comments there.
    "3-way": LEANINGS,  # A discussing post counts for the side it leans to.
    "3-way-explicit": LEANINGS,  # Leanings are ignored, as in Emergent.
    "2-way": LEANINGS[:2],
}
_RUMOUREVAL_NAMES = {"support": "supporting", "deny": "refuting", "query": "querying", "comment": "discussing"}


def canonical_label(name: str) -> str:
    """The standard spelling of a stance; a label of the user's own is only stripped."""
    stripped = str(name).strip()
    plain = unicodedata.normalize("NFKC", stripped).lower().rstrip(". ")
    standard = _RUMOUREVAL_NAMES.get(plain, plain)
    return standard if standard in STANCES + LEANINGS else stripped


def scheme_labels(scheme: str) -> tuple[str, ...]:
    if scheme not in SCHEMES:
        raise ValueError(f"Unknown label scheme {scheme!r}: choose one of {', '.join(SCHEMES)}.")
    return SCHEMES[scheme]


def scheme_of(labels: Sequence[str]) -> str | None:
    """The scheme that has exactly these labels, or None for labels of the user's own."""
    return next((scheme for scheme, names in SCHEMES.items() if set(names) == set(labels)), None)


def fold_label(label: str, scheme: str, leaning: str | None = None) -> str | None:
    """The label's name under `scheme`, or None where the scheme has no place for it."""
    names = scheme_labels(scheme)
    label = canonical_label(label)
    if label in names:
        return label
    if scheme == "2-way" and label in STANCES + LEANINGS:
        return None
    if label not in STANCES:
        raise ValueError(f"Unknown label {label!r}: the {scheme} labels are {', '.join(names)}.")
    if scheme == "4-way":
        return "discussing"
    if scheme == "3-way" and label == "discussing" and leaning and canonical_label(leaning) in LEANINGS:
        return canonical_label(leaning)
    return "other"


def known_side(stance: str | None, leaning: str | None) -> str | None:
    """None for a label of the user's own, and for a discussing post whose leaning is not known."""
    if stance not in STANCES + SIDES or stance == "discussing" and leaning not in LEANINGS:
        return None
    return fold_label(str(stance), "3-way", leaning)


def has_sides(labels: Sequence[str]) -> bool:
    return bool(labels) and set(labels) <= {*STANCES, *SIDES}


def answer_labels(labels: Sequence[str]) -> list[str]:
    """What a reviewer chooses from. Discussing would leave the side open, so `other` takes its place."""
    return ["other" if label == "discussing" and has_sides(labels) else label for label in labels]


def fine_classes(labels: Sequence[str], with_leanings: bool) -> list[tuple[str, str | None]]:
    """A model's classes as (label, leaning), with discussing split in three where the model has leanings."""
    split = {"discussing": LEANINGS} if with_leanings else {}
    return [(label, leaning) for label in labels for leaning in split.get(label, [None])]


def fold_probabilities(
    probabilities: np.ndarray, labels: Sequence[str], scheme: str, leanings: np.ndarray | None = None
) -> np.ndarray:
    """Probabilities over `labels` as probabilities over the scheme's labels.

    `leanings` holds each row's probabilities over `LEANINGS`; the 3-way scheme shares out discussing by them.
    """
    names = scheme_labels(scheme)
    folded = np.zeros((len(probabilities), len(names)))
    for column, label in zip(np.asarray(probabilities).T, labels, strict=True):
        if scheme == "3-way" and label == "discussing" and leanings is not None:
            folded += column[:, None] * leanings
        elif (name := fold_label(label, scheme)) is not None:
            folded[:, names.index(name)] += column
    return folded / folded.sum(axis=1, keepdims=True).clip(min=np.finfo(float).tiny)


def fold_rows(rows: Sequence[dict[str, Any]], scheme: str) -> list[dict[str, Any]]:
    """The rows labelled under `scheme`, without those it has no place for."""
    if scheme == "3-way":
        _require_leanings(rows)
    folded = [row | {"label": fold_label(row["label"], scheme, row.get("leaning"))} for row in rows]
    return [row for row in folded if row["label"] is not None]


def _require_leanings(rows: Sequence[dict[str, Any]]) -> None:
    discussing = [row for row in rows if row["label"] == "discussing" and row.get("domain") == "stanceosaurus"]
    if discussing and not any(row.get("leaning") for row in discussing):
        raise ValueError(
            "These rows have no 3-way labels: Stanceosaurus's Hindi files hold the stance in the leaning column, "
            "so the leanings of discussing posts are lost. Use 5-way."
        )


def result_columns(labels: Sequence[str]) -> list[str]:
    """What a stance model says of a post, but for its `warning`."""
    probabilities = [f"p_{label}" for label in labels]
    return ["stance", "confidence", *probabilities, "needs_review", "leaning", "model", "side", "side_confidence"]
