"""Reviews from a spreadsheet: the results of `case show` or `classify`, or a sheet of posts to review."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np

from ...notes import note
from ...posts.corrections import CORRECTION_COLUMN, corrected_rows, correction
from ...posts.fields import post_fields
from ...posts.ids import platforms_agree
from ...posts.records import Record, Row
from ...posts.values import as_text
from ..folder.claims import active_claims, claim_by_wording
from ..folder.database import Folder
from ..folder.posts import posts_with_id, shown_id, stored_post, stored_posts, words_digest
from ..folder.reviews import RANDOM, Review, save_reviews
from ..identity import content_digest, may_be_row_number
from .counts import UNREAD
from .queue import review_queue
from .state import ReviewState

SHEET_COLUMNS = (
    "claim", "parent_text", "quoted_text", "text", CORRECTION_COLUMN, "link_titles", "author", "created_at", "url",
    "platform", "id", "warning", "offered_as",
)  # fmt: skip
_TELLING_FIELDS = ("parent_text", "link_titles", "quoted_text", "author", "created_at", "url")
_ROWS_NAMED = 5
CANNOT_TELL = "cannot tell"


@dataclass
class ImportedReviews:
    """What came of a table of corrections."""

    saved: int = 0
    known: int = 0  # rows whose label the case had already
    notes: list[str] = field(default_factory=list)


def rows_to_review(folder: Folder, state: ReviewState, count: int, claim: int | None) -> Iterator[Row]:
    """Without the model's labels, which would sway the reader."""
    claims = {stored.number: stored.claim.text for stored in active_claims(folder)}
    for index, reason in islice(review_queue(state, claim), count):
        post = stored_post(folder, number := int(state.posts[index]))
        row = post.fields | {
            "id": shown_id(folder, number, post),
            "claim": claims[state.claims[index]],
            "offered_as": reason,
        }
        yield {name: row.get(name) for name in SHEET_COLUMNS}


def take_corrections(folder: Folder, records: Iterable[Record], source: str) -> tuple[int, int]:
    """How many were saved, and how many the case had already.

    A label that the case does not know stops it all, since the table then needs another look.
    """
    state = ReviewState(folder)
    spelled = {CANNOT_TELL: None} | {label.casefold(): label for label in state.labels + state.answers}
    reviews: dict[int, Review] = {}
    blank: dict[int | None, str] = {}  # the random rows without a label
    lost = []
    for record in records:
        row, place = record.values, f"{source}, {record.place}"
        if record.problem:
            raise ValueError(f"{place}: {record.problem}; correct or remove that row")
        if not (label := correction(row)):
            if row.get("offered_as") == RANDOM:
                blank[_find_pair(folder, state, row)] = record.place
            continue
        if label.casefold() not in spelled:
            raise ValueError(f"{place}: {label!r} is none of {', '.join(state.answers)}; correct it")
        if (index := _find_pair(folder, state, row)) is None:
            lost.append(record.place)
            continue
        review = Review(*state.names[index], spelled[label.casefold()], as_text(row.get("offered_as")), source)
        if reviews.setdefault(index, review).label != review.label:
            raise ValueError(f"{place}: an earlier row gives this post another label; keep one of them")
    if not reviews:
        remedy = "each row needs a post's id or text, and its claim" if lost else f"fill in {CORRECTION_COLUMN}"
        raise ValueError(f"{source}: there are no corrections to the posts of this case; {remedy}")
    saved = save_reviews(folder, reviews.values())
    if lost:
        note(
            f"{len(lost):,} of the corrections fit no one post and claim of the case, and are left out: {_listed(lost)}"
        )
    state.take_reviews(folder)
    if gaps := [blank[index] for index in _passed_over(state, reviews) if index in blank]:
        note(
            f"the random sample ends at its first blank row, so give these a label or {CANNOT_TELL!r}: {_listed(gaps)}"
        )
    return saved, len(reviews) - saved


def _passed_over(state: ReviewState, reviews: dict[int, Review]) -> list[int]:
    """The unread pairs whose lots come before that of the last of these reviews that was drawn at random."""
    drawn = [index for index, review in reviews.items() if review.offered_as == RANDOM]
    before = state.by_lot[: np.flatnonzero(np.isin(state.by_lot, drawn)).max(initial=0)]
    return before[state.truth[before] == UNREAD].tolist()


def _listed(places: list[str]) -> str:
    return ", ".join(places[:_ROWS_NAMED]) + ", ..." * (len(places) > _ROWS_NAMED)


def overwrite_guard(folder: Folder, targets: Iterable[str | Path | None]) -> Callable[[], None]:
    """Refuses to lose corrections that the case lacks: now, and in the call that it gives, if a file has changed."""
    paths, checked = [Path(target) for target in targets if target], set()

    def check() -> None:
        for path in filter(Path.is_file, paths):
            if (version := (path, path.stat().st_mtime_ns, path.stat().st_size)) not in checked:
                checked.add(version)
                _refuse_to_lose_corrections(folder, path)

    check()
    return check


def _refuse_to_lose_corrections(folder: Folder, path: Path) -> None:
    if not (corrected := corrected_rows(path)):
        return
    state = ReviewState(folder)
    given = {(each.post, each.claim, (each.label or CANNOT_TELL).casefold()) for each in state.reviews.values()}
    for row, label in corrected:
        index = _find_pair(folder, state, row)
        if index is None or (*state.names[index][:2], label.casefold()) not in given:
            raise ValueError(
                f"{path} holds corrected stances, which would be lost; take them into a case with "
                "`stanceosaurus case review --from`, or write to another name"
            )


def _find_pair(folder: Folder, state: ReviewState, row: Row) -> int | None:
    fields = post_fields(row)
    claim = claim_by_wording(folder, fields["claim"])
    if (number := _find_post(folder, fields)) is None or (fields["claim"] and claim is None):
        return None
    pairs = range(*state.posts.searchsorted([number, number + 1]))
    found = [index for index in pairs if claim is None or state.claims[index] == claim.number]
    return found[0] if len(found) == 1 else None


def _find_post(folder: Folder, fields: Row) -> int | None:
    """By id and text; or by either, as a spreadsheet rounds ids, and `classify` numbers the rows that have none."""
    words = words_digest(fields["text"])
    by_id = posts_with_id(folder, fields["id"])
    found = [(number, post) for number, post in by_id if words_digest(post.fields["text"]) == words]
    if not found and fields["text"]:
        found = list(stored_posts(folder, "posts.words = ?", words))
    if not found and not (fields["text"] and may_be_row_number(fields["id"])):
        found = by_id
    found = [(number, post) for number, post in found if platforms_agree(post.fields["platform"], fields["platform"])]
    for name in _TELLING_FIELDS:
        found = [(number, post) for number, post in found if post.fields[name] == fields[name]] or found
    return found[0][0] if len({content_digest(post.fields) for _, post in found}) == 1 else None
