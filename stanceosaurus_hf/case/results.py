"""A case's result rows, in the fixed shape that reports take."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..labels import LEANINGS, has_sides, known_side, result_columns
from ..posts.claims import Claim
from ..posts.records import POST_FIELDS, Post, Row
from .folder.claims import OWN, active_claims
from .folder.files import Folder
from .folder.json_cells import from_json
from .folder.posts import shown_id, stored_posts
from .folder.temporary import repeated_rows
from .updating import may_pair_any_post

if TYPE_CHECKING:
    from .folder.reviews import Review
    from .review.state import ReviewState

POST_COLUMNS = ("id", "parent_id", *POST_FIELDS[1:], "claim")
REVIEW_COLUMNS = ("disputed", "reviewer", "note", "reviewed_at")
MODEL, READER, PERSON = "model", "reader", "person"
_PAIRS = "SELECT post, claim, similarity, json FROM pairs LEFT JOIN scores ON number = score WHERE {} ORDER BY post, {}"
_NO_CLAIM = Claim("")


class Results:
    """One row for each pair, and one for each post that has none. They can be streamed any number of times.

    With `state`, a row has a person's label, or the reader's, or the model's after learning from them.
    """

    def __init__(self, folder: Folder, state: ReviewState | None = None) -> None:
        self.folder, self._state = folder, state
        stored = active_claims(folder)
        self.claims = {each.number: each.claim for each in stored}
        self.has_own_claims = all(each.scope == OWN for each in stored)
        self.labels: list[str] = folder.setting("labels", [])
        self.repeats = repeated_rows(folder)
        self.reader_columns = ["reader_reason"] * bool(state and (folder.is_temporary or state.reader.by_index))
        self._threshold = folder.setting("review_threshold")
        self._probabilities = [f"p_{label}" for label in self.labels]
        self.score_columns = result_columns(self.labels)
        details = [name for name in ("id", "rating", "url") if any(getattr(each.claim, name) for each in stored)]
        self.claim_columns = {f"claim_{name}": name for name in details}
        with_posts = folder.database.execute("SELECT number, time FROM additions WHERE posts ORDER BY 1").fetchall()
        latest: tuple[int | None, str | None] = with_posts[-1] if len(with_posts) > 1 else (None, None)
        self._last, self.last_addition = latest
        self._abouts = {number: self._about(number, claim) for number, claim in (self.claims | {0: _NO_CLAIM}).items()}

    def __iter__(self) -> Iterator[tuple[Post, Row, bool]]:
        """Each row after its post, and whether it counts, which a repeated one does not."""
        return self._rows("1")

    def of_posts(self, numbers: Sequence[int]) -> Iterator[tuple[Post, Row, bool]]:
        """In the order of arrival."""
        return self._rows(f"{{0}} IN ({', '.join(str(int(number)) for number in numbers)})")

    def _rows(self, condition: str) -> Iterator[tuple[Post, Row, bool]]:
        """`condition` is about a post's number, for which it has `{0}`."""
        folder, execute, state = self.folder, self.folder.database.execute, self._state
        blank = dict.fromkeys([*self.score_columns, "model_stance", "similarity", "warning", "decided_by"])
        blank |= dict.fromkeys(self.reader_columns)
        blank |= {"reviewed": False} | (dict.fromkeys(REVIEW_COLUMNS) | {"disputed": False} if state else {})
        all_unpaired, chosen = may_pair_any_post(folder), condition.format("posts.number")
        places = execute(f"SELECT addition, number IN unpaired FROM posts WHERE {chosen} ORDER BY number")
        # A post's pairs were made with the nearest claim first.
        pairs = execute(
            _PAIRS.format(condition.format("post"), "pairs.rowid" if folder.is_temporary or not state else "claim")
        )
        pair = next(pairs, None)
        for (number, post), (addition, unpaired) in zip(stored_posts(folder, chosen), places, strict=True):
            row = {name: post.fields[name] for name in POST_COLUMNS} | blank
            row.update(id=shown_id(folder, number, post), source_file=post.source, new=addition == self._last)
            row["repeat"] = number in self.repeats
            parts = []
            while pair is not None and pair[0] == number:
                labelled = self._labelled(state.index(number, pair[1]) if state else None, from_json(pair[3] or "{}"))
                parts.append({**self._abouts[pair[1]], "similarity": pair[2], **labelled})
                pair = next(pairs, None)
            for part in parts or [self._skipped(number, post, unpaired or all_unpaired)]:
                warning = "; ".join(filter(None, (post.problem, post.fields["warning"], part.get("warning"))))
                part.pop("leanings", None)
                yield post, {**row, **part, "warning": warning or None}, not row["repeat"]

    def _about(self, number: int, claim: Claim) -> Row:
        details = {column: getattr(claim, name) for column, name in self.claim_columns.items()}
        details |= {} if self.folder.is_temporary else {"claim_number": number or None}
        return details | {"claim": claim.text, "claim_warning": claim.remark}

    def _skipped(self, number: int, post: Post, is_pending: bool) -> Row:
        unpaired = "pending" if is_pending else "no_claim" if self.has_own_claims else "unmatched"
        status, claim = "unreadable" if post.problem else "empty" if post.is_empty else unpaired, 0
        if self.folder.is_temporary and status != "unmatched":  # the row stays under its claim, as in the input
            only = next(iter(self.claims)) if len(self.claims) == 1 and not self.has_own_claims else 0
            claim = only or self.folder.value("SELECT claim FROM own_claims WHERE post = ?", number) or 0
        return self._abouts[claim] | {"status": status}

    def _labelled(self, index: int | None, scored: Row) -> Row:
        """There is no `index` for a pair that is newer than the state."""
        row = scored | {"status": "classified", "model_stance": scored.get("stance"), "decided_by": MODEL}
        if (state := self._state) is None or index is None or state.labels != self.labels:
            return row if scored else {"status": "pending"}
        answers = _answers(state.standing.get(state.groups[index], ()))
        if not scored and state.truth[index] < 0:
            return answers | {"status": "pending"}
        row |= answers | {"reviewed": bool(state.truth[index] >= 0)}
        if row["reviewed"]:
            row |= self._stance(np.eye(len(self.labels))[state.truth[index]])
            row |= dict.fromkeys(["needs_review", "disputed"], bool(state.disputed[index])) | {"decided_by": PERSON}
            # The model's leaning is not the person's. It stays only where a case gave it before there were sides.
            kept = scored.get("leaning") if "side" not in scored and row["stance"] == row["model_stance"] else None
            leans = row["stance"] == "discussing" and state.side_truth[index] >= 0
            row["leaning"] = state.side_names[state.side_truth[index]] if leans else kept
            return row | self._side(state, index, row)
        if not state.is_corrected[index]:
            return row if "side" in scored else row | self._side(state, index, row)
        row |= self._stance(state.probabilities[index])
        if answer := state.reader.by_index.get(index):
            row |= {"decided_by": READER, "model": answer.model, "reader_reason": answer.reason or None}
            row["leaning"] = answer.side if row["stance"] == "discussing" else None
            row |= self._side(state, index, row)
            return row | {"needs_review": (row["side_confidence"] or row["confidence"]) < self._threshold}
        row["leaning"] = scored.get("leaning") if row["stance"] == row["model_stance"] else None
        if row["stance"] == "discussing" and "leanings" in scored:
            row["leaning"] = LEANINGS[state.leanings[index].argmax()]
        row |= self._side(state, index, row)
        deciding = row["side_confidence" if "leanings" in scored else "confidence"]
        return row | {"needs_review": deciding < self._threshold or "always_doubtful" in scored}

    def _stance(self, chances: np.ndarray) -> Row:
        values = chances.round(4).tolist()
        cells = dict(zip(self._probabilities, values, strict=True))
        return cells | {"stance": self.labels[chances.argmax()], "confidence": max(values)}

    def _side(self, state: ReviewState, index: int, row: Row) -> Row:
        if not has_sides(self.labels) or (row["reviewed"] and state.side_truth[index] < 0):
            return {"side": None, "side_confidence": None}
        side = known_side(row["stance"], row.get("leaning") or "other")
        chance = 1.0 if row["reviewed"] else round(float(state.sides[index, LEANINGS.index(side)]), 4)
        return {"side": side, "side_confidence": chance}


def _answers(reviews: Sequence[Review]) -> Row:
    if not reviews:
        return {}
    notes = [f"{review.reviewer}: " * (len(reviews) > 1) + review.note for review in reviews if review.note]
    names = "; ".join(review.reviewer for review in reviews if review.reviewer)
    return {"reviewer": names or None, "note": "; ".join(notes) or None, "reviewed_at": reviews[-1].time}
