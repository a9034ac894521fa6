"""Emergent: news headlines for, against or observing a rumoured claim."""

from pathlib import Path

from ..files import find_one, read_csv
from ..rows import Configs, Row, known_label, split_by_hash, stance_row

LABELS = {"for": "supporting", "against": "refuting", "observing": "discussing"}
COLUMNS = ("claimHeadline", "articleHeadline", "articleHeadlineStance", "articleId", "claimId")
VALIDATION_PERCENT = 15


def read(root: Path) -> Configs:
    train, test = (_rows(find_one(root, f"url-versions-2015-06-14-clean-{name}.csv")) for name in ("train", "test"))
    percents = {"train": 100 - VALIDATION_PERCENT, "validation": VALIDATION_PERCENT}  # The makers have no dev set.
    return {"default": split_by_hash(train, "claim_id", percents) | {"test": test}}


def _rows(path: Path) -> list[Row]:
    return [
        stance_row(
            id=record["articleId"],
            claim=record["claimHeadline"],
            text=record["articleHeadline"],
            domain="emergent",
            label=known_label(record["articleHeadlineStance"], LABELS, place),
            claim_id=record["claimId"],
            language="en",
            original_label=record["articleHeadlineStance"],
        )
        for place, record in read_csv(path, COLUMNS)
    ]
