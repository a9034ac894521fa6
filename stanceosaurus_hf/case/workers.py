"""Who runs the models: this process, or a Ray cluster (see `ray_workers`)."""

import random
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import count, islice
from typing import Any

from ..inference.engine.batching import longest_first
from ..progress import Progress
from .folder.json_cells import from_json

_SORTED_WINDOW = 8192
BATCH_SIZE = 256  # also the most that a kill can lose, unless batches take under a second
_SECONDS_BETWEEN_COMMITS = 1.0

Task = tuple[bytes, str]  # a key, and a model's input as JSON
Answer = tuple[bytes, Any]
Predict = Callable[[list[Any]], list[Any]]
# Takes a way to load the model and the tasks, and gives batches of answers in any order.
Workers = Callable[[Callable[[], Predict], Iterable[Task]], Iterator[list[Answer]]]


def open_workers(ray_address: str | None, device: str | None) -> AbstractContextManager[Workers]:
    if ray_address is None:
        return nullcontext(in_this_process)
    from .ray_workers import ray_workers

    return ray_workers(ray_address, device)


def batches_by_length(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    """Batches of inputs of about one length, which need little padding. Shuffled, they tell the time left truly."""
    tasks, chance = iter(tasks), random.Random(0)
    while window := list(islice(tasks, _SORTED_WINDOW)):
        batches = list(longest_first([len(question) for _, question in window], lambda _: BATCH_SIZE))
        for batch in chance.sample(batches, len(batches)):
            yield [window[index] for index in batch]


def answer(predict: Predict, batch: list[Task]) -> list[Answer]:
    answers = predict([from_json(question) for _, question in batch])
    return [(key, value) for (key, _), value in zip(batch, answers, strict=True)]


def in_this_process(load: Callable[[], Predict], tasks: Iterable[Task]) -> Iterator[list[Answer]]:
    predict = load()
    return (answer(predict, batch) for batch in batches_by_length(tasks))


def run_tasks(
    database: sqlite3.Connection,
    query: str,
    run: Callable[[Iterable[Task]], Iterator[list[Answer]]],
    save: Callable[[bytes, Any], object],
    stage: str,
    progress: Progress,
    done_before: int = 0,
) -> int:
    """Answers and saves each task that `query` selects, and tells how many there were."""
    with database:
        database.execute("DROP TABLE IF EXISTS temp.tasks")
        database.execute(f"CREATE TEMP TABLE tasks AS {query}")
    [tasks] = database.execute("SELECT count(*) FROM tasks").fetchone()
    done, committed, unsaved = done_before, time.monotonic(), list[Answer]()

    def commit() -> None:
        answers = unsaved.copy()
        unsaved.clear()
        with database:  # an interruption must not keep half of an answer
            for key, value in answers:
                save(key, value)

    progress(stage, done, done_before + tasks)
    try:
        for batch in run(_pages(database)) if tasks else ():
            unsaved += batch
            if time.monotonic() - committed > _SECONDS_BETWEEN_COMMITS:
                commit()
                committed = time.monotonic()
            done += len(batch)
            progress(stage, done, done_before + tasks)
    finally:
        commit()
    return tasks


def _pages(database: sqlite3.Connection) -> Iterator[Task]:
    """A cursor that stayed open across commits would let the write-ahead log grow without end."""
    for start in count(0, _SORTED_WINDOW):
        page = database.execute("SELECT * FROM tasks WHERE rowid > ? LIMIT ?", (start, _SORTED_WINDOW)).fetchall()
        if not page:
            return
        yield from page
