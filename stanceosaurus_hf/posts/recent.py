"""Which posts count as recent, and whether a claim is rising."""

from dataclasses import dataclass

_HOUR, _DAY = 3600, 86_400
_FEWEST_POSTS = 3
_GROWTH = 1.5


@dataclass(frozen=True)
class Trend:
    recent: int
    before: int
    period: int | None = None  # seconds; without dates, the last addition is set against all earlier ones

    @property
    def is_rising(self) -> bool:
        return self.recent >= max(_FEWEST_POSTS, _GROWTH * self.before)

    @property
    def period_name(self) -> str:
        hours = (self.period or 0) // _HOUR
        return "hour" if hours == 1 else f"{hours} hours" if hours < 48 else f"{hours // 24} days"


class Dates:
    """The span of all posts, in Unix time."""

    def __init__(self) -> None:
        self.first = self.last = self._last_old = 0

    def add(self, time: int, is_new: bool) -> None:
        self.first, self.last = min(self.first or time, time), max(self.last, time)
        if not is_new:
            self._last_old = max(self._last_old, time)

    def recent_period(self) -> int:
        """The time that the last addition added, or else a day; at most half the span, in whole hours or days."""
        added = self.last - self._last_old if self._last_old else 0
        period = min(max(added, _HOUR) if added else _DAY, (self.last - self.first) // 2)
        return period - period % (_HOUR if period < 2 * _DAY else _DAY)
