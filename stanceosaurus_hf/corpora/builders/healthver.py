"""HealthVer: health claims from the web against passages of scientific abstracts."""

from collections import defaultdict
from pathlib import Path

from ..evidence_rows import EVIDENCE_FEATURES, claim_row, label_from_passages, passage
from ..files import find_one, read_csv
from ..rows import SPLIT_NAMES, Configs, Row, claim_id_from_text, known_label

FEATURES = EVIDENCE_FEATURES
PASSAGE_LABELS = {"Supports": "supporting", "Refutes": "refuting", "Neutral": "neutral"}


def read(root: Path) -> Configs:
    folder = find_one(root, "healthver_test.csv").parent
    paths = {split: folder / f"healthver_{name}.csv" for name, split in SPLIT_NAMES.items()}
    # Copies made for scoring lack the training file.
    return {"default": {split: _rows(path) for split, path in paths.items() if split != "train" or path.exists()}}


def _rows(path: Path) -> list[Row]:
    passages = defaultdict(list)
    for place, record in read_csv(path, ("claim", "evidence", "label")):
        label = known_label(record["label"], PASSAGE_LABELS, place)
        passages[record["claim"].strip()].append(passage(record["evidence"], label))
    return [
        claim_row(
            id=claim_id_from_text(claim),
            claim=claim,
            site="healthver",
            evidence=items,
            label=label_from_passages(items),
        )
        for claim, items in passages.items()
    ]
