"""Where a case stands: each pair's label from people, or else its probabilities after learning from the reviews."""

import json
from array import array
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...labels import LEANINGS, SIDES, answer_labels, fold_probabilities, has_sides, known_side
from ..folder.claims import active_claims, claim_numbers
from ..folder.files import Folder
from ..folder.lots import relevance
from ..folder.reviews import RANDOM, Handout, Review, read_handouts, read_reviews
from ..identity import gist
from ..reader.answers import ReaderAgreement, ReaderAnswers
from ..reader.learning import MOST_TAUGHT, Lesson, learn_from_reader
from .background import giving_way
from .counts import AT_RANDOM, PICKED, SKIPPED, UNREAD, Population
from .decisions import Agreement, agreement, standing
from .learning import FEWEST_REVIEWS, Correction, Examples, Gain, Priors, cross_validated_gain, scaled_to_sides

COUNTED_LABELS = ("supporting", "refuting")
NO_LOT = 2**40  # in place of its addition, for a pair that has never been scored
_STATES_AT_A_TIME = 2000

_SURE_LEANINGS = dict(zip(LEANINGS, np.eye(len(LEANINGS)).tolist(), strict=True))
_LEANS = {leaning: index for index, leaning in enumerate(LEANINGS)}

_PAIRS = f"""
SELECT posts.identity, iif(length(content), content, pairs.key), scores.json, post, claim,
    coalesce(lots.addition, {NO_LOT}), reach, coalesce(score, 0), coalesce(lot, 0), coalesce(stratum, 0)
FROM pairs CROSS JOIN posts ON posts.number = post LEFT JOIN lots USING (post, claim)
LEFT JOIN scores ON scores.number = score ORDER BY post, claim
"""


class Names(NamedTuple):
    """A pair as the log names it."""

    post: bytes
    claim: bytes
    content: bytes


