import json

import numpy as np
import one_step
import pytest
import torch
import yaml
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, StanceScorer, load_model
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.labels import STANCES
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.training.losses import LOSSES
from stanceosaurus_hf.training.stance.teacher import with_teachers_targets

SIDES = ["supporting", "refuting"]


def arguments(folder, **settings):
    return ClassBalancedTrainingArguments(output_dir=folder, use_cpu=True, disable_tqdm=True, **settings)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_sure_soft_label_is_the_label(loss, tiny_stance_model, stance_rows, tmp_path):
    rows = stance_rows[18:30]
    sure = [row | {"teacher_probabilities": [float(label == row["label"]) for label in STANCES]} for row in rows]
    plain, mixed = (
        one_step.weights_after_one_step(tiny_stance_model, given, tmp_path, loss=loss, per_device_train_batch_size=12)
        for given in (rows, sure[:7] + rows[7:])
    )
    torch.testing.assert_close(mixed, plain, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("tokenised", [False, True])
def test_a_plain_classifiers_loss_is_torchs_soft_cross_entropy(tokenised, tiny_encoder, tmp_path):
    model = AutoModelForSequenceClassification.from_pretrained(tiny_encoder(), num_labels=3).eval()
    torch.nn.init.normal_(model.classifier.weight, std=3, generator=torch.Generator().manual_seed(0))
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder())
    texts, shares = ["tea cures colds", "no that is fake"], [[0.7, 0.2, 0.1], [0.0, 0.4, 0.6]]
    data = Dataset.from_dict({"teacher_probabilities": shares, **(tokenizer(texts) if tokenised else {"text": texts})})
    trainer = ClassBalancedTrainer(model, arguments(tmp_path, loss="cross_entropy"), processing_class=tokenizer)
    output = trainer.predict(data)
    expected = torch.nn.functional.cross_entropy(torch.tensor(output.predictions), torch.tensor(shares))
    assert output.metrics["test_loss"] == pytest.approx(expected.item(), rel=1e-5)
    assert output.label_ids.tolist() == [0, 2]


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.5] * 5, [1.5, -0.5, 0, 0, 0], "refuting", [1, None, 0, 0, 0]])
def test_a_bad_soft_label_is_refused(shares, tiny_stance_model, stance_rows, tmp_path):
    rows = [stance_rows[0] | {"teacher_probabilities": shares}]
    with pytest.raises(ValueError, match="5 numbers that sum to 1"):
        ClassBalancedTrainer(load_model(tiny_stance_model)[0], arguments(tmp_path), train_dataset=rows)


def test_a_label_that_contradicts_the_teacher_stands_alone():
    taught = {"p_supporting": "0,75", "p_refuting": "25%"}
    rows = [taught | {"label": "supporting"}, taught | {"label": "refuting"}, {"label": "refuting", "p_refuting": ""}]
    targets = [row.get("teacher_probabilities") for row in with_teachers_targets(rows, SIDES, "mine")]
    assert targets == [[0.75, 0.25], None, None]


@pytest.mark.parametrize("cells", [{"p_supporting": 1.0}, {"p_supporting": 0.5, "p_refuting": 0.2, "p_querying": 0.3}])
def test_a_teacher_of_other_labels_is_refused(cells):
    with pytest.raises(ValueError, match="Row 7 of mine .* p_supporting, p_refuting: .*--scheme"):
        with_teachers_targets([cells | {"id": "7", "label": "supporting"}], SIDES, "mine")


@pytest.fixture
def recipe(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {
        "output_dir": "student",
        "model": {"encoder": str(tiny_encoder()), "pooling": "mean"},
        "training": {"loss": "cross_entropy", "learning_rate": 5e-3, "num_train_epochs": 8},
        "options": {"distil": True},
        "train": "taught.csv",
    }
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(settings))
    return "recipe.yaml"


def test_a_student_learns_the_teachers_doubt_from_unlabelled_posts(recipe, tiny_stance_model, stance_rows, tmp_path):
    pairs = [{"claim": row["claim"], "text": row["text"]} for row in stance_rows]
    write_rows(tmp_path / "pairs.csv", pairs)
    assert main(["classify", "pairs.csv", "--model", str(tiny_stance_model), "--output", "taught.csv"]) == 0
    assert main(["train", recipe]) == 0
    assert main(["train", recipe, "options.distil=false", "output_dir=plain"]) == 0

    teacher, student, plain = (
        np.array([[result[f"p_{label}"] for label in STANCES] for result in StanceScorer(model).predict(pairs)])
        for model in (tiny_stance_model, "student", "plain")
    )
    assert abs(student - teacher).mean() < abs(plain - teacher).mean() / 3
    assert json.loads((tmp_path / "student/run.json").read_text())["recipe"]["options"] == {"distil": True}


def test_distilling_without_a_teacher_is_refused(recipe, stance_rows, tmp_path, capsys):
    write_rows(tmp_path / "taught.csv", stance_rows)
    assert main(["train", recipe]) == 1
    assert "add results of `classify`" in capsys.readouterr().err
