"""Cell values in a form that JSON can hold, whichever format they came from."""

import ast
import datetime
import json
import math
import re
import warnings
from decimal import Decimal
from functools import lru_cache
from typing import Any

from .columns import holds_strings
from .records import MAX_NESTING, Row

_EXACT_FLOAT_LIMIT = 10**16  # from here on, Python prints a float with an exponent
_SURROGATE = re.compile("[\ud800-\udfff]")
# A spreadsheet may trim what comes before the sign, and takes the full-width signs for the usual ones.
_FORMULA = re.compile(r"'*(?:[\s\0-\x1f\u200b-\u200f\ufeff]*[=+\-@＝＋－＠]|[\t\r])")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")
_ITEM_END = re.compile(r"""('(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|\})(\s+(?=['"{]))?""")
_GROUPED_COUNT = re.compile(r"(-?\d{1,15}|-?\d{1,3}(?:[.,'’]\d{2,3}){0,3}[.,'’]\d{3})(?:[.,]00?)?")
_SHORT_COUNT = re.compile(r"(\d{1,3}(?:[.,]\d\d?)?)([KMB])", re.IGNORECASE)
_EXPONENT_COUNT = re.compile(r"\d(?:[.,]\d{1,15})?E\+?0?\d", re.IGNORECASE)
_MULTIPLES = {"k": 10**3, "m": 10**6, "b": 10**9}
_NUMBERS = (int, float)
# An empty cell, as R, pandas, SQL and spreadsheets write it.
MISSING = frozenset(("NA", "N/A", "n/a", "#N/A", "<NA>", "nan", "NaN", "NaT", "None", "null", "NULL"))

as_json = json.JSONEncoder(ensure_ascii=False).encode  # `json.dumps` would make an encoder for each value


def too_deep() -> ValueError:
    return ValueError(f"it is nested more than {MAX_NESTING} levels deep; flatten it to one post a row")


def plain_row(row: Row) -> Row:
    """The row with plain values, and its ids and texts as strings."""
    return with_string_ids(plain_value(row))


def with_string_ids(row: Row) -> Row:
    """For a row whose values are plain already."""
    return row | {
        name: as_text(value) for name, value in row.items() if isinstance(value, _NUMBERS) and holds_strings(name)
    }


def plain_value(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        # Half an emoji, left where a post was cut short, cannot be encoded or tokenized.
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, (dict, list, tuple)):
        if depth >= MAX_NESTING:
            raise too_deep()
        if isinstance(value, dict):
            return {_plain_key(key): plain_value(item, depth + 1) for key, item in value.items()}
        return [plain_value(item, depth + 1) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else plain_value(float(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


@lru_cache(maxsize=4096, typed=True)
def _plain_key(key: object) -> str:
    return plain_value(str(key))


def as_text(value: Any) -> str:
    """A plain value as one cell. A float too large to be exact keeps its exponent, which shows that it was rounded."""
    if isinstance(value, str):
        return value
    if value is None or value == []:
        return ""
    if isinstance(value, float):
        return str(int(value) if value.is_integer() and abs(value) < _EXACT_FLOAT_LIMIT else value)
    return str(value).lower() if isinstance(value, int) else as_json(value)


def as_text_list(value: Any) -> list[str]:
    """A list, a list written in one cell, or a single text."""
    if isinstance(value, str) and starts_a_list(value):
        try:
            value = list_in_cell(value)
        except ValueError:
            return [value]
    items = value if isinstance(value, list) else [value]
    return [text for text in map(as_text, items) if text.strip()]


def starts_a_list(cell: str) -> bool:
    return "".join(cell[:20].split()).startswith(("[{", '["', "['", "[]"))


def list_in_cell(cell: str) -> list[Any]:
    """A list as JSON has it, or as pandas writes a Python list or a NumPy array to CSV."""
    try:
        return plain_value(json.loads(cell))
    except (ValueError, RecursionError) as error:
        reason = str(error)
    # An array has no commas, and Python would join its texts into one.
    with_commas = _ITEM_END.sub(lambda item: item[1] + "," * bool(item[2]), cell.strip())
    try:
        with warnings.catch_warnings(action="ignore"):
            items = ast.literal_eval(with_commas)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        items = None
    if not isinstance(items, list):
        raise ValueError(reason)
    return plain_value(items)


def is_structured(value: Any) -> bool:
    """Whether it is an object or a list, or a cell that holds one written out."""
    if not isinstance(value, str):
        return bool(value) and isinstance(value, dict | list)
    if not (value.startswith(("[", "{")) and starts_a_list(f"[{value}]" if value[0] == "{" else value)):
        return False
    try:
        return isinstance(list_in_cell(f"[{value}]")[0], dict | list)
    except ValueError:
        return False


def as_count(value: Any) -> int | None:
    """A count as platforms and spreadsheets write it: 1200, 1200.0, 1,200, 1.200, 1 200, 1.2K or 1.2E+03."""
    if value is None or type(value) is int:
        return value if value is None or abs(value) < _EXACT_FLOAT_LIMIT else None
    text = "".join(as_text(value).split())
    if text.isdecimal() and len(text) < 16:
        return int(text)
    if grouped := _GROUPED_COUNT.fullmatch(text):
        return int(re.sub(r"[.,'’]", "", grouped[1]))
    if short := _SHORT_COUNT.fullmatch(text):
        return round(float(short[1].replace(",", ".")) * _MULTIPLES[short[2].lower()])
    return round(float(text.replace(",", "."))) if _EXPONENT_COUNT.fullmatch(text) else None


def guard_formula(cell: str) -> str:
    """Put an apostrophe before a CSV cell that a spreadsheet would run as a formula."""
    return "'" + cell if not cell[:1].isalnum() and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguard_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and guard_formula(cell[1:]) == cell else cell
