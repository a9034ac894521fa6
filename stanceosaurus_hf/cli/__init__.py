"""The `stanceosaurus` command. Each module in `commands` adds one subcommand."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from . import commands


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stanceosaurus",
        description="Tell which posts support, refute, discuss or question a claim, and rate claims against evidence.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument("--traceback", action="store_true", help="on an error, show where it came from")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        args.run(args)
    except KeyboardInterrupt:
        print("stanceosaurus: interrupted", file=sys.stderr)
        return 130
    except (ValueError, OSError) as error:
        if args.traceback:
            raise
        print("stanceosaurus: error:", " ".join(str(error).split()), file=sys.stderr)
        return 1
    return 0
