"""What a run says of the posts that matched no claim."""

from collections import Counter
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..inference.language import foreign_language, is_english, is_romanised_hindi
from ..inference.retrieval.embedder import ENCODER_LANGUAGES
from ..notes import note
from ..posts.records import POST_FIELDS, Row
from ..progress import Progress
from .grouping import Grouping
from .ranking import describe, order_to_check

if TYPE_CHECKING:
    from .groups import GroupSearch

_MOST_GROUPED, _MOST_IDENTIFIED = 100_000, 5000  # posts; these keep memory and time bounded
_LEAST_POSTS, _MOST_GROUPS = 3, 10
_LEAST_SHARE = 0.01  # the language identifier errs on fewer posts than this


class UnmatchedPosts:
    """Show it every result row, in the report's shape. It keeps the posts only if they are `to_group`."""

    def __init__(self, to_group: bool) -> None:
        self._room = _MOST_GROUPED if to_group else 0
        self._rows: list[Row] = []
        self._count = self._romanised = 0
        self._languages: Counter[str | None] = Counter()

    def see(self, row: Row) -> None:
        if row["status"] != "unmatched":
            return
        self._count += 1
        if self._count <= self._room:
            self._rows.append({name: row.get(name) for name in (*POST_FIELDS, "warning")})
        if is_romanised_hindi(row["text"]):
            self._romanised += 1
        elif self._count <= _MOST_IDENTIFIED and not is_english(row["text"]):
            self._languages[foreign_language(row["text"], ENCODER_LANGUAGES)] += 1

    def notes(self) -> list[str]:
        """Warns of the posts that the built-in encoders cannot read, which may be about a claim all the same."""
        least = max(_LEAST_POSTS, _LEAST_SHARE * min(self._count, _MOST_IDENTIFIED))
        unread = {"romanised Hindi or Urdu": self._romanised} if self._romanised else {}
        unread |= {f"the language “{code}”": n for code, n in self._languages.most_common() if code and n >= least}
        return [
            f"at least {count:,} unmatched post{' is' if count == 1 else 's are'} in {language}, which the built-in "
            "matching reads poorly; read them yourself, add claims worded as they are, or use --exhaustive"
            for language, count in unread.items()
        ]

    def groups(
        self, device: str | None, post_cache: Path | None, progress: Progress, grouping: Grouping | None = None
    ) -> list[Row]:
        """The largest groups that make one claim, as the report takes them. `grouping` is brought up to date."""
        if len(rows := self._rows) < _LEAST_POSTS:
            return []

        @cache
        def search() -> "GroupSearch":
            from .groups import GroupSearch  # slow to load, and not needed where nothing is new

            return GroupSearch(rows, device, post_cache, progress)

        grouping = grouping or Grouping()
        try:
            large = [group for group in grouping.update(rows, search) if sum(map(len, group)) >= _LEAST_POSTS]
            large = sorted(large, key=lambda group: order_to_check(describe(group, rows)))[:_MOST_GROUPS]
            worded = grouping.worded(large, rows, search)
        except (OSError, ValueError) as error:  # an encoder that cannot be fetched must not cost the finished results
            note(f"the unmatched posts were not searched for other claims: {error}")
            return []
        if self._count > self._room:
            note(f"only the first {self._room:,} unmatched posts were searched for other claims")
        found = [describe(group, rows) | words for group, words in zip(large, worded, strict=True)]
        return sorted(found, key=order_to_check)
