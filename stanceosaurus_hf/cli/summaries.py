"""Classified posts and their counts in the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..case.summary import Summary
from ..notes import note
from ..report.tally import SKIPPED
from ..terminal import one_line

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

ROWS_SHOWN = 50
_CLAIMS_SHOWN = 10
_WARNINGS_SHOWN = 5
_CHARACTERS_SHOWN = 280
_BAR_WIDTH = 30
_COLOURS = {"supporting": "yellow", "refuting": "blue", "querying": "magenta", "irrelevant": "dim"}


def plain_console() -> Console:
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def print_written(console: Console, output: str | None, report: str | None) -> None:
    for kind, path in (("Results", output), ("Report", report)):
        if path:
            console.print(f"{kind}: {one_line(path)}", soft_wrap=True)


def note_warnings(summary: Summary) -> None:
    warnings = [each for each in summary.warnings.most_common() if not any(each[0] in text for text in summary.notes)]
    note(*(f"{counted(rows, 'row')}: {warning}" for warning, rows in warnings[:_WARNINGS_SHOWN]))


def plain_text(text: str, style: str = "") -> Text:
    from rich.text import Text

    return Text(one_line(text[:_CHARACTERS_SHOWN]) + "…" * (len(text) > _CHARACTERS_SHOWN), style)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def plain_table(*headings: str, numbers: tuple[str, ...] = ()) -> Table:
    from rich.table import Column, Table

    columns = (
        Column(plain_text(name), justify="right" if name in numbers else "left", overflow="fold") for name in headings
    )
    return Table(*columns, box=None, pad_edge=False)


def print_posts(console: Console, summary: Summary) -> None:
    for claim in dict.fromkeys(row["claim"] for row in summary.first_rows):
        console.print(plain_text(f"Claim: {claim}" if claim else "No claim", "bold"))
        table = plain_table("stance", "confidence", "post", numbers=("confidence",))
        for row in summary.first_rows:
            if row["claim"] == claim:
                stance = row["stance"] or f"({row['status']})"
                confidence = f"{'? ' if row['needs_review'] else ''}{row['confidence']:.0%}" if row["stance"] else ""
                text = row["text"] or " ".join(row["link_titles"]) or row["warning"] or ""
                table.add_row(plain_text(stance, _COLOURS.get(stance, "")), confidence, plain_text(text))
        console.print(table, "")
    if 0 < len(summary.first_rows) < summary.rows:
        console.print(f"These are the first {len(summary.first_rows)} of {summary.rows:,} rows; --output keeps all.\n")


def print_summary(console: Console, summary: Summary) -> None:
    from rich.text import Text

    classified = summary.stances.total()
    console.print(
        f"{counted(summary.posts, 'post')}: {counted(classified, 'stance')} towards "
        f"{counted(len(summary.claims), 'claim')}, in {summary.seconds:.1f} s"
    )
    if classified:
        table = plain_table("stance", "rows", "share", "", numbers=("rows", "share"))
        for label in summary.labels:
            share, colour = summary.stances[label] / classified, _COLOURS.get(label, "")
            bar = Text("" if console.options.ascii_only else "█" * round(share * _BAR_WIDTH), colour)
            table.add_row(plain_text(label, colour), f"{summary.stances[label]:,}", f"{share:.0%}", bar)
        console.print(table)
    if len(summary.claims) > 1:
        _print_claims(console, summary)
    if summary.needs_review:
        mark = "marked ?" if summary.first_rows else "see needs_review"
        console.print(f"Uncertain, to read yourself: {counted(summary.needs_review, 'row')} ({mark})")
    skipped = [f"{summary.statuses[status]:,} {why}" for status, why in SKIPPED.items() if summary.statuses[status]]
    if summary.blank_rows:
        skipped.append(counted(summary.blank_rows, "blank row"))
    if skipped:
        console.print(f"Not classified: {', '.join(skipped)}")
    if summary.repeats:
        console.print(f"Counted once: {counted(summary.repeats, 'repeated post')}")
    if summary.resumed:
        console.print(f"Resumed: {counted(summary.resumed, 'pair')} had been classified already")


def _print_claims(console: Console, summary: Summary) -> None:
    sides = [label for label in summary.labels if label in ("supporting", "refuting")] or summary.labels[:2]
    ranked = sorted(summary.claims.items(), key=lambda item: (-item[1][sides[0]], -item[1].total()))
    table = plain_table(*sides, "rows", "claim", numbers=(*sides, "rows"))
    for claim, stances in ranked[:_CLAIMS_SHOWN]:
        table.add_row(*(f"{stances[side]:,}" for side in sides), f"{stances.total():,}", plain_text(claim))
    console.print("", table)
    if len(ranked) > _CLAIMS_SHOWN:
        console.print(f"and {counted(len(ranked) - _CLAIMS_SHOWN, 'more claim')}")
