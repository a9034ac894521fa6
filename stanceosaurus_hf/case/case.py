"""A collection of posts, claims, predictions and reviews that lasts: the calls behind `stanceosaurus case`."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..inference.retrieval.matching import Matching
from ..notes import collecting, note
from ..posts.claims import Claim, claim_notes, gather_claims
from ..posts.corrections import correction_choices
from ..posts.files import PostFiles, check_standard_input
from ..posts.formats.streams import STANDARD_INPUT
from ..posts.records import Post, ReadOptions, Row
from ..posts.tables import GivenRows, Source, read_records, source_name
from ..posts.writers import check_outputs, output_format, write_rows
from ..progress import Progress, reporting, silent
from ..report.findings import Evidence
from ..report.formats import report_format
from ..services.reader.asking import asking_of
from ..services.reader.reader import Reader
from ..services.reader.usage import Usage
from .classify import ScorerSettings
from .columns import case_columns, keep_columns
from .folder.adding import Addition
from .folder.backup import back_up_case, back_up_reviews, recover
from .folder.claims import EVERY, MATCHED, OWN, active_claims, find_claim, merge_claim, remove_claim, reword_claim
from .folder.database import changing, locked, reading, require_case
from .folder.deleting import delete_post, erase
from .folder.evidence import delete_piece, evidence_of, parts_of, store_piece
from .folder.files import BACKUP_FOLDER, VECTORS_FILE, Folder, explaining
from .folder.posts import posts_with_id, stored_posts
from .folder.reader_answers import set_aside
from .folder.reviews import now, reviewer_name
from .overview import Overview, show_case
from .pairing import forget_posts
from .reader.rounds import ask_reader
from .results import Results
from .review.corrections import ImportedReviews, take_corrections
from .review.estimates import reviews_needed
from .review.session import Answer, Session
from .review.sheets import CANNOT_TELL, handing_out
from .review.state import ReviewState, learnt_state
from .updating import Update
from .weighing import read_given, weigh_claims
from .workers import open_workers


@dataclass
class Change:
    """What a command did to a case."""

    new_posts: int = 0
    repeats: int = 0  # rows that hold a post that the case had already
    new_claims: int = 0
    scored: int = 0  # distinct pairs that the model read
    posts: int = 0  # in the case now
    claims: int = 0
    read_as: list[str] = field(default_factory=list)  # a line for each file, with the columns that were used
    notes: list[str] = field(default_factory=list)  # show them to the user
    seconds: float = 0.0
    restored: list[str] = field(default_factory=list)  # the files that `recover` replaced
    reader: Usage | None = None


class Case:
    """Posts and claims that are kept in a folder, which the first `add` makes. Only what is new is computed.

    ```python
    case = Case("bridge")
    case.add("monday.csv", claim="The Harbour Bridge is closed.")
    case.add("tuesday.csv")
    case.review()  # a page in the browser, until Ctrl-C
    rows = case.results()
    ```
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    @property
    def vectors(self) -> Path:
        """The file that keeps the posts' sentence vectors."""
        return self.folder / VECTORS_FILE

    def add(
        self,
        posts: Any = None,
        *,
        claim: str | Sequence[str] | None = None,
        claims_file: str | Path | None = None,
        exhaustive: bool = False,
        matched: bool = False,
        restore: bool = False,
        model: str | Path | None = None,
        scheme: str | None = None,
        matcher: str | None = None,
        min_similarity: float | None = None,
        precision: str = "auto",
        device: str | None = None,
        columns: Mapping[str, str] | None = None,
        read_options: ReadOptions | None = None,
        ray_address: str | None = None,
        reader: Reader | None = None,
        progress: Progress = silent,
    ) -> Change:
        """Add posts, claims or both, and classify what is new. With neither, finish an interrupted addition.

        `posts` is a file, a list of files, or rows: a list of mappings, a DataFrame or a Dataset. Every post, now and
        later, is classified against each `claim` (those that it matches, if `matched`), and against those of
        `claims_file` that it matches (all, if `exhaustive`). In a case with no such claims, each row's own is used.
        `restore` takes back what was removed. The case remembers `model`, `scheme`, `matcher` and `min_similarity`.
        It keeps the answers of a `reader`, which is sent the most doubtful posts, but never asks it again unbidden.
        An exception from `progress` cancels it: posts that were read to the end stay, and wait for the next call.
        """
        if matcher is not None and Path(matcher).is_dir():
            matcher = str(Path(matcher).resolve())
        matching: Row = {"encoder": matcher, "min_similarity": min_similarity}
        matching = {name: value for name, value in matching.items() if value is not None}
        Matching(**matching)  # refuses a bad value before it is stored
        if posts is None and claim is None and claims_file is None:
            require_case(self.folder)
        sources = _sources(posts)
        check_standard_input([*sources, claims_file])
        for path in sources:
            if isinstance(path, str | Path) and str(path) != STANDARD_INPUT and not Path(path).exists():
                raise FileNotFoundError(f"{path} does not exist; check the name")
        claims = gather_claims(claim, claims_file)
        files = PostFiles(sources, read_options or ReadOptions(), columns or {}, needs_claims=False, keeps_claims=True)
        changing_case = self._changing(progress, restore, precision, device, ray_address, reader)
        with changing_case as (folder, addition, change, update):
            scope = MATCHED if (matched or claims_file) and not exhaustive else EVERY
            addition.add_claims(claims, scope, restore=claim is not None)
            if sources:
                own = "claim" in (columns or {}) or all(stored.scope == OWN for stored in active_claims(folder))
                addition.add_posts(reporting(files, "Reading", None, progress), with_own_claims=own)
                keep_columns(folder, addition, files, own)
                if not files.columns and len(sources) == 1:
                    note(f"{source_name(sources[0])}: there are no posts")
            update.use_matching(matching)
            if model is not None or scheme is not None:
                update.use_model(model, scheme)
        return change

    def reword(self, claim: str | int, text: str, *, progress: Progress = silent) -> Change:
        """Give a claim, named by its wording or number, a new wording. It keeps its reviews."""
        require_case(self.folder)
        [wording] = gather_claims(text, None)
        with self._changing(progress) as (folder, _, change, _):
            reword_claim(folder, find_claim(folder, claim), wording)
            note(*claim_notes([wording]))
        return change

    def merge(self, claim: str | int, into: str | int, *, progress: Progress = silent) -> Change:
        """Make two claims one, for good. `into` keeps its number and wording, and gains all that `claim` had."""
        require_case(self.folder)
        with self._changing(progress) as (folder, _, change, _):
            merge_claim(folder, find_claim(folder, claim), find_claim(folder, into))
        return change

    def attach(
        self,
        claim: str | int,
        source: str | Path | None = None,
        *,
        text: str | None = None,
        by: str | None = None,
        public_only: bool = False,
        progress: Progress = silent,
    ) -> Change:
        """Keep the words of an address or a file as a claim's evidence, and weigh all that the claim then has.

        With `text`, a typed passage, `source` only says where that is from. `by` is by default the login name.
        Set `public_only` for whatever a visitor typed.
        """
        number, person = self.evidence(claim).claim, reviewer_name(by)
        progress("Opening evidence", 0, None)
        with collecting(alone=True) as notes:  # the finding has them as warnings
            parts = read_given(source, text, public_only)
        about = {"source": parts[0]["id"], "is_typed": text is not None, "added_by": person, "added_at": now()}
        with self._changing(progress) as (folder, _, change, _):
            store_piece(folder, find_claim(folder, number).number, about | {"notes": notes.texts}, parts)
        return change

    def evidence(self, claim: str | int) -> Evidence:
        """A claim's pieces of evidence, and their finding. This loads no model."""
        with reading(self.folder) as folder:
            stored = find_claim(folder, claim)
            return evidence_of(folder, stored.number, stored.claim.text)

    def evidence_text(self, piece: int) -> list[Row]:
        """What was read, in parts that have `text`, and from a PDF `page`."""
        with reading(self.folder) as folder:
            return parts_of(folder, piece)

    def recover(self, *, progress: Progress = silent) -> Change:
        """Restore the files that are damaged or missing from the case's backup, and classify what that lacks."""
        require_case(self.folder)
        progress("Checking the files", 0, None)
        with locked(self.folder, _waiting(progress)), explaining(self.folder):
            restored = recover(self.folder)
        with self._changing(progress) as (folder, _, change, _):
            change.restored = restored
            folder.set("backed_up", "")  # which has the backup written afresh
            back_up_reviews(folder, afresh=True)
        return change

    def remove(
        self,
        *,
        claims: Sequence[str | int] = (),
        posts: Sequence[str] = (),
        readers: Sequence[str] = (),
        evidence: Sequence[int] = (),
        progress: Progress = silent,
    ) -> Change:
        """Remove claims by wording or number, and delete posts by id. Later files do not bring them back.

        The answers of `readers`, named by model, are set aside until `add` is given that reader again.
        The pieces of `evidence`, named by number, are erased, as are those of a claim that is removed.
        """
        require_case(self.folder)
        with self._changing(progress) as (folder, _, change, _):
            for piece in dict.fromkeys(_listed(evidence)):
                delete_piece(folder, piece)
            for stored in [find_claim(folder, claim) for claim in _listed(claims)]:
                remove_claim(folder, stored)
            for model in _listed(readers):
                set_aside(folder, model)
            deleted = dict(_one_post(folder, str(post_id)) for post_id in _listed(posts))
            for number in deleted:
                delete_post(folder, number)
            if self.vectors.exists():
                forget_posts(self.vectors, deleted.values())
        return change

    @contextmanager
    def _changing(
        self,
        progress: Progress,
        restore: bool = False,
        precision: str = "auto",
        device: str | None = None,
        ray_address: str | None = None,
        reader: Reader | None = None,
    ) -> Iterator[tuple[Folder, Addition, Change, Update]]:
        """The block is one transaction, after which the case is brought up to date."""
        started, change = time.monotonic(), Change()
        with (
            open_workers(ray_address, device) as workers,
            collecting() as notes,
            asking_of(reader, progress) as asking,
            changing(self.folder, _waiting(progress)) as folder,
        ):
            settings = ScorerSettings(**folder.setting("model", {}), precision=precision, device=device)
            update = Update(folder, settings, progress, self.vectors, workers)
            with folder.database:
                addition = Addition(folder, restore)
                yield folder, addition, change, update
                folder.revise()
            (erase if folder.setting("to_erase") else back_up_case)(folder)
            update.run()
            weigh_claims(folder, device, progress)
            if asking is not None:
                ask_reader(folder, asking)
                change.reader = asking.usage
            change.posts = folder.value("SELECT count(*) FROM posts")
            change.claims = folder.value("SELECT count(*) FROM claims WHERE NOT removed")
        change.new_posts, change.repeats = addition.arrivals.new, addition.arrivals.repeats
        change.new_claims, change.scored = len(addition.new_claims), update.scored
        change.read_as, change.notes, change.seconds = notes.read_as, notes.texts, time.monotonic() - started

    def review(
        self, corrections: Any = None, *, claim: str | int | None = None, port: int = 0, reviewer: str | None = None
    ) -> ImportedReviews | None:
        """Take the `corrected_stance` of a file or of rows, or with neither open the review page until Ctrl-C.

        A row names its post by `id` or `text`, and its `claim` where the post has several. It is its `reviewer`'s, or
        else this one's, who is by default the login name. The page offers the posts of `claim` alone if that is given.
        """
        if corrections is None:
            from ..desk.server import review_in_browser  # the one import from a higher layer

            review_in_browser(self.folder, claim, port, reviewer)
            return None
        source = corrections if isinstance(corrections, str | Path) else _given_rows(corrections)
        with reading(self.folder) as folder, collecting() as notes:
            saved, known = take_corrections(folder, read_records(source), source_name(source), reviewer)
        return ImportedReviews(saved, known, notes.texts)

    def to_review(
        self,
        count: int = 100,
        *,
        claim: str | int | None = None,
        reviewer: str | None = None,
        overlap: bool = False,
        disputed: bool = False,
        output: str | Path | None = None,
    ) -> list[Row]:
        """The next posts, which nobody else gets for a week. Fill in each `corrected_stance`, for `review`.

        With `overlap` they are posts that others have had, and with `disputed` posts to settle. If there are any, they
        are written to `output`, a new file.
        """
        if output is not None:
            output_format(output)
            if Path(output).exists():
                raise FileExistsError(f"{output} exists, and may hold reviews; write to another name")
        with (
            reading(self.folder) as folder,
            handing_out(folder, count, _number(folder, claim), reviewer, overlap, disputed) as rows,
        ):
            if rows and output is not None:
                write_rows(output, rows, choices=correction_choices(folder.setting("labels", []), CANNOT_TELL))
        return rows

    def undo(self, *, reviewer: str | None = None, claim: str | int | None = None) -> Answer | None:
        """Take back this reviewer's own last answer, under `claim` if that is given. The log keeps both."""
        with reading(self.folder) as folder:
            number = _number(folder, claim)
        return Session(self.folder).undo(reviewer_name(reviewer), claim=number)

    def reviews(self) -> list[Row]:
        """The whole log, oldest first: who answered what, when, about which words, and whether it still stands."""
        return Session(self.folder).log()

    def reviews_needed(self, margin: float | None = None, *, claim: str | int | None = None) -> int:
        """About how many more reviews bring the counts within `margin` posts either way, or give a first estimate."""
        with reading(self.folder) as folder:
            return reviews_needed(ReviewState(folder), margin, _number(folder, claim))

    def results(self) -> list[Row]:
        """The rows of `case show`. `stance` is the person's label where `reviewed` is true."""
        with reading(self.folder) as folder:
            results = Results(folder, learnt_state(folder))
            columns = case_columns(results)
            return [columns.cells(post, row) for post, row, _ in results]

    def show(
        self,
        output: str | Path | None = None,
        report: str | Path | None = None,
        *,
        first_rows: int = 0,
        progress: Progress = silent,
    ) -> Overview:
        """The case's counts, estimates and gain from learning. Writes the rows to `output` and a page to `report`."""
        started = time.monotonic()
        require_case(self.folder)
        if output is not None:
            output_format(output)
        check_outputs([output, report], [*self.folder.glob("*.sqlite*"), *self.folder.glob(f"{BACKUP_FOLDER}/*")])
        if report is not None:
            report_format(report)
        with reading(self.folder) as folder:
            overview = show_case(folder, output, report, first_rows, progress)
        overview.summary.seconds = time.monotonic() - started
        return overview

    def posts(self) -> Iterator[Post]:
        """Each post once, with its `parent_text`. This loads no model."""
        with reading(self.folder) as folder:
            yield from (post for _, post in stored_posts(folder))

    def claims(self) -> list[Claim]:
        return list(self.numbered_claims().values())

    def numbered_claims(self) -> dict[int, Claim]:
        """A claim has its number for life, and no other claim ever gets it."""
        with reading(self.folder) as folder:
            return {stored.number: stored.claim for stored in active_claims(folder)}


