import pytest
from desk_visitor import CASE, MARKUP, Visitor, post

from stanceosaurus_hf.case.case import Case
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.desk import people
from stanceosaurus_hf.desk.server import serving

PASSWORD = "four plain words together"


def test_no_other_site_acts_through_a_visitors_browser(ana, case):
    make = lambda **headers: ana.client.post("/", data={"name": "new"}, headers=headers).status_code  # noqa: E731
    for origin in ("https://elsewhere.example", "null", "http://127.0.0.1", ""):
        assert make(origin=origin) == 403
    assert make(host="elsewhere.example", origin="http://elsewhere.example") == 400
    assert make(**{"x-forwarded-for": "192.0.2.1"}) == 403
    assert not (case.folder.parent / "new").exists()
    for site, place, status in (
        ("cross-site", "image", 403),
        ("same-site", "iframe", 403),
        ("cross-site", "document", 200),
    ):
        assert ana.client.get(CASE, headers={"sec-fetch-site": site, "sec-fetch-dest": place}).status_code == status
    policy = ana.open(CASE).response.headers["content-security-policy"]
    assert "default-src 'none'; script-src 'self';" in policy and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    "elsewhere", ["https://elsewhere.example", "//elsewhere.example", "/\\elsewhere.example", "/\t/x"]
)
def test_a_form_leads_only_to_the_desks_own_pages(ana, elsewhere):
    sent = ana.client.post("/name", data={"name": "Ana", "next": elsewhere}, follow_redirects=False)
    assert sent.headers["location"] == "/"


def test_no_name_reaches_outside_the_folder_of_cases(ana, case, tmp_path):
    Case(tmp_path / "private").add([])
    (case.folder.parent / "link").symlink_to(tmp_path / "private")
    before = set(tmp_path.rglob("*/"))
    for name in ("../outside", "/outside", "a\\b", "..", ".desk", "CON", "a\0b", "", "x" * 61, "story", "link"):
        assert ana.send("/", name=name).status == 400 and ana.text("[role=alert]")
    assert set(tmp_path.rglob("*/")) == before
    for path in ("%2e%2e", "..%2fprivate", "link", ".desk", "story/uploads/%2e%2e", "story/claims/1/..%2fx.csv"):
        assert ana.open(f"/cases/{path}").status in (400, 404)
    assert ana.open("/static/%2e%2e/people.py").status == 404
    assert ana.open("/").texts(".rows a") == ["story"]
    ana.send(f"{CASE}/uploads", files={"files": ("../../../escaped.txt", b"a post")})
    assert [path.parents[3] for path in tmp_path.rglob("escaped.txt")] == [case.folder]


def test_a_case_may_have_any_name_that_a_folder_can(ana):
    for name in ("Floods #2 & 100%", "تحقق"):
        assert ana.send("/", name=name).text(".case-name") == name
        assert "no posts yet" in ana.open(ana.page.select_one(".case-name")["href"]).text(".empty")


def test_what_users_write_stays_text(ana, case):
    case.add([post(9, MARKUP, author=MARKUP, url="javascript:window.ran=1", shares=9999)], claim=MARKUP)
    ana.send("/name", name=MARKUP[:30]).open(f"{CASE}/review", claim=3).press("Denies it", note=MARKUP)
    for path in ("", "/claims/3", "/claims/3/edit", "/posts", "/posts/7", "/review/answers"):
        ana.open(CASE + path, words=MARKUP[:9])
        assert MARKUP in ana.page.text and not ana.page.select('main script, [onload], [href^="javascript"]')
    assert ana.texts(".words") == [MARKUP]


@pytest.fixture
def manager(case, work):
    with serving(case.folder.parent, host="127.0.0.1") as address:
        manager = Visitor(address).open(address)
        manager.invitation = address
        yield manager.press("Continue", name="Ana", password=PASSWORD)


def invite(manager, name, **more):
    link = manager.send("/people", name=name, **more).text("#link")
    return Visitor(link).open(link)


def test_with_a_host_nothing_opens_without_signing_in(manager, case):
    stranger = Visitor(manager.origin)
    for path in ("/", f"{CASE}/posts.csv", f"{CASE}/work", "/people", "/join/../cases/story", "/cases/none"):
        assert stranger.open(path).text("h1") == "Sign in"
    assert stranger.send("/name", name="Ana").text("h1") == stranger.send("/", name="new").text("h1") == "Sign in"
    assert stranger.open(manager.invitation).status == stranger.open("/join/guess").status == 404
    assert stranger.send(manager.invitation, name="Eve", password=PASSWORD).status == 404
    stranger.open(f"{CASE}/posts", words="zebras")
    assert "do not match" in stranger.press("Sign in", name="Ana", password="a wrong one").text("[role=alert]")
    assert stranger.press("Sign in", name="ana", password=PASSWORD).text("h1") == "1 post"
    assert stranger.send("/name", name="Ben").text(".person bdi") == "Ana"
    assert stranger.send("/sign-out").text("h1") == "Sign in"
    assert PASSWORD not in (case.folder.parent / ".desk" / "people.json").read_text()


def test_a_manager_invites_resets_and_removes(manager):
    ben = invite(manager, "Ben")
    assert "12 characters" in ben.press("Continue", password="short").text("[role=alert]")
    assert ben.press("Continue", name="Ana", password=PASSWORD).text(".person bdi") == "Ben"
    assert ben.send("/people", name="Eve").status == ben.send("/people/remove", name="Ana").status == 403
    assert manager.send("/people", name="ben").status == manager.send("/people/remove", name="Ana").status == 400
    again = invite(manager, "Ben", again=1).press("Continue", password=f"{PASSWORD} again")
    assert (ben.open("/").text("h1"), again.open("/").text("h1")) == ("Sign in", "Cases")
    manager.send("/people/remove", name="Ben")
    assert again.open("/").text("h1") == "Sign in"


def test_guessing_is_slowed_and_the_cookie_is_kept_to_tls(manager, monkeypatch):
    monkeypatch.setattr(people, "_MOST_FAILURES", 2)
    stranger, form = Visitor(manager.origin), {"name": "Ana", "password": PASSWORD}
    proxied = {"x-forwarded-proto": "https"}
    assert stranger.client.post("/sign-in", data=form, headers=proxied).status_code == 403  # from a page without TLS
    proxied["origin"] = manager.origin.replace("http:", "https:")
    signed = stranger.client.post("/sign-in", data=form, headers=proxied, follow_redirects=False)
    assert {"httponly", "samesite=lax", "secure"} <= set(signed.headers["set-cookie"].split("; "))
    for name in ("Ana", "nobody"):
        stranger.send("/sign-in", name=name, password="a wrong one")
    assert "too many tries" in stranger.send("/sign-in", **form).text("[role=alert]")


def test_an_old_invitation_is_refused(tmp_path, monkeypatch):
    everyone = people.People(tmp_path / "people.json")
    token = everyone.first_invitation()
    assert people.People(tmp_path / "people.json").invited(token).is_manager
    monkeypatch.setattr(people, "INVITATION_DAYS", 0)
    assert everyone.invited(token) is None


def test_the_command_explains_a_folder_or_port_that_cannot_serve(address, tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["serve", str(tmp_path / "file")]) == 1 and "is a file" in capsys.readouterr().err
    assert main(["serve", str(tmp_path / "other"), "--port", address.rstrip("/").rpartition(":")[2]]) == 1
    assert "in use" in capsys.readouterr().err
