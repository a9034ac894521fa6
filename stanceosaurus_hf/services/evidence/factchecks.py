"""Published fact-checks, from Google's Fact Check Tools API."""

from functools import partial

from ...posts.records import Row
from ..keywords import keywords
from ..service import Service, Timeouts, secret_from
from .cache import AnswerCache
from .passages import PASSAGES_PER_SOURCE, Found, first_passages, passage, whole_query

_GOOGLE = "https://factchecktools.googleapis.com"
_METHOD = "/v1alpha1/claims:search"
_KEY = "GOOGLE_FACT_CHECK_API_KEY"
_SECONDS_BETWEEN_CALLS = 0.25
_KEYWORDS = 3


class FactChecks:
    def __init__(self, url: str | None, language: str | None, cache: AnswerCache, timeouts: Timeouts) -> None:
        if not (key := secret_from(_KEY)):
            raise ValueError(f"--search factchecks needs a key for Google's Fact Check Tools API in {_KEY}")
        url = (url or _GOOGLE).rstrip("/").removesuffix(_METHOD) + _METHOD
        remedies = dict.fromkeys((400, 403), f"check {_KEY}")
        self._service = Service("Google Fact Check", url, timeouts, key, _SECONDS_BETWEEN_CALLS, remedies=remedies)
        self._service.session.headers["X-Goog-Api-Key"] = key  # not in the address, which proxies and servers log
        self._language, self._cache = language, cache

    def find(self, claim: str) -> Found:
        for query in filter(None, (whole_query(claim), " ".join(keywords(claim)[:_KEYWORDS]))):
            if passages := first_passages(partial(self._page, query)):
                return Found(passages)
        return Found([])

    def _page(self, query: str, token: str | None) -> tuple[list[Row], str | None]:
        question = {"query": query, "pageSize": PASSAGES_PER_SOURCE, "pageToken": token, "languageCode": self._language}

        def request() -> tuple[list[Row], str | None]:
            reply = self._service.get_json(question)
            claims = reply["claims"] if reply.keys() - {"nextPageToken"} else []  # no match is {}
            passages = [_review(claim, review) for claim in claims for review in claim.get("claimReview", [])]
            return passages, reply.get("nextPageToken") or None

        return self._cache.ask(self._service, question, request)


def _review(claim: Row, review: Row) -> Row:
    """The claim that was rated is quoted, since it may differ from the one searched for, or be its opposite."""
    publisher = review.get("publisher", {})
    name, rating = publisher.get("name") or publisher.get("site") or "", review.get("textualRating", "")
    snippet = f'The claim "{claim.get("text", "")}" is rated {rating} by {name or "a fact-checker"}.' if rating else ""
    found = passage("factchecks", review.get("title"), snippet, review.get("url", ""), review.get("reviewDate"))
    return found | {"publisher": name, "rating": rating}