def _waiting(progress: Progress) -> Callable[[], None]:
    return lambda: progress("Waiting for another command", 0, None)


def _number(folder: Folder, claim: str | int | None) -> int | None:
    return None if claim is None else find_claim(folder, claim).number


def _listed(given: Any) -> Sequence[Any]:
    return [given] if isinstance(given, str | int) else given


def _one_post(folder: Folder, post_id: str) -> tuple[int, Post]:
    """`post-N`, as the message offers, tells apart the posts that share an id."""
    found = posts_with_id(folder, post_id)
    if not found:
        raise ValueError(f"{folder.path} has no post with the id {post_id!r}; see the id column of `case show`")
    if len(found) > 1:
        choices = "; ".join(f"post-{number} for {post.fields['text'][:40]!r}" for number, post in found[:10])
        raise ValueError(f"{len(found)} posts have the id {post_id!r}; give {choices}")
    return found[0]


def _given_rows(given: Any) -> GivenRows:
    from ..modeling.rows import as_rows  # loads transformers

    return GivenRows(as_rows(given, ("text",))[0])


def _sources(posts: Any) -> list[Source]:
    posts = [] if posts is None else [posts] if isinstance(posts, str | Path) else posts
    if isinstance(posts, Iterator):
        posts = list(posts)
    are_files = isinstance(posts, list | tuple) and all(isinstance(path, str | Path) for path in posts)
    return list(posts) if are_files else [_given_rows(posts)]
