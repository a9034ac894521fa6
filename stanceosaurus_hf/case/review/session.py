"""A case as its reviewers work on it: what to show each next, and what their answers do."""

import copy
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from ...labels import answer_labels, has_sides, known_side
from ...posts.claims import Claim
from ...posts.records import Row
from ...report.sides import reading_order
from ..folder.backup import last_entry
from ..folder.claims import claim_of_pair
from ..folder.database import reading
from ..folder.files import Folder
from ..folder.reviews import (
    REASONS,
    SECOND_OPINION,
    Handout,
    Review,
    append,
    checked_note,
    hand_out,
    read_seen,
    reviewer_name,
    seen_words,
    take_back,
    writing,
)
from ..folder.threads import fields_in_thread
from ..identity import content_digest, digest, gist
from .background import Background, foreground
from .counts import UNREAD
from .decisions import Agreement
from .estimates import Estimate, estimate
from .queue import in_hand, orders, review_queue, second_opinions
from .state import ReviewState

_REVIEWS_BETWEEN_LESSONS = 20
_SECONDS_HELD = 15 * 60
_MOST_PAIRS_TO_WAIT_FOR = 5000  # a larger case is read again in the background


@dataclass(frozen=True)
class Offer:
    """A post to read under a claim, without the model's label, which would sway the reader."""

    token: str  # names the pair and its words, for the answer
    post: Row
    post_number: int
    claim: Claim
    claim_number: int
    reason: str
    copies: int


@dataclass(frozen=True)
class Answer:
    number: int
    reviewer: str
    time: str
    side: str | None
    label: str | None  # None: cannot tell
    note: str
    source: str
    is_settlement: bool
    status: str  # standing, replaced, undone, or outdated by an edit
    seen: Row  # empty once the post is deleted
    post_number: int | None
    claim_number: int | None


@dataclass(frozen=True)
class Dispute:
    offer: Offer
    answers: list[Answer]


@dataclass(frozen=True)
class Tally:
    pairs: int
    disputed: int  # this and the rest count exact copies once
    answers: int
    open: int


