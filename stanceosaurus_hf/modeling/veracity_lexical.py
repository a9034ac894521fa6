"""A linear model over a row's words, beside the network. It learns from a site's few claims where a network cannot."""

import math
import re
import zlib
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .configuration_veracity import VeracityConfig
from .veracity_text import PASSAGE_FIELDS, bare_label, is_fact_check, metadata_values, passages_of, url_host

_WORD = re.compile(r"[^\W_]+")
_WORD_OR_MARK = re.compile(r"\w+|[^\w\s]")
_MAX_CHARACTERS = 2000
# Keeps evidence that shares no word with the claim from vanishing.
_LEAST_RELEVANCE = 0.01
# Larger than a word's value, so that the penalty on weights holds back a label's bias less.
_BIAS_VALUE = 3.0
_NEIGHBOURS = 8
_NO_KEY = 2**31 - 1
# A label named in each field of a passage, on a fact-checker's page or not; anywhere, after or before claim words.
_MENTION_SHAPE = (len(PASSAGE_FIELDS), 2, 3)
MENTION_KINDS = math.prod(_MENTION_SHAPE)
# A snippet has room for only so many of a long claim's word pairs.
_PAIRS_IN_A_QUOTE = 20
_QUOTE_GRADES = (0.25, 0.5, 0.8)
_BARE_MENTION = 0.6
# Beside a label's name in a less relevant passage, the words are about some other claim.
_RELEVANCE_FOR_CONTEXT = 0.3


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode(errors="ignore"))


def lexical_features(row: Mapping[str, Any], site: str, config: VeracityConfig) -> dict[str, np.ndarray]:
    """Hashed words with their values, each of the site's labels' mentions, and each passage's relevance."""
    claim = str(row.get("claim") or "")[:_MAX_CHARACTERS] if config.use_claim else ""
    claim_words = set(_words(claim))
    passages = [] if config.evidence == "none" else [_fields(passage, config) for passage in passages_of(row)]
    relevance = [_relevance(claim_words, passage) for passage in passages]

    groups: dict[str, Counter] = {}

    def add(group: str, terms: Iterable[str], weight: float = 1.0) -> None:
        groups.setdefault(group, Counter()).update(dict.fromkeys(terms, weight))

    tokens = _WORD_OR_MARK.findall(claim)
    add("claim", [*tokens, *map(" ".join, pairwise(["^", *tokens, "$"]))])
    add("metadata", (f"{field} {value}" for field in config.metadata or {} for value in metadata_values(row, field)))
    for passage, weight in zip(passages, relevance, strict=True):
        for kind in ("evidence", "verdict") if is_fact_check(passage["url"]) else ("evidence",):
            add(kind, _WORD_OR_MARK.findall(f"{passage['title']} {passage['snippet']}".lower()), weight)
            add(f"{kind} address", filter(None, [url_host(passage["url"]), *_words(passage["url"])]), weight)

    # A bare claim has weights of its own: the others count on evidence, whose common words act as a bias.
    prefix = "" if passages else "bare "
    ids, values = [stable_hash(f"{prefix}bias")], [np.array([_BIAS_VALUE])]
    for group, counts in groups.items():
        ids += [stable_hash(f"{prefix}{group}: {term}") for term in counts]
        damped = np.log1p(list(counts.values()))
        values.append(damped / (np.linalg.norm(damped) or 1))
    labels = tuple((config.sites or {})[site])
    mentions = _mentions(claim, passages, relevance, labels)
    if config.mention_contexts:
        quoted = [_share_quoted(claim, passage) for passage in passages]
        mentions = np.hstack([mentions, _mentions(claim, passages, [share**2 for share in quoted], labels)])
        contexts = _mention_contexts(claim, zip(passages, relevance, quoted, strict=True), labels)
        ids += [stable_hash(f"mention: {term}") for term in contexts]
        values.append(np.log1p(list(contexts.values())))
    return {
        "lexical_ids": np.array(ids, dtype=np.uint32),
        "lexical_values": np.concatenate(values).astype(np.float32),
        "mentions": mentions,
        "relevance": np.array(relevance, dtype=np.float32),
    }


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _fields(passage: Mapping[str, str], config: VeracityConfig) -> dict[str, str]:
    fields = {name: passage[name][:_MAX_CHARACTERS] for name in PASSAGE_FIELDS}
    return fields if config.use_host else fields | {"url": ""}


def _relevance(claim_words: set[str], passage: Mapping[str, str]) -> float:
    shared = claim_words.intersection(_words(f"{passage['title']} {passage['snippet']}"))
    return max(_LEAST_RELEVANCE, (len(shared) / max(1, len(claim_words))) ** 2)


def _share_quoted(claim: str, passage: Mapping[str, str]) -> float:
    """Word pairs tell a page that quotes the claim from one that is only on its topic."""
    pairs = set(pairwise(_words(claim)))
    shared = pairs & {*pairwise(_words(passage["title"])), *pairwise(_words(passage["snippet"]))}
    return min(1, len(shared) / max(1, min(len(pairs), _PAIRS_IN_A_QUOTE)))


