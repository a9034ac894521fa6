"""How every outside service is called: patiently, within its limits, and with keys kept out of messages."""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime
from itertools import count
from time import monotonic, sleep, time
from typing import Any, TypeVar
from urllib.parse import urlsplit

import requests
from tqdm import tqdm

from .. import __version__
from ..terminal import one_line

T = TypeVar("T")

USER_AGENT = f"stanceosaurus-hf/{__version__}"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_TRIES = 4
_FAILURES_TO_GIVE_UP = 3
_SECONDS_WORTH_A_MESSAGE = 5
_UNIX_TIMES_START = 10**9
# What a client library, or our own code, raises over a reply of another shape than its API documents.
BROKEN_REPLY = (LookupError, TypeError, AttributeError, ValueError)


class ServiceError(OSError):
    """A call that failed. `status` is None where no usable reply came; `wait` is what the service asked for."""

    def __init__(self, message: str, status: int | None = None, code: str = "", wait: float | None = None) -> None:
        super().__init__(message)
        self.status, self.code, self.wait = status, code, wait

    @property
    def may_pass(self) -> bool:
        return self.status is None or self.status in (408, 429) or self.status >= 500


@dataclass(frozen=True)
class Timeouts:
    """All in seconds."""

    timeout: float = 20
    longest_wait: float = 60  # for a rate limit to end


class Service:
    """One server. `client_errors` are those of the library that talks to it, and `remedies` go by HTTP status."""

    def __init__(
        self,
        name: str,
        url: str,
        timeouts: Timeouts,
        secret: str = "",
        interval: float = 0,
        client_errors: Sequence[type[Exception]] = (),
        remedies: Mapping[int, str] | None = None,
    ) -> None:
        self.url = _checked_address(name, url, carries_secret=bool(secret))
        self.name = f"{name} ({urlsplit(self.url).netloc})"
        self.timeouts = timeouts
        self._secret = secret
        self._interval = interval
        self._errors: tuple[type[Exception], ...] = (OSError, *BROKEN_REPLY, *client_errors)
        self._remedies = remedies or {}
        self._last_call = -interval
        self._failures_in_a_row = 0
        self.given_up: ServiceError | None = None
        self.session = requests.Session()
        self.session.headers["User-Agent"] = USER_AGENT
        self.session.hooks["response"].append(self.check_reply)

    def call(self, request: Callable[[], T]) -> T:
        """What `request` returns, tried again while its failure may pass. A service that keeps failing is let be."""
        if self.given_up:
            raise ServiceError(str(self.given_up))
        try:
            answer = self._keep_trying(request)
        except ServiceError as error:
            self._failures_in_a_row += error.may_pass or error.status in self._remedies
            if error.status in (401, 429) or self._failures_in_a_row == _FAILURES_TO_GIVE_UP:
                self.given_up = error
            raise
        self._failures_in_a_row = 0
        return answer

    def get_json(self, parameters: Mapping[str, Any]) -> Any:
        return self.session.get(self.url, params=parameters, timeout=self.timeouts.timeout).json()

    def check_reply(self, reply: Any, **_: Any) -> None:
        """A hook for requests and httpx. A redirect is refused too: it would take the query and the key elsewhere."""
        status = reply.status_code
        if status < 300:
            return
        if status < 400:
            target = reply.headers.get("Location", "").partition("?")[0]
            raise self.error(f"redirects to {target}; if that is right, name that address", status)
        code, detail = _error_in(reply.text)
        message = f"answered {status}" + f" ({detail})" * bool(detail)
        if remedy := self._remedies.get(status):
            message += f"; {remedy}"
        raise self.error(message, status, code, _seconds_asked(reply.headers) if status in (429, 503) else None)

    def error(self, what: str, status: int | None = None, code: str = "", wait: float | None = None) -> ServiceError:
        what = what.replace(self._secret, "***") if self._secret else what
        return ServiceError(one_line(f"{self.name} {what}")[:400], status, code, wait)

    def _keep_trying(self, request: Callable[[], T]) -> T:
        for attempt in count(1):
            if (early := self._last_call + self._interval - monotonic()) > 0:
                sleep(early)
            self._last_call = monotonic()
            try:
                return request()
            except self._errors as error:
                failure = self._explained(error)
            if not failure.may_pass or attempt == _TRIES:
                break
            wait = max(failure.wait or 0, (5 if failure.status == 429 else 1) * 2 ** (attempt - 1))
            if wait > self.timeouts.longest_wait:
                raise ServiceError(f"{failure}, and asks for a pause of {wait / 60:,.0f} min", 429)
            if wait >= _SECONDS_WORTH_A_MESSAGE:
                tqdm.write(f"Waiting {wait:.0f} s: {failure}", file=sys.stderr)
            sleep(wait)
        raise failure

    def _explained(self, error: BaseException) -> ServiceError:
        """Client libraries wrap errors, and quote requests and replies in them, so only their kinds are used."""
        causes = [error]
        while cause := causes[-1].__cause__ or causes[-1].__context__:
            causes.append(cause)
        for cause in causes:
            if isinstance(cause, ServiceError):
                return cause
        kinds = " ".join(type(cause).__name__ for cause in causes)
        if "Timeout" in kinds:
            return self.error(f"did not answer within {self.timeouts.timeout:g} s")
        if "SSLCertVerification" in kinds:
            return self.error("has a certificate that this machine does not trust")
        if "NewConnection" in kinds or "ConnectError" in kinds:
            return self.error("cannot be reached; check the address and the network")
        if any(kind in kinds for kind in ("Connection", "Protocol", "Network")):
            return self.error("cut the connection")
        return self.error("sent a reply that is not its API's; check the address")


def secret_from(variable: str) -> str:
    secret = os.environ.get(variable, "").strip()
    if not secret.isprintable():
        raise ValueError(f"{variable} holds a line break or a control character; set it again")
    return secret


def _checked_address(name: str, url: str, carries_secret: bool) -> str:
    address = urlsplit(url if "://" in url else f"https://{url}")
    if address.scheme not in ("http", "https") or not address.hostname:
        raise ValueError(f"the address of {name} must be a host name, or start with https:// or http://")
    if address.username or address.query:
        raise ValueError(f"the address of {name} must hold no password and no ?query; keys come from the environment")
    if carries_secret and address.scheme == "http" and address.hostname not in _THIS_MACHINE:
        raise ValueError(f"your sign-in to {name} would cross the network unencrypted; use https://{address.netloc}")
    return address.geturl().rstrip("/")


def _error_in(body: str) -> tuple[str, str]:
    """The code and the message of a JSON error, in the shapes that these services give it."""
    with suppress(*BROKEN_REPLY):
        document = json.loads(body)
        error = document["error"]
        if isinstance(error, str):
            return error, str(document.get("message") or error)
        return "", str(error.get("message") or error["detail"])
    return "", ""


def _seconds_asked(headers: Mapping[str, str]) -> float | None:
    """A limit ends after some seconds, or at a moment, which is compared with the server's own clock."""
    for name in ("Retry-After", "RateLimit-Reset", "X-RateLimit-Reset"):
        if (end := _as_seconds(headers.get(name, ""))) is not None:
            return end if end < _UNIX_TIMES_START else end - (_as_seconds(headers.get("Date", "")) or time())
    return None


def _as_seconds(text: str) -> float | None:
    with suppress(ValueError):
        return int(text.partition(",")[0])  # Brave lists its shortest window first
    for parse in (datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError):
            return parse(text).timestamp()
    return None
