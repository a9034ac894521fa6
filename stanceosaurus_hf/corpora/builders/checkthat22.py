"""CheckThat! 2022, task 1: whether a tweet is worth checking (1A), and whether it holds a claim (1B)."""

import zipfile
from pathlib import Path

from datasets import ClassLabel

from ..files import find_one, read_csv, reading
from ..rows import Configs, Row, Splits, features_of, known_label

FEATURES = features_of(["id", "text", "label", "url", "topic", "language"], label=ClassLabel(names=["no", "yes"]))
LANGUAGES = {"english": "en", "arabic": "ar", "spanish": "es"}
TASKS = {"checkworthy": "1A", "claim": "1B"}
SPLITS = {"train": "train", "dev": "validation", "dev_test": "test"}
LABELS = {"0": "no", "1": "yes"}
COLUMNS = ("topic", "tweet_id", "tweet_url", "tweet_text", "class_label")


def read(root: Path) -> Configs:
    return {
        f"{language}-{task}": _splits(find_one(root, f"CT22_{language}_{number}_{task}.zip"), code)
        for language, code in LANGUAGES.items()
        for task, number in TASKS.items()
        if (language, task) != ("spanish", "claim")  # The lab had no such task.
    }


def _splits(path: Path, language: str) -> Splits:
    with reading(path, zipfile.BadZipFile, FileNotFoundError), zipfile.ZipFile(path) as archive:
        return {
            split: _rows(zipfile.Path(archive, f"{path.stem}_{name}.tsv"), language) for name, split in SPLITS.items()
        }


def _rows(path: zipfile.Path, language: str) -> list[Row]:
    return [
        {
            "id": record["tweet_id"],
            "text": record["tweet_text"],
            "label": FEATURES["label"].str2int(known_label(record["class_label"], LABELS, place)),
            "url": record["tweet_url"],
            "topic": record["topic"],
            "language": language,
        }
        for place, record in read_csv(path, COLUMNS, delimiter="\t")
    ]
