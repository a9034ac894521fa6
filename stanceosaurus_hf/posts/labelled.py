"""A user's labelled posts, or a corrected results file, as stance rows."""

import logging
from pathlib import Path

from ..labels import canonical_label
from .columns import find_column, find_roles
from .fields import missing_column, post_fields
from .records import Row
from .tables import read_rows
from .values import as_text

logger = logging.getLogger(__name__)

_CORRECTION_NAMES = ("corrected_stance", "corrected_label", "correction")
_LABEL_NAMES = ("label", "gold_label", "gold", "input_stance", "stance")


def read_labelled(path: str | Path) -> list[Row]:
    """Read `id, claim, text, parent_text, link_titles, domain, label`, keeping the file's other columns.

    The label is the `label` column, or `stance` in a file without one; a correction beats both.
    Rows without a text, a claim or a label are left out, and counted in a warning.
    """
    rows = list(read_rows(path))
    if not rows:
        raise ValueError(f"{path} has no rows; give a table with claim, text and label columns")
    columns = list(dict.fromkeys(name for row in rows for name in row))
    label_columns = _label_columns(columns)
    for role in ("text", "claim", "label"):
        if not (label_columns if role == "label" else role in find_roles(columns)):
            raise ValueError(f"{path} {missing_column(role, columns, f'name one of them {role!r}')}")

    posts = [post_fields(row) for row in rows]
    texts = {post["id"]: post["text"] for post in posts if post["id"]}
    texts_by_claim = {(post["claim"], post["id"]): post["text"] for post in posts if post["id"]}
    labelled = []
    for number, (row, post) in enumerate(zip(rows, posts, strict=True), 1):
        label = _label(row, label_columns)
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
        labelled.append(shaped | {name: value for name, value in row.items() if name not in shaped})
    if not labelled:
        raise ValueError(f"{path} has no row with a claim, a text and a label; fill in {label_columns[-1]!r}")
    if left_out := len(rows) - len(labelled):
        logger.warning("%s: left out %d of %d rows, which lack a claim, a text or a label", path, left_out, len(rows))
    return labelled


def _label_columns(columns: list[str]) -> list[str]:
    if "input_confidence" in columns:  # results that were classified again: `input_stance` is an older prediction
        columns = [name for name in columns if name != "input_stance"]
    return [name for name in (find_column(columns, _CORRECTION_NAMES), find_column(columns, _LABEL_NAMES)) if name]


def _label(row: Row, label_columns: list[str]) -> str:
    names = ["stance", *label_columns] if _stance_was_edited(row) else label_columns
    return next(filter(None, (as_text(row.get(name)).strip() for name in names)), "")


def _stance_was_edited(row: Row) -> bool:
    """In a results file `confidence` equals `p_<stance>`, until someone types another stance."""
    probability = row.get(f"p_{canonical_label(as_text(row.get('stance')))}")
    return "confidence" in row and probability is not None and probability != row["confidence"]
