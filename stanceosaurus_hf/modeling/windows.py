"""Reads the whole of a post that is too long for one input, and says what is still left unread.

Such a post is read as its opening, cut at the limit as in training, and then in passages of a few sentences.
benchmarks/long_posts.py measures the rule.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from .configuration_stance import StanceConfig
from .normalising import name_emoji, normalise_text
from .overflow import finite
from .text import CHARACTERS_PER_TOKEN, input_limit, pair_tokenizer, separator_of, text_pair, text_pairs, tokenize_pairs

# In passages as long as the limit allows, a single sentence that takes a side is often drowned by the others.
_PASSAGE_TOKENS = 48
# How likely a stance must be in one window to be the whole post's. Refuting is first, as debunks quote the rumour.
_DECISIVE = {"refuting": 0.8, "supporting": 0.6, "querying": 0.8}
_CLEAR = 0.6
_BREAKS = re.compile(r"""[.!?…؟।]["”’»)]*\s|[。！？]"""), re.compile(r"\s")

CLAIM_CUT = "the claim is too long, and its end was not read"
POST_CUT = "the post is too long, and part of it was not read"
CONTEXT_CUT = "the post was read without all of its context"
BOTH_SIDES = "parts of the post take opposite sides"


@dataclass
class Decision:
    """`outputs` are the mean of the deciding windows'. A `doubtful` row needs review however confident it is."""

    outputs: dict[str, np.ndarray]
    warning: str | None
    doubtful: bool

    def chances(self, temperature: float) -> tuple[np.ndarray, np.ndarray | None]:
        """Those of the stances and of the leanings, as if their logits had been divided by the temperature."""

        def tempered(values: np.ndarray) -> np.ndarray:
            powers = values ** (1 / temperature)
            return powers / (powers.sum() or 1)

        leanings = self.outputs.get("leanings")
        return tempered(self.outputs["stances"]), None if leanings is None else tempered(leanings)


@dataclass
class Reading:
    """A row's model inputs. A short post has one window."""

    windows: list[dict[str, Any]]
    warnings: list[str]

    def decide(self, outputs: Sequence[dict[str, np.ndarray]], labels: list[str]) -> Decision:
        """From each window's outputs, among which `stances` has the probabilities of the model's `labels`."""
        mean, warnings = outputs[0], self.warnings
        if len(self.windows) > 1:
            table = np.stack([output["stances"] for output in outputs])
            chosen = [outputs[index] for index in _deciding_windows(table, labels)]
            mean = {name: np.mean([output[name] for output in chosen], 0) for name in mean}
            peaks = dict(zip(labels, table.max(0), strict=True))
            if min(peaks.get("supporting", 0), peaks.get("refuting", 0)) >= _CLEAR:
                warnings = [*warnings, BOTH_SIDES]
        return Decision(mean, "; ".join(warnings) or None, any(each != CONTEXT_CUT for each in warnings))


def _deciding_windows(probabilities: np.ndarray, labels: list[str]) -> list[int]:
    decisive = _DECISIVE
    if labels[int(probabilities.mean(0).argmax())] == "irrelevant":
        decisive = decisive | {"discussing": _CLEAR}  # One passage on the claim makes the post relevant.
    for label, least in decisive.items():
        if label in labels and (column := probabilities[:, labels.index(label)]).max() >= least:
            return [int(column.argmax())]
    return list(range(len(probabilities)))


def read_rows(
    rows: Sequence[Mapping[str, Any]],
    tokenizer: PreTrainedTokenizerBase,
    config: StanceConfig,
    max_tokens: int | None = None,
    max_windows: int | None = None,
) -> list[Reading]:
    """Each row's windows. The last two arguments set lower limits than the config's."""
    tokenizer = pair_tokenizer(tokenizer, config)
    limit = min(input_limit(config, tokenizer), max_tokens or config.max_tokens)
    pairs = text_pairs(rows, config, separator_of(tokenizer))
    longest, most = config.max_tokens * CHARACTERS_PER_TOKEN, (max_windows or config.max_windows) - 1
    domain_id, readings = cache(config.domain_id), []
    for row, pair, opening in zip(rows, pairs, tokenize_pairs(pairs, tokenizer, limit), strict=True):
        domain = {"domain_ids": domain_id(row.get("domain"))}
        if len(opening["input_ids"]) < limit and len(row["text"]) <= longest:
            readings.append(Reading([opening | domain], []))
            continue
        passages, warnings = _beyond_the_opening(row, pair, tokenizer, config, limit)
        if len(passages) > most:
            # A post takes its side at the start or the end more often than in the middle.
            passages = passages[: most // 2] + passages[len(passages) - (most + 1) // 2 :]
            warnings.append(POST_CUT)
        windows = [opening, *tokenize_pairs([(pair[0], passage) for passage in passages], tokenizer, limit)]
        readings.append(Reading([window | domain for window in windows], warnings))
    return readings


def _beyond_the_opening(
    row: Mapping[str, Any], pair: tuple[str, str], tokenizer: PreTrainedTokenizerBase, config: StanceConfig, limit: int
) -> tuple[list[str], list[str]]:
    """The post's passages if the opening cuts it short, and warnings of what else is cut."""

    def length(text: str) -> int:
        return len(tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    space = limit - tokenizer.num_special_tokens_to_add(pair=True)
    claim, second = map(length, pair)
    # Truncation leaves each side half of the space, or more if the other needs less. The longer gets the odd token.
    room = max(space - claim, (space + (second >= claim)) // 2)
    post = name_emoji(row["text"]) if config.names_emoji else row["text"]
    post = normalise_text(post, config.user_token, config.url_token)
    is_whole = pair[1].startswith(post) and length(post) <= room
    has_context = pair != text_pair({"claim": row["claim"], "text": row["text"]}, config, "")
    cuts = {CLAIM_CUT: claim > space - min(second, room), CONTEXT_CUT: has_context and second > room}
    passages = [] if is_whole else _passages(post, length, min(_PASSAGE_TOKENS, max(space - claim, space // 2)))
    return passages, [warning for warning, is_cut in cuts.items() if is_cut]


def _passages(text: str, length: Callable[[str], int], most: int) -> list[str]:
    """Halves the text until each part fits: between sentences, failing that between words, failing that anywhere."""
    size = len(text)
    if size <= 1 or size <= most * CHARACTERS_PER_TOKEN and length(text) <= most:
        return [text]
    cut = size // 2
    for pattern in _BREAKS:
        if ends := [match.end() for match in pattern.finditer(text) if 0.15 * size < match.end() < 0.85 * size]:
            cut = min(ends, key=lambda end: abs(end - size / 2))
            break
    return _passages(text[:cut].strip(), length, most) + _passages(text[cut:].strip(), length, most)


def window_outputs(
    logits: torch.Tensor, leaning_logits: torch.Tensor | None, temperature: float = 1.0
) -> list[dict[str, np.ndarray]]:
    """A batch's probabilities by window, as `Reading.decide` takes them: without the logits' `temperature`."""
    heads = {"stances": logits} | ({} if leaning_logits is None else {"leanings": leaning_logits})
    chances = [(finite(values).cpu().double() * temperature).softmax(-1).numpy() for values in heads.values()]
    return [dict(zip(heads, window, strict=True)) for window in zip(*chances, strict=True)]
