"""Published fact-checks, from Google's Fact Check Tools API."""

from ...posts.records import Row
from ..keywords import keywords
from ..service import Service, Timeouts, secret_from
from .cache import AnswerCache
from .passages import PASSAGES_PER_SOURCE, Found, PagedSearch, passage

_GOOGLE = "https://factchecktools.googleapis.com"
_METHOD = "/v1alpha1/claims:search"
_KEY = "GOOGLE_FACT_CHECK_API_KEY"
_SECONDS_BETWEEN_CALLS = 0.25
_KEYWORDS = 3


class FactChecks(PagedSearch):
    def __init__(self, url: str | None, language: str | None, cache: AnswerCache, timeouts: Timeouts) -> None:
        if not (key := secret_from(_KEY)):
            raise ValueError(f"--search factchecks needs a key for Google's Fact Check Tools API in {_KEY}")
        url = (url or _GOOGLE).rstrip("/").removesuffix(_METHOD) + _METHOD
        remedies = dict.fromkeys((400, 403), f"check {_KEY}")
        headers = {"X-Goog-Api-Key": key}  # not in the address, which proxies and servers log
        service = Service("Google Fact Check", url, timeouts, key, headers, _SECONDS_BETWEEN_CALLS, remedies)
        super().__init__(service, language, cache)

    def find(self, claim: str) -> Found:
        found, words = super().find(claim), keywords(claim)[:_KEYWORDS]
        return super().find(" ".join(words)) if words and not found.passages else found

    def _question(self, query: str, cursor: str | None) -> Row:
        return {"query": query, "pageSize": PASSAGES_PER_SOURCE, "pageToken": cursor, "languageCode": self._language}

    def _read(self, reply: Row, cursor: str | None) -> tuple[list[Row], str | None]:
        claims = reply["claims"] if reply.keys() - {"nextPageToken"} else []  # no match is {}
        passages = [_review(claim, review) for claim in claims for review in claim.get("claimReview", [])]
        return passages, reply.get("nextPageToken") or None


def _review(claim: Row, review: Row) -> Row:
    """The claim that was rated is quoted, since it may differ from the one searched for, or be its opposite."""
    publisher = review.get("publisher", {})
    name, rating = publisher.get("name") or publisher.get("site") or "", review.get("textualRating", "")
    snippet = f'The claim "{claim.get("text", "")}" is rated {rating} by {name or "a fact-checker"}.' if rating else ""
    found = passage("factchecks", review.get("title"), snippet, review.get("url", ""), review.get("reviewDate"))
    return found | {"publisher": name, "rating": rating}
