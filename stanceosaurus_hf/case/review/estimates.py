"""A case's corrected counts, and what more reviews would buy."""

from bisect import bisect_left
from dataclasses import dataclass
from math import ceil

import numpy as np

from ...report.tally import excerpt
from .counts import SMALLEST_SAMPLE, UNREAD, Plan, Population
from .queue import reviews_holding
from .state import NO_LOT, ReviewState

_CLAIM_CHARACTERS = 200


@dataclass(frozen=True)
class Estimate:
    """How many of a claim's posts take each side: a count, and the ends of its 95% interval."""

    claim: str | None  # None: all claims together
    counts: dict[str, tuple[int, int, int]]
    posts: int  # that the counts cover
    sample: int  # of those, the ones in the random sample
    later: int  # added since, with too few random reviews to be covered
    number: int | None = None  # the claim's
    is_census: bool = False  # every post has been read, so only open answers leave room

    @property
    def margin(self) -> int:
        """Half the widest interval."""
        return ceil(max(high - low for _, low, high in self.counts.values()) / 2)

    def __str__(self) -> str:
        counts = " and ".join(
            f"{count:,} {label}" + ("" if self.is_census and low == high else f" ({low:,} to {high:,})")
            for label, (count, low, high) in self.counts.items()
        )
        about = (
            "All claims" if self.claim is None else f"Claim {self.number}, “{excerpt(self.claim, _CLAIM_CHARACTERS)}”"
        )
        how = "all were read" if self.is_census else f"95% intervals from a sample of {self.sample:,}"
        later = f" This leaves out {self.later:,} added since, which need random reviews." if self.later else ""
        return f"{about}: {counts} of {self.posts:,} posts; {how}.{later}"


def estimates(state: ReviewState) -> list[Estimate]:
    """For all claims together, and for each one that has a large enough sample."""
    reviewed = np.unique(state.claims[state.side_truth != UNREAD]).tolist()
    return list(filter(None, (estimate(state, claim) for claim in (None, *reviewed))))


def estimate(state: ReviewState, claim: int | None = None, among: np.ndarray | None = None) -> Estimate | None:
    """Up to the latest addition that the sample has caught up with: it says nothing of posts it could not draw.

    `among` is a mask of the state's pairs. It must not depend on their reviews.
    """
    pairs = _chosen(state, claim, among)
    if not (state.counted and len(pairs)):
        return None
    population, additions = state.population(pairs), state.additions[pairs]
    if (population.truth == UNREAD).any():
        if (latest := _latest_sampled(population, additions)) is None:
            return None
        population = population[additions <= latest]
    posts, is_census = len(population.truth), not (population.truth == UNREAD).any()
    counts = {side: population.count(index) for side, index in state.counted.items()}
    text = None if claim is None else state.stored_claims[claim].claim.text
    return Estimate(text, counts, posts, int(population.sample().sum()), len(pairs) - posts, claim, is_census)


def _chosen(state: ReviewState, claim: int | None, among: np.ndarray | None) -> np.ndarray:
    pairs = state.by_lot(claim)
    return pairs if among is None else pairs[among[pairs]]


def _latest_sampled(population: Population, additions: np.ndarray) -> int | None:
    # Of an addition's gaps in a stratum only the first matters, which keeps a case with many additions quick.
    gaps, kept = np.flatnonzero(population.gaps), ~population.gaps
    kinds = additions[gaps] * (population.strata.max() + 1) + population.strata[gaps]
    kept[gaps[np.unique(kinds, return_index=True)[1]]] = True
    population, additions = population[kept], additions[kept]
    for addition in np.unique(additions[additions != NO_LOT])[::-1]:
        if population[additions <= addition].sample_size() >= SMALLEST_SAMPLE:
            return int(addition)
    return None


def reviews_needed(
    state: ReviewState, margin: float | None = None, claim: int | None = None, among: np.ndarray | None = None
) -> int:
    """About how many more reviews of these posts bring each count within `margin` posts, or give a first estimate.

    It is never more than are left to read, though open answers may keep an interval wider even then.
    """
    if margin is not None and not margin >= 0:
        raise ValueError(f"a margin of {margin} is impossible; give a number of posts, such as 50")
    pairs = _chosen(state, claim, among)
    pairs = pairs[state.additions[pairs] != NO_LOT]
    if not (state.counted and len(pairs)):
        return 0
    population, mask = state.population(pairs), np.zeros(len(state.posts), bool)
    mask[pairs] = True
    found, size = estimate(state, claim, mask), population.sample_size()
    found = None if found is None or found.later else found
    if found and (margin is None or found.margin <= margin):
        return 0
    wanted = SMALLEST_SAMPLE
    if margin is not None:
        plan = Plan(state.chances[pairs][:, list(state.counted.values())], state.strata[pairs])
        scale = plan.correction(found.margin, population.sample()) if found and size else 1
        sizes = range(SMALLEST_SAMPLE, len(pairs))
        wanted += bisect_left(sizes, True, key=lambda size: scale * plan.margin(size) <= margin)
    left = int(np.count_nonzero(np.bincount(state.groups[pairs[state.is_open[pairs]]])))
    return min(reviews_holding(state, max(wanted - size, 1)), left)
