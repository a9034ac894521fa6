"""Following, cancelling and starting a case's jobs, and the report that one of them makes."""

from functools import partial

from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, Response

from ..visit import Visit, get, post
from ..work.jobs import SUGGEST
from ..work.tasks import REPORT_FILE

# The jobs that take no arguments.
_TITLES = {
    "finish": "Classifying the remaining posts",
    "recover": "Recovering the case",
    "weigh": "Weighing the evidence",
    "report": "Making the report",
    SUGGEST: "Looking for new claims",
}


def _progress(visit: Visit) -> Response:
    return visit.render("work.html", follows_work=True)


def _start(kind: str, visit: Visit) -> Response:
    visit.start(kind, _TITLES[kind])
    return visit.back(visit.url())


def _change(visit: Visit) -> Response:
    number, action = visit.request.path_params["job"], visit.field("action")
    if action == "cancel":
        visit.desk.supervisor.cancel(visit.folder, number)
    elif action == "retry":
        visit.jobs.retry(number)
        visit.desk.supervisor.wake()
    else:
        visit.jobs.dismiss(number)
    return visit.back(visit.url())


def _report(visit: Visit) -> Response:
    if not (path := visit.folder / REPORT_FILE).is_file():
        raise HTTPException(404, "There is no report at present. Make one from the case's page of claims.")
    return FileResponse(path, filename=f"{visit.case_name} report.html" if "download" in visit.query else None)


ROUTES = [
    get("/cases/{case}/work", _progress),
    post("/cases/{case}/work/{job:int}", _change),
    *(post(f"/cases/{{case}}/work/{kind}", partial(_start, kind)) for kind in _TITLES),
    get("/cases/{case}/report", _report),
]
