import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from stanceosaurus_hf.services import service
from stanceosaurus_hf.services.evidence import cache

SETTINGS = (
    "BLUESKY_HANDLE", "BLUESKY_APP_PASSWORD", "BLUESKY_SERVER",
    "MASTODON_SERVER", "MASTODON_ACCESS_TOKEN", "BRAVE_API_KEY",
    "GOOGLE_FACT_CHECK_API_KEY", "STANCEOSAURUS_CONTACT",
)  # fmt: skip


@dataclass
class Asked:
    path: str
    query: dict
    headers: dict
    body: dict


class Handler(BaseHTTPRequestHandler):
    """The server's `answer` gives a document, (status, document, headers), raw bytes, "cut" or "silence"."""

    def do_GET(self):
        address = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        asked = Asked(unquote(address.path), dict(parse_qsl(address.query)), self.headers, body)
        self.server.asked.append(asked)
        reply = self.server.fault(asked) or self.server.answer(asked)
        if reply == "silence":
            self.server.closing.wait()
            return
        status, document, headers = reply if isinstance(reply, tuple) else (200, reply, {})
        content = document if isinstance(document, bytes) else json.dumps(document).encode()
        self.send_response(status)
        length = len(content) + 100 * (reply == "cut")
        for name, value in ({"Content-Type": "application/json", "Content-Length": length} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.asked, self.closing = answer, [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.mend()

    def fail(self, reply, times=None, when=lambda asked: True):
        """Gives `reply`, or what it returns, in place of the next `times` answers, or of all."""

        def fault(asked):
            nonlocal times
            if times == 0 or not when(asked):
                return None
            times = times and times - 1
            return reply() if callable(reply) else reply

        self.fault = fault

    def mend(self):
        self.fault = lambda asked: None

    def calls(self, ending):
        return [asked for asked in self.asked if asked.path.endswith(ending)]


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(Server(answer))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return servers[-1]

    yield start
    for server in servers:
        server.closing.set()
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that the code would have slept."""
    slept = []
    monkeypatch.setattr(service, "sleep", slept.append)
    return slept


@pytest.fixture(autouse=True)
def cache_file(monkeypatch, tmp_path):
    """No test sees the user's keys or cache."""
    for name in SETTINGS:
        monkeypatch.delenv(name, raising=False)
    path = tmp_path / "cache" / "searches.sqlite"
    monkeypatch.setattr(cache, "cache_folder", lambda: path.parent)
    return path


@pytest.fixture
def search():
    """Claims through the flags of `verify`, up to where its model would read them."""
    import argparse

    from stanceosaurus_hf.cli.searching import add_search_arguments, add_searched_evidence

    def run(claims, *flags):
        parser = argparse.ArgumentParser()
        add_search_arguments(parser)
        rows = [claim if isinstance(claim, dict) else {"claim": claim} for claim in claims]
        return add_searched_evidence(rows, parser.parse_args(flags))

    return run


@pytest.fixture
def verify(tmp_path):
    """The whole command, with tiny models: its exit status, and the rows that it wrote."""
    from stanceosaurus_hf.cli import main

    tests, output = Path(__file__).parents[1], tmp_path / "findings.jsonl"
    models = ["--model", f"{tests}/stored/format-1/veracity", "--finding-model", f"{tests}/stored/format-1/finding"]

    def run(*arguments):
        status = main(["verify", *arguments, *models, "-o", str(output)])
        return status, [json.loads(line) for line in output.read_text(encoding="utf-8").splitlines()]

    return run
