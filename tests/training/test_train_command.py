import csv
import json
import re
from statistics import fmean

import pytest
import torch
import yaml
from safetensors.torch import load_file

from stanceosaurus_hf import load_model
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.training.recipe import load_recipe
from stanceosaurus_hf.training.sources import Source, read_source


@pytest.fixture
def recipe(tiny_encoder, stance_rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "mine.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["id", "claim", "text", "domain", "label"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(stance_rows)
    (tmp_path / "empty.csv").touch()
    (tmp_path / "unlabelled.csv").write_text("claim,text\na,b\n")
    settings = {
        "output_dir": "run",
        "model": {"encoder": str(tiny_encoder()), "head": "easyadapt", "pooling": "mean"},
        "training": {"learning_rate": 5e-3, "num_train_epochs": 1},
        "train": "mine.csv",
        "validation": "mine.csv",
        "test": [{"path": "mine.csv", "scheme": "3-way"}],
    }
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(settings))
    return "recipe.yaml"


def test_a_users_table_trains_a_model(recipe, tmp_path, capsys):
    assert main(["train", recipe, "training.num_train_epochs=8", "options.calibrate=true"]) == 0
    record = json.loads((tmp_path / "run/run.json").read_text())
    assert record["scores"]["validation"]["mine"]["macro_f1"] > 0.9
    assert list(record["scores"]["test"]["mine"]["per_class"]) == ["supporting", "refuting", "other"]
    assert "validation mine: macro-F1" in capsys.readouterr().out
    config = load_model("run")[0].config
    assert config.domains == ["news", "tweets"]
    assert config.review_threshold == record["calibration"]["review_threshold"]
    # The eight discussing rows have no leaning, and so no side to score.
    assert len((tmp_path / "run/predictions/test-mine.jsonl").read_text().splitlines()) == 32


def test_rows_left_out_are_told_once_and_before_training(recipe, tmp_path, capsys):
    with (tmp_path / "mine.csv").open("a") as file:
        file.write("99,a claim,a post,news,\n")
    assert main(["train", recipe]) == 0
    told = capsys.readouterr().err
    assert told.count("left out 1 of 41 rows") == told.count("label from 'label'") == 1
    assert told.index("left out 1 of 41 rows") < told.index("0%|")


def test_an_adapter_can_be_trained_further(recipe):
    assert main(["train", recipe, "lora.r=2", "save=adapter"]) == 0
    assert main(["train", recipe, "model={start_from: run}", "output_dir=again"]) == 0
    assert not load_model("run")[0].classifier.weight.equal(load_model("again")[0].classifier.weight)


def test_an_adapter_goes_on_from_its_own_weights_and_stays_an_adapter(recipe, stance_rows, tmp_path):
    assert main(["train", recipe, "lora.r=2", "save=adapter", "training.num_train_epochs=3"]) == 0
    again = ["train", recipe, "model={start_from: run}", "save=adapter"]
    assert main([*again, "output_dir=still", "training.learning_rate=0.0"]) == 0
    assert main([*again, "output_dir=moved"]) == 0
    first, still, moved = (
        load_file(tmp_path / name / "adapter_model.safetensors") for name in ("run", "still", "moved")
    )
    torch.testing.assert_close(still, first)
    assert moved.keys() == first.keys()
    assert json.loads((tmp_path / "moved/adapter_config.json").read_text())["base_model_name_or_path"] is None
    assert not any(moved[name].equal(first[name]) for name in first if "classifier" in name or "query.lora_B" in name)


def test_a_whole_model_cannot_go_on_as_an_adapter(recipe, capsys):
    assert main(["train", recipe]) == 0
    assert main(["train", recipe, "model={start_from: run}", "save=adapter", "output_dir=again"]) == 1
    assert "none to go on with" in capsys.readouterr().err