class ReviewState:
    """Arrays with an entry for each pair, in the order of the posts and then the claims.

    `truth`, `plain` and `probabilities` are by label. Counts and the queue go by side: `side_truth` and `sides`.
    With labels of the user's own, those stand for the sides. People decide for a whole group of exact copies.
    The reader's answers enter only `probabilities` and `sides`, on `learn`, and are never the truth.
    `take_reviews` and `learn` replace what they change, so a shallow copy from before them stays as it was.
    """

    def __init__(self, folder: Folder) -> None:
        self.revision = folder.setting("revision")
        self.labels: list[str] = folder.setting("labels", [])
        self.answers = answer_labels(self.labels)
        self._has_sides = has_sides(self.labels)
        self.side_names = list(SIDES) if self._has_sides else self.labels
        self.counted = {side: self.side_names.index(side) for side in COUNTED_LABELS if side in self.labels}
        self.stored_claims = {stored.number: stored for stored in active_claims(folder)}
        self.claim_numbers = claim_numbers(folder)
        self._read_pairs(folder)
        self.plain_sides = self._sides(self.plain, self._plain_leanings)
        irrelevant = self.plain[:, [label == "irrelevant" for label in self.labels]].sum(1, keepdims=True)
        self.chances = self.plain_sides * relevance(irrelevant)  # for sampling and estimates
        self.probabilities, self.leanings, self.sides = self.plain, self._plain_leanings, self.plain_sides
        self.gains: list[Gain] = []
        self.lessons: list[Lesson] = []
        self.take_reader_answers(folder)
        self.is_corrected = np.zeros(len(self.posts), bool)
        self._predict()
        self.orders: dict[int | None, dict[str, np.ndarray]] = {}  # the queue's

        self.last_entry = 0
        self.reviews: dict[int, Review] = {}  # all answers and settlements, by number
        self.undone: frozenset[int] = frozenset()
        self.standing: dict[int, tuple[Review, ...]] = {}  # by group
        self._of_group: dict[int, tuple[Review, ...]] = {}
        self._of_pair: dict[int, tuple[Review, ...]] = {}  # with those of words that the post no longer has
        self._decided = np.tile([UNREAD, UNREAD, False, True], (len(self._groups), 1))
        self.drawn = np.zeros(len(self.posts), bool)
        self._spread_over_copies()
        self.take_reviews(folder)

    def _read_pairs(self, folder: Folder) -> None:
        self._names: list[tuple[bytes, bytes]] = []
        self._places: dict[tuple[bytes, int], int] = {}
        self._groups: dict[tuple[int, bytes], int] = {}
        self._without_leanings: set[str] = set()  # models
        # Flat, since a list for each pair would have the garbage collector stop every thread.
        numbers, chances, leanings, models = array("q"), array("d"), array("d"), []
        stances = {label: index for index, label in enumerate(self.labels)}
        columns = [f"p_{label}" for label in self.labels]
        for index, (post, content, scored, *row) in enumerate(giving_way(folder.database.execute(_PAIRS))):
            self._names.append((post, content))
            self._places[post, row[1]] = index
            result = json.loads(scored or "{}")
            group = self._groups.setdefault((row[1], content), len(self._groups))
            numbers.extend((*row, group, stances.get(result.get("stance"), 0), _LEANS.get(result.get("leaning"), 2)))
            chances.extend([result.get(column, 1 / len(columns)) for column in columns])
            models.append(result.get("model", ""))
            leanings.extend(result.get("leanings") or _SURE_LEANINGS[result.get("leaning") or "other"])
            if "leanings" not in result:
                self._without_leanings.add(models[-1])
        arrays = np.array(numbers, np.int64).reshape(-1, 10).T.copy()
        self.posts, self.claims, self.additions, self.reach, self.scores, lots, self.strata, self.groups = arrays[:8]
        self._plain_stance, self._plain_leaning = arrays[8:]
        self._by_lot: dict[int | None, np.ndarray] = {None: np.argsort(lots, kind="stable")}
        self.plain = np.array(chances).reshape(len(models), len(self.labels))
        self._plain_leanings = np.array(leanings).reshape(-1, len(LEANINGS))
        self.models = np.array(models, object)

    def _sides(self, probabilities: np.ndarray, leanings: np.ndarray) -> np.ndarray:
        return fold_probabilities(probabilities, self.labels, "3-way", leanings) if self._has_sides else probabilities

    def by_lot(self, claim: int | None = None) -> np.ndarray:
        """The indices of a claim's pairs, or of all."""
        if claim not in self._by_lot:
            self._by_lot[claim] = self._by_lot[None][self.claims[self._by_lot[None]] == claim]
        return self._by_lot[claim]

    def pairs_of(self, post: int) -> range:
        return range(*self.posts.searchsorted([post, post + 1]))

    def index(self, post: int, claim: int) -> int | None:
        return next((index for index in self.pairs_of(post) if self.claims[index] == claim), None)

    def names(self, index: int) -> Names:
        post, content = self._names[index]
        return Names(post, self.stored_claims[self.claims[index]].identity, content)

    def place(self, named: Review | Handout) -> int | None:
        """The index of its pair, if the case still has that."""
        return self._places.get((named.post, self.claim_numbers.get(named.claim, 0)))

    def _group(self, named: Review | Handout) -> int | None:
        return self._groups.get((self.claim_numbers.get(named.claim, 0), named.content))

    def side(self, review: Review) -> str | None:
        side = review.side if self._has_sides else review.label
        return side if side in self.side_names else None

    def history(self, index: int) -> list[Review]:
        """All that was said of the pair or of its copies, oldest first."""
        reviews = {*self._of_pair.get(index, ()), *self._of_group.get(self.groups[index], ())}
        return sorted(reviews, key=lambda review: review.number)

    def answers_on(self, group: int) -> list[Review]:
        """Those that were not undone, and are about the words that the group has."""
        return [review for review in self._of_group.get(group, ()) if review.number not in self.undone]

    def take_reader_answers(self, folder: Folder) -> None:
        self.reader = ReaderAnswers(folder, self.labels, self.side_names, self.plain)

    def reader_agreement(self) -> ReaderAgreement:
        both = self.one_of_each(np.flatnonzero((self.side_truth >= 0) & (self.reader.sides >= 0)))
        return ReaderAgreement.of(self.side_truth[both], self.reader.sides[both], self.plain_sides[both])

    def take_reviews(self, folder: Folder) -> None:
        """Catches up with the log."""
        handouts = ((self._group(handout), handout) for handout in read_handouts(folder))
        self.handouts = [(group, handout) for group, handout in handouts if group is not None]
        if not (entries := read_reviews(folder, self.last_entry)):
            return
        self.last_entry = entries[-1].number
        self.reviews = self.reviews | {entry.number: entry for entry in entries if entry.undoes is None}
        self.undone |= {entry.undoes for entry in entries if entry.undoes is not None}
        self.standing, self._of_group, self._of_pair = dict(self.standing), dict(self._of_group), dict(self._of_pair)
        self._decided, self.drawn = self._decided.copy(), self.drawn.copy()
        changed = set()
        for entry in entries:
            index, added = self.place(entry), (entry,) * (entry.undoes is None)
            for group in self._groups_of(folder, entry, index):
                self._of_group[group] = self._of_group.get(group, ()) + added
                changed.add(group)
            if index is not None:
                reviews = self._of_pair[index] = self._of_pair.get(index, ()) + added
                self.drawn[index] = any(
                    each.offered_as == RANDOM and each.number not in self.undone for each in reviews
                )
        for group in changed:
            self.standing[group] = standing(self.answers_on(group))
            self._decided[group] = self._decide(self.standing[group])
        self._spread_over_copies()

    def _groups_of(self, folder: Folder, review: Review, index: int | None) -> set[int]:
        """The copies of what was read, and those of its post if only the context has changed since."""
        groups = {self._group(review)}
        if index is not None and self.groups[index] not in groups:
            text = folder.value("SELECT text FROM bodies WHERE number = ?", int(self.posts[index]))
            groups.add(int(self.groups[index]) if text is not None and gist(text) == review.gist else None)
        return {group for group in groups if group is not None}

    def _decide(self, reviews: tuple[Review, ...]) -> tuple[int, int, bool, bool]:
        """The label, the side, whether it is disputed, and whether to ask again.

        A post of unknown side is asked about until someone cannot tell.
        """
        sides = {self.side(review) for review in reviews} - {None}
        is_open = not sides and all(review.label is not None for review in reviews)
        labelled = [review for review in reviews if self.side(review) or (not sides and review.label in self.labels)]
        if not labelled:
            return (SKIPPED, SKIPPED, False, is_open) if reviews else (UNREAD, UNREAD, False, True)
        side, latest = self.side(labelled[-1]), labelled[-1].label
        labels = self.labels if latest in self.labels else self.answers
        label = next((labels.index(name) for name in (latest, side) if name in labels), SKIPPED)
        if label == SKIPPED:  # a side that this scheme lacks
            return SKIPPED, SKIPPED, False, True
        return label, self.side_names.index(side) if side and len(sides) == 1 else SKIPPED, len(sides) > 1, is_open

    def _spread_over_copies(self) -> None:
        self.truth, self.side_truth, disputed, is_open = (column[self.groups] for column in self._decided.T)
        self.disputed, self.is_open = disputed.astype(bool), is_open.astype(bool)

    def _predict(self) -> None:
        """The indices of each pair's label and side where people have not decided, or UNREAD where it is pending."""
        stances = np.where(self.is_corrected, self.probabilities.argmax(1) if self.labels else 0, self._plain_stance)
        self._predicted_stances = self._predicted_sides = stances = np.where(self.scores > 0, stances, UNREAD)
        if self._has_sides:
            outright = np.array([*(SIDES.index(known_side(label, "other")) for label in self.labels), UNREAD])
            leaning = np.where(self.is_corrected, self.leanings.argmax(1), self._plain_leaning)
            self._predicted_sides = np.where(self._are("discussing", stances), leaning, outright[stances])

    def _are(self, label: str, stances: np.ndarray) -> np.ndarray:
        return stances == self.labels.index(label) if label in self.labels else np.zeros(len(stances), bool)

    @property
    def row_sides(self) -> np.ndarray:
        """The index of the side that each pair's row counts for: SKIPPED if unknown, and UNREAD if pending."""
        return np.where(self.truth >= 0, self.side_truth if self._has_sides else self.truth, self._predicted_sides)

    @property
    def is_irrelevant(self) -> np.ndarray:
        return self._are("irrelevant", np.where(self.truth >= 0, self.truth, self._predicted_stances))

    def disputes(self, claim: int | None = None) -> np.ndarray:
        """One pair for each group of copies, in the order of the posts."""
        pairs = self.by_lot(claim)
        return self.one_of_each(np.sort(pairs[self.disputed[pairs]]))

    def population(self, pairs: np.ndarray) -> Population:
        groups, strata = self.groups[pairs], self.strata[pairs]
        handed_out, ruled_out = np.zeros(len(self._groups), "i1"), np.zeros((len(pairs), len(self.side_names)), bool)
        for group, handout in self.handouts:
            handed_out[group] = AT_RANDOM if handout.offered_as == RANDOM else PICKED
        for place in np.flatnonzero(self.disputed[pairs]):
            given = set(map(self.side, self.standing[groups[place]]))
            ruled_out[place] = [side not in given for side in self.side_names]
        drawn, chances = self.drawn[pairs], self.chances
        if not any(review.reviewer for index in pairs[drawn] for review in self._of_pair[index]):
            strata, chances = np.zeros_like(strata), self.plain_sides  # as format 1 drew and estimated
        truth = self.side_truth[pairs]
        return Population(chances.take(pairs, 0), truth, drawn, groups, strata, handed_out[groups], ruled_out)

    def agreement(self, claim: int | None = None) -> Agreement | None:
        """By each person's own latest answer, so that settling a dispute does not hide it."""
        pairs = self.by_lot(claim)
        groups = np.unique(self.groups[pairs[self.side_truth[pairs] != UNREAD]]).tolist()
        return agreement([self._sides_by_person(self.answers_on(group)) for group in groups])

    def _sides_by_person(self, reviews: Iterable[Review]) -> dict[str, str]:
        latest = {review.person: self.side(review) for review in reviews if review.reviewer and not review.settles}
        return {person: side for person, side in latest.items() if side}

    def learn(self, folder: Folder) -> None:
        """Each model has states of its own kind, and so a correction of its own."""
        self.probabilities, self.leanings, self.gains = self.plain.copy(), self._plain_leanings.copy(), []
        self.is_corrected, self.orders, by_lot = np.zeros(len(self.posts), bool), {}, self.by_lot()
        self.lessons, by_reader = [], self.reader.sides >= 0
        for model in sorted(set(self.models[((self.truth >= 0) | by_reader) & (self.scores > 0)])):
            self._learn(folder, model, by_lot[((self.models == model) & (self.scores > 0))[by_lot]])
        self.reader.lay_over(self.probabilities, self.leanings, self.reader_agreement().trust)
        self.is_corrected |= by_reader
        self.sides = self._sides(self.probabilities, self.leanings)
        self._predict()

    def _learn(self, folder: Folder, model: str, pairs: np.ndarray) -> None:
        """It learns the sides, or the labels where the scores lack the leanings' probabilities.

        First it learns from the reader's answers on posts that nobody has reviewed, and then from people on top.
        """
        by_side = model not in self._without_leanings
        plain, truth = (self.plain_sides, self.side_truth) if by_side else (self.plain, self.truth)
        reviewed = self.one_of_each(pairs[truth[pairs] >= 0])
        said = self.reader.sides if by_side else self.reader.labels
        answered = self.reader.to_learn_from(pairs, self.truth)[:MOST_TAUGHT]
        if max(len(reviewed), len(answered)) < FEWEST_REVIEWS:
            return
        usual = self.states(folder, self.one_of_each(pairs)[:_STATES_AT_A_TIME])
        mean, deviation = usual.mean(0), usual.std(0).clip(min=1e-3)

        corrections: list[Correction] = []

        def examples(chosen: np.ndarray) -> Examples:
            """After the corrections so far."""
            found = Examples(plain[chosen], (self.states(folder, chosen) - mean) / deviation, self.claims[chosen])
            for correction in corrections:
                found = replace(found, probabilities=correction(found))
            return found

        are_enough = len(reviewed) >= FEWEST_REVIEWS
        if len(answered) >= FEWEST_REVIEWS:
            check = (examples(reviewed), truth[reviewed]) if are_enough else None
            lesson, correction = learn_from_reader(model, examples(answered), said[answered], check)
            self.lessons.append(lesson)
            corrections += [correction] * lesson.is_used
        if are_enough:
            taught = examples(reviewed)
            self.gains.append(cross_validated_gain(model, taught, truth[reviewed], Priors()))
            corrections += [Correction(taught, truth[reviewed], Priors())] if self.gains[-1].is_used else []
        if corrections:
            in_order, self.is_corrected[pairs] = np.sort(pairs), True
            for start in range(0, len(pairs), _STATES_AT_A_TIME):
                chosen = in_order[start : start + _STATES_AT_A_TIME]
                corrected = examples(chosen).probabilities
                if by_side:
                    scaled = scaled_to_sides(self.plain[chosen], self.labels, self.leanings[chosen], corrected)
                    corrected, self.leanings[chosen] = scaled
                self.probabilities[chosen] = corrected

    def one_of_each(self, pairs: np.ndarray) -> np.ndarray:
        """Without copies, which would be on both sides of the cross-validation."""
        return pairs[np.sort(np.unique(self.groups[pairs], return_index=True)[1])]

    def states(self, folder: Folder, pairs: np.ndarray) -> np.ndarray:
        query = "SELECT float16 FROM states WHERE score = ?"
        stored = b"".join(folder.value(query, score) for score in giving_way(self.scores[pairs].tolist()))
        return np.frombuffer(stored, "<f2").reshape(len(pairs), -1).astype(np.float32)


def learnt_state(folder: Folder) -> ReviewState:
    state = ReviewState(folder)
    state.learn(folder)
    return state
