import re

import pytest
from desk_visitor import BRIDGE, CASE, MARKUP, post
from playwright.sync_api import expect

from stanceosaurus_hf.case.case import Case
from stanceosaurus_hf.desk.server import serving_review

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)
ODD_POSTS = [
    post(11, MARKUP, parent_text="the parent", author="ana", url="https://example.org/1", shares=900),
    post(12, "@ana هذا غير صحيح", url="javascript:window.ran=1"),
    post(13, "unbroken" * 400, author="long" * 40),
]
UNNAMED_CONTROLS = """
    [...document.querySelectorAll("input:not([type=hidden]), select, textarea, button:not([hidden]), a")]
    .filter(each => !(each.labels?.length || each.ariaLabel || each.matches("a, button") && each.textContent.trim()))
    .map(each => each.outerHTML)"""
FOCUSED = """() => {
    const focused = document.activeElement, box = focused.getBoundingClientRect();
    if (focused === document.body) return ["", true];
    const isSeen = box.width > 0 && box.bottom > 0 && box.top < innerHeight;
    return [(focused.labels?.[0] ?? focused).textContent.trim(), isSeen];
}"""
CLIPPED = (
    "[...document.querySelectorAll('html, main, .reading, .card')].filter(e => e.scrollWidth > e.clientWidth).length"
)


@pytest.fixture
def sit_down(chromium):
    """Each person has a browser of their own. None may fail in a script, or ask anything of another server."""
    faults, contexts = [], []

    def open_page(address, name=None, width=1200):
        contexts.append(chromium.new_context(viewport={"width": width, "height": 700}, base_url=address))
        page = contexts[-1].new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        if name:
            page.goto(f"{CASE}/review")
            page.get_by_label("Your name").fill(name)
            with page.expect_navigation():
                page.keyboard.press("Enter")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def press(page, key):
    page.wait_for_selector(".answering fieldset:enabled")
    with page.expect_navigation():
        page.keyboard.press(key)


def tab_to(page, words):
    """Forwards to the next control whose name starts so. Each on the way must be in view."""
    for _ in range(60):
        page.keyboard.press("Tab")
        name, is_seen = page.evaluate(FOCUSED)
        assert is_seen, name
        if name.startswith(words):
            return page.keyboard
    pytest.fail(f"the keyboard cannot reach {words}")


def enter(page, words):
    tab_to(page, words)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_days_work_by_keyboard_alone(address, work, sit_down):
    page = sit_down(address, "Ana")
    enter(page, "Stanceosaurus")
    tab_to(page, "Name").type("day")
    enter(page, "Make the case")
    with page.expect_file_chooser() as chooser:
        tab_to(page, "Drop files").press("Space")
    with page.expect_navigation():
        content = f"text,said\na wrong guess,{BRIDGE} again\nanother,fake: {BRIDGE}\n".encode()
        chooser.value.set_files({"name": "odd.csv", "mimeType": "text/csv", "buffer": content})
    tab_to(page, "Text").press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".words").first).to_have_text(f"{BRIDGE} again")
    expect(page.locator("[name=text]")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    tab_to(page, "Type or paste").type(BRIDGE)
    enter(page, "Add")
    tab_to(page, "Cancel")
    work("day")  # which takes away that button, but not the keyboard's place
    expect(page.get_by_role("status")).to_have_text("Added 1 claim.")
    expect(page.locator("#work")).to_be_focused()
    enter(page, "Show it as it is now")

    enter(page, "Review posts")
    expect(page.locator("h1")).to_be_focused()
    expect(page.locator("h1")).to_have_accessible_description(re.compile(BRIDGE))
    press(page, "s")
    enter(page, "Posts")
    page.keyboard.type("/fake")
    enter(page, "Search")
    tab_to(page, ("Believes it", "Denies it")).press("Enter")
    page.wait_for_selector(".answer fieldset:enabled")
    enter(page, "Shows no belief")
    expect(page.get_by_role("status")).to_have_text("Your answer is saved.")
    enter(page, "Claims")
    enter(page, BRIDGE)
    with page.expect_download() as download:
        tab_to(page, "Download the chart").press("Enter")
    assert download.value.suggested_filename == "day claim 1 sides.png"


def test_keys_label_and_undo(tmp_path, scorer, sit_down):
    (case := Case(tmp_path / "odd")).add(ODD_POSTS, claim="the bridge is <i>closed</i>")
    reviewed = lambda: {row["id"][-2:]: row["stance"] for row in case.results() if row["reviewed"]}  # noqa: E731
    with serving_review(case.folder, None, 0, "Ana") as address:
        page = sit_down(address, width=390)
        page.goto(address)
        assert page.inner_text("h1") == "the bridge is <i>closed</i>" and page.inner_text(".words") == MARKUP
        assert all(part in page.inner_text("article") for part in ("the parent", "ana", "4 Mar 2025", "900 shares"))
        assert page.get_attribute("article a", "href") == "https://example.org/1" and not page.evaluate("window.ran")
        assert page.locator(".answering").bounding_box()["height"] < 700 / 3
        press(page, "R")
        assert reviewed() == {"11": "refuting"}
        press(page, "u")
        assert not reviewed() and page.inner_text(".words") == MARKUP
        press(page, "1")
        for key in ("0", "q"):
            assert not page.evaluate(CLIPPED) and not page.query_selector("article a")
            press(page, key)
        assert sorted(reviewed().values()) == ["querying", "supporting"]
        assert "nothing left" in page.inner_text("h1") and page.inner_text("#progress") == "3 reviews."


def test_two_people_review_at_once_and_settle_a_dispute(address, case, sit_down):
    ana, ben = sit_down(address, "Ana"), sit_down(address, "Ben", width=390)
    first = ana.inner_text(".words")
    assert ben.inner_text(".words") != first
    ana.wait_for_selector(".answering fieldset:enabled")
    ana.keyboard.type("nsure of it\n")  # N opens the note, whose letters and Enter answer nothing
    assert not case.reviews()
    press(ana, "r")
    press(ben, "o")
    assert ana.inner_text(".words") != ben.inner_text(".words")

    ben.click(".menu summary")
    ben.get_by_label("Give second opinions").check()
    with ben.expect_navigation():
        ben.get_by_role("button", name="Apply").click()
    assert ben.inner_text(".words") == first
    press(ben, "s")
    ana.get_by_role("link", name="Disputed").click()
    assert "sure of it" in ana.inner_text(".history")
    ana.get_by_role("button", name="Believes it", exact=True).click()
    ana.wait_for_selector("text=No post is disputed")
    assert [(row["reviewer"], row["side"]) for row in case.reviews()] == [
        ("Ana", "refuting"), ("Ben", "other"), ("Ben", "supporting"), ("Ana", "supporting"),
    ]  # fmt: skip


def test_the_second_half_of_a_double_click_answers_nothing(address, case, sit_down):
    page = sit_down(address, "Ana")
    with page.expect_navigation():
        page.get_by_role("button", name="Denies it", exact=True).click()
    page.wait_for_selector(".answering fieldset:enabled")  # however late it lands
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "0")
    assert [row["label"] for row in case.reviews()] == ["refuting", None]


