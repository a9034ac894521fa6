"""Fits the reader of fact-checkers' ratings on verdicts.yaml, rewrites its weights, and scores it.

python recipes/finding/verdicts.py DATA_DIR FACTCKBR.tsv

DATA_DIR holds the built multifc. Each language is scored by a fit that left it out, and so are FACTCK.BR's ratings.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from stanceosaurus_hf.inference.retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder
from stanceosaurus_hf.inference.verify.fact_checks import HEADLINE
from stanceosaurus_hf.inference.verify.ratings import side_of
from stanceosaurus_hf.inference.verify.verdicts import (
    LEAST_CHANCE,
    MOST_HEADLINE_WORDS,
    RATINGS_HEAD,
    VERDICTS,
    WEIGHTS,
    VerdictReader,
    features,
    verdicts_of,
)
from stanceosaurus_hf.terminal import markdown_table, percent

FACTCK_BR = dict.fromkeys(["falso", "distorcido", "insustentável"], "refuted")
FACTCK_BR |= dict.fromkeys(["verdadeiro", "verdadeiro, mas"], "supported")
MULTIFC_CLAIMS = {"train": 2000, "validation": 1500}


def written() -> pd.DataFrame:
    languages = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    rows = (
        (language, verdict, rating.strip())
        for language, lists in languages.items()
        for verdict, ratings in lists.items()
        for rating in ratings.split("|")
    )
    return pd.DataFrame(rows, columns=["language", "verdict", "rating"])


def fit(rows: np.ndarray, verdicts: pd.Series) -> np.ndarray:
    model = LogisticRegression(C=300, fit_intercept=False, max_iter=1000)
    return np.ascontiguousarray(model.fit(rows, verdicts.map(VERDICTS.index)).coef_, np.float32)


def scores(name: str, truth: pd.Series, found: list[str]) -> list[object]:
    right, undecided = truth == found, np.array(found) == "neither"
    return [name, len(truth), *(percent(each.mean()) for each in (right, ~right & undecided, ~right & ~undecided))]


def headline_openings(data_dir: Path, split: str) -> list[tuple[str, ...]]:
    """Those that are on no site's scale, each with what follows."""
    claims = pd.read_parquet(next((data_dir / "multifc").glob(f"*/{split}.parquet"))).head(MULTIFC_CLAIMS[split])
    found = (HEADLINE.match(passage["title"] or "") for evidence in claims.evidence for passage in evidence)
    return [match.groups() for match in found if match and not side_of("", match[1])]


def for_headlines(table: pd.DataFrame, data_dir: Path, encoder: SentenceEncoder) -> np.ndarray:
    """With real openings as further examples of `neither`, or an unknown name would pass for a foreign denial."""
    rating_words = {*table.rating[(table.verdict != "neither") & ~table.rating.str.contains(" ")].str.lower()}
    openings = sorted({opening.lower() for opening, _ in headline_openings(data_dir, "train")})
    plain = [
        each for each in openings if len(each.split()) <= MOST_HEADLINE_WORDS and not rating_words & {*each.split()}
    ]
    table = pd.concat([table, pd.DataFrame({"rating": plain, "verdict": "neither"})])
    return fit(features(table.rating, encoder), table.verdict)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("factck_br", type=Path)
    args = parser.parse_args()
    table, english, any_language = written(), SentenceEncoder(ENGLISH_ENCODER), SentenceEncoder(SENTENCE_ENCODER)
    rows, is_english = features(table.rating, any_language), table.language == "en"
    weights = {
        RATINGS_HEAD: fit(rows, table.verdict),
        SENTENCE_ENCODER: for_headlines(table, args.data_dir, any_language),
        ENGLISH_ENCODER: for_headlines(table[is_english], args.data_dir, english),
    }
    save_file(weights, WEIGHTS)

    others = table[~is_english]
    without = {
        each: fit(rows[table.language != each], table.verdict[table.language != each]) for each in {*others.language}
    }
    found = [verdicts_of(rows[[index]], without[each], LEAST_CHANCE)[0] for index, each in others.language.items()]
    real = pd.read_csv(args.factck_br, sep="\t").alternativeName.dropna().str.lower().drop_duplicates()
    read = verdicts_of(features(real, any_language), without["pt"], LEAST_CHANCE)
    lines = [
        scores(f"Model-written, in {len(without)} languages", others.verdict, found),
        scores("FACTCK.BR's distinct ratings", real.map(FACTCK_BR).fillna("neither"), read),
    ]
    print(markdown_table(["Ratings", "Number", "Right", "Side missed", "Wrong side"], lines))
    openings = headline_openings(args.data_dir, "validation")
    reader = VerdictReader()
    sided = [opening for opening, rest in openings if reader(opening, rest) != "neither"]
    print(f"Of {len(openings)} openings of MultiFC's headlines, these are taken for ratings: {sided}")


if __name__ == "__main__":
    main()
