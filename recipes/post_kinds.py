"""Fits the linear models by which `discover` tells claims from chatter, and doubt from the rest, for each encoder.

    python recipes/post_kinds.py DATA

DATA holds the built checkthat21, checkthat22, x-claim and rumoureval2019. Samples of their training splits fit the
models. Samples of their validation splits choose the regularisation and the claims' threshold, and are scored.
"""

import argparse
import json
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from stanceosaurus_hf.discovery.post_kinds import WEIGHTS_FILE, features
from stanceosaurus_hf.inference.retrieval.embedder import ENGLISH_ENCODER, SENTENCE_ENCODER, SentenceEncoder
from stanceosaurus_hf.inference.retrieval.vector_cache import user_cache
from stanceosaurus_hf.terminal import markdown_table

Examples = list[tuple[str, bool]]  # a text, and whether it is of the kind
VALIDATION_SHARE = 0.25  # of each training sample's size
CLAIMS_KEPT = 0.9  # a missed claim costs a desk more than a line of chatter does


class Sources:
    def __init__(self, data: Path, split: str, encoder: str) -> None:
        self._data, self._split, self._multilingual = data, split, encoder == SENTENCE_ENCODER

    def claim(self) -> dict[str, Examples]:
        # CheckThat! 2022 is all about COVID-19, and has few of the short replies that fill an export.
        comments = self._threads(500, "original_label == 'comment' and platform == 'twitter' and is_reply", False)
        openers = self._threads(300, "platform == 'twitter' and not is_reply", True)
        found = {
            "CheckThat! 2022 English": self._tweets("english", 800),
            "X-CLAIM English": self._spans("english", 500),
            "RumourEval rumours and comments": openers + comments,
        }
        stating = self._written(600, "code in ('S', 'R') and parent_id.isna()")
        reacting = self._written(600, "code not in ('S', 'R') and parent_id.notna()")
        found["Model-written posts"] = [(post.text, post.code in ("S", "R")) for post in stating + reacting]
        if self._multilingual:
            found["CheckThat! 2022 Arabic"] = self._tweets("arabic", 400)
            found["X-CLAIM Hindi"] = self._spans("hindi", 200)
        if self._split == "train":
            for language in ["english", *["arabic"] * self._multilingual]:
                claims = self._rows(f"checkthat21/{language}-claims", 400).claim
                found[f"{language} claims"] = [(text, True) for text in claims]
        return found

    def doubt(self) -> dict[str, Examples]:
        doubts = self._threads(500, "original_label in ('deny', 'query') and is_reply", True)
        others = self._threads(500, "original_label == 'comment' and platform == 'twitter' and is_reply", False)
        others += self._threads(300, "platform == 'twitter' and not is_reply and original_label == 'support'", False)
        written = [(post.text, post.code in ("R", "Q")) for post in self._written(800, "code.notna()")]
        return {"RumourEval": doubts + others, "Model-written posts": written}

    def _sample(self, table: pd.DataFrame, count: int) -> pd.DataFrame:
        return table.sample(frac=1, random_state=0)[
            : round(count * (1 if self._split == "train" else VALIDATION_SHARE))
        ]

    def _rows(self, path: str, count: int, query: str | None = None) -> pd.DataFrame:
        table = pd.read_parquet(self._data / path / f"{self._split}.parquet")
        if self._multilingual and "arabic" not in path and "hindi" not in path:
            count //= 2  # it never reads English posts, but learns from them what carries over
        return self._sample(table.query(query) if query else table, count)

    def _threads(self, count: int, query: str, label: bool) -> Examples:
        return [(text, label) for text in self._rows("rumoureval2019/default", count, query).text]

    def _tweets(self, language: str, count: int) -> Examples:
        return [(row.text, bool(row.label)) for row in self._rows(f"checkthat22/{language}-claim", count).itertuples()]

    def _spans(self, language: str, count: int) -> Examples:
        """Each span, and the words before and after it."""
        found = []
        for row in self._rows(f"x-claim/{language}", count).itertuples():
            around = row.tokens[: row.span_start_index], row.tokens[row.span_end_index + 1 :]
            found += [(row.claim, True), *((" ".join(words), False) for words in around if len(words) > 3)]
        return found

    def _written(self, count: int, query: str) -> list:
        """From the stance mix. The posts on one claim in five are for validation."""
        found = []
        for language in ("es", "ar", "hi", "ru") if self._multilingual else ("en",):
            posts = pd.read_json(Path(__file__).parent / "stance_mix" / f"written_posts_{language}.jsonl", lines=True)
            held_out = posts.id.map(lambda name: zlib.crc32(name.partition("-")[0].encode()) % 5 == 0)
            posts = posts[held_out != (self._split == "train")].query(query)
            found += self._sample(posts, count // 6 if self._multilingual else count).itertuples()
        return found


def fit(encoder: SentenceEncoder, train: dict[str, Examples], validation: dict[str, Examples], kept: float) -> dict:
    """Its threshold keeps that share of the true cases, or with a share of 0 is a chance of a half."""

    def arrays(examples: Examples) -> tuple[np.ndarray, np.ndarray]:
        texts = [text for text, _ in examples]
        return features(texts, encoder.embed(texts, cache=user_cache())), np.array([label for _, label in examples])

    inputs = arrays([each for examples in train.values() for each in examples])
    checks = {source: arrays(examples) for source, examples in validation.items()}
    models = [LogisticRegression(C=c, max_iter=1000).fit(*inputs) for c in (0.3, 1, 3, 10)]
    model = max(models, key=lambda m: sum(roc_auc_score(y, m.decision_function(x)) for x, y in checks.values()))
    # X-CLAIM's spans are fragments, and `discover` reads whole posts.
    whole = [model.decision_function(x[y]) for source, (x, y) in checks.items() if "X-CLAIM" not in source]
    threshold = np.quantile(np.concatenate(whole), 1 - kept) if kept else 0
    rows = []
    for source, (x, y) in checks.items():
        scores = model.decision_function(x)
        shares = (f"{np.mean(scores[side] >= threshold):.0%}" for side in (y, ~y))
        rows.append([source, len(y), f"{roc_auc_score(y, scores):.2f}", *shares])
    print(f"{len(inputs[1]):,} training texts, C = {model.C}, threshold {threshold:.2f}")
    print(markdown_table(["Validation data", "Texts", "AUC", "Of the kind: taken", "Others: taken"], rows))
    return {"weights": model.coef_[0].round(3).tolist(), "bias": round(float(model.intercept_[0] - threshold), 3)}


def main(data: Path) -> None:
    models = {}
    for name in (ENGLISH_ENCODER, SENTENCE_ENCODER):
        print(f"\n{name}: claim, then doubt")
        encoder, train, validation = SentenceEncoder(name), *(Sources(data, s, name) for s in ("train", "validation"))
        models[name] = {
            "claim": fit(encoder, train.claim(), validation.claim(), CLAIMS_KEPT),
            "doubt": fit(encoder, train.doubt(), validation.doubt(), 0),
        }
    WEIGHTS_FILE.write_text(json.dumps(models) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    main(parser.parse_args().data)
