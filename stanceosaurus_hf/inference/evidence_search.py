"""Finds evidence for claims in the user's own documents, with BM25."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from textwrap import wrap
from typing import Any

import bm25s

from ..posts.columns import USUAL_NAMES, find_column
from ..posts.tables import read_rows
from ..posts.values import as_text

PASSAGES_PER_CLAIM = 10
# About the length of a search snippet, which is what the models were trained on and as much as they read.
PASSAGE_CHARACTERS = 240
_TEXT_NAMES = ("snippet", "passage", *USUAL_NAMES["text"])


class EvidenceIndex:
    """Searches documents, each a mapping with `text` (or `snippet`) and optionally `title`, `url` and `id`."""

    def __init__(self, documents: Iterable[Mapping[str, Any]], progress: bool = False) -> None:
        self._progress = progress
        passages = (passage for number, row in enumerate(documents, 1) for passage in _passages(row, number))
        self._passages = list(passages)
        words = self._words([f"{passage['title']} {passage['snippet']}" for passage in self._passages])
        if not any(words):
            raise ValueError("The documents hold no words to search; give them a `text` column, or one a line.")
        self._index = bm25s.BM25()
        self._index.index(words, show_progress=progress)

    @classmethod
    def from_file(cls, path: str | Path, progress: bool = False) -> "EvidenceIndex":
        return cls(read_rows(path), progress)

    def add_evidence(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The rows, each with its ten best passages after any evidence it had. A passage must share a word."""
        found, scores = self._index.retrieve(
            self._words([row["claim"] for row in rows]),
            k=min(PASSAGES_PER_CLAIM, len(self._passages)),
            show_progress=self._progress,
        )
        return [
            {**row, "evidence": [*(row.get("evidence") or []), *(self._passages[index] for index in best[score > 0])]}
            for row, best, score in zip(rows, found, scores, strict=True)
        ]

    def _words(self, texts: list[str]) -> list[list[str]]:
        return bm25s.tokenize(texts, stopwords="en", return_ids=False, show_progress=self._progress)


def _passages(document: Mapping[str, Any], number: int) -> Iterator[dict[str, str]]:
    def cell(names: Iterable[str]) -> str:
        column = find_column(document, names)
        return as_text(document[column]) if column else ""

    if find_column(document, _TEXT_NAMES) is None:
        raise ValueError(f"Document {number} has no `text` among its columns ({', '.join(document)}); name one so.")
    source = {"title": cell(["title"]), "url": cell(USUAL_NAMES["url"]), "document": cell(["id"]) or str(number)}
    for snippet in wrap(cell(_TEXT_NAMES), PASSAGE_CHARACTERS, break_on_hyphens=False):
        yield {**source, "snippet": snippet}
