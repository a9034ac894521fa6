"""Result rows as one self-contained HTML page, or as a chart."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import __version__
from ..posts.records import Row
from ..posts.writers import replacing
from .charts import label_colours, timeline_chart
from .findings import Evidence
from .formats import report_format
from .markup import TEMPLATES
from .printable import printable
from .sides import OPPOSED, SIDE_UNKNOWN
from .tally import SKIPPED, Tally

# Beyond these a page is slow to draw and to open.
DETAILED_CLAIMS = 300
LISTED_CLAIMS = 10_000

# By claim (None: all claims together) and by side, a count and the ends of its 95% interval.
Estimates = Mapping[str | None, Mapping[str, tuple[float, float, float]]]


def write_report(
    rows: Iterable[Row],
    path: str | Path,
    *,
    title: str = "Stance report",
    notes: Sequence[str] = (),
    last_addition: str | None = None,
    estimates: Estimates | None = None,
    random_reviews: int = 0,
    samples: Mapping[str | None, int] | None = None,
    unmatched_groups: Sequence[Row] = (),
    evidence: Sequence[Evidence] = (),
) -> None:
    """Read `rows` once. docs/desk.md gives their shape and the options. A failure leaves an earlier file whole."""
    format = report_format(path)
    tally = Tally(rows, since_last_addition=last_addition is not None)
    claims = tally.ranked_claims()
    for text, counts in [(None, tally.total), *((claim.text, claim) for claim in claims)]:
        counts.estimate, counts.sample = (estimates or {}).get(text, {}), (samples or {}).get(text, 0)
    if format != "html":
        from .pictures import write_sides_chart

        write_sides_chart(claims, tally.featured, path)
        return
    values = report_values(tally) | {
        "title": title,
        "notes": notes,
        "last_addition": last_addition,
        "estimates": estimates or {},
        "random_reviews": random_reviews,
        "groups": unmatched_groups,
        "evidence": {each.wording: each for each in evidence},
    }
    write_page("page.html", values, path)


def report_values(tally: Tally) -> dict[str, Any]:
    """What the templates `totals.html` and `claims.html` need, which the app shows too."""
    colours = label_colours([*tally.sides, *tally.labels])
    return {
        "tally": tally,
        "claims": tally.ranked_claims(),
        "detailed": DETAILED_CLAIMS,
        "listed": LISTED_CLAIMS,
        "reasons": SKIPPED,
        "side_unknown": SIDE_UNKNOWN,
        "colours": colours,
        "side_colours": {side: colours[side] for side in tally.sides},
        "timeline_chart": timeline_chart,
        "printable": printable if tally.featured == OPPOSED else None,
        "estimates": {},
        "evidence": {},
    }


def write_discovery_report(groups: Iterable[Row], path: str | Path, *, posts: int, notes: Sequence[str] = ()) -> None:
    """`groups` come in the order to check them, shaped as `write_report` takes them. `posts` were read in all."""
    report_format(path, charts=())
    values = {"groups": list(groups), "posts": posts, "notes": notes, "detailed": DETAILED_CLAIMS}
    write_page("discovery.html", values | {"title": "Claims found in the posts"}, path)


def write_page(template: str, values: Mapping[str, Any], path: str | Path) -> None:
    page = TEMPLATES.get_template(template).generate(values, version=__version__)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(page)
