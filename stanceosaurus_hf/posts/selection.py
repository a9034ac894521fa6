"""Keeps rows by their cells: `where` and `without`, in recipes and in `evaluate`."""

from collections.abc import Collection, Mapping
from typing import Any

from .corrections import all_columns
from .records import Row
from .values import as_text, plain_value


def select_rows(rows: list[Row], where: Mapping[str, Any], without: Mapping[str, Any]) -> list[Row]:
    """Both map columns to a value or a list of values, which are compared as text in any letter case."""
    for conditions, keep in ((where, True), (without, False)):
        for column, values in conditions.items():
            wanted = set(map(_comparable, values if isinstance(values, list) else [values]))
            rows = [row for row in rows if (_comparable(row.get(column)) in wanted) == keep]
    return rows


def require_columns(rows: list[Row], wanted: Collection[str], name: str) -> None:
    columns = all_columns(rows)
    if missing := [column for column in wanted if column not in columns]:
        raise ValueError(f"{name} has no column {missing[0]!r}: choose from {', '.join(columns)}.")


def _comparable(value: Any) -> str:
    return as_text(plain_value(value)).lower()