def test_a_dropped_file_is_corrected_and_added_while_a_colleague_watches(address, work, sit_down):
    ana, ben = sit_down(address), sit_down(address)
    ana.goto(f"{CASE}/add")
    content = f"text,said\na wrong guess,{BRIDGE} again\n".encode()
    with ana.expect_navigation():
        ana.set_input_files("[type=file]", {"name": "odd.csv", "mimeType": "text/csv", "buffer": content})
    ana.select_option("[name=text]", "said")
    expect(ana.locator(".words")).to_have_text(f"{BRIDGE} again")
    ana.get_by_role("button", name="Add to the case").click()
    ana.wait_for_selector("[data-active]")
    ben.goto(CASE)
    ben.fill("textarea", "half a claim")
    work()
    ana.wait_for_selector(".tiles b:text-is('7')")
    ben.wait_for_selector(".job.done")
    assert ben.input_value("textarea") == "half a claim" and "Added 1 post" in ben.text_content("#status")


def test_every_page_fits_a_phone_names_its_controls_and_follows_its_text(address, case, sit_down):
    case.add(ODD_POSTS, claim="مياه الشرب غير آمنة " + "x" * 80)
    page = sit_down(address, "A very long name " * 2, width=390)
    press(page, "s")
    paths = ("", "/claims/3", "/claims/3/edit", "/posts/3", "/review", "/review/answers", "/review/disputes", "/add")
    for path in ("/", "/name", "/nowhere", *(CASE + path for path in paths), f"{CASE}/posts"):
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert (path, page.evaluate(CLIPPED), page.evaluate(UNNAMED_CONTROLS)) == (path, 0, [])
        assert page.locator("h1").count() == 1 and not page.evaluate("window.ran")
    assert page.locator("text=هذا غير صحيح").evaluate("each => getComputedStyle(each).direction") == "rtl"


def test_evidence_by_keyboard_on_a_phone(address, case, work, weighed, sit_down):
    case.attach(1, "https://example.org/" + "long" * 40, text=f"{BRIDGE} and shut {MARKUP} {'unbroken' * 20}")
    page = sit_down(address, "Ana", width=390)
    page.goto(f"{CASE}/claims/1")
    tab_to(page, "Attach evidence").press("Enter")
    tab_to(page, "Or a passage").type("The harbour bridge reopened.")
    page.keyboard.press("Tab")
    enter(page, "Attach")
    work()
    expect(page.locator(".meaning")).to_contain_text("passages on both sides")
    tab_to(page, "Take off").press("Enter")
    assert (page.evaluate(CLIPPED), page.evaluate(UNNAMED_CONTROLS), page.evaluate("window.ran")) == (0, [], None)
    enter(page, "Erase it")
    work()
    expect(page.locator(".meaning")).to_contain_text("contradicts")
