"""The one path from a stance row to token ids, in training and in every kind of inference."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from transformers import PreTrainedTokenizerBase, TokenizersBackend

from .configuration_stance import StanceConfig
from .encoders import token_limit
from .normalising import encoders_tokenizer, name_emoji, normalise_text
from .pair_order import put_second_text_first

# No token is nearly this long on average, so cutting here spares the tokenizer without changing its result.
CHARACTERS_PER_TOKEN = 40
_ENCODED_AS = {"input_ids": "ids", "token_type_ids": "type_ids", "attention_mask": "attention_mask"}
_JOINING_WORDS = ("the", "of", "and", "for", "in")


def text_pair(row: Mapping[str, Any], config: StanceConfig, separator: str) -> tuple[str, str]:
    return text_pairs([row], config, separator)[0]


def text_pairs(rows: Sequence[Mapping[str, Any]], config: StanceConfig, separator: str) -> list[tuple[str, str]]:
    """Each claim, and its post followed by the context, so that truncation reaches the context first."""
    # A config's attributes are slow to read.
    longest, tokens = config.max_tokens * CHARACTERS_PER_TOKEN, (config.user_token, config.url_token)
    use_context, names_emoji, reads_topics, pairs = config.use_context, config.names_emoji, config.reads_topics, []

    @cache
    def clean(text: str) -> str:
        return normalise_text(text[:longest], *tokens)

    for row in rows:
        for column in ("claim", "text"):
            if not isinstance(row.get(column), str):
                raise ValueError(f"A stance row needs text in {column!r}; this one has the columns {', '.join(row)}.")
        parts = [clean(name_emoji(row["text"]) if names_emoji else row["text"])]
        if use_context:
            titles = row.get("link_titles")
            titles = [titles] if isinstance(titles, str) else [] if titles is None else titles
            parts += [config.link_prefix + text for title in titles if (text := clean(title or ""))]
            quoted, parent = clean(row.get("quoted_text") or ""), clean(row.get("parent_text") or "")
            if quoted and quoted != parent:
                parts.append(config.quote_prefix + quoted)
            if parent:
                parts.append(config.parent_prefix + parent)
        claim = clean(row["claim"])
        pairs.append(
            (f"I support {claim}." if reads_topics and _is_topic(claim) else claim, f" {separator} ".join(parts))
        )
    return pairs


def _is_topic(claim: str) -> bool:
    """One word, or two in title case. Two in lower case are as likely to be a claim: "gun control", "masks work"."""
    words = [word for word in claim.split(" ", 4) if word.lower() not in _JOINING_WORDS]
    if not 0 < len(words) <= 2 or not all(word.replace("-", "").isalpha() for word in words):
        return False
    if len(words) == 1:
        return claim.lower() != claim.upper()  # In a script without case, it may be a sentence without spaces.
    return all(word[0].isupper() for word in words) and not claim.isupper() and not claim.endswith("ed")


def tokenize_rows(
    rows: Sequence[Mapping[str, Any]], tokenizer: PreTrainedTokenizerBase, config: StanceConfig
) -> list[dict[str, Any]]:
    """Each row's unpadded encoder inputs, cut at the limit."""
    tokenizer = pair_tokenizer(tokenizer, config)
    pairs = text_pairs(rows, config, separator_of(tokenizer))
    return tokenize_pairs(pairs, tokenizer, input_limit(config, tokenizer))


def pair_tokenizer(tokenizer: PreTrainedTokenizerBase, config: StanceConfig) -> PreTrainedTokenizerBase:
    """A copy for what `text_pair` gives. The caller's may be the encoder's own, which knows nothing of the order."""
    tokenizer = encoders_tokenizer(tokenizer)
    if config.post_first:
        put_second_text_first(tokenizer)
    return tokenizer


def tokenize_pairs(
    pairs: Sequence[tuple[str, str]], tokenizer: PreTrainedTokenizerBase, limit: int
) -> list[dict[str, Any]]:
    if not isinstance(tokenizer, TokenizersBackend):
        return [dict(tokenizer(*pair, truncation="longest_first", max_length=limit)) for pair in pairs]
    # Under half the time of the tokenizer's own call, which also works out every token's offsets.
    backend = tokenizer.backend_tokenizer
    backend.encode_special_tokens = tokenizer.split_special_tokens
    backend.enable_truncation(limit)
    parts = [(name, part) for name, part in _ENCODED_AS.items() if name in ("input_ids", *tokenizer.model_input_names)]
    return [{name: getattr(each, part) for name, part in parts} for each in backend.encode_batch_fast(list(pairs))]


def separator_of(tokenizer: PreTrainedTokenizerBase) -> str:
    return tokenizer.sep_token or "|"


def input_limit(config: StanceConfig, tokenizer: PreTrainedTokenizerBase) -> int:
    return min(config.max_tokens, token_limit(config.backbone_config), tokenizer.model_max_length)
