"""A case's result rows, in the fixed shape that reports take."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ..labels import LEANINGS, has_sides, known_side, result_columns
from ..posts.claims import Claim
from ..posts.records import POST_FIELDS, Post, Row
from .folder.claims import OWN, active_claims
from .folder.database import Folder
from .folder.posts import shown_id, stored_posts
from .folder.temporary import own_claim_of, repeated_rows

if TYPE_CHECKING:
    from .review.state import ReviewState

POST_COLUMNS = ("id", "parent_id", *POST_FIELDS[1:], "claim")
_PAIRS = "SELECT post, claim, similarity, json FROM pairs LEFT JOIN scores ON number = score ORDER BY post, {}"
_NO_CLAIM = Claim("")


class Results:
    """One row for each pair, and one for each post that has none. They can be streamed any number of times.

    With `state`, a row has a person's label, or the model's after learning from them.
    """

    def __init__(self, folder: Folder, state: ReviewState | None = None) -> None:
        self.folder, self._state = folder, state
        stored = active_claims(folder)
        self.claims = {each.number: each.claim for each in stored}
        self.has_own_claims = all(each.scope == OWN for each in stored)
        self.labels: list[str] = folder.setting("labels", [])
        self.repeats = repeated_rows(folder)
        self._threshold = folder.setting("review_threshold")
        self._probabilities = [f"p_{label}" for label in self.labels]
        self.score_columns = result_columns(self.labels)
        details = [name for name in ("id", "rating", "url") if any(getattr(each.claim, name) for each in stored)]
        self.claim_columns = {f"claim_{name}": name for name in details}
        with_posts = folder.database.execute("SELECT number, time FROM additions WHERE posts ORDER BY 1").fetchall()
        latest: tuple[int | None, str | None] = with_posts[-1] if len(with_posts) > 1 else (None, None)
        self._last, self.last_addition = latest

    def __iter__(self) -> Iterator[tuple[Post, Row, bool]]:
        """Each row after its post, and whether it counts, which a repeated one does not."""
        folder, execute = self.folder, self.folder.database.execute
        blank = dict.fromkeys([*self.score_columns, "model_stance", "similarity", "warning"]) | {"reviewed": False}
        all_unpaired = folder.setting("all_unpaired")
        places = execute("SELECT addition, number IN unpaired FROM posts ORDER BY number")
        # A post's pairs were made with the nearest claim first. Reviews index them by claim.
        pairs = enumerate(execute(_PAIRS.format("pairs.rowid" if self._state is None else "claim")))
        index, pair = next(pairs, (0, None))
        for (number, post), (addition, unpaired) in zip(stored_posts(folder), places, strict=True):
            row = {name: post.fields[name] for name in POST_COLUMNS} | blank
            row.update(id=shown_id(folder, number, post), source_file=post.source, new=addition == self._last)
            parts = []
            while pair is not None and pair[0] == number:
                labelled = self._labelled(index, json.loads(pair[3] or "{}"))
                parts.append(self._about(self.claims[pair[1]]) | {"similarity": pair[2]} | labelled)
                index, pair = next(pairs, (0, None))
            for part in parts or [self._skipped(number, post, unpaired or all_unpaired)]:
                warning = "; ".join(filter(None, (post.problem, post.fields["warning"], part.get("warning"))))
                part.pop("leanings", None)
                yield post, {**row, **part, "warning": warning or None}, number not in self.repeats

    def _about(self, claim: Claim) -> Row:
        details = {column: getattr(claim, name) for column, name in self.claim_columns.items()}
        return details | {"claim": claim.text, "claim_warning": claim.remark}

    def _skipped(self, number: int, post: Post, is_pending: bool) -> Row:
        unpaired = "pending" if is_pending else "no_claim" if self.has_own_claims else "unmatched"
        status, claim = "unreadable" if post.problem else "empty" if post.is_empty else unpaired, _NO_CLAIM
        if self.folder.is_temporary and status != "unmatched":  # the row stays under its claim, as in the input
            only = next(iter(self.claims)) if len(self.claims) == 1 and not self.has_own_claims else 0
            claim = self.claims.get(only or own_claim_of(self.folder, number), _NO_CLAIM)
        return self._about(claim) | {"status": status}

    def _labelled(self, index: int, scored: Row) -> Row:
        state = self._state
        reviewed = state is not None and bool(state.truth[index] >= 0)
        if not (scored or reviewed):
            return {"status": "pending"}
        row = scored | {"status": "classified", "model_stance": scored.get("stance"), "reviewed": reviewed}
        if state is None:
            return row
        if reviewed:
            row |= self._stance(np.eye(len(self.labels))[state.truth[index]]) | {"needs_review": False}
            # The model's leaning is not the person's. It stays only where a case gave it before there were sides.
            kept = scored.get("leaning") if "side" not in scored and row["stance"] == row["model_stance"] else None
            row["leaning"] = "other" if row["stance"] == "discussing" and state.side_truth[index] >= 0 else kept
            return row | self._side(state, index, row)
        if not state.is_corrected[index]:
            return row if "side" in scored else row | self._side(state, index, row)
        row |= self._stance(state.probabilities[index])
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
