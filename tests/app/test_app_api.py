import ast
import gzip
import re
import runpy
import socket
import tomllib
from pathlib import Path

import gradio as gr
import httpx
import pandas as pd
import pytest
from gradio.route_utils import delete_files_created_by_app
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from packaging.requirements import Requirement

from stanceosaurus_hf.app import models, server, typed_text, uploads
from stanceosaurus_hf.app.turns import Turn, taking
from stanceosaurus_hf.app.wiring import render
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.engine import runner
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.inference.verify.verifier import Verifier
from stanceosaurus_hf.posts import tables
from stanceosaurus_hf.resources import shipped

CLAIM = "tea cures colds"


@pytest.fixture(scope="module")
def client(served, tmp_path_factory):
    client = Client(served.local_url, verbose=False, download_files=tmp_path_factory.mktemp("downloads"))
    yield client
    client.close()


def upload(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return handle_file(path)


def test_the_api_has_three_named_endpoints(client):
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {"/stance", "/classify", "/verify"}


def test_stance_gives_the_scorers_results_with_each_replys_parent(client, app_models):
    rows = client.predict(CLAIM, "yes\n> no\n\n> > why\n>fake\nsoup", api_name="/stance")
    threads = [("yes", ""), ("no", "yes"), ("why", "no"), ("fake", "yes"), ("soup", "")]
    assert [(row["text"], row["parent_text"]) for row in rows] == threads
    questions = [{"claim": CLAIM, "text": text, "parent_text": parent} for text, parent in threads]
    for row, expected in zip(rows, StanceScorer(app_models[0]).predict(questions), strict=True):
        assert row.items() >= expected.items()


def test_a_typed_headline_is_read_as_its_rumour_as_in_classify(client):
    [row] = client.predict("Fact check: No, the bridge is not closed", "it is closed", api_name="/stance")
    assert row["claim"] == "The bridge is closed"
    assert "Taken from the headline “Fact check: No," in render("thread.html", rows=[row], colours={row["stance"]: ""})


def test_classify_gives_the_commands_files(client, app_models, tmp_path):
    export = shipped("examples") / "export.csv"
    summary, results, report = client.predict(handle_file(export), CLAIM, api_name="/classify")
    files = ["--output", str(tmp_path / "results.csv"), "--report", str(tmp_path / "report.html")]
    assert main(["classify", str(export), "--claim", CLAIM, "--model", app_models[0], *files]) == 0
    ours, commands = pd.read_csv(results), pd.read_csv(tmp_path / "results.csv")
    pd.testing.assert_frame_equal(ours, commands, atol=2e-4)  # batches of another size round otherwise
    assert Path(report).read_text().partition("<main>")[2] == (tmp_path / "report.html").read_text().split("<main>")[1]
    assert summary["read_as"][0].startswith("Read export.csv") and str(export.parent) not in Path(report).read_text()
    assert sum(summary["claims"][CLAIM].values()) == summary["statuses"]["classified"] > 20
    assert summary["stances"] == ours["stance"].value_counts().to_dict()
    assert summary["sides"] == summary["claim_sides"][CLAIM] == ours["side"].value_counts().to_dict()


def test_classify_takes_a_text_column_and_a_format(client, tmp_path):
    file = upload(tmp_path / "posts.csv", b"id,wording\n1,yes it is true\n")
    _, results, _ = client.predict(file, CLAIM, "jsonl", "wording", api_name="/classify")
    assert '"text": "yes it is true"' in Path(results).read_text()


def test_verify_ranks_the_evidence_and_gives_each_piece_its_own_stance(client, app_models):
    evidence = [{"snippet": "no that is fake", "url": "https://example.org/fact-check/1"}, {"snippet": "soup"}]
    lines = "no that is fake https://example.org/fact-check/1\nsoup"
    rating = client.predict(CLAIM, lines, "beta", api_name="/verify")
    [expected] = Verifier(app_models[1]).predict([{"claim": CLAIM, "evidence": evidence, "site": "beta"}])
    assert rating["probabilities"] == pytest.approx(expected["probabilities"])
    stances = StanceScorer(app_models[0]).predict(
        [{"claim": CLAIM, "text": p["snippet"]} for p in expected["evidence"]]
    )
    assert rating["evidence"] == [piece | stance for piece, stance in zip(expected["evidence"], stances, strict=True)]


def test_verify_reads_a_visitors_document_but_no_private_address_and_no_file_of_the_servers(client, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("confidential")
    page = upload(tmp_path / "page.html", b"<p>no that is fake</p>")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        address = f"http://127.0.0.1:{ours.getsockname()[1]}/a"
        rating = client.predict(
            CLAIM, f"{secret}\n\nsoup https://example.org\n{address}", "beta", [page], api_name="/verify"
        )
        ours.setblocking(False)
        pytest.raises(BlockingIOError, ours.accept)
    assert "private address" in rating["warning"] and "confidential" not in str(rating)
    assert [part["snippet"] for part in rating["evidence"] if part.get("document") == "page.html"] == [
        "no that is fake"
    ]


def test_verify_needs_only_a_claim(client):
    rating = client.predict(CLAIM, api_name="/verify")
    assert (rating["site"], rating["evidence"]) == ("alph", []) and "no evidence" in rating["warning"]
    assert rating["label"] is None


@pytest.mark.parametrize(
    ("endpoint", "values", "message"),
    [
        ("/stance", (" ", "a post"), "the claim is empty"),
        ("/stance", (CLAIM, "\n>\n"), "there is no post"),
        ("/stance", (CLAIM, "a\n" * (typed_text.MAX_LINES + 1)), "101 lines of posts are over the limit"),
        ("/stance", (CLAIM, "a" * (typed_text.MAX_CHARACTERS + 1)), "characters of posts are over the limit"),
        ("/verify", (CLAIM, "", "<b>"), "Unknown site '&lt;b&gt;'"),
        ("/verify", (CLAIM, "https://news.invalid/\n" * 6), "6 addresses and files to open are over the limit"),
        ("/classify", (None, CLAIM), "there is no file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_explained(client, endpoint, values, message):
    with pytest.raises(AppError, match=message):
        client.predict(*values, api_name=endpoint)


@pytest.mark.parametrize(
    ("name", "content", "claims", "message"),
    [
        ("posts.csv", b"id,text\n1,yes\n", "", "^posts.csv has no claim column .*; type a claim$"),
        ("posts.csv", b"id,wording\n1,yes\n", CLAIM, "^posts.csv has no text column .* the desk .* is read$"),
        ("posts.txt", b"yes\n" * 6, "one\ntwo", "over 10 pairs"),
        ("posts.txt.gz", gzip.compress(b"\n" * 2**21), CLAIM, "unzips to over 1 MB"),
        ("posts.txt.gz", gzip.compress(b"yes\n" * 99)[:-9], CLAIM, "^posts.txt.gz"),
    ],
    ids=["no claim", "no text", "too many", "unzips too far", "cut short"],
)
def test_a_bad_upload_is_explained_and_leaves_nothing(
    client, served, tmp_path, monkeypatch, name, content, claims, message
):
    monkeypatch.setattr(uploads, "MAX_PAIRS", 10)
    monkeypatch.setattr(uploads, "MAX_UNZIPPED_MEGABYTES", 1)
    cache = Path(served.app.uploaded_file_dir)
    before = set(cache.glob("*/"))
    with pytest.raises(AppError, match=message):
        client.predict(upload(tmp_path / name, content), claims, api_name="/classify")
    assert all((folder / name).exists() for folder in set(cache.glob("*/")) - before)


def test_no_message_of_the_readers_names_a_flag_to_a_visitor():
    sources = Path(tables.__file__).parent.rglob("*.py")
    texts = [
        node.value
        for source in sources
        for node in ast.walk(ast.parse(source.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and re.search(r" --[a-z]", node.value)
    ]
    assert len(texts) > 5
    shown = [uploads._for_a_visitor(text, Path("posts.csv")) for text in texts]
    assert set(re.findall(r"--[a-z-]+", " ".join(shown))) <= {"--write-comments"}  # which is yt-dlp's


def test_classify_takes_the_order_of_dates(client, tmp_path):
    file = upload(tmp_path / "posts.csv", b"text,date\nyes,3/4/2025\n")
    summary, _, _ = client.predict(file, CLAIM, api_name="/classify")
    assert summary["notes"][0].endswith("lets you choose how a file is read") and "3/4/2025" in summary["notes"][0]
    summary, _, _ = client.predict(file, CLAIM, date_order="day-first", api_name="/classify")
    assert summary["notes"] == []


def test_an_upload_over_the_size_limit_is_refused(served):
    content = b"a" * ((uploads.MAX_MEGABYTES << 20) + 1)
    assert httpx.post(f"{served.local_api_url}upload", files={"files": ("big.txt", content)}).status_code == 413


def test_two_visitors_with_the_same_file_name_get_their_own_results(served, tmp_path):
    visitors = {name: Client(served.local_url, verbose=False, download_files=False) for name in ("first", "second")}
    jobs = {
        name: visitor.submit(upload(tmp_path / name / "posts.txt", name.encode()), CLAIM, api_name="/classify")
        for name, visitor in visitors.items()
    }
    for name, job in jobs.items():
        results = job.result()[1]
        content = httpx.get(results["url"]).text
        assert [word for word in visitors if word in content] == [name]
        assert httpx.get(results["url"].rsplit("/", 2)[0]).status_code == 403  # the folders cannot be listed
        visitors[name].close()


def test_the_hourly_clean_up_deletes_visitors_files_and_keeps_the_examples(client, served, tmp_path):
    client.predict(upload(tmp_path / "posts.txt", b"yes"), CLAIM, api_name="/classify")
    cache = Path(served.app.uploaded_file_dir)
    assert {"posts.txt", "results.csv", "report.html"} <= {file.name for file in cache.glob("*/*")}
    delete_files_created_by_app(served, age=0)
    assert {file.name for file in cache.glob("*/*")} == {"export.csv", "thread.csv", "tuesday.csv"}


def test_weights_load_on_first_use_and_once(app_models, monkeypatch):
    loads = []
    load = runner.load_for_inference
    monkeypatch.setattr(runner, "load_for_inference", lambda name: loads.append(name) or load(name))
    monkeypatch.setattr(models, "Verifier", lambda name, **settings: loads.append(name) or object())
    shared = models.Models(*app_models)
    assert loads == []
    for _ in range(2):
        shared.scorer.predict([{"claim": CLAIM, "text": "yes"}])
    assert shared.verifier is shared.verifier
    assert loads == list(app_models)


def test_loading_is_announced_and_progress_moves_on_a_small_file(app_models, monkeypatch, tmp_path):
    shown = []
    monkeypatch.setattr(gr.Progress, "__call__", lambda _, amount, desc, **unit: shown.append((desc, amount)))
    (tmp_path / "posts.txt").write_text("\n".join(f"post {number}" for number in range(20)))
    settings = {"results_format": "csv", "served_folder": tmp_path}
    with taking(turn := Turn()):
        scorer = models.Models(*app_models).scorer
        uploads.classify_upload(tmp_path / "posts.txt", [CLAIM], scorer=scorer, progress=turn.report, **settings)
    assert sum(desc.startswith("Loading the stance model") for desc, _ in shown) == 1
    assert {amount for desc, amount in shown if desc == "Classifying"} == {(done, 20) for done in (0, 8, 16, 20)}


def test_demo_stays_on_loopback_whatever_the_environment_says(app_models, monkeypatch, capsys):
    for name in ("GRADIO_ANALYTICS_ENABLED", "GRADIO_SHARE"):
        monkeypatch.setenv(name, "True")
    monkeypatch.setenv("GRADIO_SERVER_NAME", "0.0.0.0")
    launched = {}
    monkeypatch.setattr(gr.Blocks, "launch", lambda app, **settings: launched.update(settings, app=app))
    monkeypatch.setattr(gr.Blocks, "block_thread", lambda app: None)
    assert main(["demo", "--model", app_models[0], "--veracity-model", app_models[1]]) == 0
    assert (launched["server_name"], launched["share"], launched["app"].analytics_enabled) == (
        "127.0.0.1",
        False,
        False,
    )
    assert launched["app"]._queue.max_size == server.MAX_WAITING


def test_demo_explains_a_wrong_model_or_port(app_models, capsys):
    stance, veracity = app_models
    assert main(["demo", "--model", stance, "--veracity-model", stance]) == 1
    assert "is not a veracity model" in capsys.readouterr().err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert main(["demo", "--model", stance, "--veracity-model", veracity, "--port", port]) == 1
    assert f"port {port} is in use" in capsys.readouterr().err


def test_the_space_installs_what_the_package_needs():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    listed = (shipped("spaces") / "demo" / "requirements.txt").read_text().splitlines()
    needs = {Requirement(need).name: need for need in project["dependencies"]}
    [pinned] = (line.removeprefix("torch==") for line in listed if line.startswith("torch"))  # as ZeroGPU wants it
    assert pinned in Requirement(needs.pop("torch")).specifier
    assert {need for name, need in needs.items() if name != "gradio"} <= set(listed)


def test_the_metrics_app_scores_pasted_labels(monkeypatch):
    monkeypatch.syspath_prepend(shipped("metrics") / "macro_f1")
    module = runpy.run_path(str(shipped("metrics") / "macro_f1" / "app.py"))
    _, url, _ = module["app"].launch(server_name="127.0.0.1", prevent_thread_lock=True, quiet=True)
    client = Client(url, verbose=False)
    try:
        _, classes, scores = client.predict("a, a, b", "a\nb\nb", api_name="/compute")
        with pytest.raises(AppError, match="equally long"):
            client.predict("a", "a, b", api_name="/compute")
    finally:
        client.close()
        module["app"].close()
    assert scores["macro_f1"] == pytest.approx(2 / 3)
    assert classes["data"] == [["a", 0.5, 1, 0.6667, 1], ["b", 1, 0.5, 0.6667, 2]]
    assert all(0 < module["compute"](*example)[2]["macro_f1"] < 1 for example in module["EXAMPLES"].values())
