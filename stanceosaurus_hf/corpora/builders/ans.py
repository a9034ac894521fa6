"""ANS, the Arabic News Stance corpus: news titles against rewritten or corrupted ones."""

from pathlib import Path

from ..files import find_all, find_one, read_csv
from ..rows import SPLIT_NAMES, Configs, Row, claim_id_from_text, known_label, stance_row

LABELS = {"agree": "supporting", "disagree": "refuting", "other": "irrelevant"}


def read(root: Path) -> Configs:
    # The makers' repository also holds a claim-verification task, under the same file names.
    stance_task = "stance/train.csv"
    folder = find_one(root, stance_task if find_all(root, stance_task) else "train.csv").parent
    return {"default": {split: _rows(folder / f"{name}.csv", split) for name, split in SPLIT_NAMES.items()}}


def _rows(path: Path, split: str) -> list[Row]:
    return [
        stance_row(
            id=f"{split}-{place.number}",
            claim=record["s1"],
            text=record["s2"],
            domain="ans",
            label=known_label(record["stance"], LABELS, place),
            claim_id=claim_id_from_text(record["s1"]),
            language="ar",
            original_label=record["stance"],
        )
        for place, record in read_csv(path, ("s1", "s2", "stance"))
    ]
