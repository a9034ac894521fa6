"""Posts counted by date, in a number of periods that does not grow with the posts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

import numpy as np

from ..posts.dates import iso_date

_HOUR, _DAY, _WEEK = 3600, 86_400, 604_800
_PERIODS = {
    60: "minute",
    600: "10 minutes",
    _HOUR: "hour",
    6 * _HOUR: "6 hours",
    _DAY: "day",
    _WEEK: "week",
    4 * _WEEK: "4 weeks",
    52 * _WEEK: "52 weeks",
}
_MOST_PERIODS = 120
_A_MONDAY = 4 * _DAY  # 5 January 1970


def read_date(text: str) -> datetime | None:
    """Any date that the readers take, in UTC. 03/04/2025 is ambiguous and gives None."""
    written = iso_date(text)
    if not written or (not text[:4].isdigit() and written != iso_date(text, day_first=True)):
        return None
    return datetime.fromisoformat(written)


class Timeline:
    """`counts` maps a side to its posts in each period; a period is known by its start. Times are Unix times."""

    def __init__(self, first: int, last: int) -> None:
        self.span = datetime.fromtimestamp(first, UTC), datetime.fromtimestamp(last, UTC)
        for period in _PERIODS:
            self.starts = range(first - (first - _A_MONDAY) % period, last + 1, period)
            if len(self.starts) <= _MOST_PERIODS:
                break
        self.period_name = _PERIODS[period]
        self.counts: dict[str, Counter[int]] = defaultdict(Counter)

    @property
    def posts(self) -> int:
        return sum(counts.total() for counts in self.counts.values())

    def add(self, side: str, times: Iterable[int]) -> None:
        self.counts[side].update(time - (time - _A_MONDAY) % self.starts.step for time in times)

    def add_array(self, side: str, times: np.ndarray) -> None:
        counts = np.bincount((times - self.starts.start) // self.starts.step).tolist()
        self.counts[side].update({start: count for start, count in zip(self.starts, counts, strict=False) if count})
