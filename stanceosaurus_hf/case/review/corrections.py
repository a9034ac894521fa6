"""Reviews from a spreadsheet: the results of `case show` or `classify`, or a sheet of posts to review."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...labels import known_side
from ...notes import note
from ...posts.columns import find_column
from ...posts.corrections import CORRECTION_COLUMN, cell_named, corrected_rows, correction
from ...posts.dates import iso_date
from ...posts.fields import post_fields
from ...posts.ids import platforms_agree
from ...posts.records import Record, Row
from ..folder.claims import claim_by_wording
from ..folder.files import Folder
from ..folder.posts import posts_with_id, stored_posts, words_digest
from ..folder.reviews import (
    PAGE,
    RANDOM,
    Review,
    append,
    checked_note,
    reviewer_name,
    seen_words,
    take_back,
    writing,
)
from ..folder.threads import fields_in_thread
from ..identity import content_digest, gist, may_be_row_number
from .counts import UNREAD
from .sheets import CANNOT_TELL, DISPUTED, entry_before
from .state import ReviewState

_TELLING_FIELDS = ("parent_text", "link_titles", "quoted_text", "author", "created_at", "url")
_ROWS_NAMED = 5
_NEVER_REVIEWED = "unreviewed"  # stands for the empty `reviewed_at` of a row of results
_NOTES = {
    "lost": "of the corrections fit no one post and claim of the case, and are left out",
    "stale": "of the rows were written before a later answer on their post, which is kept",
    "changed": "of the rows were taken before, and their posts have had other answers since, which are kept",
    "edited": "of the rows are about words that their post no longer has, so it needs a new review",
    "disputed": "of the rows take another side than someone else did, so their posts are disputed",
    "outweighed": f"of the rows say {CANNOT_TELL!r} where someone else could, whose label stays",
}


@dataclass
class ImportedReviews:
    """What came of a table of corrections."""

    saved: int = 0
    known: int = 0  # rows whose label the case had already
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Correction:
    review: Review
    seen: Row
    index: int
    place: str
    is_signed: bool  # whether the row or the caller named the reviewer
    is_current: bool  # whether the post still has the row's words


def take_corrections(
    folder: Folder, records: Iterable[Record], source: str, reviewer: str | None = None
) -> tuple[int, int]:
    """How many were saved, and how many the case had already.

    A label that the case does not know stops it all, since the table then needs another look.
    """
    state, places = ReviewState(folder), {kind: list[str]() for kind in _NOTES}
    corrections, blank = _read(folder, state, records, source, reviewer, places["lost"])
    saved = known = 0
    with writing(folder):
        state.take_reviews(folder)
        for each in corrections:
            review, history = each.review, state.history(each.index)
            standing = state.standing.get(state.groups[each.index], ())
            if _was_taken(each, history):
                known += 1
                places["changed"] += [each.place] * (each.is_current and not any(map(review.says_the_same, standing)))
            elif _is_stale(each, history, standing):
                places["stale"].append(each.place)
            else:  # also where it says nothing new, so that the table is known if it comes again
                append(folder, review, each.seen)
                is_known = any(_repeats(review, other) and other.person in ("", review.person) for other in standing)
                saved, known = saved + (not is_known), known + is_known
                places["edited"] += [each.place] * (not each.is_current)
        passed_over = _passed_over(state, corrections, blank)
        done = {(each.review.sheet, state.groups[each.index]) for each in corrections}
        done |= {(blank[index][1], state.groups[index]) for index in passed_over}
        take_back(folder, [each for group, each in state.handouts if each.sheet and (each.sheet, group) in done])
    state.take_reviews(folder)
    for each in corrections:
        places["disputed"] += [each.place] * bool(state.disputed[each.index])
        places["outweighed"] += [each.place] * bool(each.review.label is None and state.truth[each.index] >= 0)
    note(*(f"{len(rows):,} {_NOTES[kind]}: {_listed(rows)}" for kind, rows in places.items() if rows))
    if gaps := [blank[index][0] for index in passed_over if state.side_truth[index] == UNREAD]:
        note(
            f"the random sample ends at its first blank row, so give these a label or {CANNOT_TELL!r}: {_listed(gaps)}"
        )
    return saved, known


def _read(
    folder: Folder, state: ReviewState, records: Iterable[Record], source: str, reviewer: str | None, lost: list[str]
) -> tuple[list[_Correction], dict[int, tuple[str, str]]]:
    """The corrections, and by pair the place and sheet of each random row that has no label."""
    spelled = {CANNOT_TELL: None} | {label.casefold(): label for label in state.labels + state.answers}
    corrections: dict[tuple[int, str, bool], _Correction] = {}
    blank = {}
    for record in records:
        row = record.values
        try:
            if record.problem:
                raise ValueError(f"{record.problem}; correct or remove that row")
            if not (label := correction(row)):
                if cell_named(row, "offered_as") == RANDOM and (index := _find_pair(folder, state, row)) is not None:
                    blank[index] = record.place, cell_named(row, "sheet")
                continue
            if label.casefold() not in spelled:
                raise ValueError(f"{label!r} is none of {', '.join(state.answers)}; correct it")
            if (index := _find_pair(folder, state, row)) is None:
                lost.append(record.place)
                continue
            found = _correction(folder, state, index, record, spelled[label.casefold()], source, reviewer)
            key = state.groups[index], found.review.person, found.is_current
            if (first := corrections.setdefault(key, found)).review.label != found.review.label:
                raise ValueError(f"{first.place} gives this post, or an exact copy, another label; keep one of them")
        except ValueError as error:
            raise ValueError(f"{source}, {record.place}: {error}") from error
    if not corrections:
        remedy = "each row needs a post's id or text, and its claim" if lost else f"fill in {CORRECTION_COLUMN}"
        raise ValueError(f"{source}: there are no corrections to the posts of this case; {remedy}")
    return list(corrections.values()), blank


def _correction(
    folder: Folder, state: ReviewState, index: int, record: Record, label: str | None, source: str, reviewer: str | None
) -> _Correction:
    row, number, given = record.values, int(state.posts[index]), post_fields(record.values)
    fields, (post, claim, _) = fields_in_thread(folder, number), state.names(index)
    words = gist(given["text"])
    is_former = folder.value("SELECT 1 FROM former_words WHERE post = ? AND gist = ?", number, words)
    if not (is_current := not (given["text"] and is_former) or words == gist(fields["text"])):
        fields = fields | {"text": given["text"]}
    signed, remark, sheet = cell_named(row, "reviewer"), cell_named(row, "note"), cell_named(row, "sheet")
    sheet = "" if entry_before(sheet) is None else sheet
    if find_column(row, ["reviewed_at"]):  # results, where these cells may still be as the case wrote them
        sheet = iso_date(cell_named(row, "reviewed_at")) or _NEVER_REVIEWED
        earlier = [each for each in state.history(index) if sheet != _NEVER_REVIEWED and each.time <= sheet]
        signed = "" if set(signed.split("; ")) <= {each.reviewer for each in earlier} else signed
        remark = "" if any(each.note and remark.endswith(each.note) for each in earlier) else remark
    reason, name = cell_named(row, "offered_as"), reviewer_name(signed or reviewer)
    said = label, known_side(label, None), name, checked_note(remark)
    review = Review(
        post, claim, content_digest(fields), gist(fields["text"]), *said, reason, source, sheet, reason == DISPUTED
    )
    seen = seen_words(fields, given["claim"] or state.stored_claims[state.claims[index]].claim.text)
    return _Correction(review, seen, index, record.place, bool(signed or reviewer), is_current)


def _repeats(review: Review, earlier: Review) -> bool:
    return review.says_the_same(earlier) and review.note in ("", earlier.note) and review.gist == earlier.gist


def _of_its_table(each: _Correction, history: list[Review]) -> list[Review]:
    """An unsigned row is the same row whoever takes it."""
    mine = (other for other in history if not each.is_signed or other.person in ("", each.review.person))
    return [other for other in mine if other.source != PAGE and other.sheet == each.review.sheet]


def _was_taken(each: _Correction, history: list[Review]) -> bool:
    """A row is new if its file said something else last time. Under another name, it must differ from all."""
    earlier, name = _of_its_table(each, history), Path(each.review.source).name
    of_its_file = [other for other in earlier if Path(other.source).name == name]
    return any(_repeats(each.review, other) for other in of_its_file[-1:] or earlier)


def _is_stale(each: _Correction, history: list[Review], standing: tuple[Review, ...]) -> bool:
    """Whether its reviewer, or someone who settled the post, has answered otherwise since the table was written."""
    review, entry = each.review, entry_before(each.review.sheet)
    if not (review.sheet and each.is_current) or _of_its_table(each, history):
        return False
    return any(
        (review.sheet == _NEVER_REVIEWED or other.time > review.sheet if entry is None else other.number > entry)
        for other in standing
        if (other.person == review.person or (other.settles and review.settles)) and other.label != review.label
    )


def _passed_over(state: ReviewState, corrections: list[_Correction], blank: dict[int, tuple[str, str]]) -> list[int]:
    """The blank random rows whose lots come before that of an answered one in their stratum."""
    by_lot, passed = state.by_lot(), []
    drawn = np.isin(by_lot, [each.index for each in corrections if each.review.offered_as == RANDOM])
    for stratum in np.unique(state.strata[by_lot[drawn]]):
        within = state.strata[by_lot] == stratum
        end = np.flatnonzero(drawn & within)[-1]
        passed += by_lot[:end][within[:end]].tolist()
    before = set(passed)
    return [index for index in blank if index in before]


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
    for row, label in corrected:
        index = _find_pair(folder, state, row)
        given = () if index is None else state.history(index)
        if label.casefold() not in {(each.label or CANNOT_TELL).casefold() for each in given}:
            raise ValueError(
                f"{path} holds corrected stances, which would be lost; take them into a case with "
                "`stanceosaurus case review --from`, or write to another name"
            )


def _find_pair(folder: Folder, state: ReviewState, row: Row) -> int | None:
    fields = post_fields(row)
    claim = claim_by_wording(folder, fields["claim"])
    if (number := _find_post(folder, fields)) is None or (fields["claim"] and claim is None):
        return None
    found = [index for index in state.pairs_of(number) if claim is None or state.claims[index] == claim.number]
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
    return found[0][0] if len({content_digest(fields_in_thread(folder, number)) for number, _ in found}) == 1 else None
