"""`stanceosaurus export`."""

import argparse
from pathlib import Path


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "export",
        help="write a model as a repo that works without this package",
        description="Write merged safetensors, the tokenizer, the code and a card, for plain transformers to open.",
    )
    parser.add_argument("model", metavar="MODEL", help="a bundled model such as stance, a folder or a Hub id")
    parser.add_argument("output", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier export in DIR")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from ...hub.export import export_model

    files = export_model(args.model, args.output, args.overwrite)
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"Wrote {len(files)} files ({megabytes:,.1f} MB) to {args.output}. Its README.md shows how to use it.")
