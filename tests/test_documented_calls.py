"""The Python calls that the docs show, under the names that they show."""

from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored" / "format-1"


def test_classify_posts(tmp_path):
    from stanceosaurus_hf.case.classify import ScorerSettings, classify_posts

    (tmp_path / "posts.txt").write_text("no that is fake\nyes it is true\n")
    stages = set()
    summary = classify_posts(
        tmp_path / "posts.txt",
        claim="tea cures colds",
        scorer=ScorerSettings(str(STORED / "stance"), "float32"),
        output=tmp_path / "results.parquet",
        progress=lambda stage, done, total: stages.add(stage),
    )
    assert summary.statuses == {"classified": 2} and summary.claims["tea cures colds"] == summary.stances
    assert summary.first_rows[0]["p_refuting"] == pytest.approx(0.28775, abs=1e-4)
    assert "Classifying" in stages and (tmp_path / "results.parquet").is_file()


def test_verifier():
    from stanceosaurus_hf import Verifier

    row = {"claim": "tea cures colds", "evidence": ["no that is fake", "yes it is true"], "speaker": "a mayor"}
    (result,) = Verifier(STORED / "veracity", precision="float32").predict([row], progress=True)
    assert result["probabilities"] == pytest.approx({"true": 0.94712, "false": 0.05288}, abs=1e-4)


def test_write_report(tmp_path):
    from stanceosaurus_hf.report.page import write_report

    row = {"claim": "Tea cures colds.", "text": "No, it does not.", "status": "classified", "stance": "refuting"}
    write_report([row | {"confidence": 0.9, "p_supporting": 0.1, "p_refuting": 0.9}], tmp_path / "report.html")
    assert "No, it does not." in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_score_with_interval():
    from stanceosaurus_hf.evaluation.bootstrap import score_with_interval

    scores = score_with_interval(list("aabb" * 5), list("abbb" * 5), groups=[row // 4 for row in range(20)])
    assert scores["macro_f1"] == pytest.approx(11 / 15) and scores["interval"] == pytest.approx([11 / 15] * 2)
