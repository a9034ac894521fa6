"""Tells when a text is in none of the languages that a model can read."""

from collections.abc import Collection
from functools import cache, lru_cache

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from ..modeling.text import normalise_text

_LETTERS = regex.compile(r"[\p{L}\p{M}--\p{Inherited}]", regex.V1)
_LATIN = regex.compile(r"\p{Latin}")
_HASHTAG = regex.compile(r"#\w+")
# The identifier guesses on fewer letters than this; and below this chance, the model's languages are ruled out.
_FEWEST_LETTERS = 8
_RULED_OUT = 0.02


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=4096)
def foreign_language(text: str, known: Collection[str]) -> str | None:
    """The code of the text's likeliest language, or None where it may well be one of the `known` ones."""
    words = normalise_text(text[:1000], user_token="", url_token="")
    letters = len(_LETTERS.findall(words))
    other_script = letters - len(_LATIN.findall(words)) > letters / 4
    if not other_script:
        words = _HASHTAG.sub("", words)
        if len(_LETTERS.findall(words)) < _FEWEST_LETTERS:
            return None
    ranked = _identifier().rank(words.lower())
    if other_script and set(known) == {"en"}:
        return next(language for language, _ in ranked if language != "en")
    return ranked[0][0] if sum(chance for language, chance in ranked if language in known) < _RULED_OUT else None
