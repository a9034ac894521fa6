"""The rows of a table that are about its other rows: totals, units, rules and footers."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from ..columns import names_content
from ..profiles import cell_kind
from ..values import MISSING, as_count, as_text

_TOTAL = re.compile(
    r"((grand |sub-?)?tota(ls?|les?|ux)( g[eé]n[eé]ral| geral)?|sum|average|summe|gesamt(summe|ergebnis)?|suma|soma"
    r"|razem|toplam|jumlah|итого|всего|общий итог|المجموع|الإجمالي|कुल|合计|总计|合計|總計|합계)\s?[:：]?",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-–—=_:]+|```")
_UNIT = re.compile(r"[(\[]\D{1,20}[)\]]")
_VALUES = ("number", "date", "address", "code")
_LONGEST_TOTAL = 16


class Asides:
    """`row in asides`, going by what the columns hold in the table's first rows."""

    def __init__(self, names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        self._columns = [list(filter(None, map(_text, cells))) for cells in zip_longest(*rows)]
        kinds = [Counter(map(cell_kind, column)) for column in self._columns]
        self._valued = {n for n, kind in enumerate(kinds) if 2 * sum(kind[name] for name in _VALUES) > kind.total()}
        self._valued -= {n for n, name in enumerate(names) if names_content(name)}  # many posts are only a link
        worded = {n: len("".join(column)) for n, column in enumerate(self._columns) if n not in self._valued}
        self._longest = max(worded, key=worded.__getitem__, default=0)

    def __contains__(self, row: Sequence[Any]) -> bool:
        words = _text(row[self._longest]) if self._longest < len(row) else ""
        if len(words) > _LONGEST_TOTAL or (words and not any(form.fullmatch(words) for form in (_TOTAL, _RULE, _UNIT))):
            return False
        cells = {n: text for n, text in enumerate(map(_text, row)) if text and text not in MISSING}
        if not cells or len(self._columns) == 1:
            return words == "```"
        (place, label), *others = cells.items()
        if _TOTAL.fullmatch(label) and all(cell_kind(text) == "number" or _RULE.match(text) for _, text in others):
            # "Total" is also a reply, in several languages.
            return place != self._longest or any(self._is_sum(text, n) for n, text in others if n in self._valued)
        misfits = {n for n in self._valued & cells.keys() if cell_kind(cells[n]) in ("word", "prose")}
        if all(map(_RULE.fullmatch, cells.values())):
            return bool(misfits) or not words or len(words) > 2
        return bool(misfits) and all(
            n in misfits or cell_kind(text) == "number" or _UNIT.fullmatch(text) for n, text in cells.items()
        )

    def _is_sum(self, text: str, column: int) -> bool:
        """At least, since only the first rows are known. The cell may be among them."""
        counts = [as_count(cell) or 0 for cell in (Counter(self._columns[column]) - Counter([text])).elements()]
        return (as_count(text) or 0) >= sum(counts) > max(counts, default=0)


def _text(cell: Any) -> str:
    return as_text(cell).strip()
