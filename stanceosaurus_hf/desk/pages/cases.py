"""The list of cases, and making one."""

from contextlib import suppress

from starlette.responses import Response

from ...case.folder.database import reading
from ..cases import Cases
from ..visit import Visit, case_url, get, post
from ..work.jobs import Jobs

_EXAMPLE = "Example"


def start_example(cases: Cases) -> str:
    if _EXAMPLE not in cases.paths():
        Jobs(cases.folder / cases.create(_EXAMPLE)).add("example", "Preparing the example")
    jobs = Jobs(cases.paths()[_EXAMPLE])
    for job in jobs.latest():
        if job.kind == "example":
            jobs.retry(job.number)  # if it failed, as it does without a network
    return _EXAMPLE


def _list(visit: Visit) -> Response:
    paths = visit.desk.cases.paths()
    if visit.desk.cases.is_single:
        return visit.redirect(case_url(*paths))
    cases = []
    for name, path in paths.items():
        cases.append(case := {"name": name, "url": case_url(name), "changed": ""})
        with suppress(OSError, ValueError), reading(path) as folder:  # its own page says what is wrong
            case["posts"] = folder.value("SELECT count(*) FROM posts")
            case["claims"] = folder.value("SELECT count(*) FROM claims WHERE NOT removed")
            case["changed"] = folder.value("SELECT time FROM additions ORDER BY number DESC") or ""
    return visit.render("cases.html", cases=sorted(cases, key=lambda case: case["changed"], reverse=True))


def _create(visit: Visit) -> Response:
    return visit.redirect(case_url(visit.desk.cases.create(visit.field("name")), "/add"))


def _example(visit: Visit) -> Response:
    name = start_example(visit.desk.cases)
    visit.desk.supervisor.wake()
    return visit.redirect(case_url(name))


ROUTES = [get("/", _list), post("/", _create, again=_list), post("/example", _example)]
