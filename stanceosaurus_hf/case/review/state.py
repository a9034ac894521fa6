"""Where a case stands: each pair's label from a person, or else its probabilities after learning from the reviews."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...labels import LEANINGS, SIDES, answer_labels, fold_probabilities, has_sides, known_side
from ...report.tally import excerpt
from ..folder.claims import StoredClaim
from ..folder.database import Folder
from ..folder.reviews import RANDOM, Review, read_reviews
from ..identity import digest
from .counts import SKIPPED, UNREAD, Population
from .learning import FEWEST_REVIEWS, Correction, Examples, Gain, Priors, cross_validated_gain, scaled_to_sides

COUNTED_LABELS = ("supporting", "refuting")
_STATES_AT_A_TIME = 2000
_CLAIM_CHARACTERS = 200

_SURE_LEANINGS = dict(zip(LEANINGS, np.eye(len(LEANINGS)).tolist(), strict=True))

_PAIRS = """
SELECT posts.identity, claims.identity, content, scores.json, post, claim, pairs.addition, reach, coalesce(score, 0)
FROM pairs CROSS JOIN posts ON posts.number = post CROSS JOIN claims ON claims.number = claim
LEFT JOIN scores ON scores.number = score ORDER BY post, claim
"""


@dataclass(frozen=True)
class Estimate:
    """How many of a claim's posts take each side: a count, and the ends of its 95% interval."""

    claim: str | None  # None: all claims together
    counts: dict[str, tuple[int, int, int]]
    posts: int  # that the counts cover
    sample: int  # of those, the ones in the random sample
    later: int  # added since, with too few random reviews to be covered

    def __str__(self) -> str:
        counts = " and ".join(
            f"{count:,} {label} ({low:,} to {high:,})" for label, (count, low, high) in self.counts.items()
        )
        about = "All claims" if self.claim is None else f"“{excerpt(self.claim, _CLAIM_CHARACTERS)}”"
        later = f" This leaves out {self.later:,} added since, which need random reviews." if self.later else ""
        return f"{about}: {counts} of {self.posts:,} posts; 95% intervals from a sample of {self.sample:,}.{later}"


