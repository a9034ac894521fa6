"""Markdown tables that also line up in a terminal."""

import re
from collections.abc import Iterable, Sequence
from typing import Any


def percent(mean: float | None, deviation: float | None = None) -> str:
    if mean is None:
        return "–"
    return f"{100 * mean:.1f}" + ("" if deviation is None else f" ± {100 * deviation:.1f}")


def markdown_table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[_plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in cells)


def _plain(cell: Any) -> str:
    """A user's text must not drive the terminal, end the cell, or become a tag or a link."""
    printable = "".join(character if character.isprintable() else " " for character in str(cell))
    return re.sub(r"[\\|<\[]", r"\\\g<0>", printable)
