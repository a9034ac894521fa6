import time

import pytest
from desk_visitor import BRIDGE, CASE, MARKUP

from stanceosaurus_hf.case import weighing
from stanceosaurus_hf.desk.work.uploads import EvidenceUploads

pytestmark = pytest.mark.usefixtures("weighed")
CLAIM = f"{CASE}/claims/1"
AGAINST = "The harbour bridge reopened, a quokka says"


def test_a_passage_is_attached_read_and_erased(ana, case, work, weighed):
    assert not ana.open(CLAIM).texts("#finding")
    ana.press("Attach", text=f"{AGAINST} {MARKUP}", address="https://example.org/news")
    assert "Attaching evidence" in ana.text(".job") and not weighed
    work()
    assert ana.open(CLAIM).text(".meaning") == "The evidence given contradicts the claim. 80% confident"
    assert AGAINST in ana.text(".deciding") and ana.page.select_one(".deciding a")["href"] == "https://example.org/news"
    assert ana.text("#evidence li small").startswith("Ana, ") and not ana.page.select("main script, #finding svg")
    assert ana.open(f"{CLAIM}/evidence/1").text(".words") == f"{AGAINST} {MARKUP}"
    assert ana.open(f"{CASE}/claims/2/evidence/1").status == 404
    ana.send(f"{CASE}/work/report")
    work()
    assert AGAINST in ana.open(f"{CASE}/report").text(".evidence")
    ana.open(CLAIM).press("Erase it")
    work()
    assert not ana.open(CLAIM).texts("#finding") and weighed == [BRIDGE]
    assert not [file for file in case.folder.rglob("*") if file.is_file() and b"quokka" in file.read_bytes()]


def test_a_document_is_named_and_is_not_taken_for_an_export(ana, case, work):
    ana.send(f"{CLAIM}/evidence", files={"file": ("minutes.txt", AGAINST.encode())})
    ana.send(f"{CLAIM}/evidence", files={"file": ("scan.pdf", b"no PDF")})
    work()
    assert ana.open(CLAIM).text(".deciding .byline") == "Refuting minutes.txt"
    assert "Cannot read scan.pdf" in ana.text(".job.failed") and "Waiting" not in ana.open(f"{CASE}/add").text("h3")
    uploads = EvidenceUploads(case.folder)
    assert [path.name for path in uploads.waiting().values()] == ["scan.pdf"]
    uploads.discard_forgotten(time.time() + 601)
    assert not uploads.waiting()


def test_a_visitor_reaches_neither_a_private_address_nor_the_servers_files(ana, case, work, website, tmp_path):
    (tmp_path / "notes.txt").write_text(AGAINST)
    ana.send(f"{CLAIM}/evidence", address=f"{website}/notes.txt")
    work()
    assert "private address" in ana.open(CLAIM).text(".job.failed")
    assert "An address starts" in ana.send(f"{CLAIM}/evidence", address=str(tmp_path / "notes.txt")).text(".bad")
    assert "one of these files" in ana.send(f"{CLAIM}/evidence", files={"file": ("a.jpg", b"x")}).text(".bad")
    ana.send(f"{CLAIM}/evidence", files={"file": ("a.txt", b"x")}, text="what I typed")
    assert ana.status == 400 and ana.text("details[open] textarea") == "what I typed"
    work()
    assert not case.evidence(1).pieces


def test_a_finding_for_an_earlier_wording_is_not_shown(ana, case, work, monkeypatch):
    def offline(device):
        raise OSError("no network")

    case.attach(1, text=AGAINST)
    with monkeypatch.context() as patch:
        patch.setattr(weighing, "load_finder", offline)
        case.reword(1, "the harbour bridge is blocked")
        assert "has not been weighed" in ana.open(CLAIM).text("#finding") and not ana.texts(".meaning, .deciding")
        ana.press("Weigh it now")
        work()
        assert "no network" in ana.open(CLAIM).text(".job.failed")
    ana.press("Weigh it now")
    work()
    assert "contradicts" in ana.open(CLAIM).text(".meaning")