class ReviewState:
    """Arrays with an entry for each pair, in the order of the posts and then the claims.

    `truth`, `plain` and `probabilities` are by label. Counts and the queue go by side: `side_truth` and `sides`.
    With labels of the user's own, those stand for the sides.
    """

    def __init__(self, folder: Folder) -> None:
        self.labels: list[str] = folder.setting("labels", [])
        self.answers = answer_labels(self.labels)
        self.side_names = list(SIDES) if has_sides(self.labels) else self.labels
        self.names: list[tuple[bytes, bytes, bytes]] = []  # the post, the claim and the content, as a review has them
        self._groups: dict[tuple[bytes, bytes], int] = {}
        numbers, chances, leanings, models = [], [], [], []
        self._without_leanings: set[str] = set()  # models
        for post, claim, content, scored, *row in folder.database.execute(_PAIRS):
            self.names.append((post, claim, content))
            lot = int.from_bytes(digest(post.hex(), claim.hex())[:7])
            numbers.append((*row, lot, self._groups.setdefault((claim, content), len(self._groups))))
            result = json.loads(scored or "{}")
            chances.append([result.get(f"p_{label}", 1 / len(self.labels)) for label in self.labels])
            models.append(result.get("model", ""))
            leanings.append(result.get("leanings") or _SURE_LEANINGS[result.get("leaning") or "other"])
            if "leanings" not in result:
                self._without_leanings.add(models[-1])
        columns = np.array(numbers, np.int64).reshape(-1, 7).T
        self.posts, self.claims, self.additions, self.reach, self.scores, lots, self.groups = columns
        self.by_lot = np.argsort(lots, kind="stable")
        self.plain = np.array(chances).reshape(len(numbers), len(self.labels))
        self._plain_leanings = np.array(leanings).reshape(-1, len(LEANINGS))
        self.plain_sides = self._sides(self.plain, self._plain_leanings)
        self.probabilities, self.leanings, self.sides = self.plain, self._plain_leanings, self.plain_sides
        self.places = {(post, claim): index for index, (post, claim, _) in enumerate(self.names)}
        self._models = np.array(models, object)
        self.gains: list[Gain] = []
        self.is_corrected = np.zeros(len(numbers), bool)
        self.take_reviews(folder)

    def _sides(self, probabilities: np.ndarray, leanings: np.ndarray) -> np.ndarray:
        return (
            fold_probabilities(probabilities, self.labels, "3-way", leanings)
            if has_sides(self.labels)
            else probabilities
        )

    def take_reviews(self, folder: Folder) -> None:
        """A pair has the label of its own latest review, or else that of the latest review of an exact copy."""
        self.reviews: dict[int, Review] = read_reviews(folder)
        given = [*self.labels, *self.answers]
        of_groups, own = np.full(len(self._groups), UNREAD), np.full(len(self.names), UNREAD)
        self.drawn, skipped = np.zeros(len(self.names), bool), np.zeros(len(self._groups), bool)
        for review in sorted(self.reviews.values(), key=lambda review: review.label in given):  # labels win
            label = given.index(review.label) if review.label in given else SKIPPED
            if (group := self._groups.get((review.claim, review.content))) is not None:
                of_groups[group] = label
                skipped[group] |= label == SKIPPED
            if (index := self.places.get((review.post, review.claim))) is not None:
                own[index] = of_groups[self.groups[index]] = label
                self.drawn[index] |= review.offered_as == RANDOM
        answers = np.where(own >= 0, own, of_groups[self.groups])
        sides = [known_side(label, None) if has_sides(self.labels) else label for label in given]
        # Indexed by an answer; SKIPPED and UNREAD count from the end.
        self.truth = np.array([*range(len(self.labels))] * 2 + [SKIPPED, UNREAD])[answers]
        of_answers = [self.side_names.index(side) if side else SKIPPED for side in sides]
        self.side_truth = np.array([*of_answers, SKIPPED, UNREAD])[answers]
        # A post of unknown side is asked about again, until someone cannot tell.
        self.is_open = (answers == UNREAD) | ((self.truth >= 0) & (self.side_truth < 0) & ~skipped[self.groups])

    def learn(self, folder: Folder) -> None:
        """Each model has states of its own kind, and so a correction of its own."""
        self.probabilities, self.leanings, self.gains = self.plain.copy(), self._plain_leanings.copy(), []
        self.is_corrected[:] = False
        for model in sorted(set(self._models[(self.truth >= 0) & (self.scores > 0)])):
            self._learn(folder, model, self.by_lot[((self._models == model) & (self.scores > 0))[self.by_lot]])
        self.sides = self._sides(self.probabilities, self.leanings)

    def _learn(self, folder: Folder, model: str, pairs: np.ndarray) -> None:
        """It learns the sides, or the labels where the scores lack the leanings' probabilities."""
        by_side = model not in self._without_leanings
        plain, truth = (self.plain_sides, self.side_truth) if by_side else (self.plain, self.truth)
        reviewed = self._one_of_each(pairs[truth[pairs] >= 0])
        if len(reviewed) < FEWEST_REVIEWS:
            return
        usual = self._states(folder, self._one_of_each(pairs)[:_STATES_AT_A_TIME])
        mean, deviation = usual.mean(0), usual.std(0).clip(min=1e-3)

        def examples(chosen: np.ndarray) -> Examples:
            return Examples(plain[chosen], (self._states(folder, chosen) - mean) / deviation, self.claims[chosen])

        taught = examples(reviewed)
        self.gains.append(cross_validated_gain(model, taught, truth[reviewed], Priors()))
        if self.gains[-1].is_used:
            correction, in_order = Correction(taught, truth[reviewed], Priors()), np.sort(pairs)
            self.is_corrected[pairs] = True
            for start in range(0, len(pairs), _STATES_AT_A_TIME):
                chosen = in_order[start : start + _STATES_AT_A_TIME]
                corrected = correction(examples(chosen))
                if by_side:
                    scaled = scaled_to_sides(self.plain[chosen], self.labels, self.leanings[chosen], corrected)
                    corrected, self.leanings[chosen] = scaled
                self.probabilities[chosen] = corrected

    def _one_of_each(self, pairs: np.ndarray) -> np.ndarray:
        """Without copies, which would be on both sides of the cross-validation."""
        return pairs[np.sort(np.unique(self.groups[pairs], return_index=True)[1])]

    def _states(self, folder: Folder, pairs: np.ndarray) -> np.ndarray:
        query = "SELECT float16 FROM states WHERE score = ?"
        stored = b"".join(folder.value(query, score) for score in self.scores[pairs].tolist())
        return np.frombuffer(stored, "<f2").reshape(len(pairs), -1).astype(np.float32)

    def estimates(self, claims: Sequence[StoredClaim]) -> list[Estimate]:
        """For all claims together, and for each one that has a large enough sample."""
        reviewed = set(self.claims[self.truth != UNREAD].tolist())
        return list(filter(None, map(self.estimate, [None, *(claim for claim in claims if claim.number in reviewed)])))

    def estimate(self, claim: StoredClaim | None) -> Estimate | None:
        """Up to the latest addition that the sample has caught up with: it says nothing of posts it could not draw."""
        pairs = self.by_lot if claim is None else self.by_lot[self.claims[self.by_lot] == claim.number]
        if not (labels := [label for label in COUNTED_LABELS if label in self.labels]):
            return None
        everything = Population(self.plain_sides, self.side_truth, self.drawn, self.groups)
        for addition in np.unique(self.additions[pairs])[::-1]:
            covered = pairs[self.additions[pairs] <= addition]
            if sample := (population := everything[covered]).sample_size():
                counts = {label: population.count(self.side_names.index(label)) for label in labels}
                return Estimate(
                    claim.claim.text if claim else None, counts, len(covered), sample, len(pairs) - len(covered)
                )
        return None


def learnt_state(folder: Folder) -> ReviewState:
    state = ReviewState(folder)
    state.learn(folder)
    return state
