"""What the report shows. Memory grows with the claims and with the copies of one post, not with the posts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from ..posts.duplicates import Copy, Source, sources_of, words_key
from ..posts.recent import Dates, Trend
from ..posts.records import Row
from .spread import Account, Spread, are_uncertain, is_uncertain
from .timeline import Timeline, read_date

# The statuses other than "classified", in words.
SKIPPED = {
    "unmatched": "near no claim",
    "empty": "without text",
    "no_claim": "without a claim",
    "unreadable": "unreadable",
    "pending": "not yet scored",
}
CONFIDENT_POSTS = 5
UNCERTAIN_POSTS = 6
_OTHER_POSTS = 2
_ACCOUNTS = 5
_TEXT_CHARACTERS = 1200
_CONTEXT_CHARACTERS = 300
_LINK_TITLES = 3
_WARNINGS = 10
_SIDES = ("supporting", "refuting")


def excerpt(text: str | None, characters: int) -> str:
    text = text or ""
    return text[:characters] + "…" * (len(text) > characters)


def reading_order(labels: Iterable[str]) -> list[str]:
    """The two sides first and irrelevant last."""
    return sorted(labels, key=lambda label: (label != "supporting", label != "refuting", label == "irrelevant"))


@dataclass
class Listed:
    post: Row
    priority: Any
    copies: int = 1


class Shortlist:
    """The few posts of highest priority. Copies of a post, such as reposts, take one place between them."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._listed: dict[bytes, Listed] = {}
        self._lowest: Any = None  # once it is full

    def would_take(self, priority: Any) -> bool:
        return self._lowest is None or priority > self._lowest

    def offer(self, row: Row, priority: Any, copies: int = 1) -> None:
        key = words_key(row)
        if key in self._listed:
            self._listed[key].copies += copies
        elif self.would_take(priority):
            self._listed[key] = Listed(_shortened(row), priority, copies)
            if len(self._listed) > self._size:
                del self._listed[min(reversed(self._listed), key=lambda key: self._listed[key].priority)]
            if len(self._listed) == self._size:
                self._lowest = min(listed.priority for listed in self._listed.values())

    def ranked(self) -> list[Listed]:
        return sorted(self._listed.values(), key=lambda listed: listed.priority, reverse=True)


def _shortened(row: Row) -> Row:
    return row | {
        "text": excerpt(row["text"], _TEXT_CHARACTERS),
        "parent_text": excerpt(row.get("parent_text"), _CONTEXT_CHARACTERS),
        "quoted_text": excerpt(row.get("quoted_text"), _CONTEXT_CHARACTERS),
        "link_titles": [excerpt(title, _CONTEXT_CHARACTERS) for title in (row.get("link_titles") or ())[:_LINK_TITLES]],
    }


@dataclass
class ClaimTally:
    text: str
    rating: str | None  # a fact-checker's, from the file of claims
    url: str | None
    confident: dict[str, Shortlist]  # by featured label; by reach, and by confidence where that is equal
    uncertain: Shortlist = field(default_factory=lambda: Shortlist(UNCERTAIN_POSTS))
    stances: Counter[str] = field(default_factory=Counter)
    needs_review: int = 0
    timeline: Timeline = field(default_factory=Timeline)
    warning: str | None = None
    reviewed: int = 0
    new: Counter[str] = field(default_factory=Counter)  # the stances of the last addition
    reach: Counter[str] = field(default_factory=Counter)  # by stance
    accounts: dict[str, list[Account]] = field(default_factory=lambda: defaultdict(list))  # by stance
    others: Shortlist = field(default_factory=lambda: Shortlist(_OTHER_POSTS))  # far-reaching, with another label
    earliest: Shortlist = field(default_factory=lambda: Shortlist(1))
    earliest_supporting: Shortlist = field(default_factory=lambda: Shortlist(1))
    trend: Trend | None = None

    @property
    def posts(self) -> int:
        return _relevant(self.stances)

    @property
    def new_posts(self) -> int:
        return _relevant(self.new)


def _relevant(stances: Counter[str]) -> int:
    return stances.total() - stances["irrelevant"]


