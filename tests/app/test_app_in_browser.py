import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from stanceosaurus_hf.app.examples import EVIDENCE, EXPORTS, THREADS

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)

MARKUP = "<img src=x onerror=window.ran=1><b>bold</b> **stars** ${window.ran=1} {{value}} $$x$$"
ARABIC = "@name هذا غير صحيح"
LONG_ID = "1895000000190065027"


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
    return page.locator("[role=tabpanel]:visible")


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
    for name, heading in zip(EXPORTS, ["24 posts, 1 claim", "24 posts, 2 claims", "8 posts, 1 claim"], strict=True):
        press(tab, name)
        expect(tab.locator("h2")).to_have_text(heading)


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
    expect(page.get_by_text("the claim is empty").first).to_be_visible()
    expect(tab.locator(".words")).to_have_count(0)


def test_an_upload_can_be_sorted_filtered_and_downloaded(page, chromium, tmp_path):
    posts = {LONG_ID: MARKUP, "2": ARABIC, "3": "a plain post", "4": ""}
    with (tmp_path / "mine.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *posts.items()])
    tab = open_tab(page, "Export")
    if (clear := tab.get_by_role("button", name="Clear")).count():
        clear.click()
    tab.locator("input[type=file]").first.set_input_files(tmp_path / "mine.csv")
    expect(tab.locator(".file-preview")).to_contain_text("mine")
    tab.get_by_label("Claims").fill(MARKUP)
    press(tab, "Classify the posts")
    expect(tab.locator(".panel")).to_contain_text("Not classified, without text: 1")

    table = tab.locator("#posts-table")
    texts, ids = (table.locator(f"[data-row][data-col='{column}']") for column in (3, 5))
    table.get_by_role("columnheader", name="Post").hover()
    table.get_by_role("columnheader", name="Post").locator(".cell-menu-button").click()
    page.get_by_role("menuitem", name="Sort descending").click()
    expect(ids).to_contain_text(["3", "2", LONG_ID, "4"])
    expect(texts.nth(1)).to_have_css("direction", "rtl")
    table.get_by_placeholder("Filter").fill(LONG_ID)
    expect(texts).to_have_count(1)
    expect(texts).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None

    for name in ("results", "report"):
        with page.expect_download() as download:
            tab.get_by_text(f"Download the {name}").click()
        download.value.save_as(tmp_path / download.value.suggested_filename)
    assert LONG_ID in Path(tmp_path / "results.csv").read_text(encoding="utf-8")

    report = chromium.new_page(viewport={"width": 390, "height": 800}, offline=True)
    requests = []
    report.on("request", lambda request: requests.append(request.url))
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator("h2")).to_have_text(MARKUP)
    expect(report.locator(".stance-mix svg")).to_be_visible()
    assert requests == [report.url]
    assert report.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 390]