def test_a_finished_run_is_neither_repeated_nor_overwritten(recipe, tmp_path, capsys):
    assert main(["train", recipe]) == 0
    written = (tmp_path / "run/model.safetensors").stat().st_mtime_ns
    assert main(["train", recipe]) == 0
    assert "nothing was trained" in capsys.readouterr().err
    assert main(["train", recipe, "training.seed=2"]) == 1
    assert "another `training`" in capsys.readouterr().err
    assert (tmp_path / "run/model.safetensors").stat().st_mtime_ns == written


@pytest.mark.parametrize(
    "override, cause",
    [
        ("training.learning_rat=1", "did you mean 'learning_rate'"),
        ("training.loss=hinge", "hinge"),
        ("training.upsample={forum: 2}", "forum"),
        ("model.domains=[forum]", "forum"),
        ("model.labels=[pro, con]", "Unknown label"),
        ("model.encoder=./nowhere", "Cannot load the model"),
        ("train=empty.csv", "empty"),
        ("train=unlabelled.csv", "label"),
        ("train=rumoureval2019", "stanceosaurus dataset rumoureval2019"),
        ("test.3.limit=1", "no place"),
        ("train={path: mine.csv, limit: all}", "whole number"),
        ("train={path: mine.csv, where: tweets}", "must be a mapping"),
        ("train={path: mine.csv, where: {forum: a}}", "no column 'forum'"),
        ("model.labels=3-way test.0.scheme=5-way", "do not fold into 5-way"),
        ("options.calibrate=true validation=null", "needs `validation`"),
        ("options.unseen=[mine]", "set `calibrate` too"),
        ("options.calibrate=true options.tune_biases=true options.unseen=[mine]", "that are not `unseen`"),
        ("train=[]", "no `train`"),
        ("options.calibrate=true options.unseen=[yours]", "by name, from mine"),
        ("output_dir=project", "would overwrite project/README.md"),
        ("model.max_tokens=many", "max_tokens"),
        ("lora.r=big", "lora"),
        ("training.learning_rate=fast", "learning_rate"),
        ("training.metric_for_best_model=yours_macro_f1", "mine_macro_f1"),
        ("model={encoder: stance}", "name it as `start_from`"),
        ("seed", "must look like"),
    ],
)
def test_bad_input_gets_one_line(override, cause, recipe, tmp_path, capsys):
    (tmp_path / "project").mkdir()
    (tmp_path / "project/README.md").write_text("Mine")
    capsys.readouterr()
    assert main(["train", recipe, *re.split(r" (?=[\w.]+=)", override)]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("stanceosaurus: error:") and cause in line


def test_save_steps_alone_sets_when_checkpoints_are_made(recipe, tmp_path, monkeypatch):
    monkeypatch.setattr("stanceosaurus_hf.training.fitting.shutil.rmtree", lambda *args, **kwargs: None)
    assert main(["train", recipe, "training.save_steps=2", "training.keep_best=false"]) == 0
    assert (tmp_path / "run/_checkpoints/checkpoint-2").is_dir()


def test_a_rate_without_a_point_is_a_number(recipe):
    assert load_recipe(recipe, ["training.learning_rate=5e-4"]).training["learning_rate"] == 0.0005


def test_sources_filter_and_cap(recipe):
    source = Source("mine.csv", where={"domain": "tweets"}, without={"label": ["querying"]}, cap={"comment": 2})
    labels = [row["label"] for row in read_source(source)]
    assert (len(labels), labels.count("discussing")) == (17, 2)


def test_the_stored_model_gives_the_calibrated_predictions(recipe, tmp_path):
    options = "options={calibrate: true, tune_biases: true}"
    assert main(["train", recipe, "lora.r=2", "save=adapter", options]) == 0
    assert any(json.loads((tmp_path / "run/run.json").read_text())["calibration"]["shifts"])
    rows = [json.loads(line) for line in (tmp_path / "run/predictions/validation-mine.jsonl").read_text().splitlines()]
    confidences = [result["confidence"] for result in StanceScorer("run", "float32").predict(rows)]
    assert confidences == pytest.approx([row["confidence"] for row in rows], abs=0.01)


@pytest.mark.parametrize("save", ["adapter", "model"])
def test_a_temperature_by_row_is_added_to_a_trained_model_and_stored(recipe, stance_rows, tmp_path, capsys, save):
    assert main(["train", recipe, "lora.r=2", "save=adapter"]) == 0
    again = ["train", recipe, "model={start_from: run}", f"save={save}", "output_dir=again"]
    again.append("options={calibrate: true, row_temperature: true}")
    write_rows(tmp_path / "one.csv", [row | {"claim": "soup", "claim_id": "1"} for row in stance_rows])
    assert main([*again, "validation=one.csv"]) == 1
    assert "claims or more" in capsys.readouterr().err

    write_rows(tmp_path / "dev.csv", [row | {"claim_id": str(index % 7)} for index, row in enumerate(stance_rows)])
    assert main([*again, "validation=dev.csv"]) == 0
    assert load_model("again")[0].sharpness.bias != 0
    rows = list(read_rows(tmp_path / "again/predictions/validation-dev.jsonl"))
    confidences = [result["confidence"] for result in StanceScorer("again", "float32").predict(rows)]
    assert confidences == pytest.approx([row["confidence"] for row in rows], abs=0.02)


@pytest.mark.parametrize("by_row", ["false", "true"])
def test_an_unseen_corpus_sets_how_sure_the_model_is(recipe, stance_rows, tmp_path, by_row):
    rows = [row | {"claim_id": str(index % 7)} for index, row in enumerate(stance_rows)]
    write_rows(tmp_path / "dev.csv", rows)
    # Its labellers disagree with the training data on every third post.
    other = [row if index % 3 else row | {"label": rows[index - 1]["label"]} for index, row in enumerate(rows)]
    write_rows(tmp_path / "other.csv", other)
    options = f"options={{calibrate: true, row_temperature: {by_row}, unseen: [other]}}"
    training = ["training.num_train_epochs=20", "training.keep_best=false"]
    assert main(["train", recipe, *training, "validation=[dev.csv, other.csv]", options]) == 0
    results = StanceScorer("run", "float32").predict(other)
    accuracy = fmean(result["stance"] == row["label"] for result, row in zip(results, other, strict=True))
    assert accuracy < 0.75
    assert fmean(result["confidence"] for result in results) == pytest.approx(accuracy, abs=0.08)
    assert json.loads((tmp_path / "run/run.json").read_text())["calibration"]["last_temperature"] > 1.5


@pytest.mark.parametrize("step", ["row_temperature: true", "unseen: [other]"])
def test_a_recipe_without_training_data_only_calibrates(recipe, stance_rows, tmp_path, step):
    rows = [row | {"claim_id": str(index % 7)} for index, row in enumerate(stance_rows)]
    other = [row if index % 3 else row | {"label": rows[index - 1]["label"]} for index, row in enumerate(rows)]
    write_rows(tmp_path / "other.csv", other)
    assert main(["train", recipe, "training.num_train_epochs=20", "training.keep_best=false"]) == 0
    options = f"options={{calibrate: true, {step}}}"
    again = ["model={start_from: run}", "train=[]", "validation=[other.csv]", "output_dir=calibrated"]
    assert main(["train", recipe, *again, options]) == 0
    before, after = (StanceScorer(name, "float32").predict(other) for name in ("run", "calibrated"))
    assert [result["stance"] for result in after] == [result["stance"] for result in before]
    accuracy = fmean(result["stance"] == row["label"] for result, row in zip(after, other, strict=True))
    assert fmean(result["confidence"] for result in before) > accuracy + 0.15
    assert fmean(result["confidence"] for result in after) == pytest.approx(accuracy, abs=0.08)


def test_a_trained_model_may_read_more_tokens(recipe):
    assert main(["train", recipe, "model.max_tokens=16"]) == 0
    assert main(["train", recipe, "model={start_from: run, max_tokens: 48}", "output_dir=again"]) == 0
    model, tokenizer = load_model("again")
    assert model.config.max_tokens == tokenizer.model_max_length == 48
