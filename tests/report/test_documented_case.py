import shlex
from pathlib import Path

from bs4 import BeautifulSoup
from report_rows import texts

from stanceosaurus_hf.cli import main

ROOT = Path(__file__).parents[2]


def test_the_commands_in_the_docs_give_a_report_of_both_days(tiny_stance_model, weighed, tmp_path, monkeypatch):
    lines = (ROOT / "docs" / "desk.md").read_text(encoding="utf-8").splitlines()
    first, *later = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("stanceosaurus case ")]
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    for command in ([*first, "--model", str(tiny_stance_model), "--exhaustive"], *later):
        assert not main(command)
    soup = BeautifulSoup((tmp_path / "report.html").read_text(encoding="utf-8"), "html.parser")
    assert len(soup.select("section.claim")) == 4 and soup.select("#news .flag, #news a")
    assert weighed == ["The city has closed the Harbour Bridge because of cracks."]
    # The count of shares is the second day's.
    assert "supporting reviewed 2,260 shares 2,900 likes" in texts(soup, ".confident .byline")
