import csv
import re
import runpy
from pathlib import Path

import pytest
import torch

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.pretrained.loading import BUNDLED, bundled_models, load_config, load_for_inference, load_model
from stanceosaurus_hf.resources import shipped

BEHAVIOUR = Path(__file__).parents[3] / "benchmarks" / "stance_behaviour.py"
# A few points under the best rates that `stance` has had, which vary with the processor.
FLOORS = [
    ("negating the claim swaps supporting and refuting", 0.72),
    ("a post on another topic is irrelevant", 0.83),
    ("a denial takes its side from its parent", 0.55),
]


def test_the_bundled_models_are_small():
    stance = ["stance", "stance-fast", "stance-large", "stance-multilingual"]
    assert bundled_models() == ["finding", "finding-multilingual", *stance, "veracity"]
    for edition in BUNDLED.glob("[a-z]*/"):
        assert sum(path.stat().st_size for path in edition.iterdir()) <= 25_000_000


def test_the_bundled_models_encoders_are_pinned():
    for edition in BUNDLED.glob("[a-z]*/"):
        assert re.fullmatch("[0-9a-f]{40}", load_config(edition).backbone_revision)


@pytest.mark.pretrained
@pytest.mark.parametrize("name", ["stance", "stance-multilingual"])
def test_a_token_table_left_as_it_is_stored_changes_no_bit_of_a_score(name):
    lean, (whole, tokenizer) = load_for_inference(name), load_model(name)
    batch = tokenizer(["The bridge is closed."], ["Not true, I just drove over it. Это неправда."], return_tensors="pt")
    assert lean.backbone.get_input_embeddings().weight.element_size() == 2
    with torch.inference_mode():
        assert torch.equal(lean(**batch).logits, whole(**batch).logits)


@pytest.fixture(scope="module")
def demo_stances(tmp_path_factory):
    output = tmp_path_factory.mktemp("demo") / "out.csv"
    assert main(["classify", str(shipped("examples") / "thread.csv"), "--output", str(output)]) == 0
    with output.open(encoding="utf-8-sig") as file:
        return {row["id"]: row["stance"] for row in csv.DictReader(file)}


@pytest.fixture(scope="module")
def scorer():
    return StanceScorer()


@pytest.mark.pretrained
def test_the_demos_seventh_post_is_discussing(demo_stances):
    assert demo_stances["7"] == "discussing"


@pytest.mark.pretrained
def test_a_spanish_denial_is_refuting(scorer):
    result = scorer.predict(("The city has closed the bridge.", "Es falso, el puente sigue abierto."))
    assert result["stance"] == "refuting"


@pytest.mark.pretrained
def test_the_demo_thread_gets_all_five_stances(demo_stances):
    expected = {"1": "supporting", "3": "refuting", "4": "querying", "5": "discussing", "8": "irrelevant"}
    assert {key: demo_stances[key] for key in expected} == expected


@pytest.mark.pretrained
def test_other_languages_go_to_the_multilingual_model(scorer):
    posts = ["That is false, the bridge is open.", "Es cierto, han cerrado el puente.", "यह झूठ है, पुल खुला हुआ है।"]
    results = scorer.predict([{"claim": "The city has closed the bridge.", "text": post} for post in posts])
    assert [result["model"] for result in results] == ["stance", "stance-multilingual", "stance-multilingual"]
    assert [result["stance"] for result in results] == ["refuting", "supporting", "refuting"]


@pytest.fixture(scope="module")
def pass_rates():
    return runpy.run_path(str(BEHAVIOUR))["passes"]("stance", english=True)


@pytest.mark.pretrained
@pytest.mark.parametrize("behaviour, floor", FLOORS)
def test_behaviour_does_not_fall_below_its_floor(pass_rates, behaviour, floor):
    assert pass_rates[behaviour].mean() >= floor
