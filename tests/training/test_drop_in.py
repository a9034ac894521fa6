"""One small script through `Trainer` and through `ClassBalancedTrainer`."""

import numpy as np
import optuna
import pandas as pd
import pytest
import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel
from torch.nn import functional
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
    set_seed,
)

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, StanceModel
from stanceosaurus_hf.labels import STANCES
from stanceosaurus_hf.resources import f1_function

SETTINGS = {"max_steps": 3, "learning_rate": 0.1, "optim": "sgd", "use_cpu": True, "save_strategy": "no"}


@pytest.fixture(scope="module")
def tokenizer(tiny_encoder):
    return AutoTokenizer.from_pretrained(tiny_encoder())


@pytest.fixture(scope="module")
def raw(stance_rows):
    rows = [{"claim": row["claim"], "text": row["text"], "label": STANCES.index(row["label"])} for row in stance_rows]
    return Dataset.from_list(rows[:19])


@pytest.fixture(scope="module")
def tokenised(raw, tokenizer):
    return Dataset.from_list([row | dict(tokenizer(row["claim"], row["text"])) for row in raw])


@pytest.fixture(scope="module")
def bert(tiny_encoder):
    def build(**settings):
        set_seed(0)
        return AutoModelForSequenceClassification.from_pretrained(tiny_encoder(), **{"num_labels": 5} | settings)

    return build


def accuracy(evaluation):
    predicted = evaluation.predictions if evaluation.predictions.ndim == 1 else evaluation.predictions.argmax(-1)
    return {"accuracy": float((predicted == evaluation.label_ids).mean())}


def last_batch_size(evaluation, compute_result):
    return {"last_batch": len(evaluation.label_ids)} if compute_result else {}


def squared_loss(outputs, labels, num_items_in_batch):
    return (outputs.logits - functional.one_hot(labels, 5)).square().sum() / num_items_in_batch


