from pathlib import Path

import pytest
from hub_processes import run_snippet
from huggingface_hub import ModelCard

from stanceosaurus_hf.inference.verify.finder import Finder

STORED = Path(__file__).parents[1] / "stored" / "format-1" / "finding"


def test_a_published_finding_model_runs_without_the_package(command, without_package, hub, leaks):
    status, _, error = command("publish", STORED, "--namespace", "finder", "--name", "tiny")
    assert status == 0, error
    files = hub.repos["model", "finder/tiny"].files
    assert not leaks(files) and "claim-finding" in ModelCard(files["README.md"].decode()).data.tags

    result = without_package(run_snippet, files["README.md"].decode())
    row = {"claim": "The bridge collapsed.", "evidence": ["The bridge reopened undamaged."]}
    (expected,) = Finder(STORED, "float32").find([row])
    assert result["finding_probabilities"] == pytest.approx(expected["finding_probabilities"], abs=1e-4)
