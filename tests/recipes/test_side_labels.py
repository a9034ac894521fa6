"""The model-labelled sides, and the gate that new weights must pass."""

import json
import runpy
import shutil
from collections import defaultdict

import numpy as np
import pytest

from stanceosaurus_hf.resources import shipped

MIX = shipped("recipes") / "stance_mix"


@pytest.fixture(scope="module")
def sides():
    return runpy.run_path(str(MIX / "sides.py"))


@pytest.fixture(scope="module")
def claims():
    """By source."""
    files = MIX.glob("sides/labels_*.jsonl")
    return {path.stem.removeprefix("labels_"): list(map(json.loads, path.read_bytes().splitlines())) for path in files}


def test_the_files_hold_only_ids_claims_and_codes_and_a_story_has_one_split(sides, claims):
    splits, codes = defaultdict(set), set()
    for claim in (claim for source in claims.values() for claim in source):
        assert list(claim) == ["story", "split", "claim", "posts"]
        assert all(len(key) < 24 and " " not in key for key in claim["posts"])
        splits[claim["story"]].add(claim["split"])
        codes |= {code.rstrip("+-") for code in claim["posts"].values()}
    assert codes == sides["MIX"]["CODES"].keys() and max(map(len, splits.values())) == 1


def test_a_bare_denial_takes_the_other_side_from_its_parent(sides):
    parents = [
        {"id": label, "claim": "c", "text": label, "parent_text": "", "language": "en", "label": label}
        for label in ("supporting", "refuting")
    ]
    denials = [row for row in sides["bare_replies"](parents) if row["towards_parent"] == "disagrees"]
    found = {(row["parent_text"], row["label"]) for row in denials}
    assert found == {("supporting", "refuting"), ("c", "refuting"), ("refuting", "supporting")}


@pytest.mark.corpus
def test_every_label_finds_its_post_and_no_held_out_post_has_a_models_label(sides, claims, corpora, tmp_path):
    for name in ("replies", "more-posts", "real-posts"):
        shutil.unpack_archive(corpora / f"{name}.tar.xz", tmp_path / name)
    sources = runpy.run_path(str(MIX / "sources.py"))["read_sources"](tmp_path)
    labelled = {
        f"{source}:{key}"
        for source in claims.keys() - sides["BUILT_CORPORA"]
        for claim in claims[source]
        for key in claim["posts"]
    }
    assert labelled <= {*sources["id"], *sources["parent_id"]}
    held_out = sources.query("split != 'train' and verdict != ''")
    assert labelled.isdisjoint(held_out["id"]) and len(held_out) == 14533


@pytest.mark.parametrize(("won", "lost", "is_loss"), [(0, 0, False), (3, 6, False), (1, 12, True), (12, 1, False)])
def test_the_gate_refuses_only_a_loss_beyond_noise(won, lost, is_loss, monkeypatch):
    monkeypatch.syspath_prepend(shipped("benchmarks"))
    gate = runpy.run_path(str(shipped("benchmarks") / "stance_gate.py"))
    bundled = np.array([False] * won + [True] * (lost + 50))
    candidate = np.array([True] * won + [False] * lost + [True] * 50)
    assert gate["behaviour_check"]("a behaviour", bundled, candidate).is_loss == is_loss


def test_the_gate_compares_predictions_on_the_same_rows(stance_rows, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(shipped("benchmarks"))
    gate = runpy.run_path(str(shipped("benchmarks") / "stance_gate.py"))
    files = {"gold": stance_rows, "worse": [{"id": row["id"], "stance": "discussing"} for row in stance_rows]}
    files["right"] = [{"id": row["id"], "stance": row["label"]} for row in stance_rows]
    for name, rows in files.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))

    def is_loss(candidate, bundled):
        gold, candidate, bundled = (tmp_path / f"{name}.jsonl" for name in ("gold", candidate, bundled))
        return gate["dev_set_check"]("a set", gate["compared"](gold, candidate, None, bundled)).is_loss

    assert is_loss("worse", "right") and not is_loss("right", "worse") and not is_loss("right", "right")
