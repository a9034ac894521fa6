"""Posts a second of the zero-shot peer and of the bundled models, on the same sample of each test set.

python benchmarks/peer_speed.py DATA_DIR [--posts 96]
"""

import argparse
import time
from functools import cache
from pathlib import Path

from stance_sets import PEER, SETS
from zero_shot_peer import Peer

from stanceosaurus_hf.inference.stance.scorer import StanceScorer

_WARM_UP = 16
# An English model loads its multilingual fallback at the first such post, which is not to be timed.
_FOREIGN = {"claim": "El puente está cerrado.", "text": "Es falso, el puente sigue abierto desde ayer."}


@cache
def loaded(name: str) -> Peer | StanceScorer:
    return Peer() if name == PEER else StanceScorer(name, device="cpu")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--posts", type=int, default=96)
    args = parser.parse_args()
    print("| Test set | Model | Posts a second |\n| --- | --- | --- |")
    for test in SETS:
        sample = test.rows(args.data_dir, _WARM_UP + args.posts)
        warm_up, rows = [_FOREIGN, *sample[:_WARM_UP]], sample[_WARM_UP:]
        for name in test.models:
            loaded(name).predict(warm_up)
            start = time.perf_counter()
            loaded(name).predict(rows)
            print(f"| {test.name} | {name} | {len(rows) / (time.perf_counter() - start):.1f} |", flush=True)


if __name__ == "__main__":
    main()