SCRIPTS = {
    "plain": ({}, {}),
    "model_init": ({}, {"model_init": True}),
    "dataloader_drop_last": ({"dataloader_drop_last": True}, {"compute_metrics": accuracy}),
    "preprocess_logits_for_metrics": (
        {},
        {"compute_metrics": accuracy, "preprocess_logits_for_metrics": lambda logits, _: logits.argmax(-1)},
    ),
    "batch_eval_metrics": ({"batch_eval_metrics": True}, {"compute_metrics": last_batch_size}),
    "compute_loss_func": ({"gradient_accumulation_steps": 3}, {"compute_loss_func": squared_loss}),
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_with_cross_entropy_both_trainers_give_the_same(script, bert, tokenizer, tokenised, tmp_path):
    settings, arguments = SCRIPTS[script]
    outcomes = []
    for trainer_class, args in [
        (Trainer, TrainingArguments(tmp_path, **SETTINGS | settings)),
        (ClassBalancedTrainer, ClassBalancedTrainingArguments(tmp_path, loss="cross_entropy", **SETTINGS | settings)),
    ]:
        model = {"model_init": lambda: bert()} if "model_init" in arguments else {"model": bert()}
        data = {"train_dataset": tokenised, "eval_dataset": tokenised, "processing_class": tokenizer}
        trainer = trainer_class(args=args, **data | arguments | model)
        trainer.train()
        outcomes.append((trainer.evaluate(), trainer.predict(tokenised), trainer.model.classifier.weight))
    (stock, stock_output, stock_head), (ours, our_output, our_head) = outcomes
    assert not our_head.allclose(bert().classifier.weight)
    torch.testing.assert_close(our_head, stock_head)
    np.testing.assert_allclose(our_output.predictions, stock_output.predictions, atol=1e-5)
    shared = {name: value for name, value in stock.items() if not name.endswith(("time", "second"))}
    assert {name: ours[name] for name in shared} == pytest.approx(shared, abs=1e-5)
    predicted = our_output.predictions if our_output.predictions.ndim == 1 else our_output.predictions.argmax(-1)
    gold = our_output.label_ids
    assert ours["eval_macro_f1"] == pytest.approx(f1_function()(predicted.tolist(), gold.tolist())["macro_f1"])


def test_plain_arguments_get_the_default_loss_and_are_left_as_they_are(bert, tokenizer, tokenised, tmp_path):
    heads = []
    for args in (TrainingArguments(tmp_path, **SETTINGS), ClassBalancedTrainingArguments(tmp_path, **SETTINGS)):
        before = args.to_dict()
        trainer = ClassBalancedTrainer(bert(), args, None, tokenised, tokenised, tokenizer)
        trainer.train()
        heads.append(trainer.model.classifier.weight)
        assert args.to_dict() == before
    assert heads[0].equal(heads[1])
    saving = TrainingArguments(tmp_path, use_cpu=True, save_steps=7)
    args = ClassBalancedTrainer(bert(), saving, None, tokenised, tokenised, tokenizer).args
    assert (args.eval_strategy, args.save_steps, args.load_best_model_at_end) == ("no", 7, False)


def test_a_plain_model_reads_the_claim_and_the_post(bert, tokenizer, raw, tokenised, tmp_path):
    for rows in (raw, raw.to_pandas()):
        trainer = ClassBalancedTrainer(bert(), TrainingArguments(tmp_path, **SETTINGS), None, rows, None, tokenizer)
        assert [example["input_ids"] for example in trainer.train_dataset] == tokenised["input_ids"][:]


def test_xlnet_trains_on_raw_rows(tiny_encoder, raw, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(tiny_encoder(), padding_side="left")
    sizes = {"vocab_size": len(tokenizer), "d_model": 16, "n_layer": 1, "n_head": 2, "d_inner": 16, "num_labels": 5}
    model = AutoModelForSequenceClassification.from_config(AutoConfig.for_model("xlnet", **sizes))
    before = model.logits_proj.weight.clone()
    trainer = ClassBalancedTrainer(model, TrainingArguments(tmp_path, **SETTINGS), None, raw, raw, tokenizer)
    trainer.train()
    assert not model.logits_proj.weight.equal(before) and "eval_macro_f1" in trainer.evaluate()


@pytest.mark.parametrize("ours", [False, True])
@pytest.mark.parametrize("blank", [-1, None, float("nan")])
def test_rows_without_a_label_are_predicted_and_not_scored(
    ours, blank, bert, tiny_stance_model, tokenizer, raw, tmp_path
):
    model = StanceModel.from_pretrained(tiny_stance_model) if ours else bert()
    trainer = ClassBalancedTrainer(model, TrainingArguments(tmp_path, **SETTINGS), processing_class=tokenizer)
    rows = raw.to_list()
    blanks = [row | {"label": blank} for row in rows]
    whole, part, none, mixed = map(trainer.predict, (rows, rows[10:], blanks, blanks[:10] + rows[10:]))
    for output in (none, mixed):
        np.testing.assert_allclose(output.predictions, whole.predictions, atol=1e-6)
    assert "test_macro_f1" not in none.metrics and np.isfinite(mixed.metrics["test_loss"])
    assert mixed.metrics["test_macro_f1"] == part.metrics["test_macro_f1"]


def test_domains_that_only_evaluation_has_are_scored_apart(bert, tokenizer, raw, tmp_path):
    trainer = ClassBalancedTrainer(bert(), TrainingArguments(tmp_path, **SETTINGS), None, raw, None, tokenizer)
    domains = ["a"] * 2 + ["b"] * 17
    output = trainer.predict(pd.DataFrame(raw.to_list()).assign(domain=domains))
    expected = f1_function()(output.predictions.argmax(-1).tolist(), raw["label"][:], groups=domains)
    assert output.metrics["test_macro_f1"] == pytest.approx(expected["macro_f1"])


@pytest.mark.parametrize(
    "change, model, settings, cause",
    [
        ({"label": 0.7}, {}, {}, "0.7.*regression"),
        ({"label": [0, 1]}, {}, {}, "several labels"),
        ({"label": -1}, {}, {}, "needs a `label`"),
        ({"text": ""}, {}, {}, "hydrate"),
        ({"text": None}, {}, {}, "hydrate"),
        ({}, {"num_labels": 1}, {}, "regression"),
        ({}, {"problem_type": "multi_label_classification"}, {}, "multi_label"),
        ({}, {}, {"label_smoothing_factor": 0.1}, "label_smoothing_factor"),
    ],
)
def test_what_it_cannot_do_is_refused_by_name(change, model, settings, cause, bert, tokenizer, raw, tmp_path):
    args, rows = TrainingArguments(tmp_path, **SETTINGS | settings), [*raw, raw[0] | change]
    with pytest.raises(ValueError, match=cause):
        ClassBalancedTrainer(bert(**model), args, None, rows, None, tokenizer)


def test_each_model_of_model_init_gets_the_adapter_and_is_the_one_saved(tiny_encoder, stance_rows, tmp_path):
    trainer = ClassBalancedTrainer(
        model_init=lambda: StanceModel.from_encoder(tiny_encoder()),
        args=TrainingArguments(tmp_path, **SETTINGS),
        train_dataset=stance_rows,
        peft_config=LoraConfig(r=2),
    )
    first = trainer.classifier
    trainer.train()
    trainer.save_model()
    assert isinstance(trainer.model, PeftModel) and trainer.classifier is trainer.model.get_base_model() is not first
    torch.testing.assert_close(
        StanceModel.from_pretrained(tmp_path).classifier.weight, trainer.classifier.classifier.weight
    )


@pytest.mark.parametrize("direction, metric", [("minimize", "eval_loss"), ("maximize", "eval_macro_f1")])
def test_a_hyperparameter_search_varies_the_loss_and_has_a_sound_objective(
    direction, metric, bert, tokenizer, raw, tmp_path
):
    rows, weights = [*raw, *[raw[0]] * 9], []
    trainer = ClassBalancedTrainer(
        None, TrainingArguments(tmp_path, **SETTINGS), None, rows, rows, tokenizer, model_init=lambda: bert()
    )
    scores, evaluate = [], trainer.evaluate

    def noting(*args, **kwargs):
        scores.append(evaluate(*args, **kwargs))
        weights.append(trainer.class_weights[0].std().item())
        return scores[-1]

    trainer.evaluate = noting
    best = trainer.hyperparameter_search(
        lambda trial: {"beta": trial.suggest_categorical("beta", [0.0, 0.99])},
        n_trials=2,
        direction=direction,
        backend="optuna",
        sampler=optuna.samplers.GridSampler({"beta": [0.0, 0.99]}, seed=0),
    )
    assert best.objective == (min if direction == "minimize" else max)(score[metric] for score in scores)
    assert min(weights) == 0 < max(weights)
