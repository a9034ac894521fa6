"""RuStance: Russian replies to news items, with RumourEval's four labels."""

from pathlib import Path

from ..files import find_one, read_csv
from ..rows import Configs, claim_id_from_text, known_label, stance_row

LABELS = {"s": "supporting", "d": "refuting", "q": "querying", "c": "discussing"}


def read(root: Path) -> Configs:
    path = find_one(root, "dataset.csv")
    rows = [
        stance_row(
            id=f"test-{place.number}",
            claim=record["Title"],
            text=record["Text"],
            domain="rustance",
            label=known_label(record["Stance"], LABELS, place),
            claim_id=claim_id_from_text(record["Title"]),
            language="ru",
            original_label=record["Stance"],
        )
        for place, record in read_csv(path, ("Stance", "Text", "Title"), delimiter=";")
    ]
    return {"default": {"test": rows}}
