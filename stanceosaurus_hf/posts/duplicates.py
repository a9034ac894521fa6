"""Which posts are copies of each other, whose words they are, and how far they went."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, NamedTuple

from .records import Row
from .values import as_count, plain_value

_RETWEET = re.compile(r"RT @([\w.-]+): *")
_SHORT_LINK = re.compile(r"https?://t\.co/\w+")  # X gives each copy of a link an address of its own
_TELLING_CHARACTERS = 40  # a shorter text, such as "Not true", is the same post only in the same context
_MOST_SHARES = 10**12


class Copy(NamedTuple):
    """One row, without its text."""

    number: int
    time: int | None
    platform: str
    author: str
    original_author: str  # empty unless it is a repost
    shares: int
    likes: int
    confidence: float
    reviewed: bool
    uncertain: bool
    new: bool


@dataclass
class Source:
    """What one account's posting of some words came to."""

    platform: str
    name: str
    time: int | None  # of its earliest copy
    posts: int = 0
    reposts_seen: int = 0
    shares: int = 0
    likes: int = 0

    @property
    def reach(self) -> int:
        """The reposts in the input are among the shares that the platform counted."""
        return self.posts + max(self.shares, self.reposts_seen)


def original_author(row: Row) -> str:
    retweet = _RETWEET.match(row.get("text") or "")
    return str(row.get("original_author") or (retweet[1] if retweet else ""))


def without_retweet_mark(text: str) -> str:
    return text[retweet.end() :] if (retweet := _RETWEET.match(text)) else text


def count_of(value: Any) -> int:
    """Likes or shares; 0 for a cell that holds no count."""
    count = value if type(value) is int else value and as_count(plain_value(value))
    return count if count and 0 < count < _MOST_SHARES else 0


def words_key(row: Row) -> bytes:
    """The same for all copies of a post."""
    text = without_retweet_mark(row.get("text") or "")
    words = " ".join(_SHORT_LINK.sub("", text).casefold().split())
    if len(words) < _TELLING_CHARACTERS:
        context = (row.get("parent_text") or "", row.get("quoted_text") or "", *(row.get("link_titles") or ()))
        words = "\0".join([" ".join(text.casefold().split()), *context])
    return blake2b(words.encode(errors="replace"), digest_size=12).digest()


def copies_by_words(rows: Iterable[Row]) -> dict[bytes, list[int]]:
    """The rows' places, by their `words_key`."""
    copies: dict[bytes, list[int]] = {}
    for place, row in enumerate(rows):
        copies.setdefault(words_key(row), []).append(place)
    return copies


def sources_of(earliest_first: Iterable[Copy]) -> list[Source]:
    """The accounts that posted these copies, or were reposted in them."""
    sources: dict[tuple[str, str | int], Source] = {}
    for copy in earliest_first:
        name = copy.original_author or copy.author
        key = copy.platform, account_key(name) or copy.number
        source = sources.setdefault(key, Source(copy.platform, name, copy.time))
        source.reposts_seen += bool(copy.original_author)
        source.posts += not copy.original_author
        source.shares, source.likes = max(source.shares, copy.shares), max(source.likes, copy.likes)
    # Many exports repeat the original's counts on every repost, and do not mark it as one.
    counted = set()
    for source in sources.values():
        counts = source.shares or (0, source.likes)
        if counts in counted:
            source.shares = source.likes = 0
        counted.add(counts)
    return list(sources.values())


def account_key(name: str) -> str:
    return name.strip().removeprefix("@").casefold()
