"""`stanceosaurus collect`."""

import argparse
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from ...notes import note
from ...terminal import one_line
from ..progress import ProgressBar
from ..searching import language_code, seconds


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
        "--server",
        metavar="URL",
        help="your account's server (default: BLUESKY_SERVER or bsky.social; MASTODON_SERVER)",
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
    from ...posts.writers import write_rows
    from ...services.collectors.collecting import LONGEST_WAIT, Request, collected
    from ...services.collectors.collection import Limits
    from ...services.collectors.network import COLUMNS, Filters
    from ...services.service import Timeouts

    queries = _queries(args)
    if args.show_queries:
        print("\n".join(map(one_line, queries)))
        return
    _check_limits(args, queries)
    filters = Filters(args.since, args.until, args.language)
    limits = Limits(args.max_posts, args.max_replies, not args.no_threads)
    request = Request(args.network, queries, args.server, filters, limits, Timeouts(args.timeout, LONGEST_WAIT))
    with (
        closing(ProgressBar(args.quiet)) as bar,
        collected(request, _journal_path(args), lambda posts: bar.show("Collecting", posts, None)) as collection,
    ):
        bar.close()
        lines = collection.account()
        if args.output:
            write_rows(args.output, collection.rows(), COLUMNS)
            lines.append(f"Results: {args.output}")
        print("\n".join(map(one_line, lines)), file=sys.stderr)
        if args.case and collection.posts:
            _add_to_case(args, list(collection.rows()))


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


def _add_to_case(args: argparse.Namespace, rows: list[dict[str, Any]]) -> None:
    from ...case.case import Case
    from .case import print_addition

    with closing(ProgressBar(args.quiet)) as bar:
        change = Case(args.case).add(rows, claims_file=args.claims, progress=bar.show)
    print_addition(change)
