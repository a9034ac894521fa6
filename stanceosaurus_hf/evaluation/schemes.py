"""The label scheme to score under, and predictions folded into it."""

from collections.abc import Collection, Sequence

import numpy as np

from ..labels import LEANINGS, SCHEMES, STANCES, canonical_label, fold_label, fold_probabilities, scheme_of
from ..posts.records import Row
from .predictions import Prediction

# What each corpus's makers labelled. Built corpora name all their labels as stances, so those cannot tell.
_CORPUS_SCHEMES = {
    "stanceosaurus": "5-way",
    "rumoureval2019": "4-way",
    "rustance": "4-way",
    "emergent": "3-way-explicit",
    "ans": "3-way-explicit",
    "perspectrum": "2-way",
}
NEITHER = "(neither)"


def default_scheme(rows: Sequence[Row], system_labels: Sequence[Collection[str]]) -> str | None:
    """The data's own scheme, or a system's where that is coarser. None for labels of the user's own."""
    labels = {row["label"] for row in rows}
    if any(scheme_of(list(names)) is None for names in system_labels):
        return None
    corpora = {_CORPUS_SCHEMES.get(row.get("domain") or "") for row in rows}
    own = corpora.pop() if len(corpora) == 1 else None
    if "other" in labels and own != "3-way-explicit":
        own = "3-way"
    candidates = [own or scheme_of(list(labels)) or "5-way", *(scheme_of(list(names)) or "" for names in system_labels)]
    return min(candidates, key=lambda scheme: len(SCHEMES[scheme]))


def labels_of_file(predictions: Sequence[Prediction], rows: Sequence[Row]) -> list[str]:
    """The labels that a file's system could have given, which without probabilities must be inferred."""
    if predictions[0].probabilities:
        return list(predictions[0].probabilities)
    given, true = {prediction.label for prediction in predictions}, {row["label"] for row in rows}
    standard = {*STANCES, *LEANINGS}
    # An odd label on one side only is likelier a slip than a label of the user's own.
    if given - standard and true - standard and given & true:
        return sorted(given | true)
    return list(LEANINGS if "other" in given else STANCES)


def fold_prediction(prediction: Prediction, scheme: str) -> Prediction:
    """Sums the probabilities where there are any, as scoring the model itself would."""
    labels, names = list(prediction.probabilities), SCHEMES[scheme]
    if set(labels) == set(names):
        return prediction
    if scheme == "3-way" and prediction.side_confidence is not None:
        return Prediction(str(fold_label(prediction.label, scheme, prediction.leaning)), prediction.side_confidence)
    if not labels or prediction.probabilities[prediction.label] < max(prediction.probabilities.values()):
        label = fold_label(prediction.label, scheme, prediction.leaning) or NEITHER
        return Prediction(label, prediction.confidence)
    leanings = None
    if prediction.leaning and (leaning := canonical_label(prediction.leaning)) in LEANINGS:
        leanings = np.eye(len(LEANINGS))[[LEANINGS.index(leaning)]]
    (folded,) = fold_probabilities(np.array([[*prediction.probabilities.values()]]), labels, scheme, leanings)
    return Prediction(names[folded.argmax()], float(folded.max()))
