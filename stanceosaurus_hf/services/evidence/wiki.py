"""The three questions that are put to a MediaWiki."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import mwclient
from mwclient.errors import APIError, MwClientError

from ...notes import note
from ...posts.records import Row
from ..service import USER_AGENT, Service, Timeouts, secret_from
from .cache import AnswerCache

_CONTACT = "STANCEOSAURUS_CONTACT"
_SECONDS_BETWEEN_CALLS = 0.35
_TITLES_PER_CALL = 50
_PASSING_ERRORS = ("ratelimited", "maxlag", "cirrussearch-too-busy-error", "cirrussearch-backend-error")


@dataclass(frozen=True)
class Page:
    title: str
    url: str
    edited: str
    text: str


class Wiki:
    def __init__(self, url: str, cache: AnswerCache, timeouts: Timeouts) -> None:
        self._service = Service(
            "Wikipedia",
            url.removesuffix("api.php"),
            timeouts,
            interval=_SECONDS_BETWEEN_CALLS,
            client_errors=[MwClientError],
            remedies={403: f"put your email address in {_CONTACT}", 404: "--wikipedia-url must lead to its api.php"},
        )
        address = urlsplit(self._service.url)
        if contact := secret_from(_CONTACT):
            # Headers are sent as Latin-1, so this sends UTF-8.
            self._service.session.headers["User-Agent"] = f"{USER_AGENT} ({contact})".encode().decode("latin-1")
        elif address.netloc.endswith(".wikipedia.org"):
            note(f"Wikipedia asks programs for a contact, and slows those without: put yours in {_CONTACT}.")
        self._site = mwclient.Site(
            address.netloc,
            path=f"{address.path}/",
            scheme=address.scheme,
            pool=self._service.session,
            connection_options={"timeout": timeouts.timeout},
            do_init=False,
            max_retries=0,
        )
        self._cache = cache

    def search(self, words: Sequence[str], most: int) -> list[str]:
        """The titles of articles that have all the words."""
        query = " ".join(words).lower()  # in capitals, OR and NOT are operators
        return self._ask(_titles_found, list="search", srsearch=query, srlimit=most, srwhat="text", srprop="")

    def look_up(self, names: Sequence[str]) -> dict[str, str | None]:
        """The article that each name leads to, if any. None stands for a page that lists several meanings."""
        found: dict[str, str | None] = {}
        for start in range(0, len(names), _TITLES_PER_CALL):
            titles = "|".join(names[start : start + _TITLES_PER_CALL])
            found |= self._ask(_destinations, titles=titles, redirects=1, prop="pageprops", ppprop="disambiguation")
        return {name: found[name] for name in names if name in found}

    def page(self, title: str) -> Page | None:
        """None if it has been deleted since it was found."""
        settings = {"explaintext": 1, "exsectionformat": "wiki", "inprop": "url", "rvprop": "timestamp"}
        fields = self._ask(self._page_fields, titles=title, prop="extracts|info|revisions", **settings)
        return fields and Page(**fields)

    def _page_fields(self, reply: Row) -> Row | None:
        (page,) = reply["pages"]
        if page.get("missing"):
            return None
        if "extract" not in page:
            raise self._service.error("gives no plain text; it needs the TextExtracts extension", 400)
        edited = page["revisions"][0]["timestamp"]
        return {"title": page["title"], "url": page["fullurl"], "edited": edited, "text": page["extract"]}

    def _ask(self, read: Callable[[Row], Any], **question: Any) -> Any:
        def request() -> Any:
            try:
                # `Site.get` would add a question about the user to every call.
                reply = self._site.raw_api("query", "GET", retry_on_error=False, formatversion=2, **question)
                self._site.handle_api_result(reply)
            except APIError as error:
                status = 503 if error.code in _PASSING_ERRORS else 400
                raise self._service.error(f"refused ({error.info})", status) from None
            return read(reply["query"])

        return self._cache.ask(self._service, question, request)


def _titles_found(reply: Row) -> list[str]:
    return [hit["title"] for hit in reply["search"]]


def _destinations(reply: Row) -> dict[str, str | None]:
    found = {
        page["title"]: None if "disambiguation" in page.get("pageprops", {}) else page["title"]
        for page in reply["pages"]
        if page.get("ns") == 0 and not page.get("missing")
    }
    for step in [*reversed(reply.get("redirects", [])), *reply.get("normalized", [])]:
        if step["to"] in found and "tofragment" not in step:  # a section's page is about something else
            found[step["from"]] = found[step["to"]]
    return found