class Tally:
    """With `since_last_addition`, the rows' `new` column is counted."""

    def __init__(self, rows: Iterable[Row], since_last_addition: bool = False) -> None:
        self.labels: list[str] = []
        self.stances: Counter[str] = Counter()
        self.skipped: Counter[str] = Counter()  # rows by status
        self.models: Counter[str] = Counter()
        self.warnings: Counter[str] = Counter()  # the first few different ones
        self.minor_warnings: set[str] = set()  # those that do not put a label in doubt
        self.needs_review = 0
        self.uncertain_irrelevant = 0  # among those
        self.reviewed = 0
        self.has_shares = False
        self.unread_dates = 0
        self.unread_date = ""  # one of them
        self._since_last_addition = since_last_addition
        self._dates = Dates()
        self._numbers: dict[str, int] = {}
        self._claims: list[ClaimTally] = []
        with closing(Spread()) as spread:
            for row in rows:
                self._add(row, spread)
            self.labels = reading_order(dict.fromkeys([*self.labels, *self.stances]))
            self.relevant = [label for label in self.labels if label != "irrelevant"]
            # The labels whose posts and accounts are listed.
            self.featured = list(_SIDES) if set(_SIDES) <= set(self.labels) else self.relevant
            self._rank(spread)
            self._find_trends(spread)

    @property
    def posts(self) -> int:
        return _relevant(self.stances)

    def reach(self, claim: ClaimTally) -> int:
        """That of its supporting posts, or of all where the model has no such label."""
        return claim.reach["supporting"] if "supporting" in self.labels else claim.reach.total()

    def ranked_claims(self) -> list[ClaimTally]:
        return sorted(self._claims, key=lambda claim: (-self.reach(claim), -claim.reach.total(), -claim.posts))

    def _add(self, row: Row, spread: Spread) -> None:
        self._add_warnings(row)
        if row["status"] != "classified":
            self.skipped[row["status"]] += 1
            return
        if not self.labels:
            self.labels = [name.removeprefix("p_") for name in row if name.startswith("p_")]
        number = self._number_of(row)
        stance, claim, uncertain = row["stance"], self._claims[number], is_uncertain(row)
        new = self._since_last_addition and bool(row.get("new"))
        self.stances[stance] += 1
        claim.stances[stance] += 1
        claim.new[stance] += new
        self.needs_review += uncertain
        self.uncertain_irrelevant += uncertain and stance == "irrelevant"
        claim.needs_review += uncertain
        self.has_shares = self.has_shares or row.get("shares") is not None
        if row.get("reviewed"):
            self.reviewed += 1
            claim.reviewed += 1
        elif row.get("model"):
            self.models[row["model"]] += 1

        moment = read_date(written) if (written := str(row.get("created_at") or "")) else None
        time = int(moment.timestamp()) if moment else None
        if time is not None:
            self._dates.add(time, new)
        if stance != "irrelevant":
            if moment:
                claim.timeline.add(moment, stance)
            elif written:
                self.unread_dates += 1
                self.unread_date = self.unread_date or written
        if stance != "irrelevant" or uncertain:
            spread.add(number, row, time)

    def _add_warnings(self, row: Row) -> None:
        for warning in filter(None, (row.get("warning") or "").split("; ")):
            if warning in self.warnings or len(self.warnings) < _WARNINGS:
                self.warnings[warning] += 1
                if row["status"] == "classified" and not (row.get("needs_review") or row.get("reviewed")):
                    self.minor_warnings.add(warning)

    def _number_of(self, row: Row) -> int:
        text = row["claim"]
        if text not in self._numbers:
            self._numbers[text] = len(self._claims)
            details = row.get("claim_rating"), row.get("claim_url")
            self._claims.append(ClaimTally(text, *details, confident={}, warning=row.get("claim_warning")))
        return self._numbers[text]

    def _rank(self, spread: Spread) -> None:
        for claim in self._claims:
            claim.confident = {label: Shortlist(CONFIDENT_POSTS) for label in self.featured}
        for number, stance, copies in spread.groups():
            claim, sources = self._claims[number], sources_of(copies)
            if stance != "irrelevant":
                claim.reach[stance] += sum(source.reach for source in sources)
            if stance in self.featured:
                spread.credit(number, stance, copies, sources)
            for shortlist, priority in _places(claim, stance, copies, sources):
                if shortlist.would_take(priority):
                    shortlist.offer(spread.row(copies[0].number) | self._totals(copies, sources), priority, len(copies))
        for number, stance, account in spread.leading_accounts(_ACCOUNTS):
            self._claims[number].accounts[stance].append(account)

    def _totals(self, copies: list[Copy], sources: list[Source]) -> Row:
        """What the earliest copy shows on behalf of all."""
        return {
            "shares": sum(source.shares for source in sources),
            "likes": sum(source.likes for source in sources),
            "reviewed": any(copy.reviewed for copy in copies),
            "new": self._since_last_addition and all(copy.new for copy in copies),
        }

    def _find_trends(self, spread: Spread) -> None:
        if period := self._dates.recent_period():
            end = self._dates.last
            recent = spread.posts_between("supporting", end - period, end)
            before = spread.posts_between("supporting", end - 2 * period, end - period)
            for number, claim in enumerate(self._claims):
                claim.trend = Trend(recent.get(number, 0), before.get(number, 0), period)
        elif self._since_last_addition:
            for claim in self._claims:
                claim.trend = Trend(claim.new["supporting"], claim.stances["supporting"] - claim.new["supporting"])


def _places(claim: ClaimTally, stance: str, copies: list[Copy], sources: list[Source]) -> list[tuple[Shortlist, Any]]:
    """The lists that these copies may enter, each with their priority there. Ties go to the earlier row."""
    first, reach = copies[0], sum(source.reach for source in sources)
    places: list[tuple[Shortlist, Any]] = []
    if are_uncertain(copies):
        places.append((claim.uncertain, (reach, -first.confidence, -first.number)))
    if stance == "irrelevant":
        return places
    furthest = (reach, sum(source.likes for source in sources), first.reviewed, first.confidence, -first.number)
    if stance in claim.confident:
        places.append((claim.confident[stance], furthest))
    elif reach > 1:
        places.append((claim.others, furthest))
    if first.time is not None:
        earliest = (-first.time, -first.number)
        places.append((claim.earliest, earliest))
        if stance == "supporting":
            places.append((claim.earliest_supporting, earliest))
    return places
