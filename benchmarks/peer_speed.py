"""Posts a second of the zero-shot peer and of the bundled models, on the same sample of each test set.

python benchmarks/peer_speed.py DATA_DIR [--posts 48]
"""

import argparse
import time
from pathlib import Path

from zero_shot_peer import CORPORA, Peer

from stanceosaurus_hf.inference.scorer import StanceScorer
from stanceosaurus_hf.training.sources import Source, read_source

_WARM_UP = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--posts", type=int, default=48)
    args = parser.parse_args()
    models: list[Peer | StanceScorer] = [Peer(), StanceScorer("stance", device="cpu")]
    print("| Test set | Peer | Bundled |\n| --- | --- | --- |")
    for corpus in CORPORA:
        rows, rates = read_source(Source(corpus, split="test", limit=args.posts), args.data_dir), []
        for model in models:
            model.predict(rows[:_WARM_UP])
            start = time.perf_counter()
            model.predict(rows)
            rates.append(f"{len(rows) / (time.perf_counter() - start):.1f}")
        print(f"| {corpus} | {' | '.join(rates)} |", flush=True)


if __name__ == "__main__":
    main()
