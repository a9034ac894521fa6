"""What each kind of job does, through the calls of the command line. Any of them may be cut short and run again."""

import json
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from ...case.browse.suggestions import find_suggestions
from ...case.case import Case, Change
from ...case.folder.database import reading
from ...case.folder.evidence import all_evidence
from ...case.folder.files import CACHE_FOLDER
from ...notes import note
from ...posts.records import ReadOptions, Row
from ...progress import Progress
from ...report.tally import counted
from ...resources import shipped
from ...services.collectors.collecting import Request, collected
from ...services.collectors.collection import Limits
from ...services.collectors.network import Filters
from ...services.reader.reader import Reader
from ..cases import own_folder
from .uploads import EvidenceUploads, Uploads

REPORT_FILE = Path(CACHE_FOLDER, "report.html")  # deleting a post empties that folder


@dataclass(frozen=True)
class Work:
    case: Case
    progress: Progress
    is_resumed: bool
    reader: Reader | None = None

    def has(self, claim: int) -> bool:
        """False only where an earlier start got as far as removing or merging it."""
        return not self.is_resumed or claim in self.case.numbered_claims()

    def added(self, change: Change) -> str:
        if self.is_resumed and not change.new_posts:  # an earlier start may have stored them
            return f"Finished after an interruption. The case has {counted(change.posts, 'post')}."
        known = f"; the case had {change.repeats:,} already" if change.repeats else ""
        return f"Added {counted(change.new_posts, 'post')}{known}."


def add_upload(work: Work, token: str, columns: dict[str, str], options: Row) -> str:
    uploads = Uploads(work.case.folder)
    path = uploads.file(token)
    with chdir(path.parent):  # results then name the file, and not where the desk kept it
        change = work.case.add(path.name, columns=columns, read_options=ReadOptions(**options), progress=work.progress)
    uploads.discard(token)
    return work.added(change)


def collection_request(network: str, queries: list[str], since: str | None, most_posts: int) -> Request:
    """The server is never the visitor's to name, since the desk's token would go to it."""
    return Request(network, queries, filters=Filters(since), limits=Limits(posts=most_posts))


def collect(work: Work, **asked: Any) -> str:
    journal = own_folder(work.case.folder) / f"{sha256(json.dumps(asked).encode()).hexdigest()[:16]}.collecting"
    if not work.is_resumed:  # or one run that failed would keep its schedule from the newer posts
        journal.unlink(missing_ok=True)
    request = collection_request(**asked)
    with collected(request, journal, lambda posts: work.progress("Collecting", posts, None)) as collection:
        note(*collection.account())
        if not collection.posts:
            return "The search found no posts."
        return work.added(work.case.add(list(collection.rows()), progress=work.progress))


def add_claims(work: Work, texts: list[str], exhaustive: bool) -> str:
    change = work.case.add(claim=texts, matched=not exhaustive, progress=work.progress)
    return "Added the claims." if work.is_resumed else f"Added {counted(change.new_claims, 'claim')}."


def reword(work: Work, claim: int, text: str) -> str:
    work.case.reword(claim, text, progress=work.progress)
    return f"Reworded claim {claim}. Its reviews are kept."


def merge(work: Work, claim: int, into: int) -> str:
    if work.has(claim):
        work.case.merge(claim, into, progress=work.progress)
    else:
        finish(work)
    return f"Claim {into} now has the posts and reviews of claim {claim}."


def remove(work: Work, claim: int) -> str:
    work.case.remove(claims=[claim] if work.has(claim) else [], progress=work.progress)
    return f"Removed claim {claim}. Adding its wording again brings it back, with its reviews."


def attach(work: Work, claim: int, address: str, token: str | None, is_typed: bool, by: str | None) -> str:
    uploads = EvidenceUploads(work.case.folder)
    file = uploads.file(token) if token else None
    source, text = (address, file.read_text("utf-8")) if file and is_typed else (file or address, None)
    work.case.attach(claim, source, text=text, by=by, public_only=True, progress=work.progress)
    uploads.discard(token or "")
    return f"Attached the evidence to claim {claim}."


def detach(work: Work, claim: int, piece: int) -> str:
    is_left = not work.is_resumed or any(each.number == piece for each in work.case.evidence(claim).pieces)
    work.case.remove(evidence=[piece] * is_left, progress=work.progress)
    return f"Took the evidence off claim {claim}, and erased its text."


def weigh(work: Work) -> str:
    finish(work)
    with reading(work.case.folder) as folder:
        if not all(evidence.finding for evidence in all_evidence(folder)):
            raise ValueError("some evidence still has no finding")
    return "Weighed the evidence."


def finish(work: Work) -> str:
    work.case.add(progress=work.progress)
    return "Every post has been classified."


def ask_reader(work: Work, reader: str, budget: int) -> str:
    """`reader` is the model and the place that the person agreed to."""
    if work.reader is None or str(work.reader) != reader:
        raise ValueError(f"the desk no longer has the reader {reader}, so nothing was sent")
    change = work.case.add(reader=replace(work.reader, budget=min(budget, work.reader.budget)), progress=work.progress)
    return str(change.reader)


def recover(work: Work) -> str:
    work.case.recover(progress=work.progress)
    return "Recovered the case from its backup."


def report(work: Work) -> str:
    work.case.show(report=work.case.folder / REPORT_FILE, progress=work.progress)
    return "The report is ready."


def suggest(work: Work) -> str:
    return f"Found {counted(find_suggestions(work.case.folder, work.progress), 'claim')} among the unmatched posts."


def example(work: Work) -> str:
    """Two additions, so that the later posts are new, but one round of classifying."""
    with chdir(shipped("examples")):
        work.case.add("monday.csv", progress=work.progress)
        work.case.add(["tuesday.csv", "wednesday.csv"], claims_file="claims.txt", progress=work.progress)
    return "The example is ready. Its posts are model-written, and its city is made up."


TASKS: dict[str, Callable[..., str]] = {
    task.__name__: task
    for task in (
        add_upload, collect, add_claims, reword, merge, remove, finish, ask_reader, recover, report, suggest, example,
        attach, detach, weigh,
    )
}  # fmt: skip
