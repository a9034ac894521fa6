import gzip
import runpy
import threading
import time
from pathlib import Path

import pytest
from desk_visitor import BRIDGE, CASE, Visitor

from stanceosaurus_hf.case.case import Case
from stanceosaurus_hf.desk.server import serving
from stanceosaurus_hf.desk.wording import for_the_desk, how_far
from stanceosaurus_hf.desk.work import jobs, uploads
from stanceosaurus_hf.desk.work.jobs import JobProgress, Jobs

SERVICES = Path(__file__).parents[1] / "services"  # whose stand-ins serve here too
PLAIN = f"text\n{BRIDGE} again\n".encode()
TABLE = f"user,text,what was said,date\neve,a wrong guess,{BRIDGE} again,3/4/2025\n".encode()


def upload(visitor, content=PLAIN, name="export.csv"):
    return visitor.send(f"{CASE}/uploads", files={"files": (name, content)})


def test_a_file_is_seen_and_its_columns_corrected_before_it_is_added(ana, case, work):
    assert "choose its column" in upload(ana, b"id,likes\n1,2\n").text("[role=alert]")
    assert ana.press("Add to the case").text("[role=alert]") and not Jobs(case.folder).active()
    upload(ana.press("Discard"), TABLE)
    assert ana.texts(".words") == ["a wrong guess"] and "what was said" in ana.texts("[name=text] option")
    ana.open(ana.response.url.path, text="what was said")
    assert ana.texts(".words") == [f"{BRIDGE} again"] and "set “Order of dates”" in ana.text(".notice.warn")
    ana.open(ana.response.url.path, text="what was said", date_order="day-first", author="∅")
    assert ana.text(".byline") == "3 Apr 2025"
    assert "Adding export.csv" in ana.press("Add to the case").text(".job") and len(list(case.posts())) == 6
    work()
    *_, added = case.posts()
    assert (added.source, added.fields["author"], added.fields["created_at"][:10]) == ("export.csv", "", "2025-04-03")
    assert "Added 1 post." in ana.open(CASE).text(".job") and not list(case.folder.rglob("export.csv"))
    assert not ana.press("Dismiss").texts(".job")


def test_several_files_are_checked_in_turn_and_one_can_be_discarded(ana, case):
    ana.send(f"{CASE}/uploads", files=[("files", (name, b"a post of some words")) for name in ("a.txt", "b.txt")])
    assert ana.text("h1") == "a.txt" and ana.press("Add to the case").text("h1") == "b.txt"
    assert ana.press("Discard").text("h1") == "Add posts"
    assert [path.name for path in uploads.Uploads(case.folder).waiting().values()] == ["a.txt"]


def test_uploads_have_limits(ana, case, monkeypatch):
    monkeypatch.setattr(uploads, "UNPACKED_MEGABYTES", 1)
    assert "over 1 MB" in upload(ana, gzip.compress(b"a post\n" * 200_000), "big.txt.gz").text("[role=alert]")
    assert not uploads.Uploads(case.folder).waiting()
    assert ana.send(f"{CASE}/uploads").status == 400 and ana.send("/name", name="x" * (1 << 21)).status == 413
    assert upload(ana, b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture.png").text("[role=alert]")
    monkeypatch.setattr(uploads, "MOST_UPLOADS", 1)
    assert "waiting already" in upload(ana).text("[role=alert]")
    uploads.Uploads(case.folder).discard_forgotten(time.time() + 8 * 86_400)
    assert not uploads.Uploads(case.folder).waiting()


def test_a_job_shows_its_progress_and_can_be_cancelled_and_finished_later(ana, ben, case, work, scorer, monkeypatch):
    def cancel():
        assert "Classifying: 0 of 1" in ben.open(f"{CASE}/work").text(".job")
        ben.press("Cancel")

    monkeypatch.setattr(jobs, "_SECONDS_BETWEEN_REPORTS", 0)
    upload(ana).press("Add to the case")
    scorer.before_batch = cancel
    work()
    assert "cancelled" in ana.open(f"{CASE}/add").text(".rows") and not Jobs(case.folder).active()
    scorer.before_batch = lambda: None
    ana.press("Try again")
    work()
    assert [row["status"] for row in case.results()][6:] == ["classified"]


def test_a_failure_is_shown_until_it_is_dismissed_and_the_rest_can_be_classified(ana, case, work, scorer):
    def fail():
        raise OSError("the model cannot be fetched; check the network, or give --model")

    scorer.before_batch = fail
    upload(ana).press("Add to the case")
    work()
    assert "failed. The model cannot be fetched; check the network." in ana.open(CASE).text(".job.failed")
    scorer.before_batch = lambda: None
    ana.press("Dismiss").press("Classify them")
    work()
    assert "not been classified" not in ana.open(CASE).text("main") and case.results()[-1]["status"] == "classified"


def test_a_removal_that_was_cut_short_is_finished(ana, case, work):
    ana.send(f"{CASE}/claims/2/remove")
    Jobs(case.folder).start(Jobs(case.folder).active()[0])
    case.remove(claims=[2])
    work()
    assert "Removed claim 2" in ana.open(CASE).text(".job.done")


def test_the_time_left_leaves_out_loading_the_model(tmp_path, monkeypatch):
    queue, clock = Jobs(tmp_path), iter([0, 100, 110])
    queue.add("finish", "Finishing")
    queue.start(job := queue.active()[0])
    progress = JobProgress(queue, job.number)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "time", type("time", (), {"monotonic": clock.__next__, "time": lambda: 0}))
        for done in (0, 100, 200):
            progress("Classifying", done, 1000)
        assert queue.active()[0].seconds_left == 80


