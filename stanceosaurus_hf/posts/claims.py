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
        claims.extend(list(_claim_reviews(row)) or [_table_claim(row)])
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


def _table_claim(row: Row) -> Claim:
    def cell(names: Iterable[str]) -> str:
        return as_text(row.get(find_column(row, names) or "")).strip()

    # Google's Fact Check Tools API lists each claim with its reviews.
    review = _first(row.get("claimReview"))
    rating, url = as_text(review.get("textualRating")), as_text(review.get("url"))
    return Claim(cell(_TEXT_NAMES), cell(["claim_id", "id"]), cell(_RATING_NAMES) or rating, cell(_URL_NAMES) or url)


def _first(value: Any) -> Row:
    value = value[0] if isinstance(value, list) and value else value
    return value if isinstance(value, dict) else {}


def _claim_reviews(value: Any) -> Iterator[Claim]:
    """ClaimReview objects at any depth: pages put them in `@graph`, and feeds in `dataFeedElement`."""
    if isinstance(value, dict) and "claimReviewed" in value:
        rating = _first(value.get("reviewRating"))
        yield Claim(
            text=as_text(value["claimReviewed"]).strip(),
            rating=as_text(rating.get("alternateName") or rating.get("name")),
            url=as_text(value.get("url")),
        )
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _claim_reviews(item)
