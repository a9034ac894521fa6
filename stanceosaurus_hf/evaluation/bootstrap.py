"""A 95% interval for macro-F1. Posts about one claim err together, so whole groups are resampled, not rows."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .scores import Labels, score

RESAMPLES = 2000
# With fewer groups the resamples are nearly all alike, and the interval would be falsely narrow.
FEWEST_GROUPS = 5
_DRAWS_AT_ONCE = 2_000_000


def score_with_interval(
    predicted: Labels, gold: Labels, groups: Labels | None = None, resamples: int = RESAMPLES, seed: int = 0
) -> dict[str, Any]:
    """The scores of `score`, and macro-F1's `interval`. `groups` names each row's claim or thread."""
    scores = score(predicted, gold)
    return scores | {"interval": interval(resampled_macro_f1(predicted, gold, groups, None, resamples, seed))}


def resampled_macro_f1(
    predicted: Labels,
    gold: Labels,
    groups: Labels | None = None,
    sites: Labels | None = None,
    resamples: int = RESAMPLES,
    seed: int = 0,
    average_over: Labels = (),
) -> np.ndarray:
    """`score`'s macro-F1 on each resample; empty where there are too few groups. Each site keeps its size.

    The same groups and seed give the same resamples, so two systems' results can be subtracted or averaged.
    With `average_over`, the score is F_avg.
    """
    if resamples < 1 or seed < 0:
        raise ValueError(f"The bootstrap needs 1 or more resamples and a seed from 0 up, not {resamples} and {seed}.")
    if any(len(values) != len(gold) for values in (predicted, groups, sites) if values is not None):
        raise ValueError("Predictions, labels and groups must be equally long.")
    site_ids = np.zeros(len(gold), dtype=int) if sites is None else _numbered(sites)
    group_ids = _numbered(list(zip(site_ids, range(len(gold)) if groups is None else groups, strict=True)))
    group_count = len(set(group_ids))
    if group_count < FEWEST_GROUPS:
        return np.empty(0)
    class_ids = _numbered([*gold, *predicted, *average_over])
    gold_ids, predicted_ids, averaged_ids = np.split(class_ids, [len(gold), 2 * len(gold)])
    class_count = class_ids.max() + 1

    def by_group(classes: np.ndarray, counted: np.ndarray) -> csr_array:
        return csr_array((counted.astype(float), (group_ids, classes)), shape=(group_count, class_count))

    every_row = np.ones(len(gold))
    actual, guessed = by_group(gold_ids, every_row), by_group(predicted_ids, every_row)
    right = by_group(gold_ids, gold_ids == predicted_ids)
    groups_by_site = [np.unique(group_ids[site_ids == site]) for site in np.unique(site_ids)]
    class_in_site = np.zeros((class_count, site_ids.max() + 1))
    class_in_site[gold_ids, site_ids] = class_in_site[predicted_ids, site_ids] = 1

    random = np.random.default_rng(seed)
    step = max(1, _DRAWS_AT_ONCE // group_count)
    results = []
    for start in range(0, resamples, step):
        draws = np.zeros((min(step, resamples - start), group_count))  # How often each group is drawn.
        for members in groups_by_site:
            draws[:, members] = random.multinomial(len(members), np.ones(len(members)) / len(members), len(draws))
        in_gold, in_predicted = draws @ actual, draws @ guessed
        scored_classes = in_gold > 0 if sites is None else in_gold + in_predicted > 0
        f1 = 2 * (draws @ right) / (in_gold + in_predicted).clip(min=1)
        by_site = f1 @ class_in_site / (scored_classes @ class_in_site)
        results.append((f1[:, averaged_ids] if average_over else by_site).mean(axis=1))
    return np.concatenate(results)


def interval(resampled: np.ndarray) -> list[float] | None:
    return np.percentile(resampled, [2.5, 97.5]).tolist() if len(resampled) else None


def score_interval(resampled: np.ndarray) -> list[float] | None:
    """None too where resampling moves nothing, as when every row is right: "100 to 100" would claim certainty."""
    bounds = interval(resampled)
    return None if bounds is None or np.isclose(bounds[0], bounds[1]) else bounds


def p_value(differences: np.ndarray) -> float | None:
    """Two-sided, from the difference between two systems on each resample."""
    on_rarer_side = int(min((differences <= 0).sum(), (differences >= 0).sum()))
    return min(1.0, 2 * (on_rarer_side + 1) / (len(differences) + 1)) if len(differences) else None


def _numbered(values: Labels) -> np.ndarray:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=int)
