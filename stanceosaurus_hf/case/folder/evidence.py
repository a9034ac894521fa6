"""The evidence that people attach to claims, and its findings. A piece never changes: it is only added or erased."""

import json
from dataclasses import asdict
from typing import Any

from ...notes import note
from ...posts.records import Row
from ...report.findings import Evidence, Finding, Piece
from ..identity import digest
from .files import Folder

# A piece stays with the claim that it was attached to, and counts for the one that this was merged into.
_OWNER = "(SELECT coalesce(merged_into, number) FROM claims WHERE number = evidence.claim)"
_LAST_NUMBER = "last_evidence"


def store_piece(folder: Folder, claim: int, about: Row, parts: list[Row]) -> None:
    """`about` is a `Piece` without its number. `parts` are as `read_document` gives them."""
    text = json.dumps(parts, ensure_ascii=False).encode(errors="replace").decode()
    key = digest(text)
    if known := folder.value(f"SELECT number FROM evidence WHERE digest = ? AND {_OWNER} = ?", key, claim):
        note(f"claim {claim} has this already, as evidence {known}")
        return
    folder.set(_LAST_NUMBER, number := folder.setting(_LAST_NUMBER, 0) + 1)
    row = number, claim, key, json.dumps(about), text
    folder.database.execute("INSERT INTO evidence VALUES (?, ?, ?, ?, ?)", row)
    forget_finding(folder, claim)


def parts_of(folder: Folder, piece: int) -> list[Row]:
    return json.loads(_cell(folder, "parts", piece))


def delete_piece(folder: Folder, piece: int) -> None:
    """`erase` must follow the commit."""
    forget_finding(folder, _cell(folder, _OWNER, piece))
    folder.database.execute("DELETE FROM evidence WHERE number = ?", (piece,))
    folder.set("to_erase", True)


def delete_evidence(folder: Folder, claim: int) -> None:
    forget_finding(folder, claim)
    for piece in _pieces(folder, claim):
        delete_piece(folder, piece.number)


def forget_finding(folder: Folder, claim: int) -> None:
    folder.database.execute("DELETE FROM findings WHERE claim = ?", (claim,))


def save_finding(folder: Folder, evidence: Evidence, finding: Finding) -> None:
    row = evidence.claim, evidence.wording, json.dumps(asdict(finding))
    folder.database.execute("INSERT OR REPLACE INTO findings VALUES (?, ?, ?)", row)


def evidence_of(folder: Folder, claim: int, wording: str) -> Evidence:
    """Only a finding for this very `wording` is given."""
    found = folder.value("SELECT json FROM findings WHERE claim = ? AND wording = ?", claim, wording)
    return Evidence(claim, wording, _pieces(folder, claim), found and Finding(**json.loads(found)))


def all_evidence(folder: Folder) -> list[Evidence]:
    """Of each claim that has any."""
    query = f"SELECT number, json FROM claims WHERE number IN (SELECT {_OWNER} FROM evidence) ORDER BY number"
    return [evidence_of(folder, number, json.loads(claim)["text"]) for number, claim in folder.database.execute(query)]


def _pieces(folder: Folder, claim: int) -> list[Piece]:
    rows = folder.database.execute(f"SELECT number, json FROM evidence WHERE {_OWNER} = ? ORDER BY number", (claim,))
    return [Piece(number, **json.loads(about)) for number, about in rows]


def _cell(folder: Folder, column: str, piece: int) -> Any:
    if (cell := folder.value(f"SELECT {column} FROM evidence WHERE CAST(number AS TEXT) = ?", str(piece))) is None:
        raise ValueError(f"{folder.path} has no evidence {piece}; `stanceosaurus case evidence` lists a claim's")
    return cell
