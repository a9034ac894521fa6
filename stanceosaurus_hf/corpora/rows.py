"""The columns of a built corpus, and its stance rows."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from datasets import ClassLabel, Features, List, Value

from ..labels import STANCES
from .files import Place

Row = dict[str, Any]
Splits = dict[str, list[Row]]
Configs = dict[str, Splits]

# The makers' name for each split, and ours.
SPLIT_NAMES = {"train": "train", "dev": "validation", "test": "test"}

VERACITY_COLUMNS = ("id", "claim", "site", "evidence", "speaker", "categories", "tags", "entities", "label")

STRING = Value("string")
_NOT_STRINGS = {
    **dict.fromkeys(["link_titles", "categories", "tags", "entities", "abstract", "claim_ids", "tokens"], List(STRING)),
    **dict.fromkeys(["depth", "span_start_index", "span_end_index"], Value("int32")),
    "label": ClassLabel(names=list(STANCES)),
    "is_reply": Value("bool"),
}


def features_of(columns: Iterable[str], **types: Any) -> Features:
    """A column has the same type in every corpus, unless `types` gives it another."""
    return Features({column: (_NOT_STRINGS | types).get(column, STRING) for column in columns})


def config_features(features: Features, splits: Splits) -> Features:
    """Those of a corpus's features that one of its configs has."""
    columns = {column for rows in splits.values() for row in rows[:1] for column in row}
    return Features({column: feature for column, feature in features.items() if column in columns})


def stance_row(
    *, id: str, claim: str, text: str, domain: str, label: str, claim_id: str, language: str, **further: Any
) -> Row:
    """A row with the common columns first; `further` fills the context columns and adds the corpus's own."""
    return {
        "id": id,
        "claim": claim,
        "text": text,
        "parent_text": "",
        "link_titles": [],
        "domain": domain,
        "label": STANCES.index(label),
        "claim_id": claim_id,
        "language": language,
        **further,
    }


def known_label(name: str, meanings: Mapping[str, str], place: Place | str) -> str:
    """Translate a maker's label. A new one is an error, since a guess would corrupt every score made from it."""
    if name not in meanings:
        raise ValueError(f"{place}: unknown label {name!r}; correct it to one of {', '.join(map(repr, meanings))}.")
    return meanings[name]


def claim_id_from_text(claim: str) -> str:
    """A stable id for corpora that number no claims."""
    return hashlib.sha256(claim.encode()).hexdigest()[:12]


def split_by_hash(rows: list[Row], column: str, percents: Mapping[str, int]) -> Splits:
    """Shares out the column's values, each with all its rows. The first split takes what the others leave.

    Ordering by a hash picks the same ones on every machine and Python version.
    """
    groups = sorted({row[column] for row in rows}, key=lambda name: hashlib.sha256(name.encode()).digest())
    first, *others = percents
    shares = [split for split in others for _ in range(math.ceil(len(groups) * percents[split] / 100))]
    split_of = dict(zip(groups, shares, strict=False))
    return {split: [row for row in rows if split_of.get(row[column], first) == split] for split in percents}


def all_rows(configs: Configs) -> Iterator[Row]:
    for splits in configs.values():
        for rows in splits.values():
            yield from rows
