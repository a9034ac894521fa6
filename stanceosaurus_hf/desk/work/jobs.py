"""A case's queue of jobs and its schedules. They are on disk, where the server and the worker both see them."""

import json
import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from ...posts.records import Row
from ..cases import own_folder

WAITING, RUNNING, DONE, FAILED, CANCELLED = "waiting", "running", "done", "failed", "cancelled"
SUGGEST = "suggest"  # the kind of job that gives way to any other
CHANGE_NOTHING = ("report", SUGGEST)
_ACTIVE = f"state IN ('{WAITING}', '{RUNNING}')"
_JOBS_KEPT, _LISTED = 200, 20
_SECONDS_TO_MEASURE, _SECONDS_BETWEEN_REPORTS, _SECONDS_IN_THE_NEWS = 2, 0.5, 600
_TABLES = """
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, title TEXT NOT NULL, person TEXT NOT NULL,
    arguments TEXT NOT NULL, state TEXT NOT NULL, changed REAL NOT NULL, starts INTEGER NOT NULL DEFAULT 0,
    stage TEXT, done INTEGER, total INTEGER, rate REAL, outcome TEXT NOT NULL DEFAULT '[]',
    dismissed INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS schedules (
    number INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL, person TEXT NOT NULL,
    arguments TEXT NOT NULL UNIQUE, hours INTEGER NOT NULL, due REAL NOT NULL
);
"""


class Cancelled(Exception):
    pass


@dataclass(frozen=True)
class Job:
    number: int
    kind: str  # a name in `tasks.TASKS`
    title: str
    person: str
    arguments: Row
    state: str
    changed: float
    starts: int
    stage: str | None
    done: int | None
    total: int | None
    rate: float | None  # of the stage, a second
    outcome: list[str]  # the result or the error, and then any notes
    dismissed: bool

    @property
    def is_active(self) -> bool:
        return self.state in (WAITING, RUNNING)

    @property
    def seconds_left(self) -> float | None:
        """In this stage, whose size alone is known."""
        if not (self.rate and self.total) or self.done == self.total:
            return None
        return max(0, (self.total - (self.done or 0)) / self.rate - (time.time() - self.changed))


@dataclass(frozen=True)
class Schedule:
    number: int
    title: str
    person: str
    arguments: Row
    hours: int
    due: float


