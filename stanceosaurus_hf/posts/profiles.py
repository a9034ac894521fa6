"""What can be told about one column, from the words of its name and from its first cells."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from .columns import USUAL_NAMES, usual_rank
from .records import Row
from .translations import in_english
from .values import MISSING, as_text

# Where the order matters, the surest word comes first.
POST = ("post", "tweet", "status", "submission", "article", "video", "aweme")
COMMENT = ("comment", "reply", "response", "answer", "note", "cid")
TEXT = ("text", "body", "content", "message", "msg", "caption", "comment", "reply", "response", "tweet", "post")
MAYBE_TEXT = ("description", "desc", "summary", "sentence", "snippet", "headline", "title")
AUTHOR = (
    "screen", "username", "handle", "acct", "unique", "login", "author", "user", "sender", "from", "owner", "creator",
    "poster", "commenter", "speaker", "account", "profile", "participant", "influencer", "nickname", "uid", "vertex",
)  # fmt: skip
PLACE = ("page", "channel", "group", "peer", "name")  # who speaks, for want of a person
ID = ("id", "cid", "guid", "uuid", "uri", "urn", "pk", "mid")
ADDRESS = ("url", "permalink", "link", "href")
PUBLISHED = ("created", "create", "creation", "published", "publish", "publication", "pub", "posted", "sent", "taken")
DATE = (*PUBLISHED, "date", "time", "timestamp", "datetime", "unixtime", "ts", "day")
LIKES = (
    "likes", "like", "liked", "favorites", "favorite", "favourites", "favourite", "favs", "upvotes", "ups", "digg",
    "thumbs", "attitudes", "recommendations", "votes", "vote", "points", "reactions", "reaction",
)  # fmt: skip
SHARES = ("retweets", "retweet", "reposts", "repost", "reblogs", "shares", "share", "reshares", "forwards", "forward")
COUNT = ("count", "counts", "num", "number", "total", "n", "no", "amount")
NETWORKS = ("twitter", "x", "facebook", "instagram", "tiktok", "youtube", "reddit", "telegram", "bluesky", "linkedin")
_FILLERS = (
    "at", "on", "by", "of", "for", "in", "utc", "gmt", "iso", "unix", "epoch", "millis", "ms", "str", "parsed",
    "local", "public", "metrics", "stats", "statistics", "actual", "meta", "data", "extra", "extended", "received",
    "attributes", "snippet", "top", "level", "record", "legacy", "node", "edge", "web", "full", "raw", "display",
    "short", "imported", "document", "resource", "result", "results", "core", "message", "posted", *NETWORKS,
)  # fmt: skip
_PLAIN = {*_FILLERS, *POST, *COMMENT}
_KNOWN = {*_PLAIN, *TEXT, *MAYBE_TEXT, *AUTHOR, *PLACE, *ID, *ADDRESS, *DATE, *LIKES, *SHARES, *COUNT}
_KNOWN |= {"parent", "to", "quoted", "replies", "replied", "retweeted"}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_REMARK = re.compile(r"(?<=\w) \(\w+ [^()]*\)|^_source\.")  # Name (click to view profile), and Elasticsearch's wrapper
_LISTED = re.compile(r".[/._\[]\d+[/._\]]+\w")  # as Apify spreads a list over columns: hashtags/0/name
_OWNERS = {
    "parent": r"\b(parent|in reply|replied(?! at)|(repl(y|ies|ying)|response) to)\b"
    r"|^(to|target) (?=tweet|post|id|text|created)|^(message )?referenced? (?=message)",
    "quoted": r"\bquoted?\b",
    "original": r"\b(retweeted|reposted|forwarded|fwd|reblog)\b(?! by)|^original (?=author|user|poster)"
    r"|^(retweet|repost|shared) (?!by|count|num|total)",
}
_DAY = (
    r"\d{4}[./-] ?\d\d?[./-] ?\d\d?|\d\d?[./-] ?\d\d?[./-] ?\d{2,4}"
    r"|\d\d?\.?[ -]\w{3,10}\.?[ ,-]+\d{2,4}|\w{3,10}\.? \d\d?,? \d{4}"
)
_KINDS = {
    "structure": r"""(\{["'}]|\[[\[{"'\]]).*[\]}]|\[\]|\{\}""",
    "flag": r"(?i:true|false)",
    "date": rf"(\w+, )?({_DAY})(\D{{1,6}}\d\d?[:.]\d\d.{{0,45}}|\.)?|\w{{3}} \w{{3}} \d\d [\d:]{{8}} \S+ \d{{4}}",
    "number": r"[-+]?\d[\d.,' \xa0\u202f]*([kKmM]|[eE][-+]?\d+)?",
    "address": r"(https?://|www\.|/r/)\S+",
    "code": r"(?=\S*\d)[A-Za-z\d_:/=+.#-]{8,}",
    "prose": r"(?=.{10})\S+\s+\S+\s+\S.*|.*[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]{5}.*",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()), re.DOTALL)
_CELLS_TO_TELL = 60


def cell_kind(cell: str) -> str:
    """One of `_KINDS`, or "word" for a name, a label or a very short text."""
    found = _KIND.fullmatch(cell if len(cell) < 300 else f"{cell[:250]}{cell[-1]}")
    return str(found.lastgroup) if found else "word"


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """`likeCount`, `Like count` and `likecount` have the same words."""
    words = map(str.lower, _WORD.findall(in_english(_REMARK.sub("", name))))
    return tuple(part for word in words for part in _unglued(word) or [word])


def _unglued(word: str) -> list[str]:
    if word in _KNOWN or len(word) > 30:
        return [word]
    ends = (end for end in range(len(word) - 2, 1, -1) if word[:end] in _KNOWN)
    return next(([word[:end], *rest] for end in ends if (rest := _unglued(word[end:]))), [])


@lru_cache(maxsize=4096)
def owner_and_words(name: str) -> tuple[str, tuple[str, ...]]:
    """Whose column it is, as one of `_OWNERS`, "listed" or "own", and the other words of its name."""
    if _LISTED.search(name):
        return "listed", name_words(name)
    spaced = " ".join(name_words(name))
    for owner, pattern in _OWNERS.items():
        if re.search(pattern, spaced):
            return owner, tuple(word for word in re.sub(pattern, " ", spaced).split() if word not in ("to", "is"))
    return "own", name_words(name)


class Column:
    def __init__(self, name: str, rows: Sequence[Row]) -> None:
        self.name, self._rows = name, rows
        self.owner, self.words = owner_and_words(name)

    @cached_property
    def cells(self) -> list[str]:
        values = (row.get(self.name) for row in self._rows)
        cells = ("{}" if value and isinstance(value, dict | list) else as_text(value) for value in values)
        bare = [cell.strip().removeprefix('="').strip('"') for cell in cells]
        others = set(bare) - {"", "0"}
        is_long = others and all(len(cell) > 8 and cell.isdigit() for cell in others)  # among ids, 0 stands for none
        return ["" if cell in MISSING or (is_long and cell == "0") else cell for cell in bare]

    @cached_property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @cached_property
    def kind(self) -> str:
        """That of most cells, or "" if there are none. Many a post is only a word or a link."""
        kinds = Counter(map(cell_kind, self.filled[:_CELLS_TO_TELL]))
        return "prose" if 3 * kinds["prose"] >= kinds.total() > 0 else max(kinds, key=kinds.__getitem__, default="")

    def mostly(self, pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, cell)) for cell in self.filled) > len(self.filled)

    def always(self, pattern: str) -> bool:
        return all(re.search(pattern, cell) for cell in self.filled)

    def is_usual(self, role: str) -> bool:
        return usual_rank(role, self.name) < len(USUAL_NAMES.get(role, ()))

    @property
    def is_understood(self) -> bool:
        return not _KNOWN.isdisjoint(self.words)

    def says(self, *words: str) -> bool:
        return any(word in words for word in self.words)

    def place_among(self, words: Sequence[str]) -> int:
        return min((words.index(word) for word in self.words if word in words), default=len(words))

    def other_words(self, *expected: str) -> int:
        """`user.favourites_count` and `Likes at Posting` are not a post's likes, which these words give away."""
        return sum(word not in _PLAIN and word not in expected for word in self.words)

    def is_only(self, words: Sequence[str], *besides: str) -> bool:
        return self.says(*words) and not self.other_words(*words, *besides)
