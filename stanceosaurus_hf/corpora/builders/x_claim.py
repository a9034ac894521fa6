"""X-CLAIM: fact-checked posts, each with the span of words that holds its claim."""

import ast
from collections.abc import Iterator
from pathlib import Path

from ..files import find_one, read_csv, reading
from ..rows import SPLIT_NAMES, Configs, Row, features_of

LANGUAGES = {"english": "en", "hindi": "hi"}
COLUMNS = ("tokens", "span_start_index", "span_end_index")
FEATURES = features_of(["id", "text", "claim", *COLUMNS, "language"])


def read(root: Path) -> Configs:
    return {
        config: {split: list(_rows(find_one(root, f"{name}-{code}.csv"), code)) for name, split in SPLIT_NAMES.items()}
        for config, code in LANGUAGES.items()
    }


def _rows(path: Path, language: str) -> Iterator[Row]:
    for place, record in read_csv(path, COLUMNS):
        with reading(place, SyntaxError, ValueError):
            tokens, (start,), (end,) = (ast.literal_eval(record[column]) for column in COLUMNS)
            if not 0 <= start <= end < len(tokens):
                raise IndexError(f"tokens {start} to {end} of {len(tokens)}")
            text = " ".join(tokens)
        yield {
            "id": f"{path.stem}-{place.number}",
            "text": text,
            "claim": " ".join(tokens[start : end + 1]),
            "tokens": tokens,
            "span_start_index": start,
            "span_end_index": end,
            "language": language,
        }
