"""Reads what a person attaches to a claim, and weighs the evidence of each claim that lacks a finding."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..notes import collecting, note
from ..posts.documents import SUFFIXES, read_file
from ..posts.records import Row
from ..progress import Progress
from ..report.findings import Evidence, Finding, Piece
from ..report.markup import web_address
from ..report.tally import counted
from .folder.evidence import all_evidence, parts_of, save_finding
from .folder.files import Folder

if TYPE_CHECKING:
    from ..inference.verify.finder import Finder

MOST_TYPED_CHARACTERS = 20_000


def check_given(source: str | Path | None, text: str | None, public_only: bool) -> None:
    """What can be refused without opening anything. A visitor's words never name a file of this machine."""
    if text is not None:
        if not text.strip() or web_address(text):
            raise ValueError("the passage has no words; to have an address opened, give it without a passage")
        if len(text) > MOST_TYPED_CHARACTERS:
            raise ValueError(f"a passage may have {MOST_TYPED_CHARACTERS:,} characters; attach a longer one as a file")
    elif not source:
        raise ValueError("there is nothing to attach; give a passage, an address or a file")
    elif isinstance(source, str) and web_address(source):
        return
    elif isinstance(source, str) and public_only:
        raise ValueError("an address starts with https:// or http://, and has no spaces")
    elif Path(source).suffix.lower() not in SUFFIXES:
        raise ValueError(f"“{Path(source).name}” is neither an address nor one of these files: {', '.join(SUFFIXES)}")


def read_given(source: str | Path | None, text: str | None, public_only: bool) -> list[Row]:
    """The parts to keep, each with its source as `id`. With `text`, `source` is only its origin, and is not opened."""
    from ..services.evidence.fetching import fetch_document

    check_given(source, text, public_only)
    name = str(source or "").strip()
    if text is not None:
        return [{"id": name, "title": "", "url": web_address(name) or "", "text": text.strip()}]
    try:
        if web_address(name):
            return fetch_document(name, public_only)
        name = Path(name).name
        return read_file(Path(source or ""), name)
    except ValueError as error:
        raise ValueError(f"cannot read {name}: {error}") from error


def weigh_claims(folder: Folder, device: str | None, progress: Progress) -> None:
    """A failure is only noted, or a model that cannot be had would stop all other work on the case."""
    waiting, finder = [evidence for evidence in all_evidence(folder) if evidence.finding is None], None
    for done, evidence in enumerate(waiting):
        progress("Weighing the evidence", done, len(waiting))
        try:
            finder = finder or load_finder(device)
            finding = _weigh(folder, evidence, finder, device)
        except (OSError, ValueError) as error:
            note(f"the evidence of claim {evidence.claim} is kept, but could not be weighed: {error}")
            continue
        with folder.database:
            save_finding(folder, evidence, finding)


def load_finder(device: str | None) -> Finder:
    """A `Verifier` would also load and run the model of the rating, which a case does not give."""
    from ..inference.verify.finder import Finder

    return Finder(device=device)


def _weigh(folder: Folder, evidence: Evidence, finder: Finder, device: str | None) -> Finding:
    from ..inference.verify.ratings import CONFIDENT  # loads torch

    with collecting(alone=True) as notes:
        passages = [each for piece in evidence.pieces for each in _passages(folder, piece, evidence.wording, device)]
    [found] = finder.find([{"claim": evidence.wording, "evidence": passages}])
    stances, limit = [passage["stance"] for passage in found["evidence"]], finder.config.claim_characters
    warnings = [*(line for piece in evidence.pieces for line in piece.notes), *notes.texts]
    if set(stances) == {"irrelevant"}:
        warnings.append("None of the evidence bears on the claim")
    if unread := stances.count(None):
        warnings.append(f"This leaves out {counted(unread, 'passage')}, the furthest from the claim's wording")
    if len(evidence.wording) > limit:
        warnings.append(f"Only the claim's first {limit:,} characters were read")
    confidence = found["finding_confidence"]
    return Finding(found["finding"], confidence, confidence < CONFIDENT, found["deciding_sentences"], warnings)


def _passages(folder: Folder, piece: Piece, claim: str, device: str | None) -> list[Row]:
    """As in `verify`: a typed passage whole, and of a document the ten that are nearest to the claim."""
    from ..services.evidence.opening import _searching

    parts = parts_of(folder, piece.number)
    if piece.is_typed:
        return [{"snippet": part["text"], "url": part["url"], "document": piece.name} for part in parts]
    return _searching(parts, device)(claim)
