"""Asking the reader about a case's posts, in rounds, with learning after each."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np

from ...notes import note
from ...posts.records import Row
from ...services.reader.asking import Asking
from ...services.reader.questions import Question
from ...services.reader.sides import side_question
from ..folder.backup import back_up_case
from ..folder.files import Folder
from ..folder.posts import stored_posts
from ..folder.reader_answers import Answer, save_answer, standing_answers, stored_answers, take_back
from ..folder.threads import Ancestry
from ..review.learning import FEWEST_REVIEWS
from ..review.state import ReviewState
from .choosing import choose, round_size, worth

_CHECKS, _CHECKS_SHARE = 30, 0.2  # reviewed posts that the reader reads too, and their share of a budget at most
_ONE_SIDED, _EXPECTED = 0.95, 0.6


def ask_reader(folder: Folder, asking: Asking) -> ReviewState:
    """Spends the budget on a case that is up to date, and gives where the case then stands."""
    rounds = _Rounds(folder, asking)
    try:
        rounds.run()
    finally:
        rounds.finish_round()
    state = rounds.learnt_state()
    note(*map(str, state.lessons), *_misgivings(state))
    return state


class _Rounds:
    def __init__(self, folder: Folder, asking: Asking) -> None:
        self._folder, self._asking, self._model = folder, asking, asking.reader.model
        self._state = state = ReviewState(folder)
        self._pairs = [key for [key] in folder.database.execute("SELECT key FROM pairs ORDER BY post, claim")]
        self._copies: dict[bytes, list[int]] = defaultdict(list)  # by a question's key, the pairs that ask it
        keys: dict[bytes, bytes] = {}
        for number, post in stored_posts(folder, "posts.number IN (SELECT post FROM pairs)"):
            for index in state.pairs_of(number):
                if (pair := self._pairs[index]) not in keys:
                    keys[pair] = self._question(index, post.fields).key(self._model)
                self._copies[keys[pair]].append(index)
        for indices in self._copies.values():  # the first is reviewed only if all are
            indices.sort(key=lambda index: state.truth[index] >= 0)

    def _question(self, index: int, fields: Row | None = None) -> Question:
        folder, state, number = self._folder, self._state, int(self._state.posts[index])
        fields = fields or next(stored_posts(folder, "posts.number = ?", number))[1].fields
        claim = state.stored_claims[state.claims[index]].claim.text
        return side_question(fields | Ancestry(folder).of(number, fields) | {"claim": claim}, state.labels)

    def run(self) -> None:
        asking, state, unanswered = self._asking, self._state, self._use_stored_answers()
        checks = self._checks(unanswered)
        keys = np.array([key for key in unanswered if state.truth[self._copies[key][0]] < 0], object)
        asking.announce(len(checks) + len(keys), "post")
        self._ask(checks)
        firsts = np.array([self._copies[key][0] for key in keys], int)
        copies = np.array([len(self._copies[key]) for key in keys])
        reach = np.array([state.reach[self._copies[key]].sum(dtype=float) for key in keys])
        waiting = np.arange(len(keys))
        while len(waiting) and asking.requests_left:
            state, pairs = self.learnt_state(), firsts[waiting]
            worths = worth(state.sides[pairs], copies[waiting], reach[waiting])
            if len(waiting) <= asking.requests_left:
                chosen = np.argsort(-worths, kind="stable")
            else:
                count = min(round_size(asking.usage.answered + asking.usage.reused), asking.requests_left)
                chosen = choose(worths, partial(self._vectors, pairs), count)
            self._ask(keys[waiting[chosen]])
            waiting = np.delete(waiting, chosen)

    def _use_stored_answers(self) -> list[bytes]:
        """Gives the questions that have none."""
        folder, unanswered = self._folder, []
        with folder.database:
            take_back(folder, self._model)
            stored, standing = {answer.key: answer for _, answer in stored_answers(folder)}, standing_answers(folder)
            for key, indices in self._copies.items():
                if (answer := stored.get(key)) is None and (cached := self._asking.cache.get(key)):
                    answer = Answer(key, self._model, **cached)
                if answer is None:
                    unanswered.append(key)
                elif any(standing.get(self._pairs[index]) != answer for index in indices):
                    self._save(answer)
        self._asking.usage.reused += len(self._copies) - len(unanswered)
        return unanswered

    def _checks(self, unanswered: list[bytes]) -> list[bytes]:
        """A few reviewed posts tell how good the reader is. Keys are digests, so their order is a fair draw."""
        reviewed = {key for key, [first, *_] in self._copies.items() if self._state.side_truth[first] >= 0}
        if len(reviewed) < FEWEST_REVIEWS:
            return []
        fresh = sorted(reviewed.intersection(unanswered))
        wanted = max(_CHECKS - (len(reviewed) - len(fresh)), 0)
        return fresh[: min(wanted, int(_CHECKS_SHARE * self._asking.requests_left))]

    def _vectors(self, waiting: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Each model's states take columns of their own, since those of two models cannot be compared."""
        pairs, parts = waiting[places], []
        models = self._state.models[pairs]
        for model in sorted(set(models)):
            states = self._state.states(self._folder, pairs[models == model])
            parts.append(np.zeros((len(pairs), states.shape[1]), np.float32))
            parts[-1][models == model] = (states - states.mean(0)) / states.std(0).clip(min=1e-3)
        return np.hstack(parts)

    def _ask(self, keys: Iterable[bytes]) -> None:
        self._asking.ask(((key, self._question(self._copies[key][0])) for key in keys), self._keep)
        self.finish_round()

    def _keep(self, key: bytes, answer: Row) -> None:
        """A lasting case keeps its reasons to itself, so that they go when it is deleted."""
        with self._folder.database:
            self._save(Answer(key, self._model, **answer))
        self._asking.cache.put(key, answer if self._folder.is_temporary else answer | {"reason": ""})

    def _save(self, answer: Answer) -> None:
        pairs = [(int(self._state.posts[index]), self._pairs[index]) for index in self._copies[answer.key]]
        save_answer(self._folder, answer, pairs)

    def finish_round(self) -> None:
        if not self._folder.is_temporary:
            with self._folder.database:
                self._folder.revise()
            back_up_case(self._folder)

    def learnt_state(self) -> ReviewState:
        self._state.take_reviews(self._folder)
        self._state.take_reader_answers(self._folder)
        self._state.learn(self._folder)
        return self._state


def _misgivings(state: ReviewState) -> list[str]:
    """Signs of a reader that is too weak for the task."""
    if (agreement := state.reader_agreement()).is_worse:
        return [str(agreement)]
    read = state.one_of_each(np.flatnonzero(state.reader.sides >= 0))
    if len(read) < FEWEST_REVIEWS or agreement.posts >= FEWEST_REVIEWS:
        return []
    said, chances = state.reader.sides[read], state.plain_sides[read]
    usual, remedy = np.bincount(said).argmax(), "so it may do worse than the model; `evaluate --reader` or reviews tell"
    if (share := np.mean(said == usual)) >= _ONE_SIDED and chances[:, usual].mean() < _EXPECTED:
        return [f"the reader gave {share:.0%} of its posts the side {state.side_names[usual]!r}, {remedy}"]
    return []
