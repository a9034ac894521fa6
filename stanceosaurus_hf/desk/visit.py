"""One request to the desk: what a page is given, and how it answers."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ..case.browse.browser import Browser
from ..case.folder.files import CACHE_FOLDER, DamagedCase
from ..posts.claims import Claim
from ..report.charts import label_colours, timeline_chart
from ..report.markup import templates
from ..report.sides import COUNT_WORDS
from .access import Access, own_address
from .cases import Cases
from .wording import for_the_desk, how_far, moment
from .work.jobs import Job, Jobs
from .work.supervisor import Supervisor
from .work.uploads import MOST_UPLOADS

PAGE_SIZE = 25
_FORM_BYTES = 1 << 20
_TEMPLATES = templates("stanceosaurus_hf.desk", "stanceosaurus_hf.report")
_TEMPLATES.auto_reload = False
_TEMPLATES.filters |= {"how_far": how_far, "moment": moment}
_TEMPLATES.globals |= {"label_colours": label_colours, "timeline_chart": timeline_chart, "count_words": COUNT_WORDS}


@dataclass(frozen=True)
class Desk:
    cases: Cases
    access: Access
    supervisor: Supervisor


@dataclass(frozen=True)
class Paging:
    shown: Sequence[Any]
    start: int
    total: int | None  # if it is known
    has_more: bool

    @property
    def number(self) -> int:
        return self.start // PAGE_SIZE + 1


class Visit:
    """Templates have it as `visit`."""

    def __init__(self, request: Request, form: FormData | None = None) -> None:
        self.request, self.form, self.query = request, form or FormData(), request.query_params
        self.desk: Desk = request.app.state.desk
        self.case_name: str | None = request.path_params.get("case")
        self.person = self.desk.access.name_of(request) if "session" in request.scope else None
        self.problem = ""  # why the form that was sent has been refused
        self.address = own_address(request)
        self.opened = ExitStack()  # what stays open until the page is ready

    def field(self, name: str) -> str:
        return value if isinstance(value := self.form.get(name), str) else ""

    def number(self, name: str) -> int | None:
        """From the path, the form or the query."""
        written = str(self.request.path_params.get(name, "")) or self.field(name) or self.query.get(name)
        if written and not (written.isdecimal() and len(written) < 12):
            raise ValueError(f"“{written[:20]}” is not a whole number")
        return int(written) if written else None

    def day(self, name: str) -> date | None:
        written = self.field(name) or self.query.get(name)
        try:
            return date.fromisoformat(written) if written else None
        except ValueError:
            raise ValueError(f"“{str(written)[:20]}” is not a day; write it as 2025-03-04") from None

    @property
    def first_item(self) -> int:
        return PAGE_SIZE * (max(self.number("page") or 1, 1) - 1)

    def paging(self, items: Any) -> Paging:
        start = min(self.first_item, max(len(items) - 1, 0) // PAGE_SIZE * PAGE_SIZE)  # the list may have shrunk
        return Paging(items[start : start + PAGE_SIZE], start, len(items), start + PAGE_SIZE < len(items))

    @property
    def is_manager(self) -> bool:
        people = self.desk.access.people
        return bool(people and self.person and (person := people.named(self.person)) and person.is_manager)

    @cached_property
    def folder(self) -> Path:
        if (path := self.desk.cases.paths().get(self.case_name or "")) is None:
            raise HTTPException(404, "There is no case of that name.")
        return path

    @cached_property
    def browser(self) -> Browser:
        browser = self.desk.cases.browser(self.folder)
        self.opened.enter_context(browser.session.opened())
        return browser

    @property
    def is_behind(self) -> bool:
        return self.folder in self.desk.cases.opened and self.browser.is_behind()

    @cached_property
    def claims(self) -> dict[int, Claim]:
        return {number: stored.claim for number, stored in self.browser.session.state().stored_claims.items()}

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """Each side that a reviewer can give, with its finer labels."""
        return self.browser.session.choices()

    @cached_property
    def jobs(self) -> Jobs:
        return Jobs(self.folder)

    @cached_property
    def news(self) -> list[Job]:
        """Ask for it before the case's figures, or a job could seem to have ended that they lack."""
        return self.jobs.news()

    def start(self, kind: str, title: str, **arguments: Any) -> None:
        self.jobs.add(kind, title, self.person or "", **arguments)
        self.desk.supervisor.wake()

    def url(self, path: str = "", **query: Any) -> str:
        """Within this case."""
        return case_url(self.case_name or "", path, **query)

    def here(self, path: str | None = None, **changes: Any) -> str:
        """This page, or another of the case, with this page's query and some changes to it."""
        query = {name: value for name, value in self.query.items() if name != "page"} | changes
        return (self.url(path) if path else self.address.partition("?")[0]) + _query(query)

    def render(self, template: str, status: int = 200, **values: Any) -> Response:
        page = _TEMPLATES.get_template(template).render(values, visit=self)
        return HTMLResponse(page.encode(errors="replace"), 400 if self.problem and status == 200 else status)

    def redirect(self, address: str, notice: str = "") -> Response:
        if notice:
            self.request.session["notice"] = notice
        return RedirectResponse(address, 303)

    @property
    def next_address(self) -> str:
        """Where the form or the query says to go afterwards, if that is one of the desk's own pages."""
        wanted = self.field("next") or self.query.get("next", "")
        is_own = wanted.startswith("/") and not wanted.startswith("//") and "\\" not in wanted and wanted.isprintable()
        return wanted if is_own else ""

    def back(self, otherwise: str, notice: str = "") -> Response:
        return self.redirect(self.next_address or otherwise, notice)

    def take_notice(self) -> str:
        return self.request.scope.get("session", {}).pop("notice", "")

    def download(self, name: str, write: Callable[[Path], None]) -> Response:
        (cache := self.folder / CACHE_FOLDER).mkdir(exist_ok=True)
        with TemporaryDirectory(dir=cache) as folder:
            write(path := Path(folder, name))
            disposition = f"attachment; filename*=UTF-8''{quote(f'{self.case_name} {name}', safe='')}"
            return Response(path.read_bytes(), 200, {"Content-Disposition": disposition}, "application/octet-stream")


