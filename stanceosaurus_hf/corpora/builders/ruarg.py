"""RuArg-2022: Russian comments, each labelled against three opinions on the pandemic's measures."""

from pathlib import Path

from ..files import find_one, read_csv
from ..rows import Configs, known_label, stance_row

# The makers' table names only the topics, so their three claims are restated here.
CLAIMS = {
    "masks": "Носить маски полезно для общества.",
    "quarantine": "Вводить и соблюдать карантин полезно для общества.",
    "vaccines": "Прививки полезны для общества.",
}
LABELS = {"-1": "irrelevant", "0": "refuting", "1": "discussing", "2": "supporting"}
COLUMNS = ("text_id", "text", *(f"{topic}_stance" for topic in CLAIMS))


def read(root: Path) -> Configs:
    path = find_one(root, "train.tsv")
    rows = [
        stance_row(
            id=f"{record['text_id']}-{topic}",
            claim=claim,
            text=record["text"],
            domain="ruarg",
            label=known_label(record[f"{topic}_stance"], LABELS, place),
            claim_id=topic,
            language="ru",
            original_label=record[f"{topic}_stance"],
            post_id=record["text_id"],
        )
        for place, record in read_csv(path, COLUMNS, delimiter="\t")
        for topic, claim in CLAIMS.items()
    ]
    return {"default": {"train": rows}}
