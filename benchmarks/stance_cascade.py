"""What a cascade would gain, in which `stance-fast` answers where it is sure and passes the rest to `stance`.

python benchmarks/stance_cascade.py DATA_DIR

It reads the dev predictions that stance_gate.py keeps.
"""

import argparse
from pathlib import Path

import numpy as np
from stance_sets import gold_file, predictions_file

from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.terminal import markdown_table, percent
from stanceosaurus_hf.training.recipe import load_recipe


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data_dir = parser.parse_args().data_dir
    golds = [gold_file(source, data_dir) for source in load_recipe("stance-agreement").validation]
    small, full = (
        [row for gold in golds for row in read_rows(predictions_file(model, gold, "int8"))]
        for model in ("stance-fast", "stance")
    )
    differs = np.array([one["side"] != other["side"] for one, other in zip(small, full, strict=True)])
    least_sure_first = differs[np.argsort([row["side_confidence"] for row in small])]
    lines = (
        [percent(share), percent(1 - least_sure_first[round(share * len(small)) :].sum() / len(small))]
        for share in np.arange(0, 0.8, 0.1)
    )
    print(markdown_table(["Passed on", "Same side as `stance`"], lines))


if __name__ == "__main__":
    main()
