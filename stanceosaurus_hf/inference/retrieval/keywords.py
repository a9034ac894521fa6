"""Search by shared words, in any script."""

import math
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"([{_UNSPACED}]+)|[\p{{L}}\p{{M}}\p{{N}}--[{_UNSPACED}]]+", regex.V1)
_TAG = regex.compile(r"[#@]\w+")
_JOINT = regex.compile(r"(?<=\p{Ll})(?=[\p{Lu}\d])|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")
# Accents, Arabic vowels and the Devanagari nukta come and go with the writer; so do separators within numbers.
_OPTIONAL = regex.compile(r"[\u0300-\u036f\u0640\u064b-\u065f\u093c]|(?<=\d)[,.](?=\d{3})")
_AFFIX = regex.compile(r"^(?:[وبفك]?ال|لل)(?=...)|(?<=...)(?:s|[ةه])$")
_STEM_LETTERS = 5
_K1, _B = 1.5, 0.5
# bm25s has no lists for these languages.
_MORE_STOP_WORDS = """
في من على عن إلى أن ما لا لم هذا هذه التي الذي مع بعد قبل كل هو هي أو قد كان
का की के को में से पर ने है हैं था थी थे और भी ही यह ये वह इस एक तो कि हो कर लिए नहीं गया रहा रहे
"""


class KeywordIndex:
    """BM25, in units of one word that a single text has, so that scores mean the same among few texts and many."""

    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s

        words = [keywords(text) for text in texts]
        self._count, self.has_words = len(texts), any(words)
        self._unit = math.log(1 + (len(texts) - 0.5) / 1.5) / (1 + _K1)
        self._index = bm25s.BM25(k1=_K1, b=_B, method="lucene")
        if self.has_words:
            self._index.index(words, show_progress=False)

    def scores(self, words: Sequence[str]) -> np.ndarray:
        if not (words and self.has_words):
            return np.zeros(self._count, np.float32)
        return self._index.get_scores(list(dict.fromkeys(words))) / self._unit


def keywords(text: str) -> list[str]:
    """Rough stems, less the stop words. A script without spaces gives its pairs of characters."""
    text = _TAG.sub(lambda tag: _JOINT.sub(" ", tag[0]), text)
    found = []
    for match in _WORD.finditer(_folded(text)):
        word = match[0]
        if match[1]:
            found += [word[start : start + 2] for start in range(max(1, len(word) - 1))]
        elif word.isdigit():
            found.append(word)
        elif len(word) > 1 and word not in _stop_words():
            found.append(_AFFIX.sub("", word)[:_STEM_LETTERS])
    return found


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", _OPTIONAL.sub("", unicodedata.normalize("NFKD", text.casefold())))


@cache
def _stop_words() -> frozenset[str]:
    from bm25s.stopwords import STOPWORDS_EN_PLUS, STOPWORDS_RUSSIAN, STOPWORDS_SPANISH

    words = (*STOPWORDS_EN_PLUS, *STOPWORDS_SPANISH, *STOPWORDS_RUSSIAN, *_MORE_STOP_WORDS.split(), "rt", "amp", "via")
    return frozenset(map(_folded, words))
