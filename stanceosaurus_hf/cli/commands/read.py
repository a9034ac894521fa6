"""`stanceosaurus read`: the posts of an export as the other commands see them."""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from ...notes import collecting
from ...progress import reporting
from ...report.tally import counted, excerpt
from ...terminal import one_line
from ..reading import POSTS_HELP, add_reading_arguments, reading_settings
from ..summaries import showing_progress

if TYPE_CHECKING:
    from ...posts.records import Post, Row

_POSTS_SHOWN = 20
_CHARACTERS_SHOWN = 500
_COUNTED = {
    "text": "text",
    "parent_text": "a parent's text",
    "created_at": "a date",
    "author": "an author",
    "url": "a link",
    "likes": "likes",
    "shares": "shares",
}


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "read",
        help="show the posts of an export as the other commands see them; loads no model",
        description="Read posts, and show what was understood: text, id, parent, date, author, link, likes and shares.",
    )
    parser.add_argument("posts", metavar="POSTS", nargs="+", help=POSTS_HELP)
    parser.add_argument("-o", "--output", metavar="FILE", help="write .csv, .tsv, .xlsx, .jsonl, .json or .parquet")
    add_reading_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ...case.folder.temporary import threaded_posts
    from ...posts.files import PostFiles
    from ...posts.tables import source_name
    from ...posts.writers import check_outputs, output_format, write_rows

    if args.output:
        output_format(args.output)
        check_outputs([args.output], args.posts)
    files = PostFiles(args.posts, *reading_settings(args), needs_claims=False, keeps_claims=True)
    with showing_progress(quiet=False) as progress, collecting() as notes:
        posts = threaded_posts(files, progress)
        first = list(islice(posts, _POSTS_SHOWN))
    if not first:
        causes = "".join(f" ({note})" for note in notes.texts[:1])
        raise ValueError(f"{', '.join(map(source_name, args.posts))}: there are no posts{causes}; give another file")
    counts: Counter[str] = Counter()
    rows = _counted_rows(chain(first, posts), counts, bool(files.role_columns["claim"]), len(args.posts) > 1)
    if args.output:
        with showing_progress(quiet=False) as progress:
            write_rows(args.output, reporting(rows, "Writing", None, progress))
    else:
        for number, row in enumerate(rows):
            if number < _POSTS_SHOWN:
                print(_describe(row), end="\n\n")
        if counts["posts"] > _POSTS_SHOWN:
            print(f"These are the first {_POSTS_SHOWN}; --output writes all.")
    print(_summary(counts) + (f"\nPosts: {one_line(args.output)}" if args.output else ""))


def _counted_rows(posts: Iterable[Post], counts: Counter[str], has_claims: bool, has_files: bool) -> Iterator[Row]:
    from ...posts.fields import post_row

    for post in posts:
        row = post_row(post.fields)
        if post.problem:  # its cells may lie under the wrong names
            row |= {"text": "", "warning": f"unreadable, {post.problem}"}
        counts.update(["unreadable"] if post.problem else [name for name in _COUNTED if row[name] not in (None, "")])
        counts["posts"] += 1
        extras = {"claim": post.fields["claim"]} if has_claims else {}
        yield row | extras | ({"source_file": post.source} if has_files else {})


def _summary(counts: Counter[str]) -> str:
    parts = [f"{counts[name]:,} with {words}" for name, words in _COUNTED.items()]
    unreadable = [f"{counts['unreadable']:,} unreadable"] if counts["unreadable"] else []
    return f"{counted(counts['posts'], 'post')}: {', '.join(parts + unreadable)}"


def _describe(row: Row) -> str:
    about = [
        row["author"],
        row["original_author"] and f"reposting {row['original_author']}",
        row["created_at"],
        *(f"{name} {row[name]:,}" for name in ("likes", "shares") if row[name] is not None),
        row["id"] and f"id {row['id']}",
    ]
    details = {
        "claim": row.get("claim"),
        "in reply to": row["parent_text"] or row["parent_id"],
        "quoting": row["quoted_text"],
        "link title": "; ".join(row["link_titles"]),
        "address": row["url"],
        "warning": row["warning"],
    }
    lines = [_excerpt(row["text"]) or "(no text)", *([f"  {_excerpt(', '.join(filter(None, about)))}"] * any(about))]
    return "\n".join(lines + [f"  {name}: {_excerpt(value)}" for name, value in details.items() if value])


def _excerpt(text: str) -> str:
    return one_line(excerpt(text, _CHARACTERS_SHOWN))
