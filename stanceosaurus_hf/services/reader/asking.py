"""Putting questions to the reader: side by side, within the budget, and keeping each answer as it comes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from threading import Lock
from typing import TYPE_CHECKING, Any

import httpx

from ...notes import note, show_notes
from ...posts.records import Row
from ...progress import Progress
from ..service import ServiceError
from .cache import AnswerCache, answer_cache
from .questions import Question
from .reader import Reader
from .usage import Usage

if TYPE_CHECKING:
    from .server import ChatServer

STAGE = "Asking the reader"
UNREADABLE, REFUSED = "the answer could not be read", "the reader refused"
TIMED_OUT = "no answer came in time; raise --reader-timeout, or lower --reader-concurrency"
_MOST_TOKENS = 2048  # room for a model that thinks before it answers
_FAILURES_TO_STOP, _USELESS_REPLIES_TO_STOP = 8, 50  # in a row
_CAUSES_NAMED = 3

Keep = Callable[[bytes, Row], None]


class _NoAnswer(Exception):
    """The server replied, or is still working on it, so asking again at once would only pay twice."""


class Asking:
    """One call's dealings with the reader. `asking_of` makes it."""

    def __init__(self, reader: Reader, server: ChatServer, cache: AnswerCache, progress: Progress) -> None:
        self.reader, self.cache, self.usage = reader, cache, Usage(reader.model)
        self._server, self._progress, self._lock = server, progress, Lock()
        self._refused_options: set[str] | None = None  # None until the server has replied
        self._failures = self._useless_replies = self._done = self._total = 0
        self._is_stopped = False

    @property
    def requests_left(self) -> int:
        return 0 if self._is_stopped else self.reader.budget - self.usage.requests

    def announce(self, unanswered: int, what: str) -> None:
        """Tells how many of `what` will go, and where, before the first is sent."""
        self._total = min(unanswered, self.requests_left)
        if self._total:
            of = f" of {unanswered:,}" * (self._total < unanswered)
            note(f"sending {self._total:,}{of} {what}{'s' * (unanswered != 1)} to {self.reader}")
            show_notes()
            self._progress(STAGE, 0, self._total)
        elif unanswered:
            note("nothing is sent to the reader, whose budget is 0")

    def answers(self, questions: Sequence[Question], what: str) -> list[Row | None]:
        """Each question's answer, if it has one. Where the budget does not cover them all, the first go first."""
        keys = [question.key(self.reader.model) for question in questions]
        found = {key: self.cache.get(key) for key in keys}
        unanswered = {key: question for key, question in zip(keys, questions, strict=True) if found[key] is None}
        self.usage.reused += len(found) - len(unanswered)

        def keep(key: bytes, answer: Row) -> None:
            self.cache.put(key, answer)
            found[key] = answer

        self.announce(len(unanswered), what)
        self.ask(unanswered.items(), keep)
        return [found[key] for key in keys]

    def ask(self, questions: Iterable[tuple[bytes, Question]], keep: Keep) -> None:
        """`keep` is called in this thread, also for the requests that are under way at an interruption."""
        waiting, under_way = iter(questions), dict[Future[Row], bytes]()
        with ThreadPoolExecutor(self.reader.concurrency) as threads:
            try:
                while True:
                    # The first goes alone, so that a wrong key costs one request.
                    limit = 1 if self._refused_options is None and not self._failures else self.reader.concurrency
                    while len(under_way) < limit and (entry := next(waiting, None)) and self._spend():
                        under_way[threads.submit(self._answer, entry[1])] = entry[0]
                    if not under_way:
                        return
                    for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                        self._take(future, under_way.pop(future), keep)
            except BaseException:
                self._is_stopped = True
                for future, key in under_way.items():
                    if future.exception() is None:
                        keep(key, future.result())
                raise

    def _take(self, future: Future[Row], key: bytes, keep: Keep) -> None:
        try:
            answer = future.result()
        except (_NoAnswer, ServiceError) as fault:
            self._count(fault)
        else:
            keep(key, answer)
            self.usage.answered += 1
            self._failures = self._useless_replies = 0
        self._done += 1
        self._progress(STAGE, self._done, self._total)

    def _count(self, fault: Exception) -> None:
        status = getattr(fault, "status", None)
        # Once the server has answered, a 403 is its refusal of one post.
        if status == 401 or self._refused_options is None and status in (403, 404, 405, *range(300, 400)):
            raise fault
        self.usage.faults[str(fault)] += 1
        if str(fault) in (UNREADABLE, REFUSED):
            self._failures, self._useless_replies = 0, self._useless_replies + 1
        else:
            self._failures += 1
        if status == 402 or self._failures >= _FAILURES_TO_STOP or self._useless_replies >= _USELESS_REPLIES_TO_STOP:
            self._is_stopped = True
            note("the reader keeps failing, so no more was sent")

    def _answer(self, question: Question) -> Row:
        """Until the server has replied once, an option that it turns down is dropped, and the question put again."""
        schema = {"name": "answer", "schema": question.schema, "strict": True}
        wanted = {
            "response_format": {"type": "json_schema", "json_schema": schema},
            "temperature": 0,
            "max_tokens": _MOST_TOKENS,
        }
        refused = set(self._refused_options or ())
        while True:
            options = {name: value for name, value in wanted.items() if name not in refused}
            try:
                reply = self._reply(question, options)
                break
            except ServiceError as error:
                suspects = {name for name in options if name in str(error)} or {"response_format"} - refused
                if error.status not in (400, 422, 501) or self._refused_options is not None:
                    raise
                if not (suspects and self._spend()):
                    raise
                refused |= suspects
        self._refused_options = refused
        if reply is None:
            raise _NoAnswer(REFUSED)
        if (answer := question.answer_in(reply)) is None:
            raise _NoAnswer(UNREADABLE)
        return answer

    def _reply(self, question: Question, options: dict[str, Any]) -> str | None:
        """None for a refusal. The caller has taken the first try from the budget."""

        def request() -> str | None:
            try:
                completion = self._server.complete(question.messages, options)
            except httpx.ReadTimeout:
                raise _NoAnswer(TIMED_OUT) from None
            self._add_tokens(completion.usage or {})
            [choice, *_] = completion.choices
            if choice.message.get("refusal") or choice.finish_reason == "content_filter":
                return None
            return choice.message.content if isinstance(choice.message.content, str) else ""

        return self._server.call_while(self._spend, request)

    def _spend(self) -> bool:
        """Takes one request from the budget, if it has one."""
        with self._lock:
            may_send = self.requests_left > 0
            self.usage.requests += may_send
        return may_send

    def _add_tokens(self, counts: Mapping[str, Any]) -> None:
        with self._lock:
            self.usage.input_tokens += int(counts.get("prompt_tokens") or 0)
            self.usage.output_tokens += int(counts.get("completion_tokens") or 0)


@contextmanager
def asking_of(reader: Reader | None, progress: Progress) -> Iterator[Asking | None]:
    """Enter it before other long work: a missing key is refused here."""
    if reader is None:
        yield None
        return
    from .server import ChatServer  # loads the Hub's client

    with closing(ChatServer(reader)) as server, answer_cache() as cache:
        asking = Asking(reader, server, cache, progress)
        yield asking
    if faults := asking.usage.faults:
        causes = "; ".join(f"{count:,}: {cause}" for cause, count in faults.most_common(_CAUSES_NAMED))
        note(f"the reader left {faults.total():,} unanswered, which the same command asks again ({causes})")
