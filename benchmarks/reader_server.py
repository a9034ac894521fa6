"""A real chat model's score beside ours, on the first of the posts that reader_budget.py reports on.

python benchmarks/reader_server.py DATA_DIR --reader MODEL --reader-url URL [--rows 60]
"""

import argparse
import tempfile
from pathlib import Path

from case_sets import SETS

from stanceosaurus_hf.cli import main as stanceosaurus
from stanceosaurus_hf.posts.writers import write_rows

COLUMNS = ("id", "claim", "text", "parent_text", "quoted_text", "label")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--rows", type=int, default=60)
    args, flags = parser.parse_known_args()
    rows = SETS["srq-disbelief"].rows(args.data_dir)[: args.rows]
    with tempfile.TemporaryDirectory() as folder:
        write_rows(table := Path(folder, "posts.jsonl"), [{name: row[name] for name in COLUMNS} for row in rows])
        raise SystemExit(stanceosaurus(["evaluate", str(table), *flags]))


if __name__ == "__main__":
    main()
