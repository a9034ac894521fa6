"""Bluesky's search and threads, through the account's own server."""

from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import median_high
from typing import Any

from atproto import Client, Request, models
from atproto.exceptions import AtProtocolError

from ...posts.platforms.bluesky import bluesky_rows
from ...posts.records import Row
from ..service import Service, ServiceError, Timeouts, secret_from
from .network import Batch, Filters

_PAGE = 100
_DEPTH = 80  # the client refuses JSON that is nested 200 deep, and each reply nests twice
_SIGN_IN = "check BLUESKY_HANDLE and BLUESKY_APP_PASSWORD"


@dataclass
class _Part(Batch):
    """As much of a chain as one call gives."""

    top: str | None = None  # the earliest post, if it answers another still
    ends: list[str] = field(default_factory=list)  # the deepest posts, if they have replies still

    def has(self, node: Row) -> bool:
        if "post" not in node:
            self.missing[node["uri"]] = "blocked" if node.get("blocked") else "deleted"
        return "post" in node

    def read_parents(self, thread: Row) -> None:
        node = thread
        while parent := node.get("parent"):
            if not self.has(parent):
                return
            _add(self, parent["post"], earlier=True)
            node = parent
        if (record := node["post"]["record"]).get("reply"):
            if node is thread:
                self.missing[record["reply"]["parent"]["uri"]] = "hidden"
            else:
                self.top = node["post"]["uri"]

    def read_replies(self, thread: Row) -> None:
        waiting = deque([thread])
        while waiting:
            if not self.has(node := waiting.popleft()):
                continue
            view, replies = node["post"], node.get("replies") or []
            if node is not thread:
                _add(self, view)
            if view.get("replyCount", 0) > len(replies):
                if "replies" in node or node is thread:
                    self.missing[view["uri"]] = "replies withheld"
                else:
                    self.ends.append(view["uri"])
            waiting.extend(replies)


class Bluesky:
    def __init__(self, server: str | None, filters: Filters, timeouts: Timeouts) -> None:
        self._handle, self._password = secret_from("BLUESKY_HANDLE").lstrip("@"), secret_from("BLUESKY_APP_PASSWORD")
        if not (self._handle and self._password):
            raise ValueError(
                "Bluesky's search needs an account: set BLUESKY_HANDLE, and BLUESKY_APP_PASSWORD to an app password "
                "from its settings"
            )
        self.service = Service(
            "Bluesky",
            server or secret_from("BLUESKY_SERVER") or "bsky.social",
            timeouts,
            self._password,
            client_errors=[AtProtocolError],
            remedies={401: _SIGN_IN},
        )
        self.filters = filters
        self.blind_spot = (
            f"Bluesky's search leaves out the accounts that block {self._handle}, and those that it blocks; "
            "an account that never posts misses the fewest"
        )
        self._client: Client | None = None

    def check(self, query: str) -> None:
        pass

    def search(self, query: str, cursor: str | None) -> Batch:
        """The server's cursor ends at 10,000 posts, so the search then starts again from the date that it reached."""
        place, _, reached = (cursor or "").partition(" ")
        since, until, language = self.filters.since, reached or self.filters.until, self.filters.language
        parameters = models.AppBskyFeedSearchPosts.Params(
            q=query, cursor=place or None, limit=_PAGE, sort="latest", since=since, until=until, lang=language
        )

        def request() -> Batch:
            reply, page = self._query("app.bsky.feed.searchPosts", parameters), Batch()
            for view in reply["posts"]:
                _add(page, view)
            if reply.get("cursor"):
                page.cursor = f"{reply['cursor']} {reached}".rstrip()
            elif place and (dates := [post["created_at"] for post in page.posts if post["created_at"]]):
                # Not the oldest: the search places a backdated post by the date that its author gave.
                page.cursor = f" {datetime.fromisoformat(median_high(dates)) + timedelta(seconds=1):%Y-%m-%dT%H:%M:%SZ}"
            return page

        return self.service.call(request)

    def may_have_replies(self, post: Row) -> bool:
        return post["replies"] != 0

    def chain(self, post: Row, most_earlier: int, most_replies: int) -> Batch:
        """A server gives only so many steps at once, so the ends of a long chain are asked for in turn."""
        chain = part = self._part(post["id"], _DEPTH, _DEPTH)
        asked, ends = {post["id"]}, deque(chain.ends)
        while part.top and part.top not in asked and len(chain.earlier) <= most_earlier:
            asked.add(part.top)
            part = self._part(part.top, height=_DEPTH)
            chain.earlier += part.earlier
            chain.missing |= part.missing
        while ends and len(chain.posts) <= most_replies:
            part = self._part(ends.popleft(), depth=_DEPTH)
            chain.posts += part.posts
            chain.missing |= part.missing
            ends += part.ends
        return chain

    def _part(self, uri: str, height: int = 0, depth: int = 0) -> _Part:
        parameters = models.AppBskyFeedGetPostThread.Params(uri=uri, depth=depth, parent_height=height)

        def request() -> _Part:
            thread, part = self._query("app.bsky.feed.getPostThread", parameters)["thread"], _Part()
            if part.has(thread):
                if height:
                    part.read_parents(thread)
                if depth:
                    part.read_replies(thread)
            return part

        try:
            return self.service.call(request)
        except ServiceError as error:
            if error.code != "NotFound":
                raise
            return _Part(missing={uri: "deleted"})

    def _query(self, method: str, parameters: Any) -> Any:
        """Plain JSON: the client's models refuse a whole page for one odd record."""
        if self._client:
            try:
                return self._client.invoke_query(method, params=parameters).content
            except ServiceError as error:
                # The client renews a token that is about to expire, but not one that the server has dropped.
                if error.status != 401 and error.code not in ("ExpiredToken", "InvalidToken"):
                    raise
            self._client.request.close()
            self._client = None
        self._client = self._sign_in()
        return self._client.invoke_query(method, params=parameters).content

    def _sign_in(self) -> Client:
        client = Client(self.service.url, request=Request(**self.service.client_settings))
        try:
            client.login(self._handle, self._password, fetch_bsky_profile=False)
        except ServiceError as error:
            if not error.may_pass:  # an account may try only 30 times in five minutes
                self.service.given_up = error
            raise
        return client


def _add(batch: Batch, view: Row, earlier: bool = False) -> None:
    batch.add(view["uri"], lambda: list(bluesky_rows(view))[0], view.get("replyCount"), earlier)