Page = Callable[[Visit], Response]


def case_url(name: str, path: str = "", **query: Any) -> str:
    return f"/cases/{quote(name, safe='')}{path}{_query(query)}"


def _query(values: dict[str, Any]) -> str:
    filled = urlencode({name: value for name, value in values.items() if value not in (None, "")})
    return filled and f"?{filled}"


def get(path: str, page: Page) -> Route:
    return Route(path, lambda request: _answer(page, Visit(request)))


def post(path: str, action: Page, again: Page | None = None, max_bytes: int = _FORM_BYTES) -> Route:
    """If the action refuses the form, the page `again` shows why, with what was typed."""

    async def endpoint(request: Request) -> Response:
        async with request.form(max_files=MOST_UPLOADS) as form:
            return await run_in_threadpool(_answer, action, Visit(request, form), again)

    return Route(path, endpoint, methods=["POST"], max_body_size=max_bytes)


def _answer(page: Page, visit: Visit, again: Page | None = None) -> Response:
    try:
        with visit.opened:
            return page(visit)
    except HTTPException as error:
        return failure(visit, error)
    except (ValueError, OSError, sqlite3.OperationalError) as error:
        folder = visit.desk.cases.folder
        visit.problem = for_the_desk(str(error), folder, folder.parent)
        if again and isinstance(error, ValueError):
            return _answer(again, visit)
        status = 400 if isinstance(error, ValueError) else 500
        return visit.render("problem.html", status, is_damaged=isinstance(error, DamagedCase))


def failure(visit: Visit, error: HTTPException) -> Response:
    visit.case_name = None
    visit.problem = "There is no such page." if error.detail == "Not Found" else error.detail
    return visit.render("problem.html", error.status_code)
