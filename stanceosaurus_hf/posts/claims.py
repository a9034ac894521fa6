"""Claims from a list, a table or schema.org ClaimReview JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .columns import USUAL_NAMES, find_column
from .fields import check_length, missing_column
from .records import ReadOptions, Row
from .tables import read_rows, source_name
from .values import as_text

_TEXT_NAMES = (*USUAL_NAMES["claim"], "claims", "statement", *USUAL_NAMES["text"], "title")
_RATING_NAMES = ("claim_rating", "rating", "verdict", "veracity")
_URL_NAMES = ("claim_url", *USUAL_NAMES["url"])


@dataclass(frozen=True)
class Claim:
    text: str
    id: str = ""
    rating: str = ""  # the fact-checker's own verdict, which is passed on and never shown to a model
    url: str = ""


def read_claims(path: str | Path) -> list[Claim]:
    """The distinct claims of a file, in its order."""
    claims: list[Claim] = []
    columns: dict[str, None] = {}
    for row in read_rows(path, ReadOptions(header_names=_TEXT_NAMES)):
        columns.update(dict.fromkeys(row))
        if reviews := list(_claim_reviews(row)):
            claims.extend(map(_claim, reviews))
        elif "@type" not in row:  # the headline of a page around a review is no claim
            claims.append(_claim(row))
    if distinct := distinct_claims(claims):
        return distinct
    if columns and not find_column(columns, _TEXT_NAMES):
        remedy = "name one of them 'claim', or list the claims one a line in a .txt file"
        raise ValueError(f"{source_name(path)} {missing_column('claim', columns, remedy)}")
    raise ValueError(f"{source_name(path)} has no claims; list them one a line")


def distinct_claims(claims: Iterable[Claim]) -> list[Claim]:
    by_text: dict[str, Claim] = {}
    for claim in claims:
        check_length(claim.text)
        if claim.text:
            by_text.setdefault(claim.text, claim)
    return list(by_text.values())


def _claim(row: Row) -> Claim:
    def cell(names: Iterable[str]) -> str:
        return as_text(row.get(find_column(row, names) or "")).strip()

    scale = _first(row.get("reviewRating"))  # schema.org
    review = _first(row.get("claimReview"))  # Google's Fact Check Tools API
    rating = cell(_RATING_NAMES) or scale.get("alternateName") or scale.get("name") or review.get("textualRating")
    url = cell(_URL_NAMES) or review.get("url")
    return Claim(cell(_TEXT_NAMES), cell(["claim_id", "id"]), as_text(rating), as_text(url))


def _first(value: Any) -> Row:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def _claim_reviews(value: Any) -> Iterator[Row]:
    """ClaimReview objects at any depth: pages put them in `@graph`, and feeds in `dataFeedElement`."""
    if isinstance(value, dict) and "claimReviewed" in value:
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _claim_reviews(item)