class Jobs:
    def __init__(self, case: Path) -> None:
        self.case, self._path = case, own_folder(case) / "jobs.sqlite"
        self.lock = FileLock(self._path.with_suffix(".lock"))  # the worker's

    def _execute(self, statement: str, *parameters: Any) -> list[Any]:
        with closing(sqlite3.connect(self._path, timeout=30)) as database, database:
            database.executescript(f"PRAGMA synchronous = NORMAL; {_TABLES}")
            return database.execute(statement, parameters).fetchall()

    def _select(self, condition: str, *parameters: Any) -> list[Job]:
        rows = self._execute(f"SELECT * FROM jobs WHERE {condition}", *parameters)
        return [Job(*row[:4], json.loads(row[4]), *row[5:12], json.loads(row[12]), row[13]) for row in rows]  # type: ignore[call-arg, misc]

    def add(self, kind: str, title: str, person: str = "", **arguments: Any) -> None:
        """One that is in the queue already, as after a double click, is not added again."""
        self._execute(f"DELETE FROM jobs WHERE kind = '{SUGGEST}'")
        self._execute(
            f"DELETE FROM jobs WHERE NOT {_ACTIVE} AND number <= (SELECT max(number) FROM jobs) - {_JOBS_KEPT}"
        )
        self._execute(
            f"INSERT INTO jobs (kind, title, person, arguments, state, changed) SELECT ?1, ?2, ?3, ?4, '{WAITING}', ?5 "
            f"WHERE NOT EXISTS (SELECT 1 FROM jobs WHERE {_ACTIVE} AND kind = ?1 AND arguments = ?4)",
            *(kind, title, person, json.dumps(arguments), time.time()),
        )

    def active(self) -> list[Job]:
        """In the order in which they run."""
        return self._select(f"{_ACTIVE} ORDER BY state != '{RUNNING}', number")

    def latest(self) -> list[Job]:
        """Those that have ended, the last first."""
        return self._select(f"NOT {_ACTIVE} ORDER BY changed DESC LIMIT {_LISTED}")

    def news(self) -> list[Job]:
        """What a page shows: all that is under way or has failed, and the last success for a while."""
        jobs = self._select(f"1 ORDER BY state != '{RUNNING}', number")  # at one moment, so that none is missed
        ended = sorted((job for job in jobs if not job.is_active), key=lambda job: -job.changed)[:_LISTED]
        # A later run of the same job, as on a schedule, takes the earlier one's place.
        runs = {(job.kind, json.dumps(job.arguments)): job for job in reversed(ended)}.values()
        ended = [job for job in ended if job in runs and (job.kind != SUGGEST or job.state == FAILED)]
        success = [job for job in ended[:1] if job.state == DONE and time.time() - job.changed < _SECONDS_IN_THE_NEWS]
        shown = [job for job in ended if (job in success or job.state == FAILED) and not job.dismissed]
        return [job for job in jobs if job.is_active] + shown

    def start(self, job: Job) -> None:
        self._update(job.number, _ACTIVE, state=RUNNING, starts=job.starts + 1, stage=None, total=None, rate=None)

    def end(self, number: int, state: str, outcome: list[str]) -> None:
        self._update(number, f"state = '{RUNNING}'", state=state, outcome=json.dumps(outcome))

    def cancel(self, number: int) -> None:
        self._update(number, _ACTIVE, state=CANCELLED)

    def retry(self, number: int) -> None:
        self._update(number, f"state IN ('{FAILED}', '{CANCELLED}')", state=WAITING, outcome="[]", dismissed=False)

    def dismiss(self, number: int) -> None:
        self._execute("UPDATE jobs SET dismissed = 1 WHERE number = ?", number)

    def report(self, number: int, stage: str, done: int, total: int | None, rate: float | None) -> None:
        if not self._update(number, f"state = '{RUNNING}'", stage=stage, done=done, total=total, rate=rate):
            raise Cancelled

    def _update(self, number: int, condition: str, **values: Any) -> bool:
        cells = ", ".join(f"{name} = ?" for name in ("changed", *values))
        statement = f"UPDATE jobs SET {cells} WHERE number = ? AND {condition} RETURNING 1"
        return bool(self._execute(statement, time.time(), *values.values(), number))

    def schedule(self, title: str, person: str, hours: int, **arguments: Any) -> None:
        """A collection, which is first due `hours` from now."""
        row = title, person, json.dumps(arguments), hours, time.time() + 3600 * hours
        self._execute("INSERT OR REPLACE INTO schedules VALUES (NULL, ?, ?, ?, ?, ?)", *row)

    def schedules(self) -> list[Schedule]:
        rows = self._execute("SELECT * FROM schedules ORDER BY number")
        return [Schedule(number, title, person, json.loads(text), *when) for number, title, person, text, *when in rows]

    def unschedule(self, number: int) -> None:
        self._execute("DELETE FROM schedules WHERE number = ?", number)

    def queue_what_is_due(self, now: float) -> None:
        """Once, however many times were missed while the desk was shut."""
        for due in (schedule for schedule in self.schedules() if schedule.due <= now):
            self.add("collect", due.title, due.person, **due.arguments)
            self._execute("UPDATE schedules SET due = ? WHERE number = ?", now + 3600 * due.hours, due.number)


class JobProgress:
    """A job's `Progress`. The rate is timed from the first step of a stage, which leaves out loading the model."""

    def __init__(self, jobs: Jobs, number: int) -> None:
        self._jobs, self._number = jobs, number
        self._stage, self._saved = "", 0.0
        self._first_step: tuple[float, int] | None = None

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        now, rate = time.monotonic(), None
        if stage != self._stage:
            self._stage, self._saved, self._first_step = stage, float("-inf"), None
        elif self._first_step is None:
            self._first_step = now, done
        elif now - self._first_step[0] >= _SECONDS_TO_MEASURE:
            rate = (done - self._first_step[1]) / (now - self._first_step[0])
        if done == total or now - self._saved >= _SECONDS_BETWEEN_REPORTS:
            self._jobs.report(self._number, stage, done, total, rate)
            self._saved = now
