import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from stanceosaurus_hf.case import weighing
from stanceosaurus_hf.cli import main

BRIDGE, OTHER = "The harbour bridge is closed", "Nobody can cross the harbour"
AGAINST, FOR = "The harbour bridge reopened on Monday.", "Police shut the harbour bridge, a quokka says."


@pytest.fixture
def case(case, posts, weighed):
    case.add(posts(range(4)), claim=[BRIDGE, OTHER])
    return case


def files_with(case, word):
    return {file.name for file in case.folder.rglob("*") if file.is_file() and word.encode() in file.read_bytes()}


def test_a_long_pdf_is_kept_whole_and_quoted_with_its_page(case, weighed, tmp_path, capsys):
    with PdfPages(file := tmp_path / "annual report.pdf") as pages:
        for text in ["Soup.", "", AGAINST, *(f"Chapter {number} lists recipes." for number in range(10))]:
            (figure := Figure()).text(0.1, 0.5, text)
            pages.savefig(figure)
    assert main(["case", "evidence", str(case.folder), "1", str(file), "--by", "Ana"]) == 0
    file.unlink()
    [piece] = case.evidence(BRIDGE).pieces
    assert (piece.source, piece.added_by, len(case.evidence_text(1))) == ("annual report.pdf", "Ana", 12)
    capsys.readouterr()
    assert main(["case", "show", str(case.folder), "--report", str(tmp_path / "report.html")]) == 0
    page = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser")
    for shown in (capsys.readouterr().out, page.select_one("#claim-1 .evidence").text):
        said = "The evidence given contradicts the claim. 80% confident", AGAINST, "annual report.pdf", "page 3"
        assert [words for words in (*said, "1 of the 13 pages", "not a verdict") if words not in shown] == []
    assert len(page.select(".evidence")) == 1 and weighed == [BRIDGE]
    assert main(["case", "evidence", str(case.folder), "1", "--read", "1"]) == 0
    assert f"[page 3]\n{AGAINST}" in capsys.readouterr().out
    assert main(["case", "evidence", str(case.folder), "2", "--remove", "1"]) == 1 and case.evidence(1).pieces


def test_a_page_that_has_vanished_is_weighed_against_a_new_wording(case, weighed, website, tmp_path, posts):
    (tmp_path / "news.txt").write_text(AGAINST)
    case.attach(1, f"{website}/news.txt")
    assert "has this already" in case.attach(1, f"{website}/news.txt").notes[0]
    (tmp_path / "news.txt").unlink()
    case.add(posts([9]))
    case.reword(1, "The bridge is blocked")
    assert weighed == [BRIDGE, "The bridge is blocked"] and case.evidence(2).finding is None
    [quotation] = case.evidence(1).finding.quotations
    assert (quotation["sentence"], quotation["url"]) == (AGAINST, f"{website}/news.txt")


def test_a_merge_weighs_both_claims_evidence_and_removing_erases_it(case):
    case.attach(1, text=AGAINST)
    case.attach(2, "a phone call", text=FOR)
    case.merge(2, 1)
    assert case.evidence(1).finding.label == "conflicting" and files_with(case, "quokka") == {"case.sqlite"}
    case.remove(evidence=[2])
    assert case.evidence(1).finding.label == "refuted" and not files_with(case, "quokka")
    case.attach(1, text=FOR)
    assert [piece.number for piece in case.evidence(1).pieces] == [1, 3]
    case.remove(claims=[1])
    assert not files_with(case, "quokka") and not files_with(case, "reopened")
    case.add(claim=BRIDGE)
    assert (case.evidence(1).pieces, case.evidence(1).finding) == ([], None)


@pytest.mark.parametrize(
    "change, label",
    [
        (lambda case: case.reword(1, "The bridge is blocked"), "conflicting"),
        (lambda case: case.attach(1, text="Soup is hot."), "conflicting"),
        (lambda case: case.remove(evidence=[1]), "supported"),
        (lambda case: case.merge(2, 1), "conflicting"),
    ],
)
def test_a_kill_leaves_no_old_finding_and_the_backup_has_the_evidence(change, label, case, monkeypatch):
    for claim, text in ((1, AGAINST), (1, FOR), (2, "Ferries still run.")):
        case.attach(claim, text=text)

    def killed():
        monkeypatch.setattr(weighing, "load_finder", lambda device: os.kill(os.getpid(), signal.SIGKILL))
        change(case)

    (child := multiprocessing.get_context("fork").Process(target=killed)).start()
    child.join()
    before = case.evidence(1)
    assert child.exitcode == -signal.SIGKILL and before.pieces and before.finding is None
    (case.folder / "case.sqlite").write_text("damaged" * 100)
    case.recover()
    assert (case.evidence(1).pieces, case.evidence(1).finding.label) == (before.pieces, label)


def test_a_model_that_cannot_be_had_loses_nothing_and_stops_nothing(case, posts, monkeypatch, capsys):
    def offline(device):
        raise OSError("no network")

    with monkeypatch.context() as patch:
        patch.setattr(weighing, "load_finder", offline)
        assert "could not be weighed: no network" in case.attach(1, text=AGAINST).notes[0]
        assert case.add(posts([9])).new_posts == 1
    assert main(["case", "show", str(case.folder)]) == 0 and "has not been weighed" in capsys.readouterr().out
    case.add()
    assert case.evidence(1).finding.label == "refuted"


def test_the_real_finder_runs_and_a_claim_without_posts_is_in_the_report(
    case, tiny_finding_model, monkeypatch, tmp_path
):
    from stanceosaurus_hf.inference.verify.finder import Finder

    monkeypatch.setattr(weighing, "load_finder", lambda device: Finder(tiny_finding_model, "float32"))
    case.add(claim="Zebras juggle", matched=True)
    case.attach(3, "<i>a call</i>", text="Zebras juggle <script>daily</script>.")
    case.show(report=tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser")
    shown = page.select_one(".evidence").parent.text
    assert "Zebras juggle" in shown and case.evidence(3).finding.meaning in shown and "<i>a call</i>" in shown
    assert not page.select("script")


def test_what_cannot_be_read_is_refused_and_nothing_is_kept(case, website, tmp_path):
    (tmp_path / "notes.txt").write_text(AGAINST)
    (tmp_path / "broken.pdf").write_text("no PDF")
    for given, cause in [
        ({}, "nothing to attach"),
        ({"text": " "}, "no words"),
        ({"text": "x" * 20_001}, "as a file"),
        ({"source": "The bridge reopened"}, "neither an address nor"),
        ({"source": tmp_path / "broken.pdf"}, "cannot read broken.pdf"),
        ({"source": f"{website}/gone"}, "answered 404"),
        ({"source": f"{website}/notes.txt", "public_only": True}, "private address"),
        ({"source": str(tmp_path / "notes.txt"), "public_only": True}, "an address starts"),
    ]:
        with pytest.raises(ValueError, match=cause):
            case.attach(1, **given)
    with pytest.raises(ValueError, match="no evidence 1"):
        case.remove(evidence=[1])
    assert not case.show().evidence


def test_showing_evidence_and_taking_the_last_off_do_not_wait_for_torch(case):
    case.attach(1, text=AGAINST)
    code = f"""
import sys
from stanceosaurus_hf.cli import main
for command, *rest in (["show"], ["evidence", "1"], ["evidence", "1", "--remove", "1"]):
    assert main(["case", command, {str(case.folder)!r}, *rest]) == 0
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(AGAINST) == 2 and done.stdout.endswith("It has no evidence.\n")
