import pytest
import torch

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, load_model
from stanceosaurus_hf.evaluation.bootstrap import score_with_interval


def test_the_trainer_and_evaluate_average_over_the_true_labels_alone(tiny_stance_model, tmp_path):
    model = load_model(tiny_stance_model)[0]
    predicted, gold = [1, 4, 2, 2], [1, 1, 2, 2]
    model.classifier.register_forward_hook(lambda *_: torch.eye(5)[predicted])
    rows = [{"claim": "tea cures colds", "text": "no", "label": model.config.id2label[label]} for label in gold]
    in_training = ClassBalancedTrainer(model, ClassBalancedTrainingArguments(tmp_path)).evaluate(rows)
    assert in_training["eval_macro_f1"] == score_with_interval(predicted, gold)["macro_f1"] == pytest.approx(5 / 6)
