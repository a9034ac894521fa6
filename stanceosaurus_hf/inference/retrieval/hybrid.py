"""Search by meaning and by shared words at once, for claim matching and evidence search."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ..language import is_english
from .embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder, bare_text
from .keywords import KeywordIndex, keywords
from .vector_cache import user_cache

_TEXTS_WORTH_A_BAR = 500
_LENGTHS = (6, 30)  # in distinct words, from a short headline to a long tweet


@dataclass(frozen=True)
class Likeness:
    """Matrices of queries by texts."""

    cosines: np.ndarray
    shared_words: np.ndarray  # BM25
    query_words: np.ndarray  # one column
    english_queries: np.ndarray  # one column
    english_texts: np.ndarray  # one row

    def similarities(
        self, words: float = 0.08, length: float = 0.14, other_words: float = 0.24, translation: float = 0.2
    ) -> np.ndarray:
        """A long query shares more words by chance, and one in another language fewer than it deserves.

        Outside English the encoder is weaker, so words count for more. benchmarks/claim_matching.py chose the weights.
        """
        weights = np.where(self.english_queries & self.english_texts, np.float32(words), np.float32(other_words))
        found = self.cosines + weights * self.shared_words
        found -= length * np.log(self.query_words.clip(*_LENGTHS) / _LENGTHS[0])
        found[self.english_queries != self.english_texts] += translation
        return found


class HybridIndex:
    """The English encoder compares two English texts and the multilingual one any others, unless `encoder` is given.

    The indexed texts are embedded when a query first needs them, and their vectors stay in the user's cache.
    """

    def __init__(
        self,
        texts: Sequence[str],
        encoder: str | None = None,
        device: str | None = None,
        are_passages: bool = False,
        progress: bool = False,
    ) -> None:
        self._texts, self._encoder, self._are_passages, self._progress = texts, encoder, are_passages, progress
        self._keywords = KeywordIndex([bare_text(text, keep_users=True) for text in texts])
        self._load = cache(lambda name: SentenceEncoder(name, device))
        self._is_english = cache(lambda number: is_english(texts[number]))
        self._vectors: dict[str, dict[int, np.ndarray]] = {}

    @property
    def has_words(self) -> bool:
        return self._keywords.has_words

    def keyword_scores(self, query: str) -> np.ndarray:
        return self._keywords.scores(_words(query))

    def compare(self, queries: Sequence[str], among: np.ndarray | None = None, cache: Path | None = None) -> Likeness:
        """With every text, or those numbered in `among`. `cache` names a file that keeps the queries' vectors."""
        among = np.arange(len(self._texts)) if among is None else among
        english_queries = np.array([is_english(query) for query in queries], bool)[:, None]
        english_texts = np.array([self._is_english(number) for number in among.tolist()], bool)
        both_english = english_queries & english_texts
        cosines = np.zeros(both_english.shape, np.float32)
        for name, pairs in ((ENGLISH_ENCODER, both_english), (SENTENCE_ENCODER, ~both_english)):
            rows, columns = np.flatnonzero(pairs.any(1)), np.flatnonzero(pairs.any(0))
            if len(rows):
                block = np.ix_(rows, columns)
                asked = [queries[row] for row in rows.tolist()]
                found = self._cosines(self._encoder or name, asked, among[columns], cache)
                cosines[block] = np.where(pairs[block], found, cosines[block])
        words = list(map(_words, queries))
        shared = np.array([self._keywords.scores(each)[among] for each in words], np.float32).reshape(cosines.shape)
        lengths = np.array([len(set(each)) for each in words], np.float32)[:, None]
        return Likeness(cosines, shared, lengths, english_queries, english_texts)

    def _cosines(self, name: str, queries: list[str], numbers: np.ndarray, cache: Path | None) -> np.ndarray:
        encoder, known = self._load(name), self._vectors.setdefault(name, {})
        if missing := [number for number in numbers.tolist() if number not in known]:
            kind = "passages" if self._are_passages else "claims"
            bar = f"Embedding {kind}" if self._progress and len(missing) > _TEXTS_WORTH_A_BAR else None
            vectors = encoder.embed([self._texts[n] for n in missing], not self._are_passages, bar, user_cache())
            known.update(zip(missing, vectors, strict=True))
        return encoder.embed(queries, cache=cache) @ np.array([known[number] for number in numbers.tolist()]).T


def _words(query: str) -> list[str]:
    return keywords(bare_text(query, keep_users=True))
