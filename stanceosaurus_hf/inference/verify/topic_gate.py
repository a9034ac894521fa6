"""Tells which passages are plainly about something else, at a small part of the cost of reading them."""

from ...modeling.finding_results import Pair
from ...modeling.finding_text import overlap
from ..language import foreign_language
from ..retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder

# A text is off topic if it is under both: the share of the claim's wording, and the cosine of their embeddings.
LEAST_OVERLAP, LEAST_SIMILARITY = 0.2, 0.15


class TopicGate:
    def __init__(self, device: str | None = None) -> None:
        self._encoders = {name: SentenceEncoder(name, device) for name in (ENGLISH_ENCODER, SENTENCE_ENCODER)}

    def __call__(self, pairs: list[Pair]) -> list[bool]:
        """Whether each text is worth reading. Only those that share few words with their claim are embedded."""
        doubtful: dict[str, list[Pair]] = {}
        for pair in pairs:
            if overlap(*pair) < LEAST_OVERLAP:
                # The English encoder is the rating model's, which saves a download.
                is_foreign = any(foreign_language(text, ("en",)) for text in pair)
                doubtful.setdefault(SENTENCE_ENCODER if is_foreign else ENGLISH_ENCODER, []).append(pair)
        off_topic: set[Pair] = set()
        for name, own in doubtful.items():
            texts = list(dict.fromkeys(text for pair in own for text in pair))
            vectors = dict(zip(texts, self._encoders[name].embed(texts), strict=True))
            off_topic.update(pair for pair in own if vectors[pair.claim] @ vectors[pair.text] < LEAST_SIMILARITY)
        return [pair not in off_topic for pair in pairs]
