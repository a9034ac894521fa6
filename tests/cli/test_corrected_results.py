import json

import pytest

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.posts.labelled import read_labelled
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows

POSTS = [
    {"id": "1234567890123456789", "text": "=yes it is true", "link_titles": []},
    {"id": "2", "text": "NA", "link_titles": []},
    {"id": "3", "text": "", "link_titles": ["the moon has shops"]},
    {"id": "4", "text": "", "link_titles": []},  # empty
    {"id": "5", "text": "@someone", "link_titles": []},  # near no claim
]
RESULT = {"claim": "c", "text": "t", "stance": "supporting", "confidence": 0.75}
RESULT |= {"p_supporting": 0.75, "p_refuting": 0.25, "needs_review": False, "leaning": None}


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        assert main(["--traceback", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl", "parquet"])
def test_results_go_back_into_train_and_evaluate(extension, run, tiny_stance_model, tiny_encoder, tmp_path):
    write_rows("posts.jsonl", POSTS)
    (tmp_path / "claims.txt").write_text("the bridge is closed\ntea cures colds\n")
    results = f"results.{extension}"
    models = ["--model", tiny_stance_model, "--precision", "float32"]
    run("classify", "posts.jsonl", "--claims", "claims.txt", "--matcher", tiny_encoder(), *models, "-o", results)
    rows = list(read_rows(results))
    assert [row["status"] for row in rows] == ["classified"] * 6 + ["empty", "unmatched"]
    correction = rows[0]["stance"] = "querying" if rows[0]["stance"] == "refuting" else "refuting"
    write_rows(results, rows)

    for arguments in (["--predictions", results], [results, *models]):
        report = json.loads(run("evaluate", *arguments, "--scheme", "5-way", "--resamples", "20", "--json"))
        assert (report["rows"], report["micro_f1"]["mean"]) == (6, pytest.approx(5 / 6))

    recipe = {"output_dir": "run", "model": {"start_from": str(tiny_stance_model)}, "train": results, "test": results}
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    run("train", "recipe.yaml", "training.max_steps=1")
    read = list(read_rows("run/predictions/test-results.jsonl"))
    assert {row["id"]: row["text"] for row in read} == {post["id"]: post["text"] for post in POSTS[:3]}
    assert {(row["id"], row["claim"]): row["label"] for row in read}[rows[0]["id"], rows[0]["claim"]] == correction


def labelled(tmp_path, *rows):
    write_rows(tmp_path / "results.jsonl", rows)
    return read_labelled(tmp_path / "results.jsonl")


@pytest.mark.parametrize(
    ("changes", "label"),
    [
        ({"confidence": "7.5E-01"}, "querying"),
        ({"confidence": "0.8"}, "querying"),
        ({"confidence": "75%", "p_supporting": "0,75"}, "querying"),
        ({"stance": "irrelevant"}, "irrelevant"),
        ({"stance": "refuting", "confidence": None, "p_supporting": None, "p_refuting": None}, "refuting"),
    ],
    ids=["exponent", "rounded", "local style", "a stance outside the scheme", "a skipped row"],
)
def test_only_typing_a_stance_overrules_the_label(changes, label, tmp_path):
    assert labelled(tmp_path, RESULT | {"label": "querying"} | changes)[0]["label"] == label


def test_an_input_label_holds_for_its_own_claim_only(tmp_path):
    own = RESULT | {"label": "querying", "input_claim": "c"}
    assert [row["claim"] for row in labelled(tmp_path, own, own | {"claim": "another"})] == ["c"]


def test_a_predicted_leaning_is_not_the_truth_of_a_given_label(tmp_path):
    assert labelled(tmp_path, RESULT | {"label": "discussing", "leaning": "refuting"})[0]["leaning"] is None


def test_a_correction_may_be_in_one_json_line_only_beside_decimal_commas(run, tmp_path):
    row = RESULT | {"p_supporting": "0,75", "p_refuting": "0,25"}
    (tmp_path / "results.jsonl").write_text(f"{json.dumps(row)}\n{json.dumps(row | {'corrected_stance': 'refuting'})}")
    report = json.loads(run("evaluate", "--predictions", "results.jsonl", "--resamples", "20", "--json"))
    assert (report["micro_f1"]["mean"], report["calibration_error"]["mean"]) == (0.5, pytest.approx(0.25))
