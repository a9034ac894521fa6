"""From posts to the groups of them that make one claim."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ..inference.language import is_english, language_family
from ..inference.retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder, bare_text
from ..inference.retrieval.matching import text_to_match
from ..posts.duplicates import copies_by_words, count_of
from ..posts.privacy import SIGNED_IN_ONLY, for_the_public
from ..posts.records import Row
from ..progress import Progress
from .linkage import group_texts, word_vectors
from .memory import release_memory
from .post_kinds import kind_chances
from .statements import best_by_words, flaws, sentences

# benchmarks/discovery.py chose these. By encoder: the words' share in a similarity, and the least that joins groups.
GROUPING = {ENGLISH_ENCODER: (0.5, 0.32), SENTENCE_ENCODER: (0.8, 0.2)}
TRANSLATION_COSINE = 0.625
_FEWEST_KEYWORDS = 3  # "Fake news!" is no claim, however many say it
_TEXTS_AT_ONCE = 256
# A few foreign posts must not have every English group embedded again, so only the largest are compared with them.
_LEAST_CANDIDATES, _CANDIDATES_FOR_EACH = 1000, 2
_POSTS_TO_WORD_FROM, _SENTENCES_TO_CHOOSE_FROM = 5, 12
_CLAIM_CHANCE_WEIGHT = 0.2
_HEAD_START = 0.12  # for the earliest post, and for the most shared; one that doubts starts as far behind
# Chosen by reading the groups of RumourEval's training and validation threads.
_SIZE_WEIGHT, _REPLY_COST, _LEAST_WORTH = 0.05, 0.2, 0.72
_WORDED_BY_MEANING = 200  # groups; for all of them it would cost as much again as the posts did


@dataclass(frozen=True)
class Group:
    wordings: list[list[int]]  # the numbers of each wording's copies, the most typical wording first
    encoder: str
    centre: np.ndarray
    own_wordings: int  # those after so many were joined from other languages
    claim_chance: float  # the mean over its wordings

    @property
    def posts(self) -> list[int]:
        return sorted(number for copies in self.wordings for number in copies)


def _typical_first(wordings: list[list[int]], vectors: np.ndarray, chances: np.ndarray, encoder: str) -> Group:
    centre = np.sqrt(list(map(len, wordings)), dtype=np.float32) @ vectors
    in_order = [wordings[n] for n in np.argsort(-(vectors @ centre), kind="stable")]
    return Group(in_order, encoder, centre / np.linalg.norm(centre), len(wordings), float(chances.mean()))


class GroupSearch:
    """Copies of a post are embedded once. `post_cache` names a file that keeps the posts' vectors."""

    def __init__(self, rows: Sequence[Row], device: str | None, post_cache: Path | None, progress: Progress) -> None:
        self._rows, self._post_cache, self._progress = rows, post_cache, progress
        self._encoder = lru_cache(maxsize=1)(lambda name: SentenceEncoder(name, device))  # one in memory at a time
        self.doubts = np.zeros(len(rows), bool)  # which posts deny or question something, once `groups` has run

    def groups(self, among: Iterable[list[int]] | None = None) -> list[Group]:
        """Those that make a claim, however small. English has a better encoder, so it is grouped apart at first."""
        wordings: dict[bool, list[list[int]]] = {True: [], False: []}
        for wording in copies_by_words(self._rows).values() if among is None else among:
            if any(map(str.isalpha, bare_text(text := self._text(wording)))):
                wordings[is_english(text)].append(wording)
        english, others = self._group(wordings[True], ENGLISH_ENCODER), self._group(wordings[False], SENTENCE_ENCODER)
        return self._join_translations(english, others) if others else english

    def as_group(self, wordings: list[list[int]]) -> Group:
        """Of wordings that are known to belong together. The first gives its language."""
        english = is_english(self._text(wordings[0]))
        language = is_english if english else language_family
        languages = [language(self._text(wording)) for wording in wordings]
        own, joined = (
            [wording for wording, its in zip(wordings, languages, strict=True) if (its == languages[0]) == is_own]
            for is_own in (True, False)
        )
        encoder = ENGLISH_ENCODER if english else SENTENCE_ENCODER
        vectors, chances, _ = self._read(own, encoder, "Wording")
        group = _typical_first(own, vectors, chances, encoder)
        return replace(group, wordings=group.wordings + joined)

    def worded(self, groups: Sequence[Group], replies: Sequence[int]) -> list[Row]:
        """For each group, as `claim`, the sentence of its most typical posts that best states what they share.

        Give the groups that matter most first: the later ones are judged by their words alone. `replies` has the
        number of replies that each drew from outside.
        """
        options = [self._sentences(group) for group in groups]
        chosen, first = list(map(best_by_words, options)), groups[:_WORDED_BY_MEANING]
        stated = [group.claim_chance for group in groups]
        for encoder in (SENTENCE_ENCODER, ENGLISH_ENCODER):  # the one that was used last comes first
            open_ones = [n for n, group in enumerate(first) if group.encoder == encoder and len(options[n]) > 1]
            texts = [text for n in open_ones for text in options[n]]
            centres = [groups[n].centre for n in open_ones for _ in options[n]]
            merits, chances = np.zeros((2, len(texts)))
            for places, batch, vectors in self._embedded(texts, encoder, "Wording", None):
                nearness = np.sum(vectors * [centres[place] for place in places], axis=1)
                chances[places], _ = kind_chances(batch, vectors, encoder)
                merits[places] = nearness + _CLAIM_CHANCE_WEIGHT * chances[places] - [flaws(text) for text in batch]
            start = 0
            for n in open_ones:
                best = start + np.argmax(merits[start : start + len(options[n])] + list(options[n].values()))
                chosen[n], stated[n], start = texts[best], chances[best], start + len(options[n])
        return [
            {"claim": text, "worth_checking": self._is_worth_checking(group, answers, text, chance)}
            for group, answers, text, chance in zip(groups, replies, chosen, stated, strict=True)
        ]

    def _is_worth_checking(self, group: Group, replies: int, statement: str, claim_chance: float) -> bool:
        """Whether it reads as a claim that is going round, and not as a few replies that happen to share words."""
        posts = group.posts
        only_replies = all(self._rows[number]["parent_text"] for number in posts)
        worth = (group.claim_chance + claim_chance) / 2 + _SIZE_WEIGHT * np.log2(len(posts) + replies)
        return bool(worth - flaws(statement) - _REPLY_COST * only_replies >= _LEAST_WORTH)

    def _read(self, wordings: list[list[int]], encoder: str, stage: str) -> tuple[np.ndarray, np.ndarray, csr_array]:
        """Their vectors, their chances of making a claim, and their words."""
        texts = list(map(self._text, wordings))
        vectors, (chances, doubts) = self._vectors(texts, encoder, stage)
        self.doubts[[number for n in np.flatnonzero(doubts >= 0.5).tolist() for number in wordings[n]]] = True
        words = word_vectors([bare_text(text) for text in texts])
        chances[np.diff(words.indptr) < _FEWEST_KEYWORDS] = 0
        return vectors, chances, words

    def _group(self, wordings: list[list[int]], encoder: str) -> list[Group]:
        if not wordings:
            return []
        stage = "Embedding" if encoder == ENGLISH_ENCODER else "Embedding other languages"
        vectors, chances, words = self._read(wordings, encoder, stage)
        release_memory(len(self._rows))
        numbers = group_texts(
            vectors, words, *GROUPING[encoder], progress=lambda done, total: self._progress("Grouping", done, total)
        )
        groups = []
        for members in np.split(np.argsort(numbers, kind="stable"), np.cumsum(np.bincount(numbers))[:-1]):
            firsts = (wordings[n][0] for n in members)
            if all(self.doubts[first] and self._rows[first]["parent_text"] for first in firsts):
                continue  # objections, which count towards the dispute of the posts that they answer
            if chances[members].mean() >= 0.5:  # which tells a claim from chatter better than one post does
                groups.append(
                    _typical_first([wordings[n] for n in members], vectors[members], chances[members], encoder)
                )
        return groups

    def _join_translations(self, english: list[Group], others: list[Group]) -> list[Group]:
        """Each other group joins the nearest in another language, English or larger, if that is near enough."""
        english, others = (sorted(each, key=lambda group: -len(group.posts)) for each in (english, others))
        candidates = english[: max(_LEAST_CANDIDATES, _CANDIDATES_FOR_EACH * len(others))]
        typical, _ = self._vectors([self._text(group.wordings[0]) for group in candidates], SENTENCE_ENCODER, "Joining")
        vectors = np.array([*typical, *(group.centre for group in others[:_LEAST_CANDIDATES])])
        names = ["en"] * len(candidates) + [language_family(self._text(group.wordings[0])) for group in others]
        languages = np.unique(names, return_inverse=True)[1]
        families = [[group] for group in english]
        family_of = families[: len(candidates)]
        for place, group in enumerate(others, len(candidates)):
            before = min(place, len(vectors))
            cosines = np.where(languages[:before] != languages[place], vectors[:before] @ group.centre, -1)
            if cosines.max(initial=-1) >= TRANSLATION_COSINE:
                family_of.append(family_of[cosines.argmax()])
            else:
                families.append([])
                family_of.append(families[-1])
            family_of[-1].append(group)
        for family in families:
            family.sort(key=lambda group: -len(group.posts))
        return [replace(each[0], wordings=[copies for group in each for copies in group.wordings]) for each in families]

    def _text(self, wording: list[int]) -> str:
        return text_to_match(self._rows[wording[0]])

    def _sentences(self, group: Group) -> dict[str, float]:
        """Each with its head start. Vectors cannot tell a rumour from its denial, but a rumour tends to come first."""
        own = group.wordings[: group.own_wordings]
        own = [copies for copies in own if SIGNED_IN_ONLY not in (self._rows[copies[0]]["warning"] or "")] or own
        dates = [
            (date, place) for place, copies in enumerate(own) for n in copies if (date := self._rows[n]["created_at"])
        ]
        spread = [len(copies) + max(count_of(self._rows[n]["shares"]) for n in copies) for copies in own]
        starts = dict.fromkeys(range(min(len(own), _POSTS_TO_WORD_FROM)), 0.0)
        leaders = [min(dates)[1]] if dates and min(dates)[0] < max(dates)[0] else []
        for place in leaders + [spread.index(max(spread))] * (max(spread) > min(spread)):
            starts[place] = starts.get(place, 0) + _HEAD_START
        found: dict[str, float] = {}
        for place in sorted(starts, key=lambda place: -starts[place]):
            row = for_the_public(self._rows[own[place][0]])
            start = starts[place] - _HEAD_START * self.doubts[own[place][0]]
            for sentence in sentences([row["text"], *row["link_titles"], row["quoted_text"]]):
                found.setdefault(sentence, start)
        whole = bare_text(text_to_match(for_the_public(self._rows[own[0][0]])))
        return dict(islice(found.items(), _SENTENCES_TO_CHOOSE_FROM)) or {whole: 0}

    def _vectors(self, texts: list[str], encoder: str, stage: str) -> tuple[np.ndarray, np.ndarray]:
        """The posts' vectors, and their chances of being each kind of post."""
        vectors, chances = np.zeros((0, 0), np.float32), np.zeros((2, len(texts)))
        for places, batch, found in self._embedded(texts, encoder, stage, self._post_cache):
            if not len(vectors):
                vectors = np.empty((len(texts), found.shape[1]), np.float32)
            vectors[places], chances[:, places] = found, kind_chances(batch, found, encoder)
        return vectors, chances

    def _embedded(
        self, texts: list[str], encoder: str, stage: str, cache: Path | None
    ) -> Iterator[tuple[np.ndarray, list[str], np.ndarray]]:
        """Batches of about one length: the texts' places, the texts and their vectors."""
        if not texts:
            return
        model = self._encoder(encoder)  # it loads at its first text
        release_memory(len(self._rows))
        order = np.argsort([len(text) for text in texts], kind="stable")
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            self._progress(stage, start, len(texts))
            places = order[start : start + _TEXTS_AT_ONCE]
            batch = [texts[place] for place in places]
            yield places, batch, model.embed(batch, cache=cache)
            self._progress(stage, start + len(batch), len(texts))
