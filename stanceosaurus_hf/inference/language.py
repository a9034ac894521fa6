"""Tells which texts are English, and which are in none of the languages that a model can read."""

import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import cache, lru_cache
from math import log10
from statistics import fmean

import regex
from py3langid.langid import MODEL_FILE, LanguageIdentifier

_LETTERS = regex.compile(r"[\p{L}\p{M}--\p{Inherited}]", regex.V1)
_LATIN = regex.compile(r"\p{Latin}")
_NAMES_AND_LINKS = regex.compile(r"(?i)(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S+|(?:@|\bu/)(?a:\w+([.@-]\w+)*)")
_HASHTAG = regex.compile(r"#\w+")
# The identifier guesses on fewer letters than this; and below this chance, the model's languages are ruled out.
_FEWEST_LETTERS = 8
_RULED_OUT = 0.02
_FEWEST_WORDS = 3
_WORD = regex.compile(r"\p{L}+")
_ENGLISH_WORDS = frozenset("the of and that with from was were has have been this are for by".split())  # noqa: SIM905
# The identifier knows Hindi and Urdu only in their own scripts.
_HINDI_WORDS = frozenset(
    """hai hain hoga hogi hota hoti hua hui tha thi ka ki ke ko se ne mein pe aur bhi nahi nahin nhi kya kyu kyun ye yeh
    woh wo kar karo karne kiya diya liya liye gaya gayi gaye raha rahi rahe wala wale wali koi kuch sab abhi aaj bhai
    yaar jhooth jhoot sach khabar sarkar sarkari pani paani jata jati jayega milega bilkul bahut""".split()  # noqa: SIM905
)
_LEAST_HINDI_SHARE = 0.15
# The identifier cannot tell a text of so few words, but their frequencies can.
_SHORT_WORDS = 4
_LATIN_LANGUAGES = ("en", "es", "pt", "fr", "de", "it", "nl", "id", "tr", "pl")
_UNLISTED, _HINDI_FREQUENCY = 3e-7, 1e-3


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@lru_cache(maxsize=4096)
def foreign_language(text: str, known: Collection[str]) -> str | None:
    """The code of the text's likeliest language, or None where it may well be one of the `known` ones."""
    words = " ".join(_opening(text).split())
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


def unread_language(text: str, known: tuple[str, ...]) -> str | None:
    """As `foreign_language`, for a stance or finding model: a single word or romanised Hindi can tell too."""
    if "hi" not in known and is_romanised_hindi(text):
        return "hi"
    return foreign_language(text, known) or _language_of_few_words(text, known)


def is_short(text: str) -> bool:
    return len(_words(text)) <= _SHORT_WORDS


def _words(text: str) -> list[str]:
    return _WORD.findall(_HASHTAG.sub("", _opening(text)).lower())


def _opening(text: str) -> str:
    """Not the models' own normalising, which loads torch: `case show` must not wait for that."""
    return _NAMES_AND_LINKS.sub("", unicodedata.normalize("NFC", text[:1000].encode(errors="ignore").decode()))


def _language_of_few_words(text: str, known: Collection[str]) -> str | None:
    """The one in which the average word is over ten times as frequent as in any that is `known`."""
    if not (0 < len(words := _words(text)) <= _SHORT_WORDS and set(known) <= {*_LATIN_LANGUAGES}):
        return None
    scores = {
        code: fmean(log10(listed.get(word, _UNLISTED)) for word in words) for code, listed in _frequencies().items()
    }
    likeliest = max(scores, key=scores.__getitem__)
    return likeliest if scores[likeliest] > max(scores[code] for code in known) + 1 else None


@cache
def _frequencies() -> dict[str, dict[str, float]]:
    from wordfreq import get_frequency_dict

    listed = {code: get_frequency_dict(code, "small") for code in _LATIN_LANGUAGES}
    return listed | {"hi": dict.fromkeys(_HINDI_WORDS - listed["en"].keys(), _HINDI_FREQUENCY)}


def is_english(text: str) -> bool:
    """True too of a text that is too short to tell."""
    words = set(_WORD.findall(text[:1000].lower()))
    if is_romanised_hindi(text):
        return False
    # Most English shows itself by its small words, at a fraction of the identifier's cost.
    plainly = (len(words & _ENGLISH_WORDS) > 1 or len(words) < _FEWEST_WORDS) and all(word.isascii() for word in words)
    return plainly or foreign_language(text, ("en",)) is None


def is_romanised_hindi(text: str) -> bool:
    words = set(_WORD.findall(text[:1000].lower()))
    return len(words & _HINDI_WORDS) >= max(2, _LEAST_HINDI_SHARE * len(words))


def language_family(text: str) -> str:
    """The language of a text in Latin letters, or else its script, since dialects are easily taken for each other."""
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in _LETTERS.findall(text[:200]))
    return (
        max(scripts.keys() - {"LATIN"}, key=lambda name: (scripts[name], name), default="")
        or foreign_language(text, ("en",))
        or "en"
    )
