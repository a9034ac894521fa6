"""The one path from a stance row to token ids, in training and in every kind of inference."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from transformers import PreTrainedTokenizerBase

from .configuration_stance import StanceConfig
from .encoders import token_limit

_URL = re.compile(r"(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S+", re.IGNORECASE)
# X, Bluesky, Mastodon and Reddit handles. Only ASCII, so that a word in another script is never cut in two.
_HANDLE = r"(?<![\w@/])(?:@\w+(?:[.@-]\w+)*|/?u/[\w-]+)"
_USERS = re.compile(rf"{_HANDLE}(?: {_HANDLE})*", re.ASCII)
# No token is nearly this long on average, so cutting here spares the tokenizer without changing its result.
_CHARACTERS_PER_TOKEN = 40


def normalise_text(text: str, user_token: str | None = "@USER", url_token: str | None = "HTTPURL") -> str:
    """Replaces each URL and each run of user names, and tidies white space. A token of None keeps the originals."""
    # Exports cut emoji in half, and tokenizers refuse the lone surrogates left behind.
    text = " ".join(unicodedata.normalize("NFC", text.encode(errors="ignore").decode()).split())
    if url_token is not None:
        text = _URL.sub(url_token, text)
    if user_token is not None:
        text = _USERS.sub(user_token, text)
    return text


def text_pair(row: Mapping[str, Any], config: StanceConfig, separator: str) -> tuple[str, str]:
    """The claim, and the post followed by its context, so that truncation reaches the context first."""
    for column in ("claim", "text"):
        if not isinstance(row.get(column), str):
            raise ValueError(f"A stance row needs text in {column!r}; this one has the columns {', '.join(row)}.")

    def clean(text: str) -> str:
        return normalise_text(text[: config.max_tokens * _CHARACTERS_PER_TOKEN], config.user_token, config.url_token)

    parts = [clean(row["text"])]
    if config.use_context:
        titles = row.get("link_titles")
        titles = [titles] if isinstance(titles, str) else [] if titles is None else titles
        parts += [config.link_prefix + title for title in map(clean, filter(None, titles)) if title]
        if parent := clean(row.get("parent_text") or ""):
            parts.append(config.parent_prefix + parent)
    return clean(row["claim"]), f" {separator} ".join(parts)


def tokenize_rows(
    rows: Sequence[Mapping[str, Any]], tokenizer: PreTrainedTokenizerBase, config: StanceConfig
) -> list[dict[str, Any]]:
    """Each row's unpadded encoder inputs."""
    if not rows:
        return []
    claims, posts = zip(*(text_pair(row, config, tokenizer.sep_token or "|") for row in rows), strict=True)
    limit = min(config.max_tokens, token_limit(config.backbone_config), tokenizer.model_max_length)
    tokenizer.truncation_side = "right"
    encoded = tokenizer(list(claims), list(posts), truncation="longest_first", max_length=limit)
    return [dict(zip(encoded.keys(), values, strict=True)) for values in zip(*encoded.values(), strict=True)]
