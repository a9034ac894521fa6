"""Distilling: the probabilities in a results file of `classify` become the targets."""

from ...labels import canonical_label
from ...posts.corrections import as_probability, probability_label
from ..examples import SOFT_LABEL, Row

# A spreadsheet may have saved the probabilities rounded to two places.
_ROUNDING = 0.03


def with_teachers_targets(rows: list[Row], labels: list[str], source: str) -> list[Row]:
    """Where a row's label is not the teacher's choice, someone knew better, and the label stands alone."""
    taught = []
    for row in rows:
        chances = {label: as_probability(row[name]) for name in row if (label := probability_label(name))}
        if all(chance is None for chance in chances.values()):
            taught.append(row)
            continue
        own = [chances.get(canonical_label(label)) for label in labels]
        known = [chance for chance in own if chance is not None]
        if len(known) < len(labels) or abs(sum(known) - 1) > _ROUNDING:
            raise ValueError(
                f"Row {row.get('id')} of {source} needs probabilities that sum to 1 in "
                f"{', '.join(f'p_{label}' for label in labels)}: classify it again, with this model's `--scheme`."
            )
        agrees = known[labels.index(row["label"])] == max(known)
        taught.append(row | {SOFT_LABEL: [chance / sum(known) for chance in known]} if agrees else row)
    return taught
