"""How many posts take a side, by prediction-powered inference: the model's count, corrected by a random sample.

Each pair of post and claim has a fixed stratum and a fixed random lot, and the random reviews go through each stratum
in the order of the lots. So a stratum's pairs up to the last one drawn are a simple random sample of it, however else
some of them came by their labels, and each had a known chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from scipy.special import betaincinv

UNREAD, SKIPPED = -1, -2  # in place of a label's index
NOBODY, PICKED, AT_RANDOM = range(3)  # how a pair was handed to someone who has not answered yet
SMALLEST_SAMPLE = 20
_TAIL = 0.025
_UNSEEN_ERRORS = 3.0  # the rule of three: a sample that shows no error may well have been due that many
_UNSEEN_IN_STRATA = 0.25  # fewer, as each stratum allows for its own
_JEFFREYS_AT_NONE = 2.5  # the upper end, in posts of the sample, where it holds none
_LEAST_ERROR = 0.01  # how often the model is expected to be wrong where it is sure
_FEARED_ERROR = 0.03  # how much more often it may be, which such pairs get enough reviews to show


@dataclass(frozen=True)
class Population:
    """Pairs in the order of their lots."""

    probabilities: np.ndarray  # the plain model's, which owe nothing to the sample
    truth: np.ndarray
    drawn: np.ndarray  # whether the pair was offered at random, and answered
    groups: np.ndarray  # the same for exact copies
    strata: np.ndarray
    handed_out: np.ndarray
    ruled_out: np.ndarray  # by label, as `probabilities`: those that nobody gave a disputed pair

    @classmethod
    def of(
        cls, probabilities: np.ndarray, truth: np.ndarray, drawn: np.ndarray, groups: np.ndarray, strata: np.ndarray
    ) -> "Population":
        """With no dispute, and nothing handed out."""
        return cls(
            probabilities, truth, drawn, groups, strata, np.zeros_like(strata), np.zeros_like(probabilities, bool)
        )

    def __getitem__(self, chosen: np.ndarray) -> "Population":
        """Takes a mask or places."""
        if chosen.dtype == bool and chosen.all():
            return self
        places = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return Population(*(getattr(self, each.name).take(places, 0) for each in fields(self)))

    @property
    def gaps(self) -> np.ndarray:
        """Where a sample ends. It goes past an edited post, and one that someone is still to answer."""
        return (self.truth == UNREAD) & ~self.drawn & (self.handed_out == NOBODY)

    def sample(self) -> np.ndarray:
        """A sheet that has not come back says nothing of its posts, so its random rows are left out."""
        chosen, gaps, unread = np.zeros(len(self.truth), bool), self.gaps, self.truth == UNREAD
        for pairs in _by_stratum(self.strata):
            if unread[pairs].any():
                pairs = pairs[: np.flatnonzero(gaps[pairs]).min(initial=len(pairs))]
                pairs = pairs[: np.flatnonzero(self.drawn[pairs]).max(initial=-1) + 1]
            chosen[pairs] = True
        return chosen & ~(unread & (self.handed_out == AT_RANDOM))

    def sample_size(self) -> int:
        """0 unless some of it was drawn at random."""
        sample = self.sample()
        return int(np.count_nonzero(sample)) if self.drawn[sample].any() else 0

    def count(self, label: int) -> tuple[int, int, int]:
        """The estimate, and the ends of its 95% interval."""
        has_label, may_have = self.truth == label, (self.truth < 0) & ~self.ruled_out[:, label]
        chances, (sampled, rest) = self.probabilities[:, label], self._parts
        count, low, high = (
            _estimate(truth, chances, sampled)[end] + truth[rest].sum()
            for end, truth in enumerate((np.where(may_have, chances, has_label), has_label, has_label | may_have))
        )
        ends = np.array([round(count), min(low, count), max(high, count)])
        count, low, high = ends.clip(has_label.sum(), has_label.sum() + may_have.sum())
        return int(count), int(np.floor(low)), int(np.ceil(high))

    @cached_property
    def _parts(self) -> tuple[list[tuple[np.ndarray, np.ndarray]], np.ndarray]:
        """Each stratum that has a sample, with it; and a mask of the pairs that need no estimate or cannot have one."""
        sizes, sample, rest = np.bincount(self.groups)[self.groups], self.sample(), np.ones(len(self.truth), bool)
        exact = sizes > sizes[self.truth < 0].max(initial=0)  # more copied than any unreviewed post
        strata = [pairs[~exact[pairs]] for pairs in _by_stratum(self.strata)]
        sampled = [(pairs, pairs[sample[pairs]]) for pairs in strata if sample[pairs].any()]
        for pairs, _ in sampled:
            rest[pairs] = False
        return sampled, rest


def _by_stratum(strata: np.ndarray) -> list[np.ndarray]:
    return [np.flatnonzero(strata == stratum) for stratum in np.flatnonzero(np.bincount(strata))]


def _risk(chances: np.ndarray) -> float:
    """The variance of the errors that the model expects of itself."""
    return float((chances * (1 - chances)).mean()) + _LEAST_ERROR


def _claims_on_the_sample(chances: np.ndarray, strata: list[np.ndarray]) -> np.ndarray:
    """Neyman's allocation. `chances` has a column for each label that is counted."""
    return np.array([len(pairs) * np.sqrt(_risk(chances[pairs]) + _FEARED_ERROR) for pairs in strata])


