"""Adds what the sources find to rows of claims, and marks the rows whose search failed."""

from collections.abc import Mapping

from ...posts.records import Row
from ..service import ServiceError
from .passages import Source, whole_query


def with_evidence(row: Row, sources: Mapping[str, Source]) -> Row:
    """The row with more `evidence` and `entities`, `search` (found, nothing or failed) and `search_error`.

    A search has failed if any source has, since what the others found may be one side only.
    """
    passages, entities, errors = [], [], []
    for name, source in sources.items() if whole_query(row["claim"]) else ():
        try:
            found = source.find(row["claim"])
        except ServiceError as error:
            errors.append(f"{name}: {error}")
        else:
            passages += found.passages
            entities += found.entities
    own = row.get("evidence") or []
    known = {_identity(item) for item in own if isinstance(item, Mapping)}  # results may be given again as claims
    return row | {
        "evidence": [*own, *(item for item in passages if _identity(item) not in known)],
        "entities": list(dict.fromkeys([*(row.get("entities") or []), *entities])),
        "search": "failed" if errors else "found" if passages else "nothing",
        "search_error": "; ".join(errors),
    }


def _identity(passage: Mapping[str, object]) -> tuple[str, str]:
    return str(passage.get("url")), str(passage.get("snippet"))
