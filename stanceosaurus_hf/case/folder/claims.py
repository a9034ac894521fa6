"""A case's claims. Each keeps its number and its reviews for life, through rewording, removal and merging."""

import json
from dataclasses import asdict, dataclass, replace

from ...posts.claims import Claim, wording_key
from ..identity import digest
from .evidence import delete_evidence, evidence_of, forget_finding
from .files import Folder

# Which posts a claim is paired with, narrowest first: those that name it, those that match it, or all.
OWN, MATCHED, EVERY = SCOPES = ("own", "matched", "every")
_DETAILS = ("id", "rating", "url")


@dataclass(frozen=True)
class StoredClaim:
    number: int
    identity: bytes
    scope: str
    removed: bool
    claim: Claim


def _select(folder: Folder, condition: str, *parameters: object) -> list[StoredClaim]:
    rows = folder.database.execute(
        f"SELECT number, identity, scope, removed, json FROM claims WHERE {condition} ORDER BY number", parameters
    )
    return [StoredClaim(*row[:4], claim=Claim(**json.loads(row[4]))) for row in rows]  # type: ignore[misc]


def active_claims(folder: Folder) -> list[StoredClaim]:
    return _select(folder, "NOT removed")


def claim_by_wording(folder: Folder, text: str) -> StoredClaim | None:
    """The claim that has this wording, or once had it. Format 1 kept claims apart that differ only in typography."""
    named = "number = (SELECT claim FROM wordings WHERE text IN (?1, ?2) ORDER BY text != ?1)"
    return next(iter(_select(folder, named, text, wording_key(text))), None)


def claim_of_pair(folder: Folder, post: int, claim: int) -> StoredClaim | None:
    return next(
        iter(_select(folder, "number = (SELECT claim FROM pairs WHERE post = ? AND claim = ?)", post, claim)), None
    )


def claim_numbers(folder: Folder) -> dict[bytes, int]:
    """By the identity under which it was reviewed, each claim's number, or that of the claim it was merged into."""
    return dict(folder.database.execute("SELECT identity, coalesce(merged_into, number) FROM claims"))


def find_claim(folder: Folder, wanted: str | int) -> StoredClaim:
    """By its number, or by its wording."""
    text = str(wanted).strip()
    found = next(iter(_select(folder, "CAST(number AS TEXT) = ?", text)), None) or claim_by_wording(folder, text)
    if found is not None and (into := folder.value("SELECT merged_into FROM claims WHERE number = ?", found.number)):
        raise ValueError(f"claim {found.number} was merged into claim {into}")
    if found is None or found.removed:
        raise ValueError(f"{folder.path} has no claim {text!r}; `stanceosaurus case claims` lists those that it has")
    return found


def store_claim(folder: Folder, claim: Claim, scope: str, restore: bool) -> tuple[StoredClaim, bool]:
    """The claim as it is stored, and whether the case gained it. A removed one stays so, unless `restore`."""
    known = claim_by_wording(folder, claim.text)
    if known is None:
        row = digest(claim.text), scope, json.dumps(asdict(claim))
        number = folder.database.execute("INSERT INTO claims VALUES (NULL, ?, ?, 0, ?, NULL)", row).lastrowid
        assert number is not None
        _add_wordings(folder, number, claim)
        _find_its_posts(folder, number, scope)
        return StoredClaim(number, row[0], scope, False, claim), True
    if known.removed and not restore:
        return known, False
    details = {name: getattr(claim, name) for name in _DETAILS if getattr(claim, name)}
    widest = max(known.scope, scope, key=SCOPES.index)
    stored = replace(known, scope=widest, removed=False, claim=replace(known.claim, **details))
    _save(folder, stored)
    if known.removed or widest != known.scope:
        _find_its_posts(folder, known.number, widest)
        _pair_again(folder, known.number)
    return stored, bool(known.removed)


def reword_claim(folder: Folder, stored: StoredClaim, wording: Claim) -> None:
    other = claim_by_wording(folder, wording.text)
    if other is not None and other.number != stored.number:
        raise ValueError(f"claim {other.number} has or had the wording {wording.text!r}; choose another")
    if wording.text != stored.claim.text:
        folder.database.execute("UPDATE pairs SET score = NULL WHERE claim = ?", (stored.number,))
        _pair_again(folder, stored.number)
        if stored.scope == MATCHED:
            _find_its_posts(folder, stored.number, MATCHED)
    claim = replace(stored.claim, text=wording.text, headline=wording.headline, warning=wording.warning)
    _save(folder, replace(stored, claim=claim))
    _add_wordings(folder, stored.number, claim)


def remove_claim(folder: Folder, stored: StoredClaim) -> None:
    """Its evidence goes for good, so `erase` may have to follow the commit."""
    _save(folder, replace(stored, removed=True))
    delete_evidence(folder, stored.number)
    if stored.scope == MATCHED:  # it may have kept other claims from a post's candidates
        _pair_again(folder, stored.number)
    folder.database.execute("DELETE FROM pairs WHERE claim = ?", (stored.number,))


def merge_claim(folder: Folder, stored: StoredClaim, into: StoredClaim) -> None:
    """Its posts keep their lots, so that what was sampled under either claim counts for the one that stays."""
    if stored.number == into.number:
        raise ValueError(f"both are claim {into.number}; give two different claims")
    _pair_again(folder, stored.number)
    if evidence_of(folder, stored.number, stored.claim.text).pieces:
        forget_finding(folder, into.number)
    for statement in (
        "INSERT OR IGNORE INTO lots SELECT post, ?2, addition, lot, stratum FROM lots WHERE claim = ?1",
        "INSERT OR IGNORE INTO own_claims SELECT post, ?2 FROM own_claims WHERE claim = ?1",
        "UPDATE wordings SET claim = ?2 WHERE claim = ?1",
        "UPDATE claims SET merged_into = ?2 WHERE ?1 IN (number, merged_into)",
    ):
        folder.database.execute(statement, (stored.number, into.number))
    remove_claim(folder, stored)
    details = {name: getattr(into.claim, name) or getattr(stored.claim, name) for name in _DETAILS}
    store_claim(folder, replace(into.claim, **details), stored.scope, restore=False)


def pair_all_again(folder: Folder) -> None:
    """With the claims that each post has, and those that are for every post. Nothing is matched."""
    folder.set("all_unpaired", True)


def _find_its_posts(folder: Folder, number: int, scope: str) -> None:
    if scope == EVERY:
        pair_all_again(folder)
    elif scope == MATCHED:
        folder.database.execute("INSERT OR IGNORE INTO claims_to_match VALUES (?)", (number,))


def _pair_again(folder: Folder, number: int) -> None:
    """The posts that are or were paired with the claim."""
    for table in ("pairs", "lots", "own_claims"):
        query = f"SELECT post FROM {table} CROSS JOIN posts ON number = post WHERE claim = ?"
        folder.database.execute(f"INSERT OR IGNORE INTO unpaired {query}", (number,))


def _save(folder: Folder, stored: StoredClaim) -> None:
    row = stored.scope, stored.removed, json.dumps(asdict(stored.claim)), stored.number
    folder.database.execute("UPDATE claims SET scope = ?, removed = ?, json = ? WHERE number = ?", row)


def _add_wordings(folder: Folder, number: int, claim: Claim) -> None:
    wordings = [(wording_key(text), number) for text in (claim.text, claim.headline) if text]
    folder.database.executemany("INSERT OR IGNORE INTO wordings VALUES (?, ?)", wordings)
