"""Pairs real English posts with claims, as a keyword search would, for a teacher to label. Run build.py first.

python recipes/stance_mix/real_pairs.py DATA_DIR   # writes DATA_DIR/stance-mix/real-pairs.parquet
"""

import argparse
import runpy
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from tqdm import tqdm

from stanceosaurus_hf.corpora.repo import read_repo
from stanceosaurus_hf.corpora.rows import all_rows
from stanceosaurus_hf.inference.retrieval.keywords import KeywordIndex, keywords

Row = dict[str, Any]
MIX = runpy.run_path(str(Path(__file__).with_name("build.py")))
CORPORA = ("checkthat21", "checkthat22", "x-claim")
# In units of one rare word. Under this, nearly every pair is plainly irrelevant and teaches little.
LEAST_SCORE = 2.0


def without_held_out_stories(claims: list[str], held_out: list[str]) -> list[str]:
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 5), sublinear_tf=True).fit_transform(
        claims + held_out
    )
    nearest = (vectors[: len(claims)] @ vectors[len(claims) :].T).max(axis=1).toarray().ravel()
    return [claim for claim, alike in zip(claims, nearest, strict=True) if alike <= MIX["SAME_STORY"]]


def best_matches(posts: list[Row], claims: list[str], least: float) -> list[Row]:
    index, pairs = KeywordIndex(claims), []
    for post in tqdm(posts, "Searching", unit="post"):
        scores = index.scores(keywords(MIX["LINK"].sub("", post["text"])))
        if scores.max() >= least:
            pairs.append(post | {"claim": claims[scores.argmax()]})
    return pairs


def real_pairs(
    posts: list[Row], fact_checked: list[str], labelled: list[Row], held_out: list[Row], least: float = LEAST_SCORE
) -> list[Row]:
    """Each post under its best fact-checked claim and its best training claim, unless that pair has a label."""
    posts = MIX["without_copies"](posts, held_out)
    held_claims = sorted({row["claim"] for row in held_out})
    collections = [without_held_out_stories(fact_checked, held_claims), sorted({row["claim"] for row in labelled})]
    matches = (pair for claims in collections for pair in best_matches(posts, claims, least))
    pairs = {(pair["post_id"], pair["claim"]): pair for pair in matches}
    known = {(row["post_id"], row["claim"]) for row in labelled}
    return [pair for key, pair in pairs.items() if key not in known]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--least-score", type=float, default=LEAST_SCORE, help="a higher one keeps fewer, closer pairs")
    args = parser.parse_args()
    data_dir = args.data_dir

    def table(split: str) -> list[Row]:
        return pd.read_parquet(data_dir / "stance-mix" / f"real-posts-{split}.parquet").to_dict("records")

    english = {
        name: [row for row in all_rows(read_repo(data_dir / name)) if row["language"] == "en"] for name in CORPORA
    }
    posts = {
        row["text"]: {"post_id": f"{name}:{row['id']}", "text": row["text"]}
        for name, rows in english.items()
        for row in rows
        if "text" in row
    }
    fact_checked = sorted({row["claim"] for row in english["checkthat21"] if "text" not in row})
    labelled = [row for row in table("train") if row["language"] == "en"]
    pairs = real_pairs(
        list(posts.values()), fact_checked, labelled, table("validation") + table("test"), args.least_score
    )
    pd.DataFrame(pairs).to_parquet(data_dir / "stance-mix" / "real-pairs.parquet", index=False)
    print("real-pairs", len(pairs))


if __name__ == "__main__":
    main()
