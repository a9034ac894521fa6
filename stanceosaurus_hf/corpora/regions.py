"""Whether each English claim of Stanceosaurus is regional or international, which its makers did not publish."""

from pathlib import Path

from ..resources import shipped
from .files import read_csv
from .rows import Splits, known_label

REGIONS = {name: name for name in ("regional", "international")}


def model_labelled_regions() -> Path:
    return shipped("dataset_scripts") / "stanceosaurus" / "regions.csv"


def mark_regions(english: Splits, path: Path, require_all: bool) -> None:
    """Fill `region` from a CSV file of `claim_id,region`."""
    regions: dict[str, str] = {}
    for place, record in read_csv(path, ("claim_id", "region")):
        claim_id = record["claim_id"].strip()
        if claim_id in regions:
            raise ValueError(f"{place}: claim {claim_id} is listed twice; keep one of its rows.")
        regions[claim_id] = known_label(record["region"].strip().lower(), REGIONS, place)
    for rows in english.values():
        for row in rows:
            if require_all and row["claim_id"] not in regions:
                raise ValueError(f"{path} lacks claim {row['claim_id']}; give a row for every English claim.")
            row["region"] = regions.get(row["claim_id"])
