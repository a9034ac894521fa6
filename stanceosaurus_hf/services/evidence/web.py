"""Web search, through Brave's API or a SearXNG server."""

from ...posts.records import Row
from ..service import Service, Timeouts, secret_from
from .cache import AnswerCache
from .passages import PASSAGES_PER_SOURCE, PagedSearch, passage

_BRAVE = "https://api.search.brave.com/res/v1/web/search"
_SECONDS_BETWEEN_CALLS = 1


class Brave(PagedSearch):
    def __init__(self, url: str | None, language: str | None, cache: AnswerCache, timeouts: Timeouts) -> None:
        if not (key := secret_from("BRAVE_API_KEY")):
            raise ValueError("--search web needs a Brave Search key in BRAVE_API_KEY, or a SearXNG server in --web-url")
        remedies = dict.fromkeys((401, 403, 422), "check BRAVE_API_KEY and --search-language")
        headers = {"X-Subscription-Token": key}
        service = Service("Brave Search", url or _BRAVE, timeouts, key, headers, _SECONDS_BETWEEN_CALLS, remedies)
        super().__init__(service, language and language.lower(), cache)  # it spells pt-BR as pt-br

    def _question(self, query: str, cursor: int | None) -> Row:
        question = {"q": query, "count": PASSAGES_PER_SOURCE, "offset": cursor, "search_lang": self._language}
        return question | {"result_filter": "web", "text_decorations": "false"}

    def _read(self, reply: Row, cursor: int | None) -> tuple[list[Row], int | None]:
        passages = [
            passage("web", item["title"], item.get("description"), item["url"], item.get("page_age"))
            for item in (reply["web"]["results"] if "web" in reply else [])
        ]
        return passages, (cursor or 0) + 1 if reply["query"].get("more_results_available") else None


class Searxng(PagedSearch):
    def __init__(self, url: str | None, language: str | None, cache: AnswerCache, timeouts: Timeouts) -> None:
        if not url:
            raise ValueError("name the SearXNG server with --web-url")
        url = url.rstrip("/").removesuffix("/search") + "/search"
        remedies = {403: "add json to search.formats in its settings.yml"}
        service = Service("SearXNG", url, timeouts, interval=_SECONDS_BETWEEN_CALLS, remedies=remedies)
        super().__init__(service, language, cache)

    def _question(self, query: str, cursor: int | None) -> Row:
        return {"q": query, "format": "json", "pageno": cursor, "language": self._language}

    def _read(self, reply: Row, cursor: int | None) -> tuple[list[Row], int | None]:
        passages = [
            passage("web", item["title"], item.get("content"), item["url"], item.get("publishedDate"))
            for item in reply["results"]
            if item.get("url")
        ]
        # It answers 200 even when the engines behind it have all refused.
        if not passages and cursor is None and (silent := reply.get("unresponsive_engines")):
            raise self._service.error(f"got no answer from {', '.join(': '.join(engine) for engine in silent)}")
        return passages, (cursor or 1) + 1 if passages else None
