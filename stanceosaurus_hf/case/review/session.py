"""One sitting at the review page: what to show next, and what each key does."""

from pathlib import Path
from typing import Any

import numpy as np

from ..folder.claims import active_claims, find_claim
from ..folder.database import Folder, reading
from ..folder.posts import shown_id, stored_post
from ..folder.reviews import DOUBTFUL, FAR_REACHING, PAGE, RANDOM, Review, save_reviews, undo_review
from .queue import review_queue
from .state import ReviewState

_REVIEWS_BETWEEN_LESSONS = 20


class Session:
    def __init__(self, path: Path, claim: str | int | None = None) -> None:
        self._path = path
        self._undone: Review | None = None
        with reading(path) as folder:
            self._claim = None if claim is None else find_claim(folder, claim).number
            self._load(folder)
        if not self._state.names or not self._state.labels:
            raise ValueError(f"{path} has nothing to review; add posts and claims with `stanceosaurus case add`")

    def _load(self, folder: Folder) -> None:
        self._version, self._state = _version(folder), ReviewState(folder)
        self._claims = {stored.number: stored for stored in active_claims(folder)}
        self._learn(folder)

    def _learn(self, folder: Folder) -> None:
        self._state.learn(folder)
        self._learnt_from = len(self._state.reviews)

    def _catch_up(self, folder: Folder) -> None:
        """With other commands and other pages."""
        if _version(folder) != self._version:
            self._load(folder)
        self._state.take_reviews(folder)
        if abs(len(self._state.reviews) - self._learnt_from) >= _REVIEWS_BETWEEN_LESSONS:
            self._learn(folder)

    def view(self) -> dict[str, Any]:
        """What the page's template needs."""
        with reading(self._path) as folder:
            self._catch_up(folder)
            state, offer = self._state, self._next_offer()
            wanted = state.side_truth if self._claim is None else state.side_truth[state.claims == self._claim]
            on_page = [(number, review) for number, review in state.reviews.items() if review.source == PAGE]
            only = self._claim or (next(iter(self._claims)) if len(self._claims) == 1 else 0)
            return {
                "name": self._path.resolve().name,
                "labels": state.answers,
                "answers": len(state.reviews),
                "labelled": int(np.count_nonzero(wanted >= 0)),
                "total": len(wanted),
                "last": on_page[-1] if on_page else None,
                "gains": state.gains,
                "estimate": state.estimate(self._claims.get(only)),
                "offer": offer and self._describe(folder, *offer),
            }

    def _next_offer(self) -> tuple[int, str] | None:
        undone, state = self._undone, self._state
        index = state.places.get((undone.post, undone.claim)) if undone else None
        if undone and index is not None and state.side_truth[index] < 0:
            return index, undone.offered_as
        return next(review_queue(state, self._claim), None)

    def _describe(self, folder: Folder, index: int, reason: str) -> dict[str, Any]:
        state = self._state
        post = stored_post(folder, number := int(state.posts[index]))
        return {
            "post": post.fields | {"id": shown_id(folder, number, post)},
            "claim": self._claims[state.claims[index]].claim,
            "reason": reason,
            "copies": int(np.count_nonzero(state.groups == state.groups[index])),
            "pair": "-".join(part.hex() for part in state.names[index]),
        }

    def answer(self, pair: str, label: str, reason: str) -> None:
        """An empty label means that the reader cannot tell. The answer is on disk when this returns."""
        names = [bytes.fromhex(part) for part in pair.split("-")]
        if len(names) != 3 or label not in ("", *self._state.answers) or reason not in (RANDOM, DOUBTFUL, FAR_REACHING):
            raise ValueError("that is not an answer of this page")
        with reading(self._path) as folder:
            save_reviews(folder, [Review(names[0], names[1], names[2], label or None, reason)])
        self._undone = None

    def undo(self, number: int) -> None:
        """By the review's number, so that a form that is sent twice undoes only one."""
        if (review := self._state.reviews.get(number)) is not None:
            with reading(self._path) as folder:
                undo_review(folder, number)
            self._undone = review


def _version(folder: Folder) -> tuple[Any, ...]:
    """Changes whenever the pairs or their scores do."""
    queries = ("max(number) FROM additions", "max(number) FROM scores", "count(*) FROM pairs WHERE score IS NULL")
    return *(folder.value(f"SELECT {query}") for query in queries), folder.value("SELECT max(rowid) FROM pairs")
