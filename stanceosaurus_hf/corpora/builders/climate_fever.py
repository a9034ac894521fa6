"""CLIMATE-FEVER: claims about the climate, each with five Wikipedia sentences."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..evidence_rows import EVIDENCE_FEATURES, claim_row, passage
from ..files import Place, find_one, read_json_records, reading
from ..rows import Configs, Row, known_label, split_by_hash

FEATURES = EVIDENCE_FEATURES
LABELS = {"SUPPORTS": "supported", "REFUTES": "refuted", "DISPUTED": "conflicting", "NOT_ENOUGH_INFO": "insufficient"}
PASSAGE_LABELS = {"SUPPORTS": "supporting", "REFUTES": "refuting", "NOT_ENOUGH_INFO": "neutral"}


def read(root: Path) -> Configs:
    path = find_one(root, "climate-fever.jsonl")
    rows = [_row(record, place) for place, record in read_json_records(path)]
    return {"default": split_by_hash(rows, "group", {"train": 60, "validation": 20, "test": 20})}


def _row(record: dict[str, Any], place: Place) -> Row:
    with reading(place):
        evidence = [
            passage(
                item["evidence"],
                known_label(item["evidence_label"], PASSAGE_LABELS, place),
                title=item["article"],
                url=f"https://en.wikipedia.org/wiki/{quote(item['article'].replace(' ', '_'))}",
            )
            for item in record["evidences"]
        ]
        return claim_row(
            id=str(record["claim_id"]),
            claim=record["claim"],
            site="climate-fever",
            evidence=evidence,
            label=known_label(record["claim_label"], LABELS, place),
            original_label=record["claim_label"],
        )
