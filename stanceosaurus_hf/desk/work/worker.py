"""The process that runs a case's jobs in turn: `python -m stanceosaurus_hf.desk.work.worker CASE [READER]`."""

import json
import os
import sqlite3
import sys
import threading
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from ...case.case import Case
from ...notes import collecting
from ...services.reader.reader import Reader
from ..cases import own_folder
from ..wording import for_the_desk
from .jobs import CHANGE_NOTHING, DONE, FAILED, SUGGEST, Cancelled, Job, JobProgress, Jobs
from .tasks import TASKS, Work


def work_through(case: Path, reader: Reader | None = None) -> None:
    """Does nothing if another desk's worker is at it. A job that was running when its worker ended starts again."""
    jobs = Jobs(case)
    with suppress(Timeout), jobs.lock.acquire(timeout=1):
        while active := jobs.active():
            with suppress(Cancelled):
                _run(jobs, active[0], reader)


def _run(jobs: Jobs, job: Job, reader: Reader | None) -> None:
    jobs.start(job)
    work = Work(Case(jobs.case), JobProgress(jobs, job.number), is_resumed=job.starts > 0, reader=reader)
    work.progress("Starting", 0, None)
    with collecting() as notes:
        try:
            state, result = DONE, TASKS[job.kind](work, **job.arguments)
        except (ValueError, OSError, sqlite3.OperationalError) as error:
            state, result = FAILED, str(error)
    if state == DONE and job.kind not in CHANGE_NOTHING:
        jobs.add(SUGGEST, "Looking for new claims")
    folders = own_folder(jobs.case), jobs.case.parent
    jobs.end(job.number, state, [*filter(None, (for_the_desk(line, *folders) for line in (result, *notes.texts)))])


def _end_with_the_desk() -> None:
    """Its end, even by a kill, closes this pipe. A case loses nothing but the batch in hand."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_the_desk, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)  # pages come first
    work_through(Path(sys.argv[1]), *(Reader(**json.loads(settings)) for settings in sys.argv[2:]))
