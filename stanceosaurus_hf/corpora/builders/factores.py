"""FactOReS: Spanish fact-checked claims against a model's summaries of web pages."""

from collections import defaultdict
from pathlib import Path

from ..evidence_rows import EVIDENCE_FEATURES, claim_row, label_from_passages, passage
from ..files import find_one, read_json_records, reading
from ..rows import Configs, known_label, split_by_hash

FEATURES = EVIDENCE_FEATURES
PASSAGE_LABELS = {"Positive": "supporting", "Negative": "refuting", "Neutral": "neutral"}


def read(root: Path) -> Configs:
    path = find_one(root, "factores_dataset/dev.json")
    passages = defaultdict(list)
    for place, record in read_json_records(path):
        with reading(place):
            label = known_label(record["STANCE"], PASSAGE_LABELS, place)
            passages[str(record["claim_id"]), record["claim"]].append(passage(record["summarized_text"], label))
    rows = [
        claim_row(id=id, claim=claim, site="factores", evidence=items, label=label_from_passages(items), language="es")
        for (id, claim), items in passages.items()
    ]
    return {"default": split_by_hash(rows, "group", {"validation": 50, "test": 50})}
