"""Writes English pairs that people labelled, from corpora that no stance model trains on, to calibrate those models.

python recipes/stance_mix/unseen.py DATA_DIR   # writes DATA_DIR/stance-mix/unseen.parquet

The models have trained on some of every English corpus of replies that we have, so these are claims with evidence.
"""

import argparse
from pathlib import Path

from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.training.sources import Source, read_source

CORPORA = (Source("healthver", split="validation"), Source("climate-fever"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data_dir = parser.parse_args().data_dir
    pairs = (
        {
            "id": f"{corpus.name}-{row['id']}-{position}",
            "source": corpus.name,
            "claim": row["claim"],
            "text": passage["snippet"],
            "label": "other" if passage["label"] == "neutral" else passage["label"],
        }
        for corpus in CORPORA
        for row in read_source(corpus, data_dir)
        for position, passage in enumerate(row["evidence"])
    )
    write_rows(data_dir / "stance-mix" / "unseen.parquet", pairs)


if __name__ == "__main__":
    main()
