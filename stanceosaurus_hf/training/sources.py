"""One entry of a recipe's `train`, `validation` or `test` list, and how its rows are read."""

import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from datasets import load_dataset

from ..labels import canonical_label
from ..posts.labelled import read_labelled
from .examples import Row, require_text, rows_with_label_names


@dataclass
class Source:
    """
    Args:
        path: A built dataset repo, a dataset's Hub id, or a labelled table.
        name: What scores and predictions are filed under. By default the path's last part and the config.
        domain: Replaces the rows' own domain.
        scheme: The label scheme that this source is scored under. By default the model's.
        where, without: By column, the values to keep and to leave out.
        cap: By label, the most rows to keep.
        limit: The most rows to keep in all.
    """

    path: str
    config: str | None = None
    split: str = "train"
    name: str = ""
    domain: str | None = None
    scheme: str | None = None
    where: dict[str, Any] = field(default_factory=dict)
    without: dict[str, Any] = field(default_factory=dict)
    cap: dict[str, int] = field(default_factory=dict)
    limit: int | None = None

    def __post_init__(self) -> None:
        self.path = str(self.path)
        self.name = self.name or "-".join(filter(None, [Path(self.path).stem, self.config]))


def read_source(source: Source, data_dir: str | Path = "data") -> list[Row]:
    """The source's rows in their own order, with labels as names."""
    rows = _read(source, Path(data_dir))
    if rows and "text" in rows[0] and not any(row["text"] for row in rows):
        require_text(rows)  # Before a filter on empty texts hides the cause.
    for column, values in (source.where or {}).items():
        rows = [row for row in rows if _is_among(row, column, values, source)]
    for column, values in (source.without or {}).items():
        rows = [row for row in rows if not _is_among(row, column, values, source)]
    for label, most in (source.cap or {}).items():
        rows = _thin(rows, [i for i, row in enumerate(rows) if row["label"] == canonical_label(label)], most)
    if source.limit is not None:
        rows = _thin(rows, list(range(len(rows))), source.limit)
    if not rows:
        raise ValueError(f"No rows are left of {source.name} ({source.split}): check its `where` and `without`.")
    return [row | {"domain": source.domain or row.get("domain") or source.name} for row in rows]


def _read(source: Source, data_dir: Path) -> list[Row]:
    local = next((path for path in (data_dir / source.path, Path(source.path)) if path.exists()), None)
    if local is not None and local.is_file():
        return read_labelled(local)
    if local is None and (source.path.count("/") != 1 or Path(source.path).suffix):
        raise FileNotFoundError(
            f"There is no {source.path!r} in {data_dir} or the working folder: set `data_dir`, or build a corpus "
            f"with `stanceosaurus dataset {Path(source.path).name} --output {data_dir / source.path}`."
        )
    return rows_with_label_names(load_dataset(str(local or source.path), source.config, split=source.split))


def _is_among(row: Row, column: str, values: Any, source: Source) -> bool:
    if column not in row:
        raise ValueError(f"{source.name} has no column {column!r}: its columns are {', '.join(row)}.")
    # A table's cells are text, where YAML gives numbers and booleans.
    return str(row[column]).lower() in {str(v).lower() for v in (values if isinstance(values, list) else [values])}


def _thin(rows: list[Row], candidates: list[int], most: int) -> list[Row]:
    """Drops all but `most` of the candidates: the same ones whatever the run's seed, so that runs compare."""
    dropped = set(random.Random(0).sample(candidates, max(0, len(candidates) - most)))
    return [row for index, row in enumerate(rows) if index not in dropped]
