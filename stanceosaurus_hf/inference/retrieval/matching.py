"""Which claims a post may be about."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...posts.records import Row
from .hybrid import HybridIndex

Match = tuple[int, float]  # a claim's index, and its similarity to the post, which is 1 at most

_CROWD_RANK = 40
_USUAL_CROWD = 0.15  # for a shorter list: about what the 40th of 300 claims scores


def text_to_match(fields: Row) -> str:
    """A post with its link titles and the post that it quotes."""
    return " ".join(filter(None, [fields["text"], *fields["link_titles"], fields.get("quoted_text")]))


@dataclass(frozen=True)
class Matching:
    """A post's candidates are its `nearest` claims, less those below `min_similarity` or `margin` behind the best.

    They must also stand out from the crowd, by `lead` of the way from the 40th nearest claim to the nearest, which is
    a stricter test the longer the list. With no `encoder`, each pair's languages choose one.
    benchmarks/claim_matching.py chose the defaults on training splits.
    """

    encoder: str | None = None
    nearest: int = 10
    min_similarity: float = 0.39
    margin: float = 2.0
    lead: float = 0.4

    def __post_init__(self) -> None:
        if not -1 <= self.min_similarity <= 1:
            raise ValueError(f"a similarity of {self.min_similarity} is impossible; give one from -1 to 1, such as 0.4")

    def choose(self, similarities: np.ndarray) -> list[list[Match]]:
        """Each post's candidates, nearest first, from a matrix of posts by claims."""
        claims, values = nearest_first(similarities, max(self.nearest, _CROWD_RANK))
        return [
            [(int(claim), round(min(float(value), 1.0), 3)) for claim, value in zip(row[kept], near[kept], strict=True)]
            for row, near, kept in zip(claims, values, self.keeps(values), strict=True)
        ]

    def keeps(self, ranked: np.ndarray) -> np.ndarray:
        """Which similarities make a candidate, where each row has one post's in falling order."""
        best = ranked[:, :1]
        kept = (ranked >= self.min_similarity) & (ranked >= best - self.margin)
        crowd = ranked[:, [_CROWD_RANK - 1]] if ranked.shape[1] >= _CROWD_RANK else _USUAL_CROWD
        kept &= ranked >= np.minimum(best, crowd + self.lead * (best.clip(max=1) - crowd))
        kept[:, self.nearest :] = False
        return kept


def nearest_first(similarities: np.ndarray, count: int = _CROWD_RANK) -> tuple[np.ndarray, np.ndarray]:
    """For each row, the columns of its `count` highest values, and those values."""
    count = min(count, similarities.shape[1])
    columns = np.sort(np.argpartition(-similarities, count - 1, axis=1)[:, :count])
    order = np.argsort(-np.take_along_axis(similarities, columns, 1), kind="stable")
    columns = np.take_along_axis(columns, order, 1)
    return columns, np.take_along_axis(similarities, columns, 1)


class ClaimMatcher:
    """Claims' vectors are kept in the user's cache, and posts' in `post_cache` if that names a file."""

    def __init__(
        self, claims: Sequence[str], matching: Matching, device: str | None = None, post_cache: Path | None = None
    ) -> None:
        from huggingface_hub.utils import are_progress_bars_disabled

        self._matching, self._post_cache = matching, post_cache
        self._index = HybridIndex(claims, matching.encoder, device, progress=not are_progress_bars_disabled())

    def predict(self, rows: list[str]) -> list[list[Match]]:
        return self._matching.choose(self._index.compare(rows, cache=self._post_cache).similarities())