@pytest.mark.parametrize(
    ("kind", "stage", "done", "words"),
    [
        ("collect", "Matching", 100, ", about 15 minutes left in this step. Then what is new is classified"),
        ("collect", "Classifying", 100, ", about 15 minutes left in all."),
        ("collect", "Classifying", 1000, "1,000 of 1,000. Saving."),
        ("ask_reader", "Classifying", 100, "left in this step."),
        ("report", "Writing", 100, "Writing: 100 of 1,000, about 15 minutes left in this step."),
    ],
)
def test_the_time_left_says_what_it_covers(tmp_path, kind, stage, done, words):
    (queue := Jobs(tmp_path)).add(kind, "A job")
    queue.start(job := queue.active()[0])
    queue.report(job.number, stage, done, 1000, rate=1)
    assert words in how_far(queue.active()[0])


def test_a_job_that_a_restart_cut_short_goes_on_in_a_real_worker(tmp_path):
    (case := Case(tmp_path / "story")).add([])
    with (tmp_path / "numbers.csv").open("w+b") as file:
        file.write(b"text\n1 2 3\n4 5 6\n")  # no words, so that no encoder is needed
        file.seek(0)
        token = uploads.Uploads(case.folder).save("numbers.csv", file)
    queue = Jobs(case.folder)
    queue.add("add_upload", "Adding", token=token, columns={}, options={})
    queue.start(queue.active()[0])
    queue.add("no such kind", "Crashing")
    with serving(tmp_path) as address:
        for _ in range(3000):
            if all(job.kind == jobs.SUGGEST for job in queue.active()):
                break
            time.sleep(0.1)
        assert "Crashing failed. The work stopped unexpectedly" in Visitor(address).open(CASE).text(".job")
    assert len(list(case.posts())) == 2


@pytest.fixture
def connect(monkeypatch):
    """Starts a network's stand-in on loopback, and names it in the desk's environment."""
    helpers, servers = runpy.run_path(str(SERVICES / "conftest.py")), []
    for name in helpers["SETTINGS"]:
        monkeypatch.delenv(name, raising=False)

    def start(variable, answer):
        servers.append(server := helpers["Server"](answer))
        monkeypatch.setenv(variable, server.url)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def mastodon(connect):
    statuses = []
    connect("MASTODON_SERVER", lambda asked: (200, [] if "max_id" in asked.query else statuses, {}))

    def toot(text):
        number = str(113_000_000_000_000_000 + len(statuses))
        status = {"id": number, "uri": f"https://toots.example/users/mira/statuses/{number}", "content": text}
        status |= {"created_at": "2025-03-06T09:00:00.000Z", "in_reply_to_id": None, "replies_count": 0}
        statuses.insert(0, status | {"visibility": "public", "account": {"acct": "mira", "username": "mira"}})

    return toot


