"""What every source gives, and how its pages of results become ten passages."""

import html
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

import regex

from ...posts.dates import iso_date
from ...posts.records import Row
from ...posts.values import plain_row

PASSAGES_PER_SOURCE = 10
_MOST_PAGES = 5
_QUERY_WORDS, _QUERY_CHARACTERS = 50, 400  # Brave's limits, which are the lowest
_HIGHLIGHT = regex.compile(r"</?(strong|b|em|mark)>")
# Quotes would ask for a phrase, "-" would exclude a word, and "!" and ":" pick SearXNG's engines and languages.
_OPERATORS = regex.compile(r'["“”]|(?<!\S)[-!:<]+')


@dataclass
class Found:
    passages: list[Row]
    entities: list[str] = field(default_factory=list)


class Source(Protocol):
    def find(self, claim: str) -> Found: ...


def passage(source: str, title: str | None, snippet: str | None, url: str, date: str | None) -> Row:
    def plain(text: str | None) -> str:
        return " ".join(html.unescape(_HIGHLIGHT.sub("", text or "")).split())

    fields = {"title": plain(title), "snippet": plain(snippet), "url": url.strip(), "date": iso_date(date or "")[:10]}
    return plain_row(fields | {"source": source})


def whole_query(claim: str) -> str:
    """The claim as it stands, which is how MultiFC's evidence was found."""
    return " ".join(_OPERATORS.sub(" ", claim).split()[:_QUERY_WORDS])[:_QUERY_CHARACTERS]


def first_passages(page: Callable[[Any], tuple[list[Row], Any]]) -> list[Row]:
    """`page` takes a cursor, None at first, and gives passages and the next cursor, None at the end."""
    found: dict[tuple[str, str], Row] = {}
    cursor = None
    for _ in range(_MOST_PAGES):
        passages, cursor = page(cursor)
        for item in passages:
            if item["title"] or item["snippet"]:
                found.setdefault((item["url"], item["snippet"]), item)
        if cursor is None or len(found) >= PASSAGES_PER_SOURCE:
            break
    return list(found.values())[:PASSAGES_PER_SOURCE]
