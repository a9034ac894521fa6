"""What the commands that classify show in the terminal: progress, posts and counts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from ..case.summary import Summary
from ..labels import UNKNOWN_SIDE, has_sides
from ..notes import note
from ..posts.records import Row
from ..progress import Progress
from ..report.findings import CAVEAT, NOT_WEIGHED, Evidence
from ..report.sides import SIDE_UNKNOWN, side_of, sides_of
from ..report.tally import SKIPPED, counted, excerpt
from ..terminal import one_line
from .progress import ProgressBar

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

_CLAIMS_SHOWN = 10
_WARNINGS_SHOWN = 5
_CHARACTERS_SHOWN = 280
_BAR_WIDTH = 30
_COLOURS = {"supporting": "yellow", "refuting": "blue"}


@contextmanager
def showing_progress(quiet: bool) -> Iterator[Progress]:
    """Enter it before importing a model's code: the Hub reads its setting once."""
    if quiet:
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    with closing(ProgressBar(quiet)) as bar:
        yield bar.show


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

    return Text(one_line(excerpt(text, _CHARACTERS_SHOWN)), style)


def plain_table(*headings: str, numbers: tuple[str, ...] = ()) -> Table:
    from rich.table import Column, Table

    columns = (
        Column(plain_text(name), justify="right" if name in numbers else "left", overflow="fold") for name in headings
    )
    return Table(*columns, box=None, pad_edge=False)


def print_findings(console: Console, claims: list[Evidence]) -> None:
    for evidence in claims:
        console.print(plain_text(f"Claim {evidence.claim}: {evidence.wording}", "bold"), soft_wrap=True)
        lines = [f"{NOT_WEIGHED} `case add` does that." if evidence.pieces else "It has no evidence."]
        if found := evidence.finding:
            lines = [f"{found.meaning} {found.confidence:.0%} confident{', so uncertain' * found.is_uncertain}."]
            for each in found.quotations:
                page = f", page {each['page']}" if each.get("page") else ""
                lines.append(f"{each['stance']}: “{each['sentence']}” ({each['url'] or each['document']}{page})")
            lines += [f"warning: {warning}" for warning in found.warnings]
        console.print("\n".join(f"  {one_line(line)}" for line in lines), soft_wrap=True)
    if any(evidence.finding for evidence in claims):
        console.print(CAVEAT, soft_wrap=True)


def print_posts(console: Console, summary: Summary) -> None:
    for claim in dict.fromkeys(row["claim"] for row in summary.first_rows):
        console.print(plain_text(f"Claim: {claim}" if claim else "No claim", "bold"))
        table = plain_table(_heading(summary), "confidence", "post", numbers=("confidence",))
        for row in summary.first_rows:
            if row["claim"] == claim:
                table.add_row(*_post_cells(row))
        console.print(table, "")
    if 0 < len(summary.first_rows) < summary.rows:
        console.print(f"These are the first {len(summary.first_rows)} of {summary.rows:,} rows; --output keeps all.\n")


def _heading(summary: Summary) -> str:
    return "side" if has_sides(summary.labels) else "stance"


def _post_cells(row: Row) -> tuple[Text, str, Text]:
    text = plain_text(row["text"] or " ".join(row["link_titles"]) or row["warning"] or "")
    if not row["stance"]:
        return plain_text(f"({row['status']})"), "", text
    side, confidence, stance = side_of(row)
    if stance:
        text.append(f" ({stance})", "dim")
    if row.get("decided_by") == "reader":
        text += " "
        text += plain_text(f"[reader: {row['reader_reason'] or 'no reason given'}]", "dim")
    return plain_text(side, _COLOURS.get(side, "")), f"{'? ' * bool(row['needs_review'])}{confidence:.0%}", text


def print_summary(console: Console, summary: Summary) -> None:
    from rich.text import Text

    classified = summary.stances.total()
    console.print(
        f"{counted(summary.posts, 'post')}: {counted(classified, 'stance')} towards "
        f"{counted(len(summary.claims), 'claim')}, in {summary.seconds:.1f} s"
    )
    counts = summary.sides if has_sides(summary.labels) else summary.stances
    if classified:
        table = plain_table(_heading(summary), "rows", "share", "", numbers=("rows", "share"))
        for side in dict.fromkeys([*sides_of(summary.labels), *counts]):
            name = SIDE_UNKNOWN if side == UNKNOWN_SIDE and side not in summary.labels else side
            share, colour = counts[side] / classified, _COLOURS.get(side, "")
            bar = Text("" if console.options.ascii_only else "█" * round(share * _BAR_WIDTH), colour)
            table.add_row(plain_text(name, colour), f"{counts[side]:,}", f"{share:.0%}", bar)
        console.print(table)
        if not has_sides(summary.labels):
            console.print("This model's labels have no sides, so the counts are by label.")
    if has_sides(summary.labels) and (irrelevant := summary.stances["irrelevant"]):
        console.print(f"Irrelevant to their claim: {irrelevant:,} of the {counts['other']:,} under other")
    if summary.sides[UNKNOWN_SIDE]:
        why = "people dispute, or labelled only discussing" if summary.disputed else "a person labelled only discussing"
        console.print(f"Side unknown: {counted(counts[UNKNOWN_SIDE], 'row')} that {why}")
    if len(summary.claims) > 1:
        _print_claims(console, summary)
    if summary.by_reader:
        console.print(f"Decided by the reader: {counted(summary.by_reader, 'row')}")
    if summary.reader:
        console.print(one_line(str(summary.reader)), soft_wrap=True)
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
    sides = sides_of(summary.labels)[:2]
    counts = summary.claim_sides if has_sides(summary.labels) else summary.claims
    posts = {claim: stances.total() - stances["irrelevant"] for claim, stances in summary.claims.items()}
    ranked = sorted(posts, key=lambda claim: (-counts[claim][sides[0]], -posts[claim]))
    numbers = [*["number"] * bool(summary.claim_numbers), *sides, "relevant"]
    table = plain_table(*numbers, "claim", numbers=tuple(numbers))
    for claim in ranked[:_CLAIMS_SHOWN]:
        number = [str(summary.claim_numbers[claim])] if summary.claim_numbers else []
        table.add_row(*number, *(f"{counts[claim][side]:,}" for side in sides), f"{posts[claim]:,}", plain_text(claim))
    console.print("", table)
    if len(ranked) > _CLAIMS_SHOWN:
        console.print(f"and {counted(len(ranked) - _CLAIMS_SHOWN, 'more claim')}")