def test_a_search_is_collected_now_and_on_its_schedule(ana, case, work, mastodon):
    mastodon(f"{BRIDGE} #bridge")
    assert ana.open(f"{CASE}/add").texts("[name=network] option") == ["Mastodon"]
    assert "only for an account" in ana.press("Collect", network="mastodon", queries="words").text("[role=alert]")
    assert ana.text("textarea") == "words"
    ana.press("Collect", queries="#bridge", hours=6, since="2025-03-01")
    work()
    assert "Added 1 post." in ana.open(f"{CASE}/add").text(".job") and "Every 6 hours" in ana.text(".rows")
    mastodon("fake, the harbour bridge is open #bridge")
    queue = Jobs(case.folder)
    queue.queue_what_is_due(time.time() + 3600)
    assert not queue.active()
    queue.queue_what_is_due(time.time() + 7 * 3600)
    work()
    assert [row["side"] for row in case.results()[6:]] == ["supporting", "refuting"]
    ana.press("Stop")
    assert not queue.schedules()


def test_bluesky_is_searched_once_and_on_a_schedule(ana, case, work, connect, monkeypatch):
    bluesky = runpy.run_path(str(SERVICES / "test_collect.py"))
    server, queue = connect("BLUESKY_SERVER", bluesky["Pds"]()), Jobs(case.folder)
    assert "Bluesky is not connected" in ana.open(f"{CASE}/add").text("main")
    assert ana.send(f"{CASE}/collect", network="bluesky", queries="closed", most_posts=9).status == 400
    monkeypatch.setenv("BLUESKY_HANDLE", "desk.test")
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", "wrong-secret")
    ana.open(f"{CASE}/add").press("Collect", network="bluesky", queries="closed")
    work()
    assert "BLUESKY_APP_PASSWORD" in ana.open(f"{CASE}/add").text(".job.failed")
    assert "wrong-secret" not in ana.response.text
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", bluesky["SECRET"])
    ana.press("Try again")
    work()
    assert "Added 4 posts." in ana.open(f"{CASE}/add").text(".job") and not queue.schedules()
    ana.open(ana.open(f"{CASE}/posts", words="drove", author="mira").page.select_one("a.thread")["href"])
    assert ana.texts(".words") == [bluesky["POSTS"][number][0] for number in (1, 2, 3, 4)]

    ana.open(f"{CASE}/add").press("Collect", network="bluesky", queries="ferry", hours=1, since="2025-03-01")
    work()
    assert server.calls("searchPosts")[-1].query["since"] == "2025-03-01T00:00:00Z"
    bluesky["POSTS"][11] = "The #ferry has sailed", None
    queue.queue_what_is_due(time.time() + 3601)
    work()
    assert "Added 1 post; the case had 1 already." in ana.open(f"{CASE}/add").text(".job")
    assert "Every hour" in ana.text(".rows") and ana.open(f"{CASE}/posts", words="ferry").text("h1") == "2 posts"


def test_the_example_is_made_once_and_tried_again_if_it_failed(ana, work, scorer):
    def fail():
        raise OSError("there is no network")

    scorer.before_batch = fail
    ana.send("/example")
    work("Example")
    assert "no network" in ana.open("/cases/Example").text(".job.failed")
    scorer.before_batch = lambda: None
    assert "Preparing the example" in ana.send("/example").text(".job")
    work("Example")
    assert len(ana.send("/example").texts(".claims tbody tr")) == 4 and not ana.texts("[data-active]")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            "a.csv: it is not text; save it as UTF-8, or give --encoding",
            "a.csv: it is not text; save it as UTF-8, or set “Encoding”.",
        ),
        ("3 posts were deleted earlier; --restore takes them back", "3 posts were deleted earlier."),
        ("could not get it: timed out. Run the same command to fetch the rest", "Could not get it: timed out."),
        ("the claim “wait --now” is empty", "The claim “wait --now” is empty."),
        ("the claim “one; two --now” is empty", "The claim “one; two --now” is empty."),
    ],
)
def test_messages_name_no_flag(message, shown):
    assert for_the_desk(message) == shown
