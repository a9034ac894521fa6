import csv
import threading
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from stanceosaurus_hf.app.examples import EVIDENCE, EXPORTS, THREADS
from stanceosaurus_hf.app.turns import current_turn
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.report.page import write_report

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=window.ran=1><b>bold</b> **stars** ${window.ran=1} {{value}} $$x$$"
ARABIC = "@name هذا غير صحيح"
LONG_ID = "1895000000190065027"
BUTTONS = {
    "Post or thread": "Find the stances",
    "Export": "Classify the posts",
    "Claim and evidence": "Weigh the evidence",
}


@pytest.fixture(scope="module")
def page(chromium, served):
    """One page for all, since Gradio takes seconds to load. It must ask no other host for anything."""
    page = chromium.new_page()
    outside = []
    page.route(
        lambda url: not url.startswith((served.local_url, "file:")),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    page.goto(served.local_url)
    yield page
    assert outside == []


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.locator("[role=tabpanel]:visible").first


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def test_every_thread_example_works_in_one_click(page):
    tab = open_tab(page, "Post or thread")
    for name, (_, posts) in THREADS.items():
        press(tab, name)
        expect(tab.locator(".words")).to_have_text([line.lstrip("> ") for line in posts.splitlines()])
        expect(tab.locator(".words").first).to_have_css("direction", "rtl" if name == "Arabic" else "ltr")
    expect(tab.locator(".legend").first).to_contain_text("querying")


def test_every_export_example_works_in_one_click(page):
    tab = open_tab(page, "Export")
    headings = ["24 posts, 1 claim", "24 posts, 2 claims", "25 posts, 1 claim", "8 posts, 1 claim"]
    for name, heading in zip(EXPORTS, headings, strict=True):
        press(tab, name)
        expect(tab.locator(".panel h2")).to_contain_text(heading)


def test_every_evidence_example_works_in_one_click(page):
    tab = open_tab(page, "Claim and evidence")
    for name, (_, evidence) in EVIDENCE.items():
        press(tab, name)
        expect(tab.locator(f"a[href='{evidence.split()[-1]}']")).to_be_visible()
        expect(tab.locator(".post .swatch")).to_have_count(len(evidence.splitlines()))
    expect(tab.locator("h2")).to_contain_text("guess on the Alpha Checks scale")


@pytest.mark.parametrize(
    ("name", "button"), [("Post or thread", "Find the stances"), ("Claim and evidence", "Weigh the evidence")]
)
def test_typed_markup_stays_text_and_an_error_clears_the_result(page, name, button):
    tab = open_tab(page, name)
    claim, lines = tab.locator("textarea").all()
    claim.fill("a claim")
    lines.fill(MARKUP)
    press(tab, button)
    expect(tab.locator(".words")).to_have_text([MARKUP])
    assert page.evaluate("window.ran") is None
    claim.fill("")
    press(tab, button)
    expect(tab.get_by_role("alert")).to_contain_text("the claim is empty")
    expect(tab.locator(".words")).to_have_count(0)


def classify_file(tab, path, claims):
    if (clear := tab.get_by_role("button", name="Clear", exact=True)).count():
        clear.click()
    tab.locator("input[type=file]").first.set_input_files(path)
    expect(tab.locator(".file-preview")).to_contain_text(path.stem)
    tab.get_by_label("Claims").fill(claims)
    press(tab, "Classify the posts")


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_text(name).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def choose(tab, label, option):
    tab.get_by_label(label, exact=True).click()
    tab.get_by_role("option", name=option).click()


def test_an_upload_is_shown_as_text_and_can_be_downloaded(page, tmp_path):
    posts = [(LONG_ID, "", MARKUP), ("2", LONG_ID, ARABIC), ("3", "", "")]
    with (tmp_path / "mine.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "parent_id", "text"), *posts])
    tab = open_tab(page, "Export")
    classify_file(tab, tmp_path / "mine.csv", MARKUP)
    expect(tab.locator(".panel")).to_contain_text("Posts not classified: 1 without text")
    expect(tab.locator(".read-as")).to_contain_text("mine.csv")
    expect(tab.locator(".claim h2")).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None

    assert LONG_ID in download(page, "Download the results (.csv)", tmp_path).read_text(encoding="utf-8")
    tab.get_by_label("xlsx").check()
    press(tab, "Classify the posts")
    sheet = openpyxl.load_workbook(download(page, "Download the results (.xlsx)", tmp_path)).active
    assert (sheet["A2"].value, sheet.max_row) == (LONG_ID, 4)
    assert "corrected_stance" in [cell.value for cell in sheet[1]]
    assert "Stance report" in download(page, "Download the report", tmp_path).read_text(encoding="utf-8")


def test_a_dropped_upload_is_told_and_the_site_and_a_file_outlast_a_reload(page, served, tmp_path):
    (tmp_path / "page.html").write_text("<p>no that is fake</p>")
    tab = open_tab(page, "Claim and evidence")
    choose(tab, "Site", "beta")
    page.route("**/upload?*", lambda route: route.abort(), times=1)
    tab.locator("input[type=file]").set_input_files(tmp_path / "page.html")
    expect(page.locator(".connection")).to_contain_text("your file was not uploaded")
    page.reload()
    tab = open_tab(page, "Claim and evidence")
    expect(tab.get_by_label("Site", exact=True)).to_have_value("beta")
    tab.locator("input[type=file]").set_input_files(tmp_path / "page.html")
    expect(tab.locator(".file-preview")).to_contain_text("page")
    tab.locator("textarea").first.fill("a claim")
    page.reload()
    tab = open_tab(page, "Claim and evidence")
    expect(tab.locator(".file-preview")).to_contain_text("page")
    press(tab, "Weigh the evidence")
    expect(tab.locator(".post", has_text="page.html")).to_contain_text("no that is fake")
    expect(tab.locator("h2")).to_contain_text("beta scale")
    next(Path(served.app.uploaded_file_dir).glob("*/page.html")).unlink()
    press(tab, "Weigh the evidence")
    expect(tab.locator(".caution")).to_contain_text("could not read page.html")
    page.evaluate("sessionStorage.clear()")
    page.reload()


@pytest.fixture
def held(monkeypatch):
    """Holds the stance model at its next rows until `held.set()`; `held.rows` has all that reached it."""
    gate, predict = threading.Event(), StanceScorer.predict
    gate.rows, gate.reached = [], threading.Event()

    def wait(scorer, rows, *args, **kwargs):
        gate.rows += rows
        gate.reached.set()
        gate.wait(60)
        return predict(scorer, rows, *args, **kwargs)

    monkeypatch.setattr(StanceScorer, "predict", wait)
    yield gate
    gate.set()


def until(page, event):
    """Playwright lets the page's requests through only while it is being called."""
    for _ in range(600):
        if event.is_set():
            return
        page.wait_for_timeout(100)
    raise TimeoutError


@pytest.mark.parametrize(("name", "button"), BUTTONS.items())
def test_the_last_request_wins(page, held, name, button):
    tab = open_tab(page, name)
    press(tab, next(iter({"Post or thread": THREADS, "Export": EXPORTS}.get(name, EVIDENCE))))
    until(page, held.reached)
    for claim in ("the second claim", "the last claim"):
        tab.locator("textarea").first.fill(claim)
        with page.expect_response(lambda response: "/run/predict" in response.url):
            press(tab, button)
    held.set()
    expect(tab.locator(".block.result")).to_contain_text("the last claim")
    assert {row["claim"] for row in held.rows[8:]} <= {"the last claim"}


def test_a_run_shows_its_progress_and_can_be_cancelled(page, held, served):
    tab = open_tab(page, "Export")
    folders = set(Path(served.app.uploaded_file_dir).glob("*/results*"))
    press(tab, "Two claims")
    until(page, held.reached)
    expect(tab.get_by_text("Classifying")).to_be_visible()
    press(tab, "Cancel")
    expect(tab.locator(".block.result")).to_contain_text("Cancelled.")
    held.set()
    press(tab, "A claim column")
    expect(tab.locator(".panel h2")).to_contain_text("thread.csv")
    assert len(held.rows) == 8 + 8
    assert len({file.parent for file in set(Path(served.app.uploaded_file_dir).glob("*/results*")) - folders}) == 1


def test_the_page_says_when_a_model_is_loading(page, held, monkeypatch):
    wait = StanceScorer.predict
    monkeypatch.setattr(StanceScorer, "predict", lambda *args: current_turn().say_loading("slow model") or wait(*args))
    tab = open_tab(page, "Post or thread")
    press(tab, "One post")
    expect(tab.get_by_text("Loading the slow model")).to_be_visible()
    held.set()
    expect(tab.locator(".asked")).to_contain_text(THREADS["One post"][0])


def test_typed_text_outlasts_an_example_and_a_reload(page):
    tab = open_tab(page, "Post or thread")
    claim, posts = tab.locator("textarea").all()
    claim.fill("my claim")
    posts.fill("my post")
    press(tab, "One post")
    expect(posts).to_have_value(THREADS["One post"][1])
    expect(tab.get_by_role("button", name="Cancel")).to_be_hidden()
    posts.fill("an edited example")
    press(tab, "Bring back what I typed")
    expect(claim).to_have_value("my claim")
    page.reload()
    expect(claim).to_have_value("my claim")
    expect(posts).to_have_value("my post")


def test_a_slow_example_loses_nothing_that_is_typed_meanwhile(page):
    tab = open_tab(page, "Post or thread")
    claim = tab.locator("textarea").first
    claim.fill("typed before")
    waiting = []
    page.route("**/run/predict*", lambda route: waiting.append(route), times=1)
    with page.expect_request("**/run/predict*"):
        press(tab, "One post")
    claim.fill("typed meanwhile")
    waiting[0].continue_()
    expect(tab.locator(".asked")).to_contain_text("typed meanwhile")
    expect(claim).to_have_value("typed meanwhile")
    press(tab, "Bring back what I typed")
    expect(claim).to_have_value("typed before")


def test_a_deep_reply_quotes_its_parent_and_a_phone_scrolls_to_the_result(page):
    tab = open_tab(page, "Post or thread")
    page.set_viewport_size({"width": 390, "height": 640})
    claim, posts = tab.locator("textarea").all()
    claim.fill("a claim")
    posts.fill("\n".join(f"{'>' * depth} level {depth}" for depth in (*range(8), 6)))
    press(tab, "Find the stances")
    expect(tab.locator(".context p")).to_have_text(["level 5", "level 6", "level 5"])
    expect(tab.locator(".words").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.get_by_role("tab")).to_have_text(list(BUTTONS))
    page.set_viewport_size({"width": 1280, "height": 720})


def test_the_report_loads_nothing_and_can_be_read_on_a_phone(chromium, tmp_path):
    row = {"status": "classified", "stance": "supporting", "confidence": 0.9, "p_supporting": 0.9, "p_refuting": 0.1}
    row |= {"text": MARKUP, "author": "a" * 80, "shares": 123_456_789, "new": True}
    rows = [row | {"claim": f"{MARKUP} {n % 2}", "created_at": str(1_741_000_000 + 300 * n)} for n in range(2500)]
    write_report(rows, tmp_path / "report.html", last_addition="2025-03-20")
    report = chromium.new_page(viewport={"width": 390, "height": 800}, offline=True)
    requests = []
    report.on("request", lambda request: requests.append(request.url))
    report.goto((tmp_path / "report.html").as_uri())
    assert requests == [report.url]
    assert report.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 390]
    boxes = report.locator("svg text:visible, td:visible").evaluate_all(
        "parts => parts.map(part => part.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 30 and all(box["height"] >= 12 and 10 < box["left"] < box["right"] < 380 for box in boxes)
