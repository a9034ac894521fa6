"""`stanceosaurus collect`."""

from __future__ import annotations

import argparse
import sqlite3
import sys
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...notes import note
from ...report.tally import counted
from ...terminal import one_line
from ..progress import ProgressBar
from ..searching import language_code, seconds

if TYPE_CHECKING:
    from ...services.collectors.collection import Collection
    from ...services.collectors.journal import Journal
    from ...services.collectors.network import Network


_LONGEST_WAIT = 15 * 60


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "collect",
        help="fetch posts and their reply chains from Bluesky or Mastodon",
        description="Search a network, newest first, and follow each post's reply chain. Bluesky needs BLUESKY_HANDLE "
        "and BLUESKY_APP_PASSWORD in the environment; Mastodon needs MASTODON_ACCESS_TOKEN for all but a '#hashtag'. "
        "If it stops, the same command carries on.",
    )
    parser.add_argument("network", choices=("bluesky", "mastodon"))
    # With nargs="*", argparse would refuse a query that follows a flag.
    parser.add_argument(
        "queries", nargs="+", default=[], metavar="QUERY", help="words that a post must all have, in quotes"
    ).required = False
    parser.add_argument("--claims", metavar="FILE", help="build queries from the keywords of these claims")
    parser.add_argument("--show-queries", action="store_true", help="print the queries, and call no server")
    parser.add_argument("-o", "--output", metavar="FILE", help="write .csv, .tsv, .xlsx, .jsonl, .json or .parquet")
    parser.add_argument("--case", metavar="CASE", help="add the posts, and any --claims, to this case")
    parser.add_argument("--since", type=_date, metavar="DATE", help="from 2025-03-04 or 2025-03-04T09:00 on, in UTC")
    parser.add_argument("--until", type=_date, metavar="DATE", help="before this date or time")
    parser.add_argument("--language", type=language_code, metavar="CODE", help="such as en or hi")
    parser.add_argument(
        "--max-posts", type=int, default=1000, metavar="N", help="in all, with reply chains (default: %(default)s)"
    )
    parser.add_argument(
        "--max-replies", type=int, default=100, metavar="N", help="below each post found (default: %(default)s)"
    )
    parser.add_argument("--no-threads", action="store_true", help="keep only the posts that match")
    parser.add_argument(
        "--server", metavar="URL", help="your account's server (default: bsky.social; for Mastodon, MASTODON_SERVER)"
    )
    parser.add_argument(
        "--timeout", type=seconds, default=30, metavar="SECONDS", help="for one reply (default: %(default)s)"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    parser.set_defaults(run=run)


def _date(text: str) -> str:
    from ...posts.dates import iso_date

    try:
        if date := iso_date(datetime.fromisoformat(text).isoformat()):
            return date
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2025-03-04 or 2025-03-04T09:00")


def run(args: argparse.Namespace) -> None:
    from ...services.collectors.collection import Collection, Limits
    from ...services.collectors.journal import Journal

    queries = _queries(args)
    if args.show_queries:
        print("\n".join(map(one_line, queries)))
        return
    _check_limits(args, queries)
    network = _network(args)
    for query in queries:
        network.check(query)
    limits = Limits(args.max_posts, args.max_replies, not args.no_threads)
    settings = {"network": args.network, "server": network.service.url, "queries": queries}
    journal = Journal(_journal_path(args), settings | asdict(network.filters) | {"limits": asdict(limits)})
    bar, finished = ProgressBar(args.quiet), False
    collection = Collection(network, journal, limits, lambda posts: bar.show("Collecting", posts, None))
    try:
        with closing(bar):
            collection.run(queries)
        if collection.failures and not collection.posts:
            raise OSError(next(iter(collection.failures.values())))
        _deliver(args, journal, collection)
        finished = not collection.failures
    except sqlite3.Error as error:
        raise OSError(f"cannot write {journal.path} ({error}); free some space, and run the same command") from error
    finally:
        journal.close()
        if finished or not collection.posts:
            journal.path.unlink()
    if collection.failures:
        (what, why), *others = collection.failures.items()
        more = f" and {len(others):,} more" if others else ""
        raise OSError(f"could not get {what}{more}: {why}. Run the same command to fetch the rest")


def _queries(args: argparse.Namespace) -> list[str]:
    from ...posts.claims import read_claims
    from ...services.keywords import claim_queries

    queries = [" ".join(query.split()) for query in args.queries]
    for claim in read_claims(args.claims) if args.claims else ():
        if not (built := claim_queries(claim.text)):
            note(f"the claim {claim.text[:80]!r} has no word to search for")
        queries += built
    if not any(queries):
        raise ValueError("there is nothing to search for; give a QUERY or --claims FILE")
    return list(dict.fromkeys(filter(None, queries)))


def _check_limits(args: argparse.Namespace, queries: list[str]) -> None:
    if args.since and args.until and args.since >= args.until:
        raise ValueError("--until must be after --since; for one day, give that day and the next")
    if args.max_replies < 0:
        raise ValueError("--max-replies must be 0 or more")
    if args.max_posts < len(queries):
        raise ValueError(f"--max-posts must be at least {len(queries):,}, which is one post for each query")


def _network(args: argparse.Namespace) -> Network:
    from ...services.collectors.network import Filters
    from ...services.service import Timeouts

    settings = args.server, Filters(args.since, args.until, args.language), Timeouts(args.timeout, _LONGEST_WAIT)
    if args.network == "bluesky":  # its client takes seconds to import
        from ...services.collectors.bluesky import Bluesky

        return Bluesky(*settings)
    from ...services.collectors.mastodon import Mastodon

    return Mastodon(*settings)


def _journal_path(args: argparse.Namespace) -> Path:
    """Beside the output, which is checked before any server is called."""
    from ...posts.writers import check_outputs, output_format

    if not (args.output or args.case):
        raise ValueError("say where the posts go, with --output FILE or --case CASE")
    if args.output:
        output_format(args.output)
    if args.case and Path(args.case).is_file():
        raise NotADirectoryError(f"{args.case} is a file, and a case is a folder; write a file with --output")
    journal = f"{Path(args.output or args.case).resolve()}.collecting"
    return check_outputs([journal, args.output], [args.claims])[0]


def _deliver(args: argparse.Namespace, journal: Journal, collection: Collection) -> None:
    from ...posts.writers import write_rows
    from ...services.collectors.network import COLUMNS

    if args.output:
        write_rows(args.output, journal.rows(), COLUMNS)
    for line in _account(args, journal, collection):
        print(one_line(line), file=sys.stderr)
    if args.case and collection.posts:
        _add_to_case(args, journal)


def _account(args: argparse.Namespace, journal: Journal, collection: Collection) -> list[str]:
    from ...services.collectors.network import MISSING

    posts, matched = collection.posts, journal.matched()
    lines = [f"{counted(posts, 'post')}: {matched:,} found by search, {posts - matched:,} more in their reply chains"]
    if collection.resumed:
        lines.append(f"Resumed: {counted(collection.resumed, 'post')} had been fetched already")
    for reason, number, example in journal.missing():
        lines.append(f"Gap: {counted(number, 'post')} {MISSING[reason]}, such as {example}")
    if cut := collection.cut:
        others = f" and {len(cut) - 1:,} more" if len(cut) > 1 else ""
        lines.append(f"Stopped before the oldest posts for {cut[0]!r}{others}; raise --max-posts, or give --until")
    if not posts and args.network == "mastodon":
        lines.append("Many servers search no text, and the others only that of accounts that opt in; try a '#hashtag'")
    if args.output:
        lines.append(f"Results: {args.output}")
    return lines


def _add_to_case(args: argparse.Namespace, journal: Journal) -> None:
    from ...case.case import Case
    from .case import print_addition

    with closing(ProgressBar(args.quiet)) as bar:
        change = Case(args.case).add(list(journal.rows()), claims_file=args.claims, progress=bar.show)
    print_addition(change)
