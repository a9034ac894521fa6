"""The test sets in the table of the stance models' scores and speeds, and the models that each is given to."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from stanceosaurus_hf.training.sources import Source, read_source

PEER = "peer"
_ENGLISH = ("stance-large", "stance", "stance-fast", "stance-multilingual", PEER)
_OTHER = ("stance-multilingual", PEER)


@dataclass(frozen=True)
class StanceSet:
    name: str
    source: Source
    scheme: str
    models: tuple[str, ...]

    def rows(self, data_dir: Path, limit: int | None = None) -> list[dict[str, Any]]:
        return read_source(replace(self.source, limit=limit), data_dir)

    def predictions(self, model: str, output_dir: Path) -> Path:
        return output_dir / f"{model}-{self.name}.jsonl"


SETS = [
    StanceSet("rumoureval2019", Source("rumoureval2019", split="test"), "4-way", _ENGLISH),
    StanceSet("emergent", Source("emergent", split="test"), "3-way-explicit", _ENGLISH),
    StanceSet(
        "real-posts-test-en",  # real_posts.py keeps its predictions under the same name.
        Source("stance-mix/real-posts-test.parquet", where={"language": "en"}),
        "3-way-explicit",
        _ENGLISH,
    ),
    StanceSet("rustance", Source("rustance", split="test"), "4-way", _OTHER),
    StanceSet("ans", Source("ans", split="test"), "2-way", _OTHER),
]
