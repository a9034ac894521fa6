import csv
import runpy
from pathlib import Path

import pytest

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.scorer import StanceScorer
from stanceosaurus_hf.loading import BUNDLED, bundled_models
from stanceosaurus_hf.resources import shipped

BEHAVIOUR = Path(__file__).parents[2] / "benchmarks" / "stance_behaviour.py"
# A few points under the documented rates, which vary with the processor.
FLOORS = {
    "negating the claim swaps supporting and refuting": 0.72,
    "a post on another topic is irrelevant": 0.83,
    "another user name and URL change nothing": 1.0,
    "a denial takes its side from its parent": 0.55,
}


def test_the_bundled_models_are_small():
    assert bundled_models() == ["stance", "stance-multilingual", "veracity"]
    for name in bundled_models():
        assert sum(path.stat().st_size for path in (BUNDLED / name).iterdir()) <= 25_000_000


@pytest.mark.pretrained
def test_the_demo_thread_gets_all_five_stances(tmp_path):
    assert main(["classify", str(shipped("examples") / "thread.csv"), "--output", str(tmp_path / "out.csv")]) == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        stances = {row["id"]: row["stance"] for row in csv.DictReader(file)}
    expected = {"1": "supporting", "3": "refuting", "4": "querying", "5": "discussing", "8": "irrelevant"}
    assert {key: stances[key] for key in expected} == expected


@pytest.mark.pretrained
def test_other_languages_go_to_the_multilingual_model():
    posts = ["That is false, the bridge is open.", "Es cierto, han cerrado el puente.", "यह झूठ है, पुल खुला हुआ है।"]
    results = StanceScorer().predict([{"claim": "The city has closed the bridge.", "text": post} for post in posts])
    assert [result["model"] for result in results] == ["stance", "stance-multilingual", "stance-multilingual"]
    assert [result["stance"] for result in results] == ["refuting", "supporting", "refuting"]


@pytest.mark.pretrained
def test_behaviour_does_not_fall_below_the_documented_rates():
    rates = runpy.run_path(str(BEHAVIOUR))["pass_rates"]("stance", 100)
    assert {name: rates[name] for name, floor in FLOORS.items() if rates[name][0] < floor} == {}
