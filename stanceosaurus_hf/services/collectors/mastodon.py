"""A Mastodon server's search, hashtag timelines and threads."""

import json
import warnings
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Any
from urllib.parse import quote

import regex
from mastodon import Mastodon as Client
from mastodon.errors import MastodonError

from ...posts.dates import iso_date
from ...posts.platforms.mastodon import status_row
from ...posts.records import Row
from ..service import USER_AGENT, Service, ServiceError, Timeouts, secret_from
from .network import Batch, Filters

_PAGE = 40
_HASHTAG = regex.compile(r"#(\w+)")
_TOKEN = "MASTODON_ACCESS_TOKEN"


class Mastodon:
    def __init__(self, server: str | None, filters: Filters, timeouts: Timeouts) -> None:
        self._token = secret_from(_TOKEN)
        # A token belongs to one server, and must not be sent to another by default.
        if not (server := server or secret_from("MASTODON_SERVER")):
            raise ValueError("name the Mastodon server with --server or MASTODON_SERVER, such as mastodon.social")
        remedy = f"{_TOKEN} must be a current token of that server, with the scopes read:search and read:statuses"
        self.service = Service(
            "Mastodon",
            server,
            timeouts,
            self._token,
            client_errors=[MastodonError],
            remedies=dict.fromkeys((401, 403, 422), remedy),
        )
        self.filters = filters
        self._client = Client(
            api_base_url=self.service.url,
            access_token=self._token or None,
            session=self.service.session,
            request_timeout=timeouts.timeout,
            user_agent=USER_AGENT,
            # Told no version, the client asks for it, and asks again without end if the server refuses.
            mastodon_version="4.2.0",
            version_check_mode="created",
        )

    def check(self, query: str) -> None:
        if not (self._token or _HASHTAG.fullmatch(query)):
            raise ValueError(f"Mastodon searches text only for an account: set {_TOKEN}, or ask for one '#hashtag'")

    def search(self, query: str, cursor: str | None) -> Batch:
        until = self.filters.until and datetime.fromisoformat(self.filters.until)
        paging = {"max_id": cursor or until or None, "limit": _PAGE}  # the client makes an id of a date
        if tag := _HASHTAG.fullmatch(query):
            return self._call(lambda: self._client.timeline_hashtag(quote(tag[1]), **paging), self._page)
        if self.filters.language:
            query += f" language:{self.filters.language}"
        return self._call(
            lambda: self._client.search_v2(query, resolve=False, result_type="statuses", **paging)["statuses"],
            self._page,
        )

    def chain(self, post: Row, most_earlier: int, most_replies: int) -> Batch:
        try:
            return self._call(lambda: self._client.status_context(post["id"]), lambda context: _chain(post, context))
        except ServiceError as error:
            if error.status not in (404, 410):
                raise
            return Batch(missing={post["id"]: "deleted"})

    def _call(self, request: Callable[[], Any], read: Callable[[Any], Batch]) -> Batch:
        def as_json() -> Any:
            with warnings.catch_warnings(action="ignore"):
                return json.loads(json.dumps(request(), default=str))

        return self.service.call(lambda: read(as_json()))

    def _page(self, statuses: list[Row]) -> Batch:
        """Timelines take no filters, so they are applied here."""
        since, until, language = self.filters.since or "", self.filters.until, self.filters.language
        dates = [iso_date(status["created_at"]) for status in statuses]
        page = Batch(cursor=statuses[-1]["id"] if statuses and max(dates) >= since else None)
        for status, date in zip(statuses, dates, strict=True):
            in_language = not language or _language(status.get("language") or "") == _language(language)
            if in_language and since <= date and (not until or date < until):
                _add(page, status)
        return page


def _language(code: str) -> str:
    return code.partition("-")[0]


def _add(batch: Batch, status: Row, earlier: bool = False) -> None:
    # With a token come posts that were meant for the account or for followers alone.
    if status.get("visibility") in ("private", "direct"):
        batch.missing[status["id"]] = "private"
    else:
        batch.add(status["id"], lambda: status_row(status), status.get("replies_count"), earlier)


def _chain(post: Row, context: Row) -> Batch:
    chain = Batch()
    ancestors, descendants = context["ancestors"], context["descendants"]
    for status in reversed(ancestors):
        _add(chain, status, earlier=True)
    replies = Counter(status["in_reply_to_id"] for status in descendants)
    for status in descendants:
        _add(chain, status)
        if (status.get("replies_count") or 0) > replies[status["id"]]:
            chain.missing.setdefault(status["id"], "replies withheld")
    if (post["replies"] or 0) > replies[post["id"]]:
        chain.missing[post["id"]] = "replies withheld"
    there = {post["id"], *(status["id"] for status in ancestors + descendants)}
    parents = {post["parent_id"] or None, *(status["in_reply_to_id"] for status in ancestors + descendants)}
    chain.missing |= dict.fromkeys(filter(None, parents - there), "hidden")
    return chain
