"""One entry of a recipe's `train`, `validation` or `test` list, and how its rows are read."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..corpora.reading import open_splits, rows_with_label_names
from ..labels import canonical_label
from ..posts.labelled import read_labelled
from ..posts.selection import require_columns, select_rows
from .examples import Row, require_text


@dataclass
class Source:
    """
    Args:
        path: A built dataset repo, a dataset's Hub id, or a labelled table.
        name: What scores and predictions are filed under. By default the path's last part and the config.
        domain: Replaces the rows' own domain.
        scheme: The label scheme that this source is scored under. By default the model's.
        label_scheme: For a `train` source whose labels are coarser than the model's, their scheme, such as "3-way".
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
    label_scheme: str | None = None

    def __post_init__(self) -> None:
        self.path = str(self.path)
        self.name = self.name or "-".join(filter(None, [Path(self.path).stem, self.config]))
        for key in ("where", "without", "cap"):
            if not isinstance(getattr(self, key) or {}, dict):
                raise ValueError(f"The `{key}` of {self.name} must be a mapping, written as {{name: value}}.")
        for most in [*(self.cap or {}).values(), *([] if self.limit is None else [self.limit])]:
            if not isinstance(most, int) or most < 0:
                raise ValueError(f"The `cap` and `limit` of {self.name} count rows: give a whole number, not {most!r}.")


def read_source(
    source: Source, data_dir: str | Path = "data", read_table: Callable[[Path], list[Row]] = read_labelled
) -> list[Row]:
    """The source's rows in their own order, with labels as names."""
    rows = _read(source, Path(data_dir), read_table)
    if rows and "text" in rows[0] and not any(row["text"] for row in rows):
        require_text(rows)  # Before a filter on empty texts hides the cause.
    where, without = source.where or {}, source.without or {}
    require_columns(rows, [*where, *without, *(["label"] if source.cap else [])], source.name)
    rows = select_rows(rows, where, without)
    for label, most in (source.cap or {}).items():
        rows = _thin(rows, [i for i, row in enumerate(rows) if row["label"] == canonical_label(label)], most)
    if source.limit is not None:
        rows = _thin(rows, list(range(len(rows))), source.limit)
    if not rows:
        raise ValueError(f"No rows are left of {source.name} ({source.split}): check its `where` and `without`.")
    return [row | {"domain": source.domain or row.get("domain") or source.name} for row in rows]


def _read(source: Source, data_dir: Path, read_table: Callable[[Path], list[Row]]) -> list[Row]:
    local = next((path for path in (data_dir / source.path, Path(source.path)) if path.exists()), None)
    if local is not None and local.is_file():
        return read_table(local)
    if local is None and (source.path.count("/") != 1 or Path(source.path).suffix):
        raise FileNotFoundError(
            f"There is no {source.path!r} in {data_dir} or the working folder: set `data_dir`, or build a corpus "
            f"with `stanceosaurus dataset {Path(source.path).name} --output {data_dir / source.path}`."
        )
    return rows_with_label_names(open_splits(str(local or source.path), source.config, source.split)[source.split])


def _thin(rows: list[Row], candidates: list[int], most: int) -> list[Row]:
    """Drops all but `most` of the candidates: the same ones whatever the run's seed, so that runs compare."""
    dropped = set(random.Random(0).sample(candidates, max(0, len(candidates) - most)))
    return [row for index, row in enumerate(rows) if index not in dropped]
