"""Tiny models with random weights, saved by commit e6efcc8, must keep giving what they gave there."""

from pathlib import Path

import pytest
from transformers import pipeline

from stanceosaurus_hf import load_model

STORED = Path(__file__).parent / "format-1"


def run(task, name, row):
    model, tokenizer = load_model(STORED / name)
    return pipeline(task, model=model, tokenizer=tokenizer)(row)


def test_a_stored_stance_model_gives_the_same_scores():
    result = run("stance-detection", "stance", {"claim": "tea cures colds", "text": "no that is fake"})
    assert list(result["scores"].values()) == pytest.approx([0.13223, 0.19958, 0.28775, 0.19982, 0.18062], abs=1e-4)


def test_a_stored_veracity_model_gives_the_same_probabilities():
    row = {"claim": "tea cures colds", "evidence": ["no that is fake", "yes it is true"], "speaker": "a mayor"}
    result = run("claim-veracity", "veracity", row)
    assert result["probabilities"] == pytest.approx({"true": 0.94712, "false": 0.05288}, abs=1e-4)
