"""Learning from the reader's answers, which mends the posts that it never saw, unless reviews show harm."""

from dataclasses import dataclass

import numpy as np

from ..review.learning import Correction, Examples, Gain, Priors, macro_f1

MOST_TAUGHT = 4000  # beyond this, a linear correction gains too little for its time
# Tighter than for people, as a reader errs more. More weight for rare sides would go mostly to its errors.
PRIORS = Priors(states=1.5, claim=0.5, label=0.5, balance=0.0)


@dataclass(frozen=True)
class Lesson:
    """Only reviews judge it. Cross-validating on the answers, which are on doubtful posts, rejects good lessons."""

    model: str
    answers: int
    on_reviews: Gain | None = None

    @property
    def is_used(self) -> bool:
        return self.on_reviews is None or self.on_reviews.corrected >= self.on_reviews.plain

    def __str__(self) -> str:
        learning = f"Learning from {self.answers:,} of the reader's answers"
        if (gain := self.on_reviews) is None:
            return f"{learning} also corrects {self.model}'s other labels."
        return (
            f"{learning} takes {self.model}'s macro-F1 on {gain.reviews:,} reviewed posts from "
            f"{100 * gain.plain:.1f} to {100 * gain.corrected:.1f}, so it is {'used' if self.is_used else 'not used'}."
        )


def learn_from_reader(
    model: str, answered: Examples, said: np.ndarray, reviews: tuple[Examples, np.ndarray] | None = None
) -> tuple[Lesson, Correction]:
    """`reviews` are posts with people's labels, none of which may be among the `answered`."""
    correction, on_reviews = Correction(answered, said, PRIORS), None
    if reviews is not None:
        reviewed, truth = reviews
        scores = (macro_f1(each, truth) for each in (reviewed.probabilities, correction(reviewed)))
        on_reviews = Gain(model, len(truth), *scores)
    return Lesson(model, len(said), on_reviews), correction
