"""A table's first rows, and the roles that its columns have been given so far."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..columns import Columns, find_column, find_roles, usual_rank
from ..profiles import COMMENT, POST, Column
from ..records import Row

_MORE_VARIED = 1.5
_ABOUT_OTHER_THINGS = (
    "claim", "query", "search", "input", "keyword", "mention", "mentions", "mentioned", "hashtag", "hashtags", "media",
    "image", "thumbnail", "avatar", "photo", "picture", "music", "location", "place", "card", "attachment", "entities",
    "conversation", "thread", "root", "chat", "guild", "subreddit", "category", "label", "annotator", "error", "first",
    "last", "latest", "bio", "biography", "signature", "accessibility", "alt", "unread",
)  # fmt: skip


class Sample:
    """`chosen` has the roles that the rows settle. No columns there means that a usual name misleads."""

    def __init__(self, rows: Sequence[Row], overrides: Mapping[str, str]) -> None:
        self.columns = {name: Column(name, rows) for name in dict.fromkeys(name for row in rows for name in row)}
        self.chosen: Columns = {}
        self.is_labelled = any(column.says("label", "stance") for column in self.columns.values())
        self.has_comments = False  # if so, a column about "the post" is about the one that they are under
        self._none, self._overrides = Column("", rows), overrides
        self._usual = find_roles(self.columns, overrides)
        self._taken = {self._usual.get(role) for role in (*overrides, "claim")}
        if "uri" in self.columns:
            self._taken.add("cid")  # a comment's id elsewhere, but on Bluesky a digest

    def named(self, *names: str) -> Column:
        """The first of these that the table has, or else a column without a name or cells."""
        return self.columns.get(find_column(self.columns, names) or "", self._none)

    def of(self, role: str) -> Column:
        names = self.chosen.get(role, [self._usual.get(role, "")])
        columns = [self.columns[name] for name in names if name in self.columns]
        return max(columns, key=lambda column: bool(column.filled), default=self._none)

    def free(self, owner: str) -> list[Column]:
        return [column for column in self.columns.values() if column.owner == owner and column.name not in self._taken]

    def own(self) -> list[Column]:
        return [column for column in self.free("own") if not column.says(*_ABOUT_OTHER_THINGS)]

    def fitting(self, role: str, fits: Callable[[Column], bool]) -> list[Column]:
        """The post's own columns that have a usual name for the role, or else fit it."""
        return [
            column
            for column in self.own()
            if (column.is_usual(role) or fits(column))
            and column.kind not in ("structure", "flag")
            and (role == "url" or not self.has_comments or column.says(*COMMENT) or not column.says(*POST))
        ]

    def unwrap(self) -> None:
        """Where the text is `mblog.text`, `mblog` is the post, and says nothing about its other members."""
        name = self.of("text").name.rpartition(".")[0]
        if name and not (wrapper := Column(name, ())).is_understood:
            for column in self.columns.values():
                if column.name.startswith(f"{name}."):
                    column.words = column.words[len(wrapper.words) :]

    def give(self, role: str, columns: Iterable[Column]) -> None:
        names = tuple(column.name for column in columns)
        if role not in self._overrides and (names or role in self._usual):
            self.chosen[role] = names
            self._taken.update(names)

    def give_best(
        self, role: str, columns: Iterable[Column], rank: Callable[[Column], Any] = bool, most: int = 1
    ) -> None:
        """The column of the lowest rank, and those that fill its gaps, up to `most` in all."""
        ranked = sorted(columns, key=lambda column: (not column.filled, rank(column), usual_rank(role, column.name)))
        whole = next((count for count, column in enumerate(ranked, 1) if all(column.cells)), most)
        self.give(role, ranked[: min(most, whole)])

    def repeats_beside(self, column: Column, other: Column) -> bool:
        """Whether a column holds the same in rows that the other tells apart, other than once for each claim."""
        rows = [row for row in zip(column.cells, other.cells, self.of("claim").cells, strict=True) if all(row[:2])]
        ours, theirs = (len({(row[side], row[2]) for row in rows}) for side in (0, 1))
        return 2 * len(rows) > len(column.filled) and theirs >= _MORE_VARIED * ours
