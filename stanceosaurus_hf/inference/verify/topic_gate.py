"""Tells which passages are plainly about something else, at a small part of the cost of reading them."""

from ...modeling.finding_results import Pair
from ...modeling.finding_text import overlap
from ..engine.batching import in_groups
from ..language import foreign_language
from ..retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder

# A text is off topic if it is under both: the share of the claim's wording, and the cosine of their embeddings.
LEAST_OVERLAP, LEAST_SIMILARITY = 0.2, 0.15


class TopicGate:
    def __init__(self, device: str | None = None) -> None:
        self._encoders = {name: SentenceEncoder(name, device) for name in (ENGLISH_ENCODER, SENTENCE_ENCODER)}

    def __call__(self, pairs: list[Pair]) -> list[bool]:
        """Whether each text is worth reading. Only those that share few words with their claim are embedded."""
        return in_groups(pairs, _encoder_for, self._on_topic)

    def _on_topic(self, encoder: str | None, pairs: list[Pair]) -> list[bool]:
        if encoder is None:
            return [True] * len(pairs)
        texts = list(dict.fromkeys(text for pair in pairs for text in pair))
        vectors = dict(zip(texts, self._encoders[encoder].embed(texts), strict=True))
        return [bool(vectors[pair.claim] @ vectors[pair.text] >= LEAST_SIMILARITY) for pair in pairs]


def _encoder_for(pair: Pair) -> str | None:
    if overlap(*pair) >= LEAST_OVERLAP:
        return None
    # The English encoder is the rating model's, which saves a download.
    return SENTENCE_ENCODER if any(foreign_language(text, ("en",)) for text in pair) else ENGLISH_ENCODER