def drawing_order(chances: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Of pairs in the order of their lots. The strata take turns, by how much a review narrows the interval."""
    turns, by_stratum = np.empty(len(strata)), _by_stratum(strata)
    for pairs, weight in zip(by_stratum, _claims_on_the_sample(chances, by_stratum), strict=True):
        turns[pairs] = (np.arange(len(pairs)) + 1e-9) / weight
    return np.argsort(turns, kind="stable")


def _estimate(
    truth: np.ndarray, chances: np.ndarray, strata: Sequence[tuple[np.ndarray, np.ndarray]]
) -> tuple[float, float, float]:
    """From each stratum's pairs, and those of them that are in the sample. The estimator is PPI++'s, stratified."""
    if not strata:
        return 0, 0, 0
    sizes, taken = (np.array([len(stratum[part]) for stratum in strata]) for part in (0, 1))
    found, expected = ([values[sample].astype(float) for _, sample in strata] for values in (truth, chances))
    deviations, spreads = ([each - each.mean() for each in values] for values in (found, expected))
    weights = sizes / taken

    def weighted(ones: list[np.ndarray], others: list[np.ndarray]) -> float:
        return weights @ [one @ other for one, other in zip(ones, others, strict=True)]

    trust = np.clip(weighted(deviations, spreads) / max(weighted(spreads, spreads), 1e-9), 0, 1)
    plain = sizes @ [each.mean() for each in found] / sizes.sum()
    missed = sizes @ [chances[pairs].mean() - chances[sample].mean() for pairs, sample in strata] / sizes.sum()
    share = float(np.clip(plain + trust * missed, 0, 1))
    errors = [one - trust * other for one, other in zip(deviations, spreads, strict=True)]
    for lone in np.flatnonzero(taken == 1):  # which has no others to differ from
        errors[lone] = found[lone] - expected[lone]
    low, high = _interval(
        share,
        sizes,
        taken,
        np.array([each.mean() for each in found]),
        np.array([each @ each for each in errors]) * (taken / np.maximum(taken - 1, 1) if len(strata) > 1 else 1),
        np.array([_risk(chances[pairs]) for pairs, _ in strata]),
    )
    return share * sizes.sum(), low, high


def _interval(
    share: float, sizes: np.ndarray, taken: np.ndarray, shares: np.ndarray, errors: np.ndarray, risks: np.ndarray
) -> tuple[float, float]:
    """In posts, from each stratum's share in its sample, and its sum of squared errors.

    A normal interval is too short for a rare label in a small sample. So this is a binomial one, at the size of a
    simple sample that would give the same variance without the model. The unseen errors go where it expects some.
    A large stratum can hide many posts from its few reviews, so each end also reaches as far as one stratum's would.
    """
    total, is_stratified = sizes.sum(), len(sizes) > 1
    weights, unsampled = sizes / taken * taken.sum() / total, np.maximum(1 - taken / sizes, 1e-9)
    unseen = (_UNSEEN_IN_STRATA if is_stratified else _UNSEEN_ERRORS) * taken * risks / (taken @ risks)
    deviations = taken * (shares * (1 - shares) + (shares - sizes @ shares / total) ** 2)
    effective = taken.sum() * (weights @ (deviations + unseen)) / (weights**2 * unsampled @ (errors + unseen))
    hits, misses = share * effective, (1 - share) * effective
    prior = 0.5 * is_stratified  # Jeffreys's interval, or Clopper and Pearson's where counts are whole
    low = betaincinv(hits + prior, misses + 1 - prior, _TAIL) if hits else 0
    high = betaincinv(hits + 1 - prior, misses + prior, 1 - _TAIL) if misses else 1
    hidden = is_stratified * np.minimum(_JEFFREYS_AT_NONE * sizes / taken * np.sqrt(unsampled), sizes - taken) / total
    return total * min(low, share - max(hidden * shares)), total * max(high, share + max(hidden * (1 - shares)))


class Plan:
    """What a sample of some size would give, if the model erred as often as it expects to."""

    def __init__(self, chances: np.ndarray, strata: np.ndarray) -> None:
        self._by_stratum = by_stratum = _by_stratum(strata)
        self._sizes = np.array(list(map(len, by_stratum)))
        self._weights = _claims_on_the_sample(chances, by_stratum)
        self._means = np.array([chances[pairs].mean(0) for pairs in by_stratum]).T
        self._risks = np.array([[_risk(column[pairs]) for pairs in by_stratum] for column in chances.T])

    def margin(self, size: int) -> float:
        """Half the widest interval."""
        taken = np.zeros(len(self._sizes))
        for _ in self._sizes:  # what a stratum has no pairs for goes to the others
            weights = self._weights * (taken < self._sizes)
            taken = np.minimum(taken + (size - taken.sum()) * weights / max(weights.sum(), 1e-9), self._sizes)
        return self._margin(taken)

    def correction(self, margin: int, sample: np.ndarray) -> float:
        """By how much a sample's `margin` exceeds the plan's. One that lacks a stratum says nothing of the model."""
        taken = np.array([sample[pairs].sum() for pairs in self._by_stratum])
        return margin / max(self._margin(taken), 1e-9) if taken.all() else 1

    def _margin(self, taken: np.ndarray) -> float:
        widths = []
        for means, risks in zip(self._means, self._risks, strict=True):
            share = self._sizes @ means / self._sizes.sum()
            low, high = _interval(share, self._sizes, taken, means, taken * (risks - _LEAST_ERROR), risks)
            widths.append(high - low)
        return max(widths) / 2
