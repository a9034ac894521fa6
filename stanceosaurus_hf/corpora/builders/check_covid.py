"""Check-COVID: claims from the news against sentences of scientific abstracts."""

from pathlib import Path
from typing import Any

from ..evidence_rows import EVIDENCE_FEATURES, claim_row, label_from_passages, passage
from ..files import Place, find_one, read_json_records, reading
from ..rows import Configs, Row, known_label, split_by_hash

FEATURES = EVIDENCE_FEATURES
PASSAGE_LABELS = {"SUPPORT": "supporting", "REFUTE": "refuting", "NOTENOUGHINFO": "neutral"}


def read(root: Path) -> Configs:
    path = find_one(root, "Check-COVID_all.json")
    papers_file = path.with_name("corpus.json")
    with reading(papers_file):
        papers = {paper["cord_id"]: paper for _, paper in read_json_records(papers_file)}
    rows = [_row(record, papers, place) for place, record in read_json_records(path)]
    _join_groups_that_share_a_claim(rows)
    return {"default": split_by_hash(rows, "group", {"train": 60, "validation": 20, "test": 20})}


def _join_groups_that_share_a_claim(rows: list[Row]) -> None:
    first_group: dict[str, str] = {}
    joined = {
        row["group"]: first
        for row in rows
        if (first := first_group.setdefault(row["claim"], row["group"])) != row["group"]
    }
    for row in rows:
        row["group"] = joined.get(row["group"], row["group"])


def _row(record: dict[str, Any], papers: dict[str, Any], place: Place) -> Row:
    with reading(place):
        paper = papers[record["cord_id"]]
        # The label is for the marked sentences together, so they make one passage.
        marked = sorted({item["sent_index"] for item in record["evidence_set"]})
        snippet = " ".join(paper["abstract"][index] for index in marked)
        evidence = [passage(snippet, known_label(record["label"], PASSAGE_LABELS, place), title=paper["title"])]
        return claim_row(
            id=record["id"],
            claim=record["claim"],
            site="check-covid",
            evidence=evidence,
            label=label_from_passages(evidence),
            original_label=record["label"],
            group=record["cord_id"],
            abstract=paper["abstract"],
        )
