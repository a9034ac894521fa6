"""A user's table of claims in the veracity row shape."""

import json
from pathlib import Path
from typing import Any

from .columns import USUAL_NAMES, find_column
from .records import Row
from .tables import read_rows, source_name
from .values import as_text, as_text_list

_LIST_FIELDS = ("categories", "tags", "entities")


def read_veracity_rows(path: str | Path) -> list[Row]:
    """Other columns are kept, and a row without an id gets its number. A text file has one claim a line."""
    rows = []
    for number, row in enumerate(read_rows(path), start=1):
        try:
            rows.append(row | veracity_row(row, number))
        except ValueError as error:
            raise ValueError(f"{source_name(path)}, row {number}: {error}") from error
    if not rows:
        raise ValueError(f"{source_name(path)} holds no claims; give it a `claim` column, or one claim a line")
    return rows


def veracity_row(row: Row, number: int) -> Row:
    claim = find_column(row, (*USUAL_NAMES["claim"], "text"))
    if claim is None:
        raise ValueError(f"there is no `claim` among its columns ({', '.join(row)}); name one so")

    def cell(name: str) -> Any:
        return row.get(find_column(row, [name]) or name)

    return {
        "id": as_text(cell("id")) or str(number),
        "claim": as_text(row[claim]),
        "site": as_text(cell("site")).strip() or None,
        "evidence": _evidence(cell("evidence")),
        "speaker": as_text(cell("speaker")) or None,
        **{name: as_text_list(cell(name)) for name in _LIST_FIELDS},
        "label": as_text(cell("label")).strip() or None,
    }


def _evidence(cell: Any) -> list[Any]:
    """A list, a list written as JSON in one cell, or a single passage."""
    if isinstance(cell, str) and "".join(cell[:20].split()).startswith(("[{", '["', "[]")):
        try:
            return json.loads(cell)
        except ValueError as error:
            raise ValueError(f"its evidence starts as a JSON list but is not one ({error}); correct it") from error
    if isinstance(cell, list):
        return cell
    return [cell] if isinstance(cell, dict) else as_text_list(cell)
