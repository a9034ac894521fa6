"""Getting posts into a case: uploads, each seen before it is added, and collecting."""

from pathlib import Path

from starlette.datastructures import UploadFile
from starlette.responses import Response

from ...case.browse.preview import ROWS_READ, Preview, preview_file
from ...posts.records import DATE_ORDERS, FORMATS, ReadOptions, Row
from ...report.tally import excerpt
from ...services.service import secret_from
from ..visit import Visit, get, post
from ..wording import ROLES, for_the_desk
from ..work.tasks import collection_request
from ..work.uploads import MOST_UPLOADS, UPLOAD_MEGABYTES, Uploads

_OPTIONS = ("format", "encoding", "delimiter", "sheet", "date_order")
_NO_COLUMN = "\u2205"  # an empty choice leaves the role to the reader
# By network, what the server's environment must hold.
_NETWORKS = {"bluesky": ("BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD"), "mastodon": ("MASTODON_SERVER",)}
_INTERVALS = {1: "Every hour", 6: "Every 6 hours", 24: "Every day"}
_MOST_COLLECTED, _MOST_QUERIES = 50_000, 50


def _unseen(visit: Visit) -> dict[str, Path]:
    """The uploads that are not being added."""
    queued = {job.arguments.get("token") for job in visit.jobs.active()}
    return {token: path for token, path in Uploads(visit.folder).waiting().items() if token not in queued}


def _missing(network: str) -> list[str]:
    return [variable for variable in _NETWORKS[network] if not secret_from(variable)]


def _page(visit: Visit) -> Response:
    return visit.render(
        "add.html",
        uploads=_unseen(visit),
        megabytes=UPLOAD_MEGABYTES,
        most_uploads=MOST_UPLOADS,
        missing={network: _missing(network) for network in _NETWORKS},
        intervals=_INTERVALS,
        reader=visit.desk.supervisor.reader,
        about_reader=_about_reader(visit),
        most_collected=_MOST_COLLECTED,
    )


def _about_reader(visit: Visit) -> list[str]:
    if visit.desk.supervisor.reader is None or not (state := visit.browser.session.state()).reader.by_index:
        return []
    return [for_the_desk(str(each)) for each in (state.reader_agreement(), *state.lessons)]


def _ask_reader(visit: Visit) -> Response:
    if (reader := visit.desk.supervisor.reader) is None:
        raise ValueError("this desk has no second reader")
    if not 0 < (budget := visit.number("budget") or 0) <= reader.budget:
        raise ValueError(f"ask about 1 to {reader.budget:,} posts")
    visit.start("ask_reader", f"Asking {reader.model}", reader=str(reader), budget=budget)
    return visit.redirect(visit.url("/add"))


def _upload(visit: Visit) -> Response:
    uploads = Uploads(visit.folder)
    files = [file for file in visit.form.getlist("files") if isinstance(file, UploadFile) and file.filename]
    if not files:
        raise ValueError("choose a file first")
    tokens, refusals = [], []
    for file in files:
        try:
            tokens.append(uploads.save(str(file.filename), file.file))
        except ValueError as error:
            refusals.append(str(error))
    if refusals:
        raise ValueError(". ".join(dict.fromkeys(refusals)))
    return visit.redirect(visit.url(f"/uploads/{tokens[0]}"))


def _reading(visit: Visit) -> tuple[dict[str, str], dict[str, str]]:
    """The options and the columns that the visitor has chosen."""
    given = {name: value for name, value in (visit.form or visit.query).items() if value and isinstance(value, str)}
    columns = {role: given[role] for role in ROLES if role in given}
    options = {name: given[name] for name in _OPTIONS if name in given}
    return options, {role: "" if name == _NO_COLUMN else name for role, name in columns.items()}


def _previewed(visit: Visit) -> tuple[Path, Preview]:
    path, (options, columns) = Uploads(visit.folder).file(visit.request.path_params["token"]), _reading(visit)
    preview = preview_file(path, ReadOptions(**options), columns)  # type: ignore[arg-type]
    lines = [preview.read_as.partition(": ")[0], preview.problem, *preview.notes]
    preview.read_as, preview.problem, *preview.notes = (for_the_desk(line, path.parent) for line in lines)
    return path, preview


def _preview_page(visit: Visit) -> Response:
    path, preview = _previewed(visit)
    choices: Row = {"roles": ROLES, "no_column": _NO_COLUMN, "formats": FORMATS, "date_orders": DATE_ORDERS}
    others = len(_unseen(visit).keys() - {path.parent.name})
    return visit.render("upload.html", path=path, preview=preview, rows_read=ROWS_READ, others=others, **choices)


def _add(visit: Visit) -> Response:
    path, preview = _previewed(visit)
    if preview.problem:
        return _preview_page(visit)
    options, columns = _reading(visit)
    visit.start("add_upload", f"Adding {path.name}", token=path.parent.name, columns=columns, options=options)
    return _on_to_the_next(visit, visit.url())


def _discard(visit: Visit) -> Response:
    if (token := visit.request.path_params["token"]) in _unseen(visit):
        Uploads(visit.folder).discard(token)
    return _on_to_the_next(visit, visit.url("/add"))


def _on_to_the_next(visit: Visit, otherwise: str) -> Response:
    return visit.back(next((visit.url(f"/uploads/{token}") for token in _unseen(visit)), otherwise))


def _collect(visit: Visit) -> Response:
    network, hours, most = visit.field("network"), visit.number("hours"), visit.number("most_posts") or 0
    queries = list(
        dict.fromkeys(" ".join(line.split()) for line in visit.field("queries").splitlines() if line.strip())
    )
    if network not in _NETWORKS or _missing(network) or hours not in (None, *_INTERVALS):
        raise ValueError("choose a network that is connected, and how often to collect")
    if not 0 < len(queries) <= _MOST_QUERIES:
        raise ValueError(f"give 1 to {_MOST_QUERIES} searches, one on each line")
    if not len(queries) <= most <= _MOST_COLLECTED:
        raise ValueError(f"ask for {len(queries)} to {_MOST_COLLECTED:,} posts")
    since = visit.day("since")
    asked: Row = {"network": network, "queries": queries, "since": since and f"{since}T00:00:00Z", "most_posts": most}
    if network != "bluesky":  # which takes any search, and whose client is so slow to import that pages would wait
        collection_request(**asked).check()
    title = f"Collecting “{excerpt('”, “'.join(queries), 80)}” from {network.capitalize()}"
    if hours:
        visit.jobs.schedule(title, visit.person or "", hours, **asked)
    visit.start("collect", title, **asked)
    return visit.redirect(visit.url("/add"))


def _unschedule(visit: Visit) -> Response:
    visit.jobs.unschedule(visit.request.path_params["schedule"])
    return visit.redirect(visit.url("/add"), "That search will not be repeated.")


ROUTES = [
    get("/cases/{case}/add", _page),
    post("/cases/{case}/uploads", _upload, again=_page, max_bytes=UPLOAD_MEGABYTES << 20),
    get("/cases/{case}/uploads/{token}", _preview_page),
    post("/cases/{case}/uploads/{token}", _add),
    post("/cases/{case}/uploads/{token}/discard", _discard),
    post("/cases/{case}/reader", _ask_reader, again=_page),
    post("/cases/{case}/collect", _collect, again=_page),
    post("/cases/{case}/schedules/{schedule:int}/stop", _unschedule),
]
