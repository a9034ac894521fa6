"""Tables of what a built corpus holds, for its card and for the terminal."""

from collections import Counter
from collections.abc import Callable

from ..labels import STANCES
from ..terminal import markdown_table
from .evidence_rows import CLAIM_LABELS
from .rows import Configs, Row, Splits


def counts_table(configs: Configs) -> str:
    """Rows per config and split, with the counts that suit their kind: of labels, claims or evidence."""
    return _per_split(configs, _counts)


def recovery_table(configs: Configs) -> str:
    """How many tweets have their text, per split and label, and how many replies have their parent's."""
    return _per_split(configs, _recovered)


def site_label_table(splits: Splits) -> str:
    train, validation = (
        Counter((row["site"], row["label"]) for row in splits[name]) for name in ("train", "validation")
    )
    lines = ([*pair, train[pair], validation[pair]] for pair in sorted(train + validation))
    return markdown_table(["Site", "Label", "train", "validation"], lines)


def _per_split(configs: Configs, describe: Callable[[list[Row]], Row]) -> str:
    lines = [
        {"Config": config, "Split": split, **describe(rows)}
        for config, splits in configs.items()
        for split, rows in splits.items()
    ]
    header = list(dict.fromkeys(column for line in lines for column in line))
    return markdown_table(header, ([line.get(column, "") for column in header] for line in lines))


def _counts(rows: list[Row]) -> Row:
    first = rows[0]
    if "evidence" in first:
        return _passage_counts(rows) if "group" in first else _evidence_counts(rows)
    if "domain" in first:
        return _label_counts(rows)
    counts = {"Rows": len(rows)}
    if "claim_ids" in first:
        counts["Matches"] = sum(len(row["claim_ids"]) for row in rows)
    if "label" in first:
        counts["yes"] = sum(row["label"] for row in rows)
    return counts


def _label_counts(rows: list[Row]) -> Row:
    labels = Counter(STANCES[row["label"]] for row in rows)
    claims = {row["claim_id"] for row in rows}
    return {"Rows": len(rows), "Claims": len(claims), **{name: labels[name] for name in STANCES}}


def _evidence_counts(rows: list[Row]) -> Row:
    return {
        "Rows": len(rows),
        "Sites": len({row["site"] for row in rows}),
        "Labelled": sum(row["label"] is not None for row in rows),
        "Snippets": sum(len(row["evidence"]) for row in rows),
    }


def _passage_counts(rows: list[Row]) -> Row:
    labels = Counter(row["label"] for row in rows)
    passages = sum(len(row["evidence"]) for row in rows)
    return {"Rows": len(rows), "Passages": passages, **{name: labels[name] for name in CLAIM_LABELS}}


def _recovered(rows: list[Row]) -> Row:
    def filled(subset: list[Row], column: str) -> str:
        count = sum(bool(row[column]) for row in subset)
        return f"{count:,}/{len(subset):,} ({count / len(subset):.0%})" if subset else "-"

    by_label = {name: [row for row in rows if STANCES[row["label"]] == name] for name in STANCES}
    return {
        "All": filled(rows, "text"),
        **{name: filled(subset, "text") for name, subset in by_label.items()},
        "Parents": filled([row for row in rows if row["is_reply"]], "parent_text"),
    }
