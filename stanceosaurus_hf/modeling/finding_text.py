"""The one path from a claim's passages to the texts that a finding model reads, in fitting and in inference."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from .normalising import normalise_text

# Not after an initial or a short title such as "Dr.", and not before a small letter or a figure.
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?…।؟])|(?<=[.!?…।؟][\"”»']))(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.) (?![a-zа-я\d.])|(?<=[。！？]) ?"
)
_GRAM = 4
# The share of their runs of three words that two texts have in common, if they are from one source.
_COPIED_SHARE = 0.8
WORD_CUES = ("hearsay", "denial", "assent")
CUES = ("overlap", "only_asks", *WORD_CUES)


@dataclass(eq=False)
class Excerpt:
    """As much of one passage as is read in one pass. `overlap` is the share of the claim's wording that it has."""

    passage: int
    title: str
    sentences: list[str]
    overlap: float = 0.0

    @property
    def text(self) -> str:
        return " ".join(self.parts)

    @property
    def parts(self) -> list[str]:
        """The title as a sentence of its own, and then the others."""
        stop = "." if self.title[-1:].isalnum() else ""
        return [self.title + stop, *self.sentences] if self.title else self.sentences

    @cached_property
    def phrases(self) -> set[tuple[str, ...]]:
        """Without the title, which each site that reprints a story writes anew."""
        words = words_of(" ".join(self.sentences) or self.title)
        return set(zip(words, words[1:], words[2:], strict=False)) or {tuple(words)}

    def copies(self, other: "Excerpt") -> bool:
        return len(self.phrases & other.phrases) >= _COPIED_SHARE * max(len(self.phrases), len(other.phrases))


def tidy(text: str) -> str:
    return normalise_text(text, user_token=None, url_token=None)


def words_of(text: str) -> list[str]:
    """By category, since `\\w` stops at the vowel signs of Indic scripts."""
    return "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in text.casefold()).split()


def overlap(claim: str, text: str) -> float:
    """The share of the claim's runs of four letters that the text has, which needs no stemmer in any language."""
    wanted = {
        word[start : start + _GRAM]
        for word in (f" {word} " for word in words_of(claim))
        for start in range(len(word) - _GRAM + 1)
    }
    present = f" {' '.join(words_of(text))} "
    return sum(gram in present for gram in wanted) / max(1, len(wanted))


def cues_of(claim: str, text: str, cue_words: Mapping[str, Sequence[str]]) -> list[float]:
    """The values of `CUES`. An NLI model tends to take a question, a rumour or a quoted hoax for a statement."""
    in_claim, in_text = (f" {' '.join(words_of(part))} " for part in (claim, text))
    worded = (any(word in in_text and word not in in_claim for word in cue_words.get(cue, ())) for cue in WORD_CUES)
    only_asks = all(
        sentence.rstrip("\"”»'! ").endswith(("?", "؟", "？")) for sentence in _SENTENCE_END.split(text) if sentence
    )
    # A word says more of the claim, the more of the claim the text has.
    shared = overlap(claim, text)
    return [shared, float(only_asks), *(shared * found for found in worded)]


def excerpts_of(claim: str, number: int, passage: Mapping[str, str], characters: int) -> list[Excerpt]:
    """A passage in pieces of whole sentences, those nearest to the claim's wording first."""
    title, body = tidy(passage["title"][: characters // 3]), tidy(passage["snippet"])
    if body.casefold().startswith(title.casefold()):
        title = ""
    excerpts, length = [Excerpt(number, title, [])], 0
    for sentence in _sentences(body, characters):
        if length + len(sentence) > characters:
            excerpts.append(Excerpt(number, title, []))
            length = 0
        excerpts[-1].sentences.append(sentence)
        length += len(sentence) + 1
    for excerpt in excerpts:
        excerpt.overlap = overlap(claim, excerpt.text)
    return sorted((excerpt for excerpt in excerpts if excerpt.parts), key=lambda excerpt: -excerpt.overlap)


def _sentences(text: str, characters: int) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(text):
        start = 0
        while start < len(sentence):
            end = start + characters
            if end < len(sentence) and (space := sentence.rfind(" ", start + 1, end)) > 0:
                end = space
            yield sentence[start:end].strip()
            start = end


def read_together(excerpts: Sequence[Excerpt], characters: int) -> list[Excerpt]:
    """As many of the excerpts nearest to the claim as fit in one text, in the order given."""
    chosen: list[int] = []
    for index in sorted(range(len(excerpts)), key=lambda index: -excerpts[index].overlap):
        if len(excerpts[index].text) <= characters:
            chosen.append(index)
            characters -= len(excerpts[index].text)
    return [excerpts[index] for index in sorted(chosen)]
