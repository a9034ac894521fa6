"""Which posts to read next."""

from collections.abc import Iterator
from itertools import cycle, islice

import numpy as np

from ..folder.reviews import DOUBTFUL, FAR_REACHING, RANDOM
from .state import ReviewState

_TURNS = (FAR_REACHING, RANDOM, DOUBTFUL, RANDOM)


def doubt(probabilities: np.ndarray) -> np.ndarray:
    """Highest where the two likeliest sides are level."""
    ranked = np.sort(probabilities, axis=1)
    return ranked[:, -2] - ranked[:, -1]


def review_queue(state: ReviewState, claim: int | None = None) -> Iterator[tuple[int, str]]:
    """The index of each pair that is unread or of unknown side, and why it is offered. Of exact copies there is one."""
    wanted = state.is_open & (claim is None or state.claims == claim)
    unread = state.by_lot[wanted[state.by_lot]]
    if not len(unread):
        return
    reach = (np.bincount(state.groups) - 1)[state.groups[unread]] + state.reach[unread].astype(float)
    if "irrelevant" in state.labels:  # else one popular post would be offered for every claim
        reach *= 1 - state.probabilities[unread, state.labels.index("irrelevant")]
    queues = {
        RANDOM: iter(unread),
        DOUBTFUL: iter(unread[np.argsort(-doubt(state.sides[unread]), kind="stable")]),
        FAR_REACHING: iter(unread[np.argsort(-reach, kind="stable")][: np.count_nonzero(reach > 0)]),
    }
    offered: set[int] = set()

    def next_of(reason: str) -> tuple[int, str] | None:
        return next(((int(index), reason) for index in queues[reason] if state.groups[index] not in offered), None)

    for turn in islice(cycle(_TURNS), len(state.reviews) % len(_TURNS), None):
        if (offer := next_of(turn) or next_of(DOUBTFUL)) is None:
            return
        offered.add(state.groups[offer[0]])
        yield offer
