"""A group's numbers, and the order in which to check the groups."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import chain

from ..posts.duplicates import Copy, account_key, count_of, original_author, sources_of
from ..posts.privacy import for_the_public
from ..posts.recent import Dates
from ..posts.records import Row

_EXAMPLES = 3
_EXAMPLE_FIELDS = (
    "id", "text", "author", "original_author", "created_at", "url", "likes", "shares", "link_titles", "quoted_text",
)  # fmt: skip


def recent_from(dates: Iterable[str]) -> int | None:
    """The Unix time after which a post is recent."""
    span = Dates()
    for date in filter(None, dates):
        span.add(_unix_time(date), is_new=False)
    return span.last - period if (period := span.recent_period()) else None


def _unix_time(date: str) -> int:
    return int(datetime.fromisoformat(date).timestamp())


def describe(group: list[list[int]], rows: Sequence[Row], recent: int | None = None, replies: int = 0) -> Row:
    """What the results and the report say of a group, but for its `claim`. It is given as its `wordings`."""
    posts = [rows[number] for number in sorted(chain(*group))]
    dates = sorted(post["created_at"] for post in posts if post["created_at"])
    wordings = [sorted((rows[number] for number in copies), key=_earliest) for copies in group]
    sources = [sources_of(map(_copy, range(len(copies)), copies)) for copies in wordings]
    reaches = [sum(source.reach for source in each) for each in sources]
    most_shared = max(range(len(wordings)), key=lambda place: reaches[place])
    shown = [wordings[place][0] for place in dict.fromkeys([most_shared, *range(len(wordings))])][:_EXAMPLES]
    late = sum(_unix_time(date) > recent for date in dates) if recent else 0
    return {
        "posts": len(posts),
        "accounts": len({(post["platform"], account_key(post["author"])) for post in posts if post["author"]}) or None,
        "shares": sum(source.reach - source.posts for each in sources for source in each),
        "replies": replies,
        "reach": sum(reaches) + replies,
        "growth": round(late / len(dates), 2) if recent and dates else None,
        "disputed": None,
        "first_seen": dates[0] if dates else None,
        "last_seen": dates[-1] if dates else None,
        "post_ids": [post["id"] for post in posts],
        "examples": [{name: post[name] for name in _EXAMPLE_FIELDS} for post in map(for_the_public, shown)],
    }


def order_to_check(found: Row) -> tuple[bool, bool, float, int]:
    """Growth and dispute can each double a group's reach. Chatter comes late, and what has been checked comes last."""
    urgency = found["reach"] * (1 + (found["growth"] or 0)) * (1 + (found["disputed"] or 0))
    return bool(found.get("known_claim")), not found.get("worth_checking", True), -urgency, -found["posts"]


def _earliest(post: Row) -> tuple[bool, bool, str]:
    return bool(original_author(post)), not post["created_at"], post["created_at"]


def _copy(number: int, post: Row) -> Copy:
    names = post["platform"], post["author"], original_author(post)
    return Copy(number, None, *names, count_of(post["shares"]), count_of(post["likes"]), 0, False, False, False)
