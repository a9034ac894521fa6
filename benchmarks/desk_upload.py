"""Starts the desk, uploads a file to a case, and waits for the case's page with the new counts. whole_job.py times it.

python benchmarks/desk_upload.py CASE FILE
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx

from stanceosaurus_hf.desk.work.jobs import Jobs


@contextmanager
def served(cases: Path) -> Iterator[Callable[[str], httpx.Client]]:
    """Gives a function from a person's name to their client."""
    command = [sys.executable, "-m", "stanceosaurus_hf", "serve", str(cases), "--no-browser"]
    with ExitStack() as stack:
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        origin = server.stdout.readline().split()[-1].rstrip("/")  # type: ignore[union-attr]
        settings = {"base_url": origin, "headers": {"origin": origin}, "follow_redirects": True, "timeout": 300}

        def client_of(name: str) -> httpx.Client:
            client = stack.enter_context(httpx.Client(**settings, trust_env=False))
            client.post("/name", data={"name": name}).raise_for_status()
            return client

        yield client_of


def upload(client: httpx.Client, case: Path, posts: Path) -> None:
    with posts.open("rb") as file:
        client.post(client.post(f"/cases/{case.name}/uploads", files={"files": file}).url).raise_for_status()


def is_adding(case: Path) -> bool:
    return any(job.kind == "add_upload" for job in Jobs(case).active())


def outcome(case: Path) -> str:
    [addition] = [job for job in Jobs(case).latest() if job.kind == "add_upload"]
    return addition.outcome[0]


if __name__ == "__main__":
    case, posts = map(Path, sys.argv[1:])
    with served(case.parent) as client_of:
        upload(client := client_of("Reviewer"), case, posts)
        while is_adding(case):
            time.sleep(0.1)
        client.get(f"/cases/{case.name}").raise_for_status()
        print(outcome(case), file=sys.stderr)
