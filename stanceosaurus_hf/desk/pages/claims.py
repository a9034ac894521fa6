"""A case's claims: the list, each one's own page and charts, and editing them."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from ...case.browse.catalogue import folded
from ...case.browse.figures import add_estimates, claim_figures, ranked_claims, what_reviews_buy
from ...case.browse.suggestions import suggestions
from ...case.browse.view import Search
from ...case.folder.claims import StoredClaim, find_claim
from ...case.folder.database import reading
from ...case.folder.evidence import evidence_of
from ...case.updating import is_unfinished
from ...posts.claims import gather_claims
from ...posts.documents import MOST_MEGABYTES, SUFFIXES
from ...report.formats import CHART_FORMATS
from ...report.pictures import write_sides_chart, write_timeline_chart
from ...report.printable import printable
from ...report.sides import OPPOSED, featured_sides
from ...report.tally import counted, excerpt
from ..visit import Visit, get, post


def _list(visit: Visit) -> Response:
    words = folded(visit.query.get("words", ""))
    coming = [text for job in visit.news if job.is_active for text in job.arguments.get("texts", ())]
    with visit.browser.view() as view:
        claims = ranked_claims(view)
        paging = visit.paging([claim for claim in claims if not words or words in folded(claim.text)])
        add_estimates(view, paging.shown)
        found = suggestions(view.folder)
        return visit.render(
            "claims.html",
            paging=paging,
            claims=len(claims),
            posts=view.folder.value("SELECT count(*) FROM posts"),
            on_a_claim=view.posts_on_a_claim(),
            tally=visit.browser.session.tally(),
            sides=view.sides,
            featured=featured_sides(view.sides)[:3],
            suggestions=found and [group for group in found if group["claim"] not in coming],
            is_unfinished=is_unfinished(view.folder),
        )


def _days(visit: Visit) -> Search:
    return Search(claim=visit.number("claim"), since=visit.day("since"), until=visit.day("until"))


def claim_page(visit: Visit) -> Response:
    search, is_busy = _days(visit), any(job.is_active for job in visit.news)
    with visit.browser.view() as view:
        claim, featured = claim_figures(view, search), featured_sides(view.sides)
        return visit.render(
            "claim.html",
            claim=claim,
            search=search,
            sides=view.sides,
            featured=featured,
            printable=printable(claim) if featured == OPPOSED else None,
            gain="" if search.since or search.until else what_reviews_buy(view.state, claim.number),
            formats=CHART_FORMATS,
            evidence=evidence_of(view.folder, claim.number, claim.text),
            is_busy=is_busy,
            suffixes=SUFFIXES,
            megabytes=MOST_MEGABYTES,
            is_unfinished=is_unfinished(view.folder),
        )


def _chart(visit: Visit) -> Response:
    chart, format = visit.request.path_params["chart"], visit.request.path_params["format"]
    if chart not in ("sides", "timeline") or format not in CHART_FORMATS:
        raise HTTPException(404)
    with visit.browser.view() as view:
        claim = claim_figures(view, _days(visit))
    name = f"claim {claim.number} {chart}.{format}"
    if chart == "sides":
        return visit.download(name, lambda path: write_sides_chart([claim], featured_sides(view.sides), path))
    return visit.download(name, lambda path: write_timeline_chart(claim, claim.counted_sides(view.sides), path))


def _add(visit: Visit) -> Response:
    texts = list(dict.fromkeys(filter(None, map(str.strip, visit.field("claims").splitlines()))))
    gather_claims(texts, None)
    title = f"Adding “{excerpt(texts[0], 80)}”" if len(texts) == 1 else f"Adding {counted(len(texts), 'claim')}"
    visit.start("add_claims", title, texts=texts, exhaustive=bool(visit.field("exhaustive")))
    return visit.redirect(visit.url())


def known_claim(visit: Visit, name: str = "claim") -> StoredClaim:
    if (number := visit.number(name)) is None:
        raise ValueError("choose a claim")
    with reading(visit.folder) as folder:
        return find_claim(folder, number)


def _edit_page(visit: Visit) -> Response:
    stored = known_claim(visit)
    return visit.render("claim_edit.html", number=stored.number, wording=stored.claim.text)


def _reword(visit: Visit) -> Response:
    claim, text = known_claim(visit).number, " ".join(visit.field("text").split())
    gather_claims(text, None)
    visit.start("reword", f"Rewording claim {claim}", claim=claim, text=text)
    return visit.redirect(visit.url())


def _merge(visit: Visit) -> Response:
    claim, into = known_claim(visit).number, known_claim(visit, "into").number
    visit.start("merge", f"Merging claim {claim} into claim {into}", claim=claim, into=into)
    return visit.redirect(visit.url())


def _remove(visit: Visit) -> Response:
    claim = known_claim(visit).number
    visit.start("remove", f"Removing claim {claim}", claim=claim)
    return visit.redirect(visit.url())


CLAIM = "/cases/{case}/claims/{claim:int}"
ROUTES = [
    get("/cases/{case}", _list),
    post("/cases/{case}/claims", _add, again=_list),
    get(CLAIM, claim_page),
    get(CLAIM + "/{chart}.{format}", _chart),
    get(CLAIM + "/edit", _edit_page),
    post(CLAIM + "/reword", _reword, again=_edit_page),
    post(CLAIM + "/merge", _merge, again=_edit_page),
    post(CLAIM + "/remove", _remove, again=_edit_page),
]
