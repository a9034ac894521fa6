"""Starts a worker for each case that has jobs, and queues what is scheduled."""

import json
import logging
import os
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import Timeout

from ...services.reader.reader import Reader
from ..cases import Cases
from .jobs import FAILED, RUNNING, Jobs
from .uploads import EvidenceUploads, Uploads

_MOST_WORKERS = 2  # each holds a model
_IDLE_SECONDS = 30
_QUIET = {"TRANSFORMERS_VERBOSITY": "error", "HF_HUB_VERBOSITY": "error", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
_CRASHED = "The work stopped unexpectedly, perhaps for lack of memory. What it had done is kept."


class Supervisor:
    """The workers get the `reader` from here and never from a job, which a desk without one could then run."""

    def __init__(self, cases: Cases, reader: Reader | None = None) -> None:
        self._cases, self.reader = cases, reader
        self._workers: dict[Path, subprocess.Popen] = {}
        self._lock, self._woken, self._is_stopping = threading.Lock(), threading.Event(), False

    def wake(self) -> None:
        self._woken.set()

    def cancel(self, case: Path, number: int) -> None:
        """At once, where the worker itself would first finish its batch or its download."""
        jobs = Jobs(case)
        with self._lock:
            is_running = any(job.number == number and job.state == RUNNING for job in jobs.active())
            jobs.cancel(number)
            if is_running:
                self._stop(case)
        self.wake()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._watch, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._is_stopping = True
            self.wake()
            thread.join()
            for case in list(self._workers):
                self._stop(case)

    def _watch(self) -> None:
        while not self._is_stopping:
            self._woken.clear()
            for case in {*self._workers, *self._cases.paths().values()}:
                try:
                    with self._lock:
                        self._tend(case)
                except (OSError, sqlite3.Error) as error:  # one case must not stop the others' work
                    logging.getLogger(__name__).error("cannot run the jobs of %s: %s", case, error)
            self._woken.wait(1 if self._workers else _IDLE_SECONDS)

    def _tend(self, case: Path) -> None:
        status = self._workers[case].poll() if case in self._workers else None
        if status is not None:
            self._stop(case)
        jobs, now = Jobs(case), time.time()
        for job in jobs.active()[:1] if status else ():  # or it would be tried without end
            jobs.start(job)
            jobs.end(job.number, FAILED, [_CRASHED])
        jobs.queue_what_is_due(now)
        if not jobs.active():
            Uploads(case).discard_forgotten(now)
            EvidenceUploads(case).discard_forgotten(now)
        elif case not in self._workers and len(self._workers) < _MOST_WORKERS and _is_free(jobs):
            reader = [json.dumps(asdict(self.reader))] if self.reader else []
            self._workers[case] = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.worker", str(case), *reader],
                stdin=subprocess.PIPE,
                env=_QUIET | os.environ,
                # Ctrl-C is then the desk's alone, and no crash. Linux would ignore the low priority of a new session.
                process_group=0,
            )

    def _stop(self, case: Path) -> None:
        if worker := self._workers.pop(case, None):
            worker.terminate()
            worker.communicate()


def _is_free(jobs: Jobs) -> bool:
    try:
        with jobs.lock.acquire(timeout=0):
            return True
    except Timeout:
        return False
