"""Build this corpus's dataset repo: python build_rumoureval2019.py [SOURCE] --output DIR"""

import sys

from stanceosaurus_hf.cli import main

if __name__ == "__main__":
    sys.exit(main(["dataset", "rumoureval2019", *sys.argv[1:]]))
