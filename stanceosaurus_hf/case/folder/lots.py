"""Each pair's place in the random sample: a lot, and a stratum by how likely the model finds it to take a side.

Both are fixed when the pair is first scored. So a sample outlasts a new model, a rewording, a removal and a recovery.
"""

from bisect import bisect
from typing import Any

from ...labels import has_sides
from ...posts.records import Row
from ..identity import digest
from .files import Folder
from .json_cells import from_json

_STRATA_FROM = (0.1, 0.4)  # these and the power below were chosen with benchmarks/case_counts.py, on validation posts
_WITHOUT_LOTS = """
SELECT post, claim, pairs.addition, posts.identity, claims.identity, scores.json FROM pairs
CROSS JOIN posts ON posts.number = post CROSS JOIN claims ON claims.number = claim
CROSS JOIN scores ON scores.number = score
WHERE NOT EXISTS (SELECT 1 FROM lots WHERE lots.post = pairs.post AND lots.claim = pairs.claim)
"""


def relevance(irrelevant: Any) -> Any:
    """Scales the sides' probabilities, which are far too high where the model leans to irrelevant. Takes arrays."""
    return (1 - irrelevant) ** 3


def stratum(result: Row) -> int:
    """Of a model's result."""
    leanings = result.get("leanings") or [result.get("leaning") in ("supporting", "refuting"), 0]
    outright = result.get("p_supporting", 0) + result.get("p_refuting", 0)
    takes_a_side = outright + result.get("p_discussing", 0) * sum(leanings[:2])
    return bisect(_STRATA_FROM, takes_a_side * relevance(result.get("p_irrelevant", 0)))


def draw_lots(folder: Folder) -> None:
    by_side = has_sides(folder.setting("labels", []))
    lots = (
        (*pair, int.from_bytes(digest(post.hex(), claim.hex())[:7]), stratum(from_json(result)) if by_side else 0)
        for *pair, post, claim, result in folder.database.execute(_WITHOUT_LOTS)
    )
    folder.database.executemany("INSERT INTO lots VALUES (?, ?, ?, ?, ?)", lots)
