"""A user's labelled posts, or a corrected results file, as stance rows."""

import logging
from pathlib import Path

from ..labels import canonical_label
from .columns import find_roles
from .corrections import TrueLabels, all_columns
from .fields import missing_column, post_fields
from .records import Row
from .tables import read_rows

logger = logging.getLogger(__name__)


def read_labelled(path: str | Path) -> list[Row]:
    """Read `id, claim, text, parent_text, link_titles, domain, label`, keeping the file's other columns.

    The label is the `label` column, or `stance` in a file without one; a correction beats both.
    Rows without a text, a claim or a label are left out, and counted in a warning.
    """
    rows = list(read_rows(path))
    if not rows:
        raise ValueError(f"{path} has no rows; give a table with claim, text and label columns")
    columns, truth = all_columns(rows), TrueLabels(rows)
    label_column = truth.label or truth.stance or truth.correction
    for role in ("text", "claim", "label"):
        if not (label_column if role == "label" else role in find_roles(columns)):
            raise ValueError(f"{path} {missing_column(role, columns, f'name one of them {role!r}')}")

    posts = [post_fields(row) for row in rows]
    texts = {post["id"]: post["text"] for post in posts if post["id"]}
    texts_by_claim = {(post["claim"], post["id"]): post["text"] for post in posts if post["id"]}
    labelled = []
    for number, (row, post) in enumerate(zip(rows, posts, strict=True), 1):
        label = truth.of(row)
        if not (label and post["claim"] and (post["text"].strip() or post["link_titles"])):
            continue
        parent_id = post["parent_id"] if post["parent_id"] != post["id"] else ""
        parent_text = texts_by_claim.get((post["claim"], parent_id), texts.get(parent_id, ""))
        shaped = {
            "id": post["id"] or str(number),
            "claim": post["claim"],
            "text": post["text"],
            "parent_text": post["parent_text"] or parent_text,
            "link_titles": post["link_titles"],
            "domain": post["domain"] or None,
            "label": canonical_label(label),
        }
        labelled.append(
            shaped | {name: value for name, value in row.items() if name not in shaped} | truth.leaning(row)
        )
    if not labelled:
        raise ValueError(f"{path} has no row with a claim, a text and a label; fill in {label_column!r}")
    if left_out := len(rows) - len(labelled):
        logger.warning("%s: left out %d of %d rows, which lack a claim, a text or a label", path, left_out, len(rows))
    return labelled
