"""`stanceosaurus dataset`: build a public corpus as a repo that `load_dataset` opens."""

import argparse
from pathlib import Path

from ...corpora.catalogue import corpus_names


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "dataset",
        help="build a public corpus as a repo that load_dataset opens",
        description="Build a public corpus as Parquet files with a card, for load_dataset(DIR, config) and recipes.",
    )
    parser.add_argument("name", metavar="NAME", help=f"one of {', '.join(corpus_names())}")
    parser.add_argument(
        "source",
        metavar="SOURCE",
        type=Path,
        nargs="?",
        help="the makers' archive, its folder, or an earlier build (default: download the corpus)",
    )
    parser.add_argument(
        "--output", metavar="DIR", type=Path, required=True, help="a new folder, or an earlier build to replace"
    )
    group = parser.add_argument_group("stanceosaurus only, whose public files have tweet ids and no text")
    group.add_argument(
        "--ids", metavar="FILE", type=Path, help="write the ids still without text, for `twarc2 hydrate`"
    )
    group.add_argument(
        "--tweets",
        metavar="PATH",
        type=Path,
        action="append",
        default=[],
        help="join text from twarc2's output, a table with id and text, or the makers' hydrated files; may be repeated",
    )
    group.add_argument("--without-text", action="store_true", help="write the ids-only form, which holds no tweet text")
    group.add_argument(
        "--regions", metavar="FILE", type=Path, help="a CSV of claim_id,region in place of the model-labelled regions"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ...corpora.build import build_corpus
    from ...corpora.counts import counts_table, recovery_table
    from ...corpora.manifest import read_manifest

    configs = build_corpus(
        args.name,
        args.source,
        args.output,
        tweets=args.tweets,
        regions=args.regions,
        ids=args.ids,
        without_text=args.without_text,
    )
    print(counts_table(configs))
    if args.name == "stanceosaurus":
        if read_manifest(args.output).holds_tweet_text:
            print(f"\nTweets with text, and replies with their parent's text:\n{recovery_table(configs)}")
        else:
            print(
                "\nNo row has text, so this copy cannot be trained or scored on. Write the tweet ids with "
                "--ids ids.txt,\nrun `twarc2 hydrate ids.txt tweets.jsonl`, "
                "then build again with --tweets tweets.jsonl."
            )
    if args.ids:
        print(f"\nWrote the ids of the tweets without text to {args.ids}.")
    print(f"\nBuilt {args.output}. Open it with load_dataset({str(args.output)!r}, {next(iter(configs))!r}).")
