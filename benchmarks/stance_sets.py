"""The stance models' test sets, and how a model is scored on any set through `evaluate`."""

import os
import sys
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Any

import torch

from stanceosaurus_hf import StanceScorer
from stanceosaurus_hf.case.identity import digest
from stanceosaurus_hf.case.weights import fingerprint
from stanceosaurus_hf.evaluation.evaluate import Evaluation, evaluate
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.training.sources import Source, read_source

PEER = "peer"
_AVX2_ONLY = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
_PEOPLE, _MODEL = "stance-mix/people-test.parquet", "stance-mix/sides-test.parquet"
ENGLISH_SETS = [
    Source(_PEOPLE, name="srq", where={"source": "srq"}, scheme="3-way"),
    Source(_PEOPLE, name="disbelief", where={"source": "disbelief"}, scheme="3-way"),
    Source(_MODEL, name="sides-en", where={"language": "en"}, scheme="3-way"),
    Source("rumoureval2019", split="test", scheme="4-way"),
    Source("emergent", split="test", scheme="3-way-explicit"),
]
OTHER_SETS = [
    *(
        Source(_MODEL, name=f"sides-{language}", where={"language": language}, scheme="3-way", limit=300)
        for language in ("ar", "de", "es", "fr", "hi", "pt", "ru", "zh")
    ),
    Source(_PEOPLE, name="c-stance", where={"source": "c-stance"}, scheme="3-way", limit=500),
    Source("rustance", split="test", scheme="4-way"),
    Source("ans", split="test", scheme="2-way"),
]

scorer = cache(StanceScorer)


def hold_to_avx2() -> None:
    """Starts the script again, since torch reads these as it loads."""
    if not _AVX2_ONLY.items() <= os.environ.items():
        os.execve(sys.executable, [sys.executable, *sys.argv], os.environ | _AVX2_ONLY)


def gold_file(source: Source, data_dir: Path) -> Path:
    """Named by its content, so that predictions are never kept for other rows."""
    rows = read_source(source, data_dir)
    path = data_dir / "predictions" / f"{source.name}-{digest(astuple(source), rows).hex()[:8]}.jsonl"
    if not path.exists():
        write_rows(path, rows)
    return path


def predictions_file(model: str, gold: Path, precision: str = "float32") -> Path:
    """Kept beside `gold` until the weights change. zero_shot_peer.py writes the peer's."""
    name = PEER if model == PEER else fingerprint(model, None)[:8]
    rounding = "" if precision == "float32" else f"-{precision}-{torch.backends.cpu.get_cpu_capability()}"
    path = gold.with_stem(f"{gold.stem}-{name}{rounding}")
    if model != PEER and not path.exists():
        rows = list(read_rows(gold))
        results = zip(rows, scorer(model, precision).predict(rows, progress=True), strict=True)
        write_rows(path, ({"id": row["id"], "claim": row["claim"]} | result for row, result in results))
    return path


def compared(gold: Path, predictions: Path, scheme: str | None, *against: Path) -> dict[str, Any]:
    return evaluate(Evaluation(str(gold), predictions=[str(predictions)], scheme=scheme, against=[*map(str, against)]))
