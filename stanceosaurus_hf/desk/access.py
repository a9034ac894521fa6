"""Who may see the desk, and that no other site acts through a visitor's browser.

Any site that a visitor has open can send requests to the desk, on loopback too. So a change must come from the desk's
own origin, no other page may frame or embed its pages, and without sign-in the host's name must be loopback's own.
"""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..posts.writers import replacing
from .people import People

LOOPBACK = "127.0.0.1"
_BEFORE_SIGN_IN = ("/static/", "/sign-in", "/join/")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def kept_secret(path: Path) -> str:
    """The same after a restart, so that open tabs go on working."""
    if not path.exists():
        with replacing(path) as draft:
            draft.write_text(secrets.token_urlsafe(24))
    return path.read_text()


@dataclass(frozen=True)
class Access:
    secret: str  # signs the sessions
    people: People | None = None  # if it needs sign-in
    key: str | None = None  # if it needs a secret in the first address that a browser opens
    reviewer: str | None = None  # the name of a visitor who has given none

    def name_of(self, request: Request) -> str | None:
        if self.people is None:
            return request.session.get("name", self.reviewer)
        person = self.people.with_stamp(request.session.get("stamp", ""))
        return person.name if person else None

    def middleware(self) -> list[Middleware]:
        # Browsers share cookies between ports, so each desk has its own.
        cookie = f"desk-{sha256(self.secret.encode()).hexdigest()[:8]}"
        hosts = ["*"] if self.people else [LOOPBACK, "localhost"]
        return [
            Middleware(_SafeHeaders),
            Middleware(TrustedHostMiddleware, allowed_hosts=hosts),
            Middleware(SessionMiddleware, secret_key=self.secret, session_cookie=cookie),
            Middleware(_Guard, access=self),
        ]

    def refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        if request.method not in ("GET", "HEAD") and not _is_from_the_desk(request):
            return PlainTextResponse("Only the desk's own pages may send it changes.", 403)
        if headers.get("sec-fetch-site", "").endswith("-site") and headers.get("sec-fetch-dest") != "document":
            return PlainTextResponse("Other sites may link to the desk, and no more.", 403)
        if self.people is not None:
            if self.name_of(request) or path.startswith(_BEFORE_SIGN_IN):
                return None
            wanted = urlencode({"next": own_address(request)}) if request.method == "GET" else ""
            return RedirectResponse(f"/sign-in?{wanted}", 303)
        if "x-forwarded-for" in headers or "forwarded" in headers:
            return PlainTextResponse("This desk has no sign-in, so it does not answer through a proxy.", 403)
        if self.key is not None and request.session.get("key") != self.key:
            if not secrets.compare_digest(request.query_params.get("key", "").encode(), self.key.encode()):
                return PlainTextResponse("Open the whole address that was printed when the review began.", 404)
            request.session["key"] = self.key
        return None


def _is_from_the_desk(request: Request) -> bool:
    """Behind TLS, a plain page under the desk's name is not its own: anyone on the way could have sent it."""
    host = request.headers.get("host")
    return request.headers.get("origin") in (f"https://{host}", f"{request.scope['scheme']}://{host}")


def own_address(request: Request) -> str:
    """The path and query that were asked for, as they were written."""
    return (request.scope["raw_path"] + b"?" + request.scope["query_string"]).decode("latin-1").removesuffix("?")


@dataclass
class _Guard:
    """It answers before any of a request's body is read."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.access.refusal(Request(scope)) or self.app)(scope, receive, send)


@dataclass
class _SafeHeaders:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                if scope["scheme"] == "https" and "set-cookie" in headers:
                    headers["set-cookie"] += "; secure"
            await send(message)

        await self.app(scope, receive, send_safely)
