"""`stanceosaurus case`: posts, claims and reviews that are kept from day to day."""

from __future__ import annotations

import argparse
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...notes import collecting, note
from ...report.tally import counted, excerpt
from ...terminal import one_line
from ..classifying import (
    add_claim_arguments,
    add_matching_arguments,
    add_model_arguments,
    add_output_arguments,
    add_quiet_argument,
)
from ..reader import add_reader_arguments, reader_from
from ..reading import POSTS_HELP, add_reading_arguments, reading_settings
from ..summaries import (
    note_warnings,
    plain_console,
    plain_table,
    plain_text,
    print_findings,
    print_summary,
    print_written,
    showing_progress,
)

if TYPE_CHECKING:
    from ...case.case import Case, Change
    from ...case.overview import Overview

_CLAIM_HELP = "its wording, or its number in `case claims`"
_ESTIMATES_SHOWN = 20
_ADD_OPTIONS = ("claim", "exhaustive", "restore", "model", "scheme", "matcher", "min_similarity", "precision", "device")


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "case",
        help="keep posts from day to day, review their labels, and get counts that can be printed",
        description="A case is a folder of posts, claims, predictions and reviews. It counts each post once, computes "
        "only what is new, and learns from your reviews.",
    )
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(run: Any, name: str, help: str, more: str = "") -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=help, description=f"{help[0].upper()}{help[1:]}. {more}")
        parser.add_argument("case", metavar="CASE", help="the case's folder")
        add_quiet_argument(parser)
        parser.set_defaults(run=run)
        return parser

    add = action(_add, "add", "add posts or claims", "The folder is made on first use. With neither, resume.")
    add.add_argument("posts", metavar="POSTS", nargs="*", help=POSTS_HELP)
    add_claim_arguments(add)
    add.add_argument("--restore", action="store_true", help="take back the posts and claims that you had removed")
    add_model_arguments(add, default=None)
    add_matching_arguments(add)
    add_reader_arguments(add)
    add_reading_arguments(add)

    review = action(_review, "review", "label posts yourself, on a page in the browser or in a spreadsheet")
    sheets = review.add_mutually_exclusive_group()
    sheets.add_argument("--from", dest="source", metavar="FILE", help="take the corrected_stance column of this file")
    sheets.add_argument(
        "--to", metavar="FILE", help="write the next posts to a new spreadsheet; others get other posts"
    )
    sheets.add_argument("--undo", action="store_true", help="take back your own last answer")
    sheets.add_argument(
        "--log", metavar="FILE", help="write who answered what, when and about which words, to a new file"
    )
    review.add_argument(
        "--reviewer", metavar="NAME", help="who answers, where a row does not say (default: the login name)"
    )
    review.add_argument("--count", type=int, default=100, help="how many posts --to writes (default: 100)")
    others = review.add_mutually_exclusive_group()
    others.add_argument(
        "--overlap", action="store_true", help="with --to: posts that others have had, to measure agreement"
    )
    others.add_argument(
        "--disputed", action="store_true", help="with --to: the disputed posts, which that sheet settles"
    )
    review.add_argument("--claim", help=f"review only this claim's posts: {_CLAIM_HELP}")
    review.add_argument("--port", type=int, default=0, help="default: any free one")
    review.add_argument("--no-browser", action="store_true", help="only print the page's address")

    show = action(_show, "show", "print the counts, and write the results or a report")
    add_output_arguments(show)
    show.add_argument("--margin", type=int, metavar="POSTS", help="say how many more reviews bring counts this close")
    action(_claims, "claims", "list the claims, with their numbers")

    reword = action(_reword, "reword", "change a claim's wording", "It keeps its reviews, so keep its meaning.")
    reword.add_argument("claim", metavar="CLAIM", help=_CLAIM_HELP)
    reword.add_argument("text", metavar="TEXT", help="the new wording")

    merge = action(_merge, "merge", "make two claims one, for good", "The reviews of both are kept.")
    merge.add_argument("claim", metavar="CLAIM", help=f"the claim that goes: {_CLAIM_HELP}")
    merge.add_argument("into", metavar="INTO", help="the claim that stays")

    evidence = action(_evidence, "evidence", "attach evidence to a claim, or take it off, and print what it says")
    evidence.add_argument("claim", metavar="CLAIM", help=_CLAIM_HELP)
    evidence.add_argument("source", metavar="SOURCE", nargs="?", help="an address, PDF, Word file, saved page or text")
    instead = evidence.add_mutually_exclusive_group()
    instead.add_argument("--text", help="a passage; SOURCE then only says where it is from")
    instead.add_argument("--read", type=int, metavar="NUMBER", help="print the text that the case keeps of this piece")
    instead.add_argument("--remove", type=int, metavar="NUMBER", help="take this piece off, and erase its text")
    evidence.add_argument("--by", metavar="NAME", help="who attaches it (default: the login name)")

    action(_recover, "recover", "restore a damaged or missing file from the case's own backup")

    remove = action(
        _remove,
        "remove",
        "remove claims or delete posts",
        "Later files do not bring them back. A claim's evidence is erased.",
    )
    remove.add_argument("--claim", action="append", default=[], help=f"{_CLAIM_HELP} (repeatable)")
    remove.add_argument("--post", metavar="ID", action="extend", nargs="+", default=[], help="as `case show` has it")
    remove.add_argument("--reader", metavar="MODEL", action="append", default=[], help="set its answers aside")


