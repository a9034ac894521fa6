"""The same models and batches on a Ray cluster. Workers get their rows from Ray, so they need no shared disk."""

import logging
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice

import pyarrow as pa

from .workers import Answer, Predict, Task, Workers, answer, batches_by_length

_BATCHES_IN_A_WAVE = 2000  # bounds what sits in the object store; workers load the model once a wave


def _as_table(batch: list) -> pa.Table:
    return pa.table({"batch": [pickle.dumps(batch)]})


def _as_batch(table: pa.Table) -> list:
    return [item for batch in table["batch"].to_pylist() for item in pickle.loads(batch)]


class _Worker:
    def __init__(self, load: Callable[[], Predict]) -> None:
        self._predict = load()

    def __call__(self, table: pa.Table) -> pa.Table:
        return _as_table(answer(self._predict, _as_batch(table)))


@contextmanager
def ray_workers(address: str, device: str | None) -> Iterator[Workers]:
    """Join the cluster at `address`, or use the one that this process has joined already."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
        import ray.data
    except ImportError:
        raise ValueError("--ray needs Ray, which is not installed: pip install 'ray[data]'") from None

    def on_cluster(load: Callable[[], Predict], tasks: Iterable[Task]) -> Iterator[list[Answer]]:
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if device != "cpu" else 0
        batches = batches_by_length(tasks)
        while blocks := [ray.put(_as_table(batch)) for batch in islice(batches, _BATCHES_IN_A_WAVE)]:
            most_workers = max(1, min(gpus or int(resources.get("CPU", 1)), len(blocks)))
            answers = ray.data.from_arrow_refs(blocks).map_batches(
                _Worker,
                fn_constructor_args=(load,),
                batch_size=None,
                batch_format="pyarrow",
                compute=ray.data.ActorPoolStrategy(min_size=1, max_size=most_workers),
                num_cpus=1,
                num_gpus=1 if gpus else 0,
            )
            yield from map(_as_batch, answers.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0))

    joined_here = not ray.is_initialized()
    try:
        if joined_here:
            ray.init(address=address, logging_level="error", log_to_driver=False)
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)  # it would write over the caller's progress bar
        yield on_cluster
    except ConnectionError as error:
        raise OSError(f"no Ray cluster answers at {address}; start one with `ray start --head`") from error
    except ray.exceptions.RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise OSError(f"the Ray run failed ({cause}); check that every node has this package and the model") from error
    finally:
        if joined_here:
            ray.shutdown()
