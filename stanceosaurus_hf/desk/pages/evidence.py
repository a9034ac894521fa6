"""Attaching evidence to a claim, reading the case's copy of it, and taking it off."""

from io import BytesIO
from pathlib import Path

from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.responses import Response

from ...case.case import Case
from ...case.weighing import check_given
from ...posts.documents import MOST_MEGABYTES
from ...report.findings import Piece
from ..visit import Visit, get, post
from ..work.uploads import EvidenceUploads
from .claims import CLAIM, claim_page, known_claim


def _attach(visit: Visit) -> Response:
    claim, uploads, token = known_claim(visit).number, EvidenceUploads(visit.folder), None
    address, text, file = visit.field("address").strip(), visit.field("text").strip() or None, visit.form.get("file")
    if isinstance(file, UploadFile) and file.filename:
        if address or text:
            raise ValueError("attach the document by itself, and then the address or the passage")
        check_given(Path(file.filename), None, public_only=True)
        token = uploads.save(file.filename, file.file)
    else:
        check_given(address, text, public_only=True)
        if text:  # which must not be among the job's arguments, since they outlast the evidence
            token = uploads.save("passage", BytesIO(text.replace("\r\n", "\n").encode(errors="replace")))
    given = {"address": address, "token": token, "is_typed": bool(text), "by": visit.person}
    visit.start("attach", f"Attaching evidence to claim {claim}", claim=claim, **given)
    return visit.redirect(visit.url(f"/claims/{claim}"))


def _piece(visit: Visit) -> tuple[int, Piece]:
    evidence = Case(visit.folder).evidence(known_claim(visit).number)
    for piece in evidence.pieces:
        if piece.number == visit.number("piece"):
            return evidence.claim, piece
    raise HTTPException(404, "The claim has no such evidence. Someone may have taken it off.")


def _copy(visit: Visit) -> Response:
    claim, piece = _piece(visit)
    return visit.render("evidence.html", claim=claim, piece=piece, kept=Case(visit.folder).evidence_text(piece.number))


def _detach(visit: Visit) -> Response:
    claim, piece = _piece(visit)
    visit.start("detach", f"Taking evidence off claim {claim}", claim=claim, piece=piece.number)
    return visit.redirect(visit.url(f"/claims/{claim}"))


ROUTES = [
    post(CLAIM + "/evidence", _attach, again=claim_page, max_bytes=(MOST_MEGABYTES + 1) << 20),
    get(CLAIM + "/evidence/{piece:int}", _copy),
    post(CLAIM + "/evidence/{piece:int}/remove", _detach),
]
