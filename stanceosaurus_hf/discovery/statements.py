"""Words a group of posts as one plain statement, taken from the posts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import chain

import regex

from ..inference.retrieval.embedder import bare_text
from ..inference.retrieval.keywords import keywords
from ..posts.duplicates import without_retweet_mark
from ..posts.headlines import read_headline

_ADDRESSEES = regex.compile(r"^(?:\.?@[\w.@-]+[\s:,]*)+")
# A post quoted by hand, after the quoter's own words: “@desk: …” or RT @desk: …
_QUOTED_POST = regex.compile(r"\b[RM]T:? ?[\"“]?@\w+:?|[\"“]@\w+:")
_ONLY_TAGS = regex.compile(r"(?:[#@]\w++\W*?)+")
_PICTURES = regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}\uFE0F*]+")
_SENTENCE_END = regex.compile(
    r"(?<=[.!?؟।…][’”\")]?)(?<!\b(?:\p{Lu}|Mrs?|Ms|Dra?|St|Sra?|Jr|Reps?|Gov|Sen|Gen|Lt|Col|No|vs|[ap]\.m)\.)\s+"
    r"|(?<=[。！？])|\s+\|\s+"
)
_FLASH = regex.compile(
    r"^\W*(?:breaking(?: news)?|just in|urgent|update[ds]?|developing|alert|exclusive|watch|video|photos?|reports?|more"
    r"|icymi|new|confirmed|última hora|urgente|срочно|عاجل|ब्रेकिंग)\s*[:|–—-]+\s*|^\W*(?-i:BREAKING(?: NEWS)?|عاجل)\s+",
    regex.IGNORECASE,
)
# A lone hashtag at the end is often the sentence's last word: "Shots fired in #Ottawa".
_TRAILER = regex.compile(
    r"(?r)(?:\s(?:via|by|h/t|-)\s*@[\w.@-]+|\svia|(?:\s+[#@]\w+){2,}|(?<=[.!?:”\"])\s+[#@]\w+)\s*$"
)
_TAG_SIGN = regex.compile(r"(?<!\w)[#@](?=\w)")
_FIRST_PERSON = regex.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur|[Yy]our?)\b")
_LEANS_ON_ANOTHER = regex.compile(r"(?:he|she|it|they|and|but|so)\b", regex.IGNORECASE)
_QUOTES, _LOOSE_ENDS = '"“”', " :-–—|"
_MOST_CHARACTERS = 280
_EASY_CHARACTERS = range(25, 160)


def sentences(texts: Iterable[str]) -> list[str]:
    """The texts' distinct sentences, without links, tags, news flashes or a fact-checker's verdict."""
    found = []
    for text in texts:
        for line in _QUOTED_POST.sub("\n", _PICTURES.sub(" ", without_retweet_mark(text))).splitlines():
            line = _ADDRESSEES.sub("", _without_lone_quote(bare_text(line, keep_users=True)))
            line = "" if _ONLY_TAGS.fullmatch(line) else _TRAILER.sub("", _TRAILER.sub("", line))
            rumour = read_headline(_FLASH.sub("", _TAG_SIGN.sub("", line))).rumour
            found += [_without_lone_quote(part)[:_MOST_CHARACTERS] for part in _SENTENCE_END.split(rumour)]
    return [sentence for sentence in dict.fromkeys(found) if any(map(str.isalpha, sentence))]


def _without_lone_quote(text: str) -> str:
    text = " ".join(text.split()).strip(_LOOSE_ENDS)
    return text.strip(_QUOTES).strip(_LOOSE_ENDS) if sum(map(text.count, _QUOTES)) % 2 else text


def best_by_words(options: Mapping[str, float]) -> str:
    """Of a group's sentences, each with a head start, the plainest that has most of the words that they repeat."""
    words = {sentence: set(keywords(sentence)) for sentence in options}
    repeated = {word for word, count in Counter(chain.from_iterable(words.values())).items() if count > 1}
    return max(
        options, key=lambda text: options[text] + len(words[text] & repeated) / (2 * len(repeated) or 1) - flaws(text)
    )


def flaws(sentence: str) -> float:
    """How much worse than a plain statement of the rumour it reads, on the scale of a cosine."""
    faults = {
        0.3: read_headline(sentence).is_debunk,
        0.25: sentence.rstrip("!’”\"'").endswith(("?", "؟")),
        0.15: sentence.endswith(("…", "...", " said", " says")) or bool(_LEANS_ON_ANOTHER.match(sentence)),
        0.1: read_headline(sentence, is_title=True).is_debunk,
        0.08: len(sentence) not in _EASY_CHARACTERS,
        0.05: bool(_FIRST_PERSON.search(sentence)) or sentence.isupper(),
    }
    return sum(cost for cost, present in faults.items() if present)
