"""Parquet."""

import json
from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ..records import Record

_BATCH_ROWS = 2048


def _class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """`datasets` stores a ClassLabel as a number, with its names in the file's metadata."""
    described = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
    features = described.get("info", {}).get("features", {})
    return {column: kind["names"] for column, kind in features.items() if "names" in kind}


def read_parquet(stream: IO[bytes]) -> Iterator[Record]:
    try:
        file = pq.ParquetFile(stream, pre_buffer=False, buffer_size=1 << 20)
        class_names = _class_names(file.schema_arrow)
        batches = file.iter_batches(_BATCH_ROWS, use_threads=False)
        rows = (row for batch in batches for row in batch.to_pylist(maps_as_pydicts="lossy"))
        for number, row in enumerate(rows, 1):
            for column, names in class_names.items():
                row[column] = names[row[column]] if row[column] in range(len(names)) else None
            yield Record(row if any(cell is not None for cell in row.values()) else {}, f"row {number}")
    except (pa.ArrowException, OverflowError) as error:
        raise ValueError(f"it cannot be read as Parquet ({str(error).splitlines()[0]}); export it again") from error