class Session:
    """One serves all reviewers and threads. It holds nothing that a restart would lose."""

    def __init__(self, path: str | Path) -> None:
        self._path, self._of_thread = Path(path), threading.local()
        self._lock = threading.RLock()  # for the state, and never held while the disk is written to
        self._writer = threading.Lock()  # SQLite's own wait for a turn sleeps too long
        self._loading: Background | None = None
        self._load(None)

    def _load(self, earlier: ReviewState | None) -> None:
        """Where only the reviews have changed since the `earlier` state, it only learns again."""
        with reading(self._path) as folder:
            is_current = earlier is not None and earlier.revision == folder.setting("revision")
            state = copy.copy(earlier) if earlier and is_current else ReviewState(folder)
            state.take_reviews(folder)
            state.learn(folder)
        if state.labels and len(state.posts):
            orders(state, None)
        with self._lock:
            self._state, self._learnt_at = state, state.last_entry

    @contextmanager
    def opened(self) -> Iterator[Folder]:
        """The block's calls share this one opening of the case, and whatever is read in the background waits."""
        if folder := getattr(self._of_thread, "folder", None):
            yield folder
            return
        with foreground(), reading(self._path) as folder:
            self._follow(folder)
            self._of_thread.folder = folder
            try:
                yield folder
            finally:
                del self._of_thread.folder

    def _follow(self, folder: Folder) -> None:
        with self._lock:
            logged, is_stale = last_entry(folder.log), folder.setting("revision") != self._state.revision
            is_due = is_stale or logged - self._learnt_at >= _REVIEWS_BETWEEN_LESSONS
            if logged < self._state.last_entry:  # the log was restored
                self._load(None)
            elif is_due and _is_small(folder):
                self._load(self._state)
            elif is_due and not (self._loading and self._loading.is_alive()):
                self._loading = Background(lambda: self._load(self._state))

    def _caught_up(self, folder: Folder) -> ReviewState:
        with self._lock:
            state = copy.copy(self._state)
            state.take_reviews(folder)
            self._state = state
        return state

    @contextmanager
    def _reading(self) -> Iterator[tuple[Folder, ReviewState]]:
        with self.opened() as folder:
            yield folder, self._caught_up(folder)

    @contextmanager
    def _writing(self, back_up: bool = True) -> Iterator[tuple[Folder, ReviewState]]:
        with self.opened() as folder, self._writer, writing(folder, back_up):
            yield folder, self._caught_up(folder)

    def state(self) -> ReviewState:
        """With every review so far. It does not change afterwards."""
        with self._reading() as (_, state):
            return state

    def choices(self) -> dict[str, list[str]]:
        """Each side, with the finer labels that may be given with it."""
        with self.opened() as folder:
            return _choices(folder.setting("labels", []))

    def next(self, reviewer: str, claim: int | None = None, overlap: bool = False) -> Offer | None:
        """It is kept from others for a while. With `overlap`, it is one that others have answered."""
        person = reviewer_name(reviewer).casefold()
        with self._writing(back_up=False) as (folder, state):
            for index, reason in _candidates(state, person, claim, overlap):
                pair = int(state.posts[index]), int(state.claims[index])
                content = folder.value("SELECT content FROM pairs WHERE post = ? AND claim = ?", *pair)
                if content == state.names(index).content:  # else the state is behind
                    hand_out(folder, [Handout(*state.names(index), person, "", reason, time.time() + _SECONDS_HELD)])
                    return _offer(folder, state, *pair, reason)
        return None

    def offer(self, post: int, claim: int) -> Offer:
        """Any pair, by its numbers."""
        if (offer := self.offers([(post, claim)]).get((post, claim))) is None:
            raise ValueError("the case no longer has that post under that claim")
        return offer

    def offers(self, pairs: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Offer]:
        """Many at once, by post and claim, without those that the case no longer has."""
        with self._reading() as (folder, state):
            return {pair: offer for pair in pairs if (offer := _offer(folder, state, *pair, ""))}

    def answer(self, reviewer: str, token: str, side: str | None, label: str | None = None, note: str = "") -> int:
        """No side means that the reader cannot tell. It is on disk when this gives its number."""
        return self._save(reviewer, token, side, label, note, settles=False)

    def settle(self, reviewer: str, token: str, side: str | None, label: str | None = None, note: str = "") -> int:
        """An answer that outranks all before it."""
        return self._save(reviewer, token, side, label, note, settles=True)

    def _save(self, reviewer: str, token: str, side: str | None, label: str | None, note: str, settles: bool) -> int:
        name, note = reviewer_name(reviewer), checked_note(note)
        with self._writing() as (folder, state):
            choices = self.choices()
            if (side or label) and (side not in choices or label not in (None, "", side, *choices[side])):
                raise ValueError(f"{label or side!r} is not an answer of this case, whose labels may have changed")
            offer = _offer_again(folder, state, token)
            post = folder.value("SELECT identity FROM posts WHERE number = ?", offer.post_number)
            claim = folder.value("SELECT identity FROM claims WHERE number = ?", offer.claim_number)
            words = content_digest(offer.post), gist(offer.post["text"])
            answer = label or side or None, known_side(side, None)
            review = Review(post, claim, *words, *answer, name, note, offer.reason, settles=settles)
            group = -1 if (index := state.place(review)) is None else state.groups[index]
            held = (each for its, each in state.handouts if its == group and each.reviewer == review.person)
            take_back(folder, [each for each in held if not each.sheet])
            for own in state.standing.get(group, ()):
                if replace(own, time="", number=0) == review and not (settles and state.disputed[index]):
                    return own.number
            return append(folder, review, seen_words(offer.post, offer.claim.text))

    def undo(self, reviewer: str, number: int | None = None, claim: int | None = None) -> Answer | None:
        """Take back one's own last answer, or by its `number`, so that a form that is sent twice undoes only one."""
        name = reviewer_name(reviewer)
        with self._writing() as (folder, state):
            own = (review for review in _own(state, name.casefold(), claim) if number in (None, review.number))
            if (review := next(own, None)) is None:
                return None
            append(folder, replace(review, note="", undoes=review.number))
            reason = review.offered_as if review.offered_as in REASONS else ""
            until = time.time() + _SECONDS_HELD
            hand_out(folder, [Handout(review.post, review.claim, review.content, review.person, "", reason, until)])
            return replace(_answer(folder, state, review), status="undone")

    def answers(self, reviewer: str, claim: int | None = None, limit: int = 50, offset: int = 0) -> list[Answer]:
        """One's own latest on each post, newest first."""
        with self._reading() as (folder, state):
            latest: dict[object, Review] = {}
            for review in _own(state, reviewer_name(reviewer).casefold(), claim):
                index = state.place(review)
                latest.setdefault(review.post if index is None else state.groups[index], review)
                if len(latest) >= offset + limit:
                    break
            return [_answer(folder, state, review) for review in islice(latest.values(), offset, offset + limit)]

    def history(self, post: int, claim: int) -> list[Answer]:
        """Everybody's answers on the post and its copies, oldest first."""
        with self._reading() as (folder, state):
            index = state.index(post, claim)
            return [] if index is None else [_answer(folder, state, review, index) for review in state.history(index)]

    def log(self) -> list[Row]:
        """Every answer as a row, with the words that were seen."""
        with self._reading() as (folder, state):
            answers = [asdict(_answer(folder, state, review)) for review in state.reviews.values()]
        return [
            {name: value for name, value in answer.items() if name != "seen"} | answer["seen"] for answer in answers
        ]

    def disputes(self, claim: int | None = None, limit: int = 50, offset: int = 0) -> list[Dispute]:
        with self._reading() as (folder, state):
            found = []
            for index in state.disputes(claim)[offset : offset + limit].tolist():
                if offer := _offer(folder, state, int(state.posts[index]), int(state.claims[index]), ""):
                    reviews = state.standing[state.groups[index]]
                    found.append(Dispute(offer, [_answer(folder, state, review, index) for review in reviews]))
            return found

    def tally(self, claim: int | None = None) -> Tally:
        state = self.state()
        pairs = np.ones(len(state.posts), bool) if claim is None else state.claims == claim

        def distinct(chosen: np.ndarray) -> int:
            return int(np.count_nonzero(np.bincount(state.groups[pairs & chosen])))

        answered = set(state.groups[pairs & (state.side_truth != UNREAD)].tolist())
        answers = sum(len(state.standing[group]) for group in answered)
        return Tally(int(pairs.sum()), distinct(state.disputed), answers, distinct(state.is_open))

    def agreement(self, claim: int | None = None) -> Agreement | None:
        return self.state().agreement(claim)

    def estimate(self, claim: int | None = None) -> Estimate | None:
        return estimate(self.state(), claim)


