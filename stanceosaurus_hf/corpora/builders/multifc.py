"""MultiFC: claims from 26 fact-checking sites, with search snippets as evidence."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path

from datasets import List
from tqdm.auto import tqdm

from ..files import Place, find_one, tab_separated
from ..rows import SPLIT_NAMES, STRING, VERACITY_COLUMNS, Configs, Row, features_of, known_label

DETAILS = ("claim_url", "article_title", "reason", "checker", "publish_date", "claim_date")
FEATURES = features_of(
    VERACITY_COLUMNS + DETAILS, evidence=List({"title": STRING, "snippet": STRING, "url": STRING}), label=STRING
)
# In the order of the makers' files; the test file lacks `label`.
FIELDS = (
    "id",
    "claim",
    "label",
    "claim_url",
    "reason",
    "categories",
    "speaker",
    "checker",
    "tags",
    "article_title",
    "publish_date",
    "claim_date",
    "entities",
)
SITE_LABELS_FILE = Path(__file__).with_name("multifc_labels.json")


def read(root: Path) -> Configs:
    folder = find_one(root, "train.tsv").parent
    # Ids are looked up in a listing, never joined to a path, so no id can name a file elsewhere.
    snippet_files = {path.name: path for path in (folder / "snippets").glob("*")}
    if not snippet_files:
        raise ValueError(f"{folder} has no snippets folder, which holds the evidence; use a complete copy of MultiFC.")
    site_labels = json.loads(SITE_LABELS_FILE.read_bytes())
    splits = {
        split: list(_claims(folder / f"{name}.tsv", split, snippet_files, site_labels))
        for name, split in SPLIT_NAMES.items()
    }
    return {"default": splits}


def _claims(path: Path, split: str, snippet_files: dict[str, Path], site_labels: dict[str, list[str]]) -> Iterator[Row]:
    fields = [field for field in FIELDS if field != "label" or split != "test"]
    for place, values in tqdm(tab_separated(path, len(fields)), desc=path.name, unit=" claims", disable=None):
        record = dict(zip(fields, values, strict=True))
        site = record["id"].partition("-")[0]
        if site not in site_labels:
            raise ValueError(f"{place}: the id {record['id']!r} starts with no MultiFC site; use an unedited copy.")
        labels = {label: label for label in site_labels[site]}
        yield {
            "id": record["id"],
            "claim": record["claim"],
            "site": site,
            "evidence": _evidence(snippet_files[record["id"]]) if record["id"] in snippet_files else [],
            "categories": _names(record["categories"], place),
            # One site writes its tags with commas and no brackets.
            "tags": _names(record["tags"], place, separator=","),
            "entities": _names(record["entities"], place),
            "label": None if split == "test" else known_label(record["label"], labels, place),
            **{field: _optional(record[field]) for field in ("speaker", *DETAILS)},
        }


def _evidence(path: Path) -> list[dict[str, str]]:
    ranked = []
    for place, (rank, title, snippet, url) in tab_separated(path, 4):
        if not rank.isdecimal():
            raise ValueError(f"{place}: the rank {rank!r} is not a number; use an unedited copy.")
        ranked.append((int(rank), {"title": title, "snippet": snippet, "url": url}))
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def _optional(value: str) -> str | None:
    value = value.strip()
    return None if value in ("", "None") else value


def _names(value: str, place: Place, separator: str | None = None) -> list[str]:
    """A list field holds a Python list's repr, or bare text."""
    value = value.strip()
    if value.startswith("["):
        try:
            names = ast.literal_eval(value)
        except (SyntaxError, ValueError) as error:
            raise ValueError(f"{place}: {value[:40]!r} is not a list; use an unedited copy.") from error
    else:
        names = value.split(separator) if separator else [value]
    return [name.strip() for name in map(str, names) if _optional(name)]
