"""Every post of a run, whole: searched, filtered and sorted, a page at a time."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

import gradio as gr

from ..posts.duplicates import count_of, original_author, words_key
from ..posts.records import Row
from ..report.charts import label_colours
from ..report.sides import reading_order, side_of, sides_of
from ..report.tally import SKIPPED, excerpt
from .wiring import AT_ONCE, html_panel, render

_PAGE_ROWS = 20
_ALL, _UNCERTAIN, _UNCLASSIFIED = "all", "uncertain", "not classified"
_EVERY_CLAIM = -1
_TO_THE_TOP = "() => { document.querySelector('.post-list').scrollIntoView(); return []; }"
_SEARCHED = ("text", "parent_text", "quoted_text", "author", "original_author", "id", "url", "created_at")
_ORDERS: dict[str, Callable[[Row], Any]] = {
    "relevant, most shared": lambda row: (
        row["stance"] in (None, "irrelevant"),
        -count_of(row.get("shares")),
        -_confidence(row),
    ),
    "most confident": lambda row: -_confidence(row),
    "least confident": lambda row: _confidence(row) or math.inf,
    "earliest": lambda row: (not row["created_at"], row["created_at"]),
    "as in the file": lambda row: 0,
}


@dataclass(frozen=True)
class Filters:
    search: str = ""
    label: str = _ALL  # a side, or a finer stance
    claim: int = _EVERY_CLAIM  # its place among the run's claims
    order: str = "relevant, most shared"
    copies_once: bool = True


def matching_rows(rows: Sequence[Row], filters: Filters) -> list[Row]:
    """A row must have every word of the search, in any case."""
    words = _folded(filters.search).split()
    claim = dict(enumerate(_claims(rows))).get(filters.claim)

    def fits(row: Row) -> bool:
        kinds = (_ALL, _side(row), row["stance"], row["needs_review"] and _UNCERTAIN)
        if filters.label not in kinds or claim not in (None, row["claim"]):
            return False
        if not words:
            return True
        whole = _folded(" ".join([*(row.get(name) or "" for name in _SEARCHED), *row["link_titles"]]))
        return all(word.removeprefix("@") in whole for word in words)

    return sorted(filter(fits, rows), key=_ORDERS[filters.order])


def once_each(rows: Sequence[Row]) -> list[tuple[Row, int]]:
    """Each set of copies in the place of its first row, as its earliest copy and their number."""
    sets: dict[tuple, list[Row]] = {}
    for place, row in enumerate(rows):
        sets.setdefault((row["claim"], _side(row), words_key(row) if row["stance"] else place), []).append(row)
    return [(min(copies, key=_original_first), len(copies)) for copies in sets.values()]


def _side(row: Row) -> str:
    """As the totals count it, which keep the irrelevant rows out of `other`."""
    return (row["stance"] or _UNCLASSIFIED) if row["stance"] in (None, "irrelevant") else side_of(row).name


def _confidence(row: Row) -> float:
    return (row["stance"] and side_of(row).confidence) or 0


def _original_first(row: Row) -> tuple:
    return *_ORDERS["earliest"](row), bool(original_author(row))


def _claims(rows: Sequence[Row]) -> list[str]:
    return list(dict.fromkeys(row["claim"] for row in rows if row["stance"]))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


class PostList:
    """Adds itself to the page. A run sets `parts` to what `start` gives, so no filter outlives its run."""

    def __init__(self, labels: Sequence[str]) -> None:
        self._colours = label_colours(labels)
        kinds = dict.fromkeys([_ALL, *sides_of(labels), *reading_order(labels), _UNCERTAIN, _UNCLASSIFIED])
        rows, page, usual = gr.State([]), gr.State(0), Filters()
        with gr.Row():
            search = gr.Textbox(label="Search", placeholder="Words, author or id", max_lines=1, scale=2)
            label = gr.Dropdown(list(kinds), value=usual.label, label="Side or stance")
            claim = gr.Dropdown([(_ALL, _EVERY_CLAIM)], value=usual.claim, label="Towards", scale=2)
            order = gr.Dropdown(list(_ORDERS), value=usual.order, label="Order", min_width=250)
        with gr.Row():
            copies_once = gr.Checkbox(usual.copies_once, label="Show copies and reposts once", container=False)
            clear = gr.Button("Clear filters", size="md", scale=0)
        listed = html_panel(classes=["post-list"])
        with gr.Row():
            back, on = (gr.Button(name, size="md", min_width=90) for name in ("Previous", "Next"))
        filters, shown = [search, label, claim, order, copies_once], [listed, page, back, on]
        self.parts = [rows, *filters, *shown]

        def turning(pages: int) -> Callable:
            return lambda rows, page, *values: self._page(rows, Filters(*values), page + pages if pages else 0)

        changes = [search.change, *(part.input for part in filters[1:])]  # a box's `input` misses a paste
        gr.on(changes, turning(0), [rows, page, *filters], shown, **AT_ONCE)
        for button, pages in ((back, -1), (on, 1)):
            button.click(turning(pages), [rows, page, *filters], shown, **AT_ONCE).then(None, js=_TO_THE_TOP)
        clear.click(lambda rows: self.start(rows)[1:], rows, self.parts[1:], **AT_ONCE)

    def start(self, rows: Sequence[Row]) -> list[Any]:
        search, label, claim, order, copies_once = astuple(Filters())
        choices = [(_ALL, claim), *((excerpt(text, 120), place) for place, text in enumerate(_claims(rows)))]
        claims = gr.update(choices=choices, value=claim, visible=len(choices) > 2)
        return [rows, search, label, claims, order, copies_once, *self._page(rows, Filters(), 0)]

    def _page(self, rows: Sequence[Row], filters: Filters, page: int) -> list[Any]:
        fitting = matching_rows(rows, filters)
        found = once_each(fitting) if filters.copies_once else [(row, 1) for row in fitting]
        last = max(0, len(found) - 1) // _PAGE_ROWS
        page = max(0, min(page, last))
        listed = render(
            "posts.html",
            rows=found[page * _PAGE_ROWS :][:_PAGE_ROWS],
            first=page * _PAGE_ROWS,
            found=len(found),
            fitting=len(fitting),
            total=len(rows),
            several_claims=len(_claims(rows)) > 1,
            colours=self._colours,
            reasons=SKIPPED,
        )
        return [listed, page, gr.update(interactive=page > 0), gr.update(interactive=page < last)]