def _is_small(folder: Folder) -> bool:
    return not folder.value("SELECT 1 FROM pairs LIMIT 1 OFFSET ?", _MOST_PAIRS_TO_WAIT_FOR)


def _choices(labels: list[str]) -> dict[str, list[str]]:
    if not has_sides(labels):
        return {label: [] for label in labels}
    choices: dict[str, list[str]] = {}
    for label in reading_order(answer_labels(labels)):
        side = str(known_side(label, None))
        finer = [label] if label != side else ["discussing"] if "discussing" in labels and side != "other" else []
        choices[side] = choices.get(side, []) + finer
    return choices


def _candidates(state: ReviewState, person: str, claim: int | None, overlap: bool) -> Iterator[tuple[int, str]]:
    """What the person was last shown, then the queue, and at its end the posts of their own sheets."""
    held = in_hand(state)
    of_others = {group for group, handout in held if handout.reviewer != person}
    for group, handout in reversed(state.handouts):
        index = state.place(handout)
        if (
            (handout.reviewer, handout.sheet) != (person, "")
            or index is None
            or claim not in (None, state.claims[index])
        ):
            continue
        if overlap:
            is_wanted = handout.offered_as == SECOND_OPINION and all(
                r.person != person for r in state.answers_on(group)
            )
        else:
            is_wanted = state.is_open[index] and handout.offered_as != SECOND_OPINION
        if is_wanted and (overlap or handout.until > time.time() or group not in of_others):
            yield index, handout.offered_as
    if overlap:
        yield from second_opinions(state, claim, person)
    else:
        yield from review_queue(state, claim, {group for group, _ in held})
        reasons = {group: handout.offered_as for group, handout in held}
        yield from (
            (index, reasons.get(state.groups[index], why)) for index, why in review_queue(state, claim, of_others)
        )


def _offer(folder: Folder, state: ReviewState, post: int, claim: int, reason: str) -> Offer | None:
    """As the case is now, which the state may not know yet."""
    if (stored := claim_of_pair(folder, post, claim)) is None:
        return None
    fields, index = fields_in_thread(folder, post), state.index(post, claim)
    token = f"{post}.{claim}.{digest(content_digest(fields).hex(), stored.claim.text).hex()}.{reason}"
    copies = 1 if index is None else int(np.count_nonzero(state.groups == state.groups[index]))
    return Offer(token, fields, post, stored.claim, claim, reason, copies)


def _offer_again(folder: Folder, state: ReviewState, token: str) -> Offer:
    parts = token.split(".")
    if (
        len(parts) != 4
        or not all(part.isdecimal() and len(part) < 19 for part in parts[:2])
        or parts[3] not in ("", *REASONS)
    ):
        raise ValueError("that is not a post of this case")
    offer = _offer(folder, state, int(parts[0]), int(parts[1]), parts[3])
    if offer is None or offer.token != token:
        raise ValueError("the post or the claim has changed since it was shown; read it again")
    return offer


def _own(state: ReviewState, person: str, claim: int | None) -> Iterator[Review]:
    """Newest first, and only under claims that the case has."""
    for review in reversed(state.reviews.values()):
        number = state.claim_numbers.get(review.claim)
        is_wanted = number in state.stored_claims and claim in (None, number)
        if is_wanted and review.person == person and review.number not in state.undone:
            yield review


def _answer(folder: Folder, state: ReviewState, review: Review, index: int | None = None) -> Answer:
    """Its status is that under the pair at `index`, which is by default its own."""
    own = state.place(review)
    index = own if index is None else index
    group = -1 if index is None else state.groups[index]
    if review.number in state.undone:
        status = "undone"
    else:
        is_standing = review in state.standing.get(group, ())
        status = "standing" if is_standing else "replaced" if review in state.answers_on(group) else "outdated"
    numbers = (None, None) if own is None else (int(state.posts[own]), int(state.claims[own]))
    said = state.side(review), review.label, review.note, review.source, bool(review.settles)
    return Answer(
        review.number, review.reviewer, review.time, *said, status, read_seen(folder, review.number), *numbers
    )
