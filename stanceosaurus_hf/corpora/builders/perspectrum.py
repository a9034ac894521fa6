"""Perspectrum: arguments from debate sites that support or undermine a claim."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..files import Place, find_one, read_json, read_json_records, reading
from ..rows import SPLIT_NAMES, Configs, Row, Splits, known_label, stance_row

LABELS = {"SUPPORT": "supporting", "UNDERMINE": "refuting"}


def read(root: Path) -> Configs:
    claims_file = find_one(root, "perspectrum_with_answers_v1.0.json")
    pool_file = claims_file.with_name("perspective_pool_v1.0.json")
    split_file = claims_file.with_name("dataset_split_v1.0.json")
    with reading(pool_file):
        texts = {perspective["pId"]: perspective["text"] for perspective in read_json(pool_file)}
    with reading(split_file):
        split_of = {claim_id: SPLIT_NAMES[name] for claim_id, name in read_json(split_file).items()}

    splits: Splits = {split: [] for split in SPLIT_NAMES.values()}
    for place, claim in read_json_records(claims_file):
        with reading(place):
            splits[split_of[str(claim["cId"])]].extend(_rows(claim, texts, place))
    return {"default": splits}


def _rows(claim: dict[str, Any], texts: dict[int, str], place: Place) -> Iterator[Row]:
    for cluster_number, cluster in enumerate(claim["perspectives"]):
        for perspective_id in cluster["pids"]:
            yield stance_row(
                # A perspective can sit in two clusters of one claim.
                id=f"{claim['cId']}-{cluster_number}-{perspective_id}",
                claim=claim["text"],
                text=texts[perspective_id],
                domain="perspectrum",
                label=known_label(cluster["stance_label_3"], LABELS, place),
                claim_id=str(claim["cId"]),
                language="en",
                original_label=cluster["stance_label_3"],
                source=claim["source"],
            )
