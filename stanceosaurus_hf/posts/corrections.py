"""Which cell of a labelled table or a corrected results file is the truth, for every command alike."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..labels import answer_labels, canonical_label, has_sides, known_side
from ..notes import collecting
from .columns import find_column
from .records import Row
from .tables import named_format, read_records
from .values import as_text

CORRECTION_COLUMN = "corrected_stance"
_CORRECTION_NAMES = (CORRECTION_COLUMN, "corrected_label", "correction")
_LABEL_NAMES = ("label", "gold_label", "gold", "input_stance")
_SIDE_COLUMNS = ("stance", "confidence", "leaning", "side", "side_confidence")


class TrueLabels:
    """In order: an edited stance, a correction, the label column, and in a file without one the stance as it stands."""

    def __init__(self, rows: Sequence[Row]) -> None:
        columns = tuple(all_columns(rows))
        if "input_confidence" in columns:  # results that were classified again: `input_stance` is an older prediction
            columns = tuple(name for name in columns if name != "input_stance")
        self.correction = _correction_column(columns)
        self.label = find_column(columns, _LABEL_NAMES)
        self.stance = find_column(columns, ["stance"])
        self.column = self.label or self.stance or self.correction  # the one to name in a message
        self._is_results = _has_columns(columns, "needs_review")
        # In results, and on a review sheet, people choose `other` for a discussing post that leans to no side.
        is_sheet = _has_columns(columns, "offered_as") and has_sides(
            [label for row in rows if (label := correction(row))]
        )
        self._other_is_discussing = is_sheet or _has_columns(columns, "p_discussing")
        self._has_many_claims = len({as_text(row.get("claim")) for row in rows} - {""}) > 1

    def of(self, row: Row) -> str:
        """The row's label, or "" where it has none."""
        if corrected := correction(row):
            return "discussing" if corrected == "other" and self._other_is_discussing else corrected
        if self.label is None:
            return _cell(row, self.stance)
        # `--claims` pairs a post with other claims than the one that its label was given for.
        is_for_another_claim = self._has_many_claims and _cell(row, "input_claim") not in ("", _cell(row, "claim"))
        return "" if is_for_another_claim else _cell(row, self.label)

    def leaning(self, row: Row) -> Row:
        """The cell to put over the row's `leaning`, which in results is predicted, and stands only with the stance."""
        if (corrected := correction(row)) == "other" and self._other_is_discussing:
            return {"leaning": "other"}
        if self._is_results and corrected == "discussing" == canonical_label(_cell(row, self.stance)):
            # Typed over another stance, it had no leaning but the person's.
            return {"leaning": None} if replaced_stance(row) is None else {}
        if not self._is_results or (self.label is None and "input_leaning" not in row):
            return {}
        return {"leaning": row.get("input_leaning")}


def correction(row: Row) -> str:
    """The label that someone gave a row: typed over `stance` or `side`, or in a column for corrections. Or ""."""
    column = _correction_column(tuple(row)) if replaced_stance(row) is None else find_column(row, ["stance"])
    return canonical_label(_cell(row, column)) or _replaced_side(row)


def _replaced_side(row: Row) -> str:
    """Only the rest of the model's columns show that it was the side that someone changed."""
    if not (_has_columns(tuple(row), *_SIDE_COLUMNS) and (side := canonical_label(cell_named(row, "side")))):
        return ""
    agrees = side == known_side(canonical_label(cell_named(row, "stance")), cell_named(row, "leaning") or "other")
    return "" if agrees or not any(map(probability_label, row)) else side


@lru_cache(maxsize=64)
def _correction_column(columns: tuple[str, ...]) -> str | None:
    return find_column(columns, _CORRECTION_NAMES)


@lru_cache(maxsize=64)
def _has_columns(columns: tuple[str, ...], *names: str) -> bool:
    return all(find_column(columns, [name]) for name in names)


def correction_choices(labels: Sequence[str], *others: str) -> dict[str, Sequence[str]]:
    """The `choices` of `write_rows` that make a workbook ready for corrections."""
    return {CORRECTION_COLUMN: [*answer_labels(labels), *others]}


def corrected_rows(path: Path) -> list[tuple[Row, str]]:
    """The corrected rows of a file that is about to be replaced, with their labels. It may hold anything."""
    rows = []
    if named_format(path) is not None:
        with collecting(alone=True), suppress(ValueError):
            for record in read_records(path):
                if label := correction(record.values):
                    rows.append((record.values, label))
    return rows


def all_columns(rows: Iterable[Row]) -> list[str]:
    """A JSON file may have a column in some rows only."""
    return list(dict.fromkeys(name for row in rows for name in row))


def replaced_stance(row: Row) -> str | None:
    """The model's stance where someone typed over it, "" if the row had none, and None where nobody did."""
    if "confidence" in row and row["confidence"] == row.get(f"p_{row.get('stance')}") not in (None, ""):
        return None  # nearly every row of a results file, at a tenth of the cost
    chances = {label: as_probability(row[name]) for name in row if (label := probability_label(name))}
    if len(chances) < 2 or (confidence := find_column(row, ["confidence"])) is None:
        return None
    stance = canonical_label(cell_named(row, "stance"))
    known = {label: chance for label, chance in chances.items() if chance is not None}
    confident = [label for label, chance in known.items() if chance == as_probability(row[confidence])]
    # A spreadsheet may have saved one of the columns rounded.
    predicted = confident or [label for label, chance in known.items() if chance == max(known.values())]
    return None if not stance or stance in predicted else next(iter(predicted), "")


def probability_label(column: str) -> str | None:
    """The label of a `p_<label>` column."""
    return canonical_label(column[2:]) if column[:2].lower() in ("p_", "p ") else None


def as_probability(cell: Any) -> float | None:
    """Between 0 and 1 a comma can only be a decimal sign, as many countries' spreadsheets save it."""
    text = as_text(cell).strip().replace(",", ".")
    try:
        value = float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None


def _cell(row: Row, column: str | None) -> str:
    return as_text(row.get(column or "")).strip()


def cell_named(row: Row, name: str) -> str:
    """In any spelling of the name."""
    return _cell(row, find_column(row, [name]))
