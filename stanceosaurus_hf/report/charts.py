"""Matplotlib charts as inline SVG. Their text stays text, so the browser's fonts draw any script."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import cycle
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib import dates, style, ticker
from matplotlib.figure import Figure

from .timeline import Timeline

# Orange and blue stay apart for colour-blind readers, and neither reads as "true" or "false".
_COLOURS = {
    "supporting": "#d9631e",
    "refuting": "#2270b8",
    "discussing": "#8d9aa8",
    "querying": "#9467bd",
    "irrelevant": "#cfd5dc",
    "other": "#a9b3be",
}
_MORE_COLOURS = ("#1b9e77", "#e6ab02", "#cc79a7", "#56b4e9", "#a6761d", "#5e4fa2", "#66a61e", "#666666")
_INK, _RULE = "#4a5563", "#e3e7ec"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "stanceosaurus",  # the same rows give the same page
    "text.parse_math": False,
    "font.size": 10,
    "text.color": _INK,
    "xtick.color": _INK,
    "ytick.color": _INK,
    "axes.edgecolor": _INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": _RULE,
}
# For ticks a year, a month, a day, an hour, a minute and a second apart.
_DATE_FORMATS: dict[str, Any] = {
    "formats": ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M:%S"],
    "zero_formats": ["", "%Y", "%d %b", "%d %b", "%H:%M", "%H:%M"],
    "offset_formats": ["", "%Y", "%Y", "%d %b %Y", "%d %b %Y", "%d %b %Y"],
}
_HEIGHT = 2.0  # inches
_LABEL_CHARACTERS = 14
_FEWEST_PERIODS = 12  # so that a lone bar is not as wide as the chart
_drawing = threading.Lock()  # Matplotlib's settings are global


def label_colours(labels: Sequence[str]) -> dict[str, str]:
    more = cycle(_MORE_COLOURS)
    return {label: _COLOURS.get(label) or next(more) for label in labels}


def mix_chart(stances: Mapping[str, int], colours: Mapping[str, str]) -> Markup:
    """A bar for each label, with its count and share."""
    counts = [stances.get(label, 0) for label in colours]
    with _our_style():
        figure = Figure(figsize=(4.4, max(_HEIGHT, 0.3 * len(counts))))
        axes = figure.add_axes((0.26, 0.02, 0.46, 0.96))
        axes.barh(range(len(counts)), counts, height=0.62, color=list(colours.values()))
        for place, (label, count) in enumerate(zip(colours, counts, strict=True)):
            name = label if len(label) <= _LABEL_CHARACTERS else label[: _LABEL_CHARACTERS - 1] + "…"
            axes.text(-0.04 * max(counts), place, name, ha="right", va="center")
            axes.text(count + 0.04 * max(counts), place, f"{count:,} ({count / sum(counts):.0%})", va="center")
        axes.set(xlim=(0, max(counts)), ylim=(len(counts) - 0.5, -0.5))
        axes.set_axis_off()
        return _svg(figure)


def timeline_chart(timeline: Timeline, colours: Mapping[str, str]) -> Markup:
    """Posts in each period, stacked by stance."""
    starts = timeline.starts
    with _our_style():
        edges = dates.date2num([datetime.fromtimestamp(time, UTC) for time in (*starts, starts[-1] + starts.step)])
        figure = Figure(figsize=(7.4, _HEIGHT))
        axes = figure.add_axes((0.08, 0.22, 0.89, 0.74))
        below = np.zeros(len(starts))
        for label, colour in colours.items():
            if label in timeline.counts:
                above = below + [timeline.counts[label][start] for start in starts]
                axes.stairs(above, edges, baseline=below, fill=True, color=colour, linewidth=0)
                below = above
        margin = (edges[1] - edges[0]) * max(1, (_FEWEST_PERIODS - len(starts)) / 2)
        axes.set(xlim=(edges[0] - margin, edges[-1] + margin), ylim=(0, below.max() * 1.05))
        locator = dates.AutoDateLocator(UTC, minticks=3, maxticks=8)
        formatter = dates.ConciseDateFormatter(locator, UTC, **_DATE_FORMATS)
        axes.xaxis.set(major_locator=locator, major_formatter=formatter)
        axes.yaxis.set(major_locator=ticker.MaxNLocator(3, integer=True), major_formatter="{x:,.0f}")
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="y")
        return _svg(figure)


@contextmanager
def _our_style() -> Iterator[None]:
    with _drawing, style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Matplotlib's font only measures the text
        yield


def _svg(figure: Figure) -> Markup:
    drawn = io.StringIO()
    no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(drawn, format="svg", transparent=True, metadata=no_metadata)
    svg = drawn.getvalue()
    return Markup(re.sub(r'<path d="[^"]*', _shorter_path, svg[svg.index("<svg") :]))


def _shorter_path(path: re.Match) -> str:
    """A tenth of a point is exact enough, and halves the size of a page of many timelines."""
    return re.sub(r"(\.\d)\d+", r"\1", path[0]).replace(" \nL", "")