def _open(args: argparse.Namespace) -> Case:
    from ...case.case import Case

    return Case(args.case)


def _add(args: argparse.Namespace) -> None:
    read_options, columns = reading_settings(args)
    with showing_progress(args.quiet) as progress:
        change = _open(args).add(
            args.posts or None,
            claims_file=args.claims,
            columns=columns,
            read_options=read_options,
            ray_address=args.ray,
            reader=reader_from(args),
            progress=progress,
            **{name: getattr(args, name) for name in _ADD_OPTIONS},
        )
    print_addition(change)


def print_addition(change: Change) -> None:
    known = f"; {counted(change.repeats, 'row')} repeated a known post" if change.repeats else ""
    print(f"Added {counted(change.new_posts, 'post')} and {counted(change.new_claims, 'claim')}{known}")
    _print_change(change)


def _print_change(change: Change) -> None:
    print(f"Classified {counted(change.scored, 'pair')} of post and claim, in {change.seconds:.1f} s")
    print(f"The case has {counted(change.posts, 'post')} and {counted(change.claims, 'claim')}")
    if change.reader:
        print(one_line(str(change.reader)))
    if not change.claims:
        note("there are no claims to classify against; add them with --claim or --claims")


def _review(args: argparse.Namespace) -> None:
    case = _open(args)
    if (args.overlap or args.disputed) and not args.to:
        raise ValueError("--overlap and --disputed choose the posts of a sheet; give --to")
    if args.to or args.undo or args.log:
        (_write_sheet if args.to else _undo if args.undo else _write_log)(case, args)
        return
    if args.source:
        imported = case.review(args.source, reviewer=args.reviewer)
        assert imported is not None
        print(
            f"Saved {counted(imported.saved, 'review')}"
            + f"; the case had {imported.known:,} already" * bool(imported.known)
        )
    else:
        from ...desk.server import review_in_browser

        review_in_browser(case.folder, args.claim, args.port, args.reviewer, open_browser=not args.no_browser)
    with collecting(alone=True):  # `case show` has these notes
        _print_learning_and_counts(case.show())


def _write_sheet(case: Case, args: argparse.Namespace) -> None:
    options = {name: getattr(args, name) for name in ("claim", "reviewer", "overlap", "disputed")}
    if not (rows := case.to_review(args.count, output=args.to, **options)):
        why = "has nothing left to review, unless it is on a sheet that is still out; --overlap repeats such posts"
        why = (
            "has no disputed post"
            if args.disputed
            else "has no post that only others have had"
            if args.overlap
            else why
        )
        raise ValueError(f"{args.case} {why}")
    print(f"{one_line(args.to)} has {counted(len(rows), 'post')}; fill in corrected_stance, then give it to --from")


def _undo(case: Case, args: argparse.Namespace) -> None:
    if (answer := case.undo(reviewer=args.reviewer, claim=args.claim)) is None:
        raise ValueError(f"{args.case} has no answer of yours to take back; check --reviewer")
    print(one_line(f"Took back “{answer.label or 'cannot tell'}” for “{excerpt(answer.seen.get('text', ''), 100)}”"))


def _write_log(case: Case, args: argparse.Namespace) -> None:
    from ...posts.writers import write_rows

    if Path(args.log).exists():
        raise FileExistsError(f"{args.log} exists; write to another name")
    write_rows(args.log, rows := case.reviews())
    print(f"{one_line(args.log)} has {counted(len(rows), 'answer')}")


def _print_reviews_needed(case: Case, margin: int) -> None:
    from ...case.folder.database import reading
    from ...case.review.estimates import reviews_needed
    from ...case.review.state import ReviewState

    with reading(case.folder) as folder:
        state = ReviewState(folder)
    table = plain_table("number", "more reviews", "claim", numbers=("number", "more reviews"))
    largest = sorted(state.stored_claims, key=lambda number: -len(state.by_lot(number)))[:_ESTIMATES_SHOWN]
    if len(largest) > 1:
        table.add_row("", f"{reviews_needed(state, margin):,}", "All claims")
    for number in sorted(largest):
        text = plain_text(state.stored_claims[number].claim.text)
        table.add_row(str(number), f"{reviews_needed(state, margin, number):,}", text)
    plain_console().print(f"\nFor counts within ±{margin:,} posts, roughly; review one claim with --claim:", table)


