"""The columns of a built evidence corpus: the veracity row, with a label on each passage."""

from typing import Any

from datasets import List

from .rows import STRING, VERACITY_COLUMNS, Row, features_of

CLAIM_LABELS = ("supported", "refuted", "conflicting", "insufficient")
EVIDENCE_FEATURES = features_of(
    (*VERACITY_COLUMNS, "original_label", "group", "language", "abstract"),
    evidence=List({"title": STRING, "snippet": STRING, "url": STRING, "label": STRING}),
    label=STRING,
)


def passage(snippet: str, label: str | None, title: str = "", url: str = "") -> Row:
    """`label` is supporting, refuting or neutral, or None where the makers give none."""
    return {"title": title, "snippet": snippet.strip(), "url": url, "label": label}


def claim_row(*, id: str, claim: str, site: str, evidence: list[Row], label: str, **further: Any) -> Row:
    return {
        "id": id,
        "claim": claim.strip(),
        "site": site,
        "evidence": evidence,
        "speaker": None,
        "categories": [],
        "tags": [],
        "entities": [],
        "label": label,
        "original_label": None,
        "group": id,
        "language": "en",
        **further,
    }


def label_from_passages(evidence: list[Row]) -> str:
    """For makers who label only pairs. It is the rule that gives CLIMATE-FEVER its claims' labels."""
    labels = {item["label"] for item in evidence}
    if "supporting" in labels:
        return "conflicting" if "refuting" in labels else "supported"
    return "refuted" if "refuting" in labels else "insufficient"
