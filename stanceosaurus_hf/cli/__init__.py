"""The `stanceosaurus` command. Each module in `commands` adds one subcommand."""

import argparse
import atexit
import gc
import io
import os
import pkgutil
import sqlite3
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..terminal import one_line
from . import commands
from .notes import notes_after_success


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, like every other refusal, where argparse would print the whole usage first."""
        self.exit(2, f"{self.prog}: error: {one_line(message)}; see `{self.prog} --help`\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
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
    gc.set_threshold(50_000)  # by default, streaming rows makes Python walk the libraries' objects again and again
    atexit.register(gc.freeze)  # nor need it walk them on the way out
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal that lacks a post's script is no reason to fail
    try:
        with notes_after_success():
            args.run(args)
            sys.stdout.flush()
    except BrokenPipeError:  # `head` has seen enough; Python would report that again as it flushes on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        print("stanceosaurus: interrupted", file=sys.stderr)
        return 130
    except (ValueError, OSError, sqlite3.OperationalError) as error:
        if args.traceback:
            raise
        print("stanceosaurus: error:", one_line(str(error)), file=sys.stderr)
        return 1
    return 0
