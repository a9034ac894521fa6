"""The words of a claim to search for. Networks and wikis want every word of a query, and a whole claim finds little."""

# ruff: noqa: SIM905
from itertools import combinations

import regex
from bm25s import stopwords

# Writing without spaces gives a run of letters, which search engines divide for themselves.
WORD = regex.compile(r"\w+(?:(?:['’-]|(?<=\d)[.,](?=\d))\w+)*")
POSSESSIVE = regex.compile(r"['’]s$")
_COMMON_WORDS = frozenset(
    (
        *stopwords.STOPWORDS_EN_PLUS,
        *"could would may might must also among without within new".split(),
    )
)
_COMMON_WORDS_ELSEWHERE = (
    frozenset(stopwords.STOPWORDS_SPANISH),
    frozenset(stopwords.STOPWORDS_PORTUGUESE),
    frozenset(stopwords.STOPWORDS_FRENCH),
    frozenset(stopwords.STOPWORDS_GERMAN),
    frozenset(stopwords.STOPWORDS_ITALIAN),
    frozenset(stopwords.STOPWORDS_RUSSIAN),
    frozenset("का की के को में से पर ने और या है हैं था थी थे हो यह वह इस उस एक कि भी तो नहीं लिए गया गई रहा रही रहे".split()),
    frozenset("في من على إلى الى عن مع أن إن ان أو ما لا لم لن قد هو هي هذا هذه ذلك التي الذي كان بعد بين".split()),
)  # fmt: skip
# How fact-checkers frame a claim, which the posts that make it do not.
_FRAMING = frozenset(
    "says said say claims claimed stated shows show showing depicts captures photo photos photograph photographs "
    "picture image images video footage viral post posts tweet tweeted meme former president u.s".split()
)


def content_words(text: str) -> list[str]:
    """In order, without the commonest words of the text's language: "war" and "die" are common only in German."""
    words = [POSSESSIVE.sub("", word) for word in WORD.findall(text)]
    small = [word.lower().replace("’", "'") for word in words]
    common = max((_COMMON_WORDS, *_COMMON_WORDS_ELSEWHERE), key=lambda listed: sum(word in listed for word in small))
    return [
        word
        for word, plain in zip(words, small, strict=True)
        if len(word) > 1 and (plain not in common or word.isupper())  # WHO, US
    ]


def keywords(claim: str) -> list[str]:
    """The most telling first: the last word of each name, and then the longer words.

    The rest of a name comes last, or "Barack Obama" would be a query, and find all that is said of him.
    """
    words = [word for word in content_words(claim) if word.lower() not in _FRAMING] or content_words(claim)
    names = {
        word
        for word, following in zip(words, [*words[1:], ""], strict=False)
        if word[0].isupper() and not (following[:1].isupper() and f"{word} {following}" in claim)
    }
    ranked = sorted(words, key=lambda word: (word not in names, word[0].isupper(), -len(word)))
    return list({word.lower(): word for word in ranked}.values())


def claim_queries(claim: str, words: int = 2, among: int = 3) -> list[str]:
    """A wide net, as the Stanceosaurus paper casts: every choice of `words` among the first keywords."""
    best = keywords(claim)[:among]
    return [" ".join(chosen) for chosen in combinations(best, min(words, len(best))) if chosen]
