"""Which of two rows for one post is the later, and what they make together."""

from collections.abc import Container
from dataclasses import dataclass

from ...posts.columns import find_column
from ...posts.dates import iso_date
from ...posts.privacy import PRIVACY_WARNINGS
from ...posts.records import CUT_SHORT, Post, Row, with_warnings
from ...posts.values import as_text
from ..identity import gist, knows_own_id, post_name

_EDIT_COLUMNS = ("edited_at", "edited", "is_edited", "edit_date", "last_edited", "date_edited", "updated_at")
_SIGHT_COLUMNS = (
    "collected_at", "retrieved_at", "retrieved_on", "retrieved_utc", "scraped_at", "fetched_at", "exported_at",
    "export_date", "timestamp_collected",
)  # fmt: skip
_YES = ("true", "yes", "1", "1.0", "edited")
_GONE = ("[deleted]", "[removed]")
_OF_THE_ID = ("id", "parent_id", "scope")


@dataclass(frozen=True)
class Version:
    post: Post
    exported: str | None = None  # the date of the newest post in its file, which was made no earlier

    def cell(self, names: tuple[str, ...]) -> str:
        return as_text(self.post.values.get(find_column(self.post.values, names) or "")).strip()

    @property
    def marks_edits(self) -> bool:
        """Whether the row's tool would have marked one."""
        return self.post.is_built or find_column(self.post.values, _EDIT_COLUMNS) is not None

    @property
    def is_edited(self) -> bool:
        mark = self.cell(_EDIT_COLUMNS)
        return mark.casefold() in _YES or iso_date(mark) > self.post.fields["created_at"]


def is_older(arrived: Version, known: Version, former_gists: Container[bytes] = ()) -> bool:
    """By the first sign that tells them apart, from the surest down. Where none does, the row that came last is not."""
    for names in (_EDIT_COLUMNS, _SIGHT_COLUMNS):
        one, other = iso_date(arrived.cell(names)), iso_date(known.cell(names))
        if one and other and one != other:
            return one < other
    new, old = arrived.post.fields, known.post.fields
    if new["text"] != old["text"] and (words := gist(new["text"])) != gist(old["text"]):
        if arrived.is_edited != known.is_edited and arrived.marks_edits:
            return known.is_edited
        if words in former_gists:
            return True
    if growth := sum(new[name] - old[name] for name in ("likes", "shares") if None not in (new[name], old[name])):
        return growth < 0
    return bool(arrived.exported and known.exported and arrived.exported < known.exported)


def merged(known: Post, arrived: Post, arrived_is_older: bool) -> Post:
    """The later row wins, but for a text that has since been deleted, or that its export cut short."""
    earlier, later = (arrived, known) if arrived_is_older else (known, arrived)
    values, fields = _filled(later.values), _filled(later.fields)
    before, now = earlier.fields["text"], later.fields["text"]
    if before.strip() and before not in _GONE and (_is_cut(later, earlier) or now.strip() in ("", *_GONE)):
        values = {name: value for name, value in values.items() if value != now and value not in _GONE}
        fields = {
            name: value for name, value in fields.items() if name not in ("text", "warning") and value not in _GONE
        }
    else:
        fields["warning"] = later.fields["warning"]
    if lasting := [kind for kind in PRIVACY_WARNINGS if kind in earlier.fields["warning"] + later.fields["warning"]]:
        fields["warning"] = with_warnings((earlier.fields | fields)["warning"], *lasting)  # few tools know of them
    if post_name(known.fields) != post_name(arrived.fields):  # they met by their address
        first, second = (
            (arrived, known) if knows_own_id(arrived.fields) > knows_own_id(known.fields) else (known, arrived)
        )
        fields |= _filled({name: (first if first.fields["id"] else second).fields[name] for name in _OF_THE_ID})
    return Post(earlier.values | values, earlier.fields | fields, known.source)


def _is_cut(post: Post, other: Post) -> bool:
    text = post.fields["text"]
    return (text.endswith(("…", "...")) or CUT_SHORT in post.fields["warning"]) and len(text) < len(
        other.fields["text"]
    )


def _filled(row: Row) -> Row:
    return {name: value for name, value in row.items() if value not in (None, "", [])}
