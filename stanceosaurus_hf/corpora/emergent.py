"""Emergent: news headlines for, against or observing a rumoured claim."""

import hashlib
import math
from pathlib import Path

from .files import find_one, read_csv
from .rows import Configs, Row, known_label, stance_row

LABELS = {"for": "supporting", "against": "refuting", "observing": "discussing"}
COLUMNS = ("claimHeadline", "articleHeadline", "articleHeadlineStance", "articleId", "claimId")
VALIDATION_PERCENT = 15


def read(root: Path) -> Configs:
    train, test = (_rows(find_one(root, f"url-versions-2015-06-14-clean-{name}.csv")) for name in ("train", "test"))
    held_out = _validation_claims(train)
    splits = {
        "train": [row for row in train if row["claim_id"] not in held_out],
        "validation": [row for row in train if row["claim_id"] in held_out],
        "test": test,
    }
    return {"default": splits}


def _validation_claims(train: list[Row]) -> set[str]:
    """The makers have no dev set. Ordering by a hash picks the same claims on every machine and Python version."""
    claim_ids = sorted({row["claim_id"] for row in train}, key=lambda name: hashlib.sha256(name.encode()).digest())
    return set(claim_ids[: math.ceil(len(claim_ids) * VALIDATION_PERCENT / 100)])


def _rows(path: Path) -> list[Row]:
    return [
        stance_row(
            id=record["articleId"],
            claim=record["claimHeadline"],
            text=record["articleHeadline"],
            domain="emergent",
            label=known_label(record["articleHeadlineStance"], LABELS, f"{path}, row {number}"),
            claim_id=record["claimId"],
            language="en",
            original_label=record["articleHeadlineStance"],
        )
        for number, record in read_csv(path, COLUMNS)
    ]
