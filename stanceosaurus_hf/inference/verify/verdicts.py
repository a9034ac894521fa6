"""Tells which side a fact-checker's rating takes, in any wording and language. recipes/finding/verdicts.py fits it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from safetensors.numpy import load_file

from ...pretrained.loading import BUNDLED
from ..language import foreign_language
from ..retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder

WEIGHTS = BUNDLED / "verdicts.safetensors"
RATINGS_HEAD = "ratings"  # The heads for headlines go by their encoders' names.
VERDICTS = ("supported", "refuted", "neither")
# Most words that open a headline rate nothing, and taking one for a denial turns the rest around.
LEAST_CHANCE, LEAST_IN_HEADLINE = 0.6, 0.9
MOST_HEADLINE_WORDS = 2  # After "The mayor is wrong:" comes the correction, not the claim.
_SPELLING_FEATURES, _SPELLING_WEIGHT = 4096, 0.5


def features(ratings: Sequence[str], encoder: SentenceEncoder) -> np.ndarray:
    """The meaning, the spelling and a constant. Opposites lie close in meaning, so the spelling helps."""
    from sklearn.feature_extraction.text import HashingVectorizer

    texts = [rating.lower().strip(" .!¡#*\"'") for rating in ratings]
    spelling = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), n_features=_SPELLING_FEATURES).transform(texts)
    return np.column_stack([encoder.embed(texts), _SPELLING_WEIGHT * spelling.toarray(), np.ones(len(texts))])


def verdicts_of(rows: np.ndarray, weights: np.ndarray, least: float) -> list[str]:
    odds = np.exp(rows @ weights.T)
    return [VERDICTS[each.argmax()] if each.max() >= least * each.sum() else "neither" for each in odds]


class VerdictReader:
    def __init__(self, device: str | None = None) -> None:
        self._encoders = {name: SentenceEncoder(name, device) for name in (ENGLISH_ENCODER, SENTENCE_ENCODER)}

    def __call__(self, rating: str, headline: str | None = None) -> str:
        """One of `VERDICTS`. With `headline`, the words only open that, and may be no rating."""
        if headline is not None and len(rating.split()) > MOST_HEADLINE_WORDS:
            return "neither"
        # The English encoder is the rating model's, so an ordinary English headline costs no download.
        is_english = headline is not None and not any(foreign_language(text, ("en",)) for text in (rating, headline))
        name = ENGLISH_ENCODER if is_english else SENTENCE_ENCODER
        head, least = (RATINGS_HEAD, LEAST_CHANCE) if headline is None else (name, LEAST_IN_HEADLINE)
        wordings = [rating, rating.partition(". ")[0]]  # The reasons that follow may drown a denial.
        whole, opening = verdicts_of(features(wordings, self._encoders[name]), self._weights[head], least)
        return opening if whole == "neither" and opening == "refuted" else whole

    @cached_property
    def _weights(self) -> dict[str, np.ndarray]:
        return load_file(WEIGHTS)
