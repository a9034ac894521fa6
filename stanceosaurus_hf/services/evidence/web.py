"""Web search, through Brave's API or a SearXNG server."""

from functools import partial

from ...posts.records import Row
from ..service import Service, Timeouts, secret_from
from .cache import AnswerCache
from .passages import PASSAGES_PER_SOURCE, Found, first_passages, passage, whole_query

_BRAVE = "https://api.search.brave.com/res/v1/web/search"
_SECONDS_BETWEEN_CALLS = 1


class Brave:
    def __init__(self, url: str | None, language: str | None, cache: AnswerCache, timeouts: Timeouts) -> None:
        if not (key := secret_from("BRAVE_API_KEY")):
            raise ValueError("--search web needs a Brave Search key in BRAVE_API_KEY, or a SearXNG server in --web-url")
        remedies = dict.fromkeys((401, 403, 422), "check BRAVE_API_KEY and --search-language")
        self._service = Service("Brave Search", url or _BRAVE, timeouts, key, _SECONDS_BETWEEN_CALLS, remedies=remedies)
        self._service.session.headers.update({"X-Subscription-Token": key, "Accept": "application/json"})
        self._language, self._cache = language and language.lower(), cache  # it spells pt-BR as pt-br

    def find(self, claim: str) -> Found:
        return Found(first_passages(partial(self._page, whole_query(claim))))

    def _page(self, query: str, number: int | None) -> tuple[list[Row], int | None]:
        question = {"q": query, "count": PASSAGES_PER_SOURCE, "offset": number, "search_lang": self._language}

        def request() -> tuple[list[Row], int | None]:
            reply = self._service.get_json(question | {"result_filter": "web", "text_decorations": "false"})
            results = reply["web"]["results"] if "web" in reply else []
            passages = [
                passage("web", item["title"], item.get("description"), item["url"], item.get("page_age"))
                for item in results
            ]
            return passages, (number or 0) + 1 if reply["query"].get("more_results_available") else None

        return self._cache.ask(self._service, question, request)


class Searxng:
    def __init__(self, url: str | None, language: str | None, cache: AnswerCache, timeouts: Timeouts) -> None:
        if not url:
            raise ValueError("name the SearXNG server with --web-url")
        url = url.rstrip("/").removesuffix("/search") + "/search"
        remedies = {403: "add json to search.formats in its settings.yml"}
        self._service = Service("SearXNG", url, timeouts, interval=_SECONDS_BETWEEN_CALLS, remedies=remedies)
        self._language, self._cache = language, cache

    def find(self, claim: str) -> Found:
        return Found(first_passages(partial(self._page, whole_query(claim))))

    def _page(self, query: str, number: int | None) -> tuple[list[Row], int | None]:
        question = {"q": query, "format": "json", "pageno": number, "language": self._language}

        def request() -> tuple[list[Row], int | None]:
            reply = self._service.get_json(question)
            passages = [
                passage("web", item["title"], item.get("content"), item["url"], item.get("publishedDate"))
                for item in reply["results"]
                if item.get("url")
            ]
            # It answers 200 even when the engines behind it have all refused.
            if not passages and number is None and (silent := reply.get("unresponsive_engines")):
                raise self._service.error(f"got no answer from {', '.join(': '.join(engine) for engine in silent)}")
            return passages, (number or 1) + 1 if passages else None

        return self._cache.ask(self._service, question, request)