@cache
def _label_names(labels: tuple[str, ...]) -> tuple[np.ndarray, re.Pattern]:
    """The longest name wins, so "mostly false" does not mention "false"."""
    names = [" ".join(_words(bare_label(label))) for label in labels]
    choices = "|".join(sorted(filter(None, names), key=len, reverse=True))
    return np.array(names), re.compile(rf"\b(?:{choices})\b" if choices else "(?!)")


def _named_labels(
    claim: str, passage: Mapping[str, str], labels: tuple[str, ...]
) -> Iterator[tuple[int, str, list[str], list[str]]]:
    """Each label's name in the passage and not in the claim: its field's number, the name, the words on each side."""
    _, pattern = _label_names(labels)
    in_the_claim = pattern.findall(" ".join(_words(claim)))
    for field, name in enumerate(PASSAGE_FIELDS):
        text = " ".join(_words(passage[name]))
        for match in pattern.finditer(text):
            if match[0] not in in_the_claim:
                before, after = text[: match.start()].split(), text[match.end() :].split()
                yield field, match[0], before[-_NEIGHBOURS:], after[:_NEIGHBOURS]


def _mention_contexts(
    claim: str, passages: Iterable[tuple[dict[str, str], float, float]], labels: tuple[str, ...]
) -> Counter:
    """Where each label is named, and beside which words: "barely true" in an address is no vote for "true"."""
    terms: Counter = Counter()
    for passage, relevance, quoted in passages:
        grade, checker = bisect(_QUOTE_GRADES, quoted), is_fact_check(passage["url"])
        for field, name, before, after in _named_labels(claim, passage, labels):
            place = f"{name} {field} {checker}"
            terms.update({f"{place} {grade}": _BARE_MENTION})
            if grade or relevance > _RELEVANCE_FOR_CONTEXT:
                beside = f"{place} after {''.join(before[-1:])}", f"{place} before {''.join(after[:1])}"
                terms.update(dict.fromkeys(beside, max(quoted**2, relevance)))
    return terms


def _mentions(
    claim: str, passages: list[dict[str, str]], relevance: list[float], labels: tuple[str, ...]
) -> np.ndarray:
    """How strongly the evidence names each label. Its weights serve all sites, so a small one needs no examples."""
    names, _ = _label_names(labels)
    claim_words = set(_words(claim))
    strengths = np.zeros((len(labels), *_MENTION_SHAPE), dtype=np.float32)
    for passage, weight in zip(passages, relevance, strict=True):
        for field, name, *sides in _named_labels(claim, passage, labels):
            nearness = [sum(word in claim_words for word in side) / _NEIGHBOURS for side in sides]
            place = names == name, field, int(is_fact_check(passage["url"]))
            strengths[place] = np.maximum(strengths[place], weight * np.array([1, *nearness]))
    return strengths.reshape(len(labels), MENTION_KINDS)


class LexicalScorer(nn.Module):
    """A word's weight for a label is filed under the sum of their hashes, so adding sites or labels moves none.

    The keys are stored, sorted, beside the weights. In a plain hashed table the large sites' weights would land on
    the small sites' words, and flip their labels.
    """

    keys: Tensor

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__()
        self.label_hashes = [stable_hash(f"{site}: {label}") for site, label in config.site_labels]
        self.register_buffer("keys", torch.full([config.lexical_weights], _NO_KEY, dtype=torch.int32))
        self.words = nn.Parameter(torch.zeros(config.lexical_weights), requires_grad=False)
        kinds = MENTION_KINDS * (2 if config.mention_contexts else 1)
        self.mentions = nn.Parameter(torch.zeros(kinds), requires_grad=False)

    @staticmethod
    def keys_of(ids: Tensor, label_hashes: Tensor) -> Tensor:
        return ((ids.unsqueeze(-1) + label_hashes) % _NO_KEY).int()

    def look_up(self, keys: Tensor) -> Tensor:
        places = torch.searchsorted(self.keys, keys).clamp(max=len(self.keys) - 1)
        return self.words[places] * (self.keys[places] == keys)

    @torch.no_grad()
    def add(self, keys: Tensor, weights: Tensor) -> None:
        """Where there is no room for them all, the weights nearest to zero go."""
        distinct, places = torch.cat([self.keys, keys]).unique(return_inverse=True)
        sums = weights.new_zeros(len(distinct)).index_add_(0, places, torch.cat([self.words, weights]))
        kept = sums.abs().topk(min(len(sums), len(self.keys)), sorted=False).indices.sort().values
        self.keys.fill_(_NO_KEY)[: len(kept)] = distinct[kept]
        self.words.zero_()[: len(kept)] = sums[kept]

    def forward(self, ids: Tensor, values: Tensor, mentions: Tensor, own_labels: Tensor) -> Tensor:
        """Scores [batch, labels], of which only those in `own_labels` mean anything."""
        # Sorting brings each row's own labels to the front, in the order of `mentions`.
        columns = own_labels.int().argsort(dim=1, descending=True, stable=True)[:, : mentions.shape[1]]
        hashes = torch.tensor(self.label_hashes, device=ids.device)[columns]
        scores = (self.look_up(self.keys_of(ids, hashes.unsqueeze(1))) * values.unsqueeze(-1)).sum(1)
        scores = scores + (mentions * self.mentions).sum(-1)
        return scores.new_zeros(own_labels.shape).scatter(1, columns, scores)
