"""Posts in, the claims that they make out, in the order in which to check them."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..inference.retrieval.matching import ClaimMatcher, Matching
from ..posts.claims import Claim
from ..posts.records import Row
from ..progress import Progress
from ..services.reader.usage import Usage
from .groups import Group, GroupSearch
from .memory import release_memory
from .ranking import describe, order_to_check, recent_from

# Stricter than matching, since no stance model has the last word. benchmarks/discovery.py chose it.
KNOWN_SIMILARITY = 0.7
KNOWN_COLUMNS = ("checked", "known_claim", "known_rating", "known_url")
_REACH_FOR_A_POST = 5  # a group with too few posts is listed if it has this much reach for each that is asked
_POSTS_SAMPLED = 10
_CLAIMS_AT_ONCE = 256


@dataclass
class Discovery:
    groups: list[Row] = field(default_factory=list)  # the first is the first to check
    posts: int = 0
    chatter: int = 0  # posts that state nothing checkable
    isolated: int = 0  # posts in groups too small to list
    read_as: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    reader: Usage | None = None


def find_claims(
    rows: list[Row],
    replies: dict[int, list[int]],
    min_posts: int,
    device: str | None,
    post_cache: Path | None,
    progress: Progress,
) -> Discovery:
    """`replies` has the replies to each post, by their places in `rows`."""
    found = Discovery(posts=len(rows))
    search, recent = GroupSearch(rows, device, post_cache, progress), recent_from(row["created_at"] for row in rows)
    listed: list[tuple[Row, Group]] = []
    for group in search.groups():
        posts = group.posts
        answers = sorted({reply for post in posts for reply in replies.get(post, ())}.difference(posts))
        described = describe(group.wordings, rows, recent, len(answers))
        if len(posts) < min_posts and described["reach"] < _REACH_FOR_A_POST * min_posts:
            found.isolated += len(posts)
            continue
        sample = random.Random(0).sample(posts + answers, min(_POSTS_SAMPLED, len(posts) + len(answers)))
        disputed = round(float(search.doubts[posts + answers].mean()), 2)
        listed.append((described | {"disputed": disputed, "sample": [rows[number] for number in sample]}, group))
    listed.sort(key=lambda entry: order_to_check(entry[0]))
    worded = search.worded([group for _, group in listed], [described["replies"] for described, _ in listed])
    found.groups = [described | words for (described, _), words in zip(listed, worded, strict=True)]
    found.chatter = len(rows) - found.isolated - sum(group["posts"] for group in found.groups)
    return found


def rank_claims(
    found: Discovery,
    known: list[Claim],
    disputes: int,
    load_scorer: Callable[[], Any],
    device: str | None,
    progress: Progress,
) -> None:
    """Claims near a `known` one come last. The stance model measures the dispute of the first `disputes`."""
    if known:
        _mark_known(found.groups, known, device, progress)
    found.groups.sort(key=order_to_check)
    if found.groups and disputes:
        release_memory(found.posts)  # the encoders must go before the stance model comes
        _measure_disputes(found.groups[:disputes], load_scorer(), progress)
        found.groups.sort(key=order_to_check)
    for group in found.groups:
        del group["sample"]


def _mark_known(groups: list[Row], known: list[Claim], device: str | None, progress: Progress) -> None:
    rule = Matching(nearest=1, min_similarity=KNOWN_SIMILARITY)
    matcher = ClaimMatcher([claim.text for claim in known], rule, device)
    for start in range(0, len(groups), _CLAIMS_AT_ONCE):
        progress("Matching", start, len(groups))
        batch = groups[start : start + _CLAIMS_AT_ONCE]
        for group, matches in zip(batch, matcher.predict([group["claim"] for group in batch]), strict=True):
            claim = known[matches[0][0]] if matches else Claim("")
            group.update(zip(KNOWN_COLUMNS, (bool(matches), claim.text, claim.rating, claim.url), strict=True))
    progress("Matching", len(groups), len(groups))


def _measure_disputes(groups: list[Row], scorer: Any, progress: Progress) -> None:
    for done, group in enumerate(groups):
        progress("Classifying", done, len(groups))
        questions = [
            {name: post[name] for name in ("text", "parent_text", "quoted_text", "link_titles")}
            | {"claim": group["claim"]}
            for post in group["sample"]
        ]
        doubts = [
            result["side"] == "refuting" or result["stance"] == "querying" for result in scorer.predict(questions)
        ]
        group["disputed"] = round(sum(doubts) / len(doubts), 2)
    progress("Classifying", len(groups), len(groups))