def _show(args: argparse.Namespace) -> None:
    with showing_progress(args.quiet) as progress:
        overview = _open(args).show(args.output, args.report, progress=progress)
    console = plain_console()
    print_summary(console, overview.summary)
    _print_learning_and_counts(overview)
    if overview.evidence:
        console.print()
        print_findings(console, overview.evidence)
    if args.margin is not None:
        _print_reviews_needed(_open(args), args.margin)
    print_written(console, args.output, args.report)
    note_warnings(overview.summary)


def _print_learning_and_counts(overview: Overview) -> None:
    console = plain_console()
    console.print(f"\nReviewed: {counted(overview.reviewed, 'row')} of {overview.summary.stances.total():,}")
    about = overview.about_reviewers(), overview.about_reader(), overview.about_learning(), [overview.about_counts()]
    for line in chain(*about):
        console.print(one_line(line))
    has_many_claims = len(overview.summary.claims) > 1
    estimates = [estimate for estimate in overview.estimates if estimate.claim or has_many_claims]
    for estimate in estimates[:_ESTIMATES_SHOWN]:
        console.print(f"- {one_line(str(estimate))}")
    if len(estimates) > _ESTIMATES_SHOWN:
        console.print(f"and {len(estimates) - _ESTIMATES_SHOWN:,} more, which --report has")


def _claims(args: argparse.Namespace) -> None:
    from ...case.folder.claims import EVERY, MATCHED, OWN, active_claims
    from ...case.folder.database import reading

    scopes = {EVERY: "every post", MATCHED: "posts near it", OWN: "its own rows"}
    table = plain_table("number", "paired with", "claim", numbers=("number",))
    with reading(Path(args.case)) as folder:
        for stored in active_claims(folder):
            table.add_row(str(stored.number), scopes[stored.scope], plain_text(stored.claim.text))
    plain_console().print(table)


def _reword(args: argparse.Namespace) -> None:
    with showing_progress(args.quiet) as progress:
        change = _open(args).reword(args.claim, args.text, progress=progress)
    print("Reworded the claim. Its reviews are kept.")
    _print_change(change)


def _merge(args: argparse.Namespace) -> None:
    with showing_progress(args.quiet) as progress:
        change = _open(args).merge(args.claim, args.into, progress=progress)
    print("Merged the claims. The reviews of both are kept.")
    _print_change(change)


def _evidence(args: argparse.Namespace) -> None:
    case, piece = _open(args), args.remove if args.read is None else args.read
    if piece is not None and args.source:
        raise ValueError("--read and --remove take no SOURCE")
    if piece is not None and piece not in [each.number for each in case.evidence(args.claim).pieces]:
        raise ValueError(f"that claim has no evidence {piece}; without a flag, this command lists what it has")
    if args.read is not None:
        for part in case.evidence_text(args.read):
            lines = [f"[page {part['page']}]"] if part.get("page") else []
            print(*map(one_line, lines + part["text"].splitlines()), sep="\n")
        return
    with showing_progress(args.quiet) as progress:
        if args.remove is not None:
            case.remove(evidence=[args.remove], progress=progress)
        elif args.source is not None or args.text is not None:
            case.attach(args.claim, args.source, text=args.text, by=args.by, progress=progress)
    evidence, console = case.evidence(args.claim), plain_console()
    print_findings(console, [evidence])
    table = plain_table("number", "added", "by", "evidence", numbers=("number",))
    for each in evidence.pieces:
        table.add_row(str(each.number), each.added_at, plain_text(each.added_by), plain_text(each.name))
    if evidence.pieces:
        console.print("", table)


def _recover(args: argparse.Namespace) -> None:
    with showing_progress(args.quiet) as progress:
        change = _open(args).recover(progress=progress)
    print(f"Restored {' and '.join(change.restored)} from the backup" if change.restored else "No file is damaged")
    _print_change(change)


def _remove(args: argparse.Namespace) -> None:
    if not (args.claim or args.post or args.reader):
        raise ValueError("there is nothing to remove; give --claim, --post or --reader")
    with showing_progress(args.quiet) as progress:
        change = _open(args).remove(claims=args.claim, posts=args.post, readers=args.reader, progress=progress)
    if args.claim or args.post:
        print(f"Removed {counted(len(set(args.claim)), 'claim')} and {counted(len(set(args.post)), 'post')}")
    for model in args.reader:
        print(one_line(f"Set aside the answers of {model}; `case add --reader` with that model brings them back"))
    _print_change(change)
