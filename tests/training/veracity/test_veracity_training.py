import pytest
import torch

from stanceosaurus_hf import load_model
from stanceosaurus_hf.inference.verify.verifier import Verifier
from stanceosaurus_hf.modeling.modeling_veracity import VeracityModel
from stanceosaurus_hf.modeling.veracity_features import claim_texts, evidence_texts
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.pretrained.loading import load_config
from stanceosaurus_hf.training.recipe import Recipe, load_recipe
from stanceosaurus_hf.training.run import run_recipe
from stanceosaurus_hf.training.sources import Source
from stanceosaurus_hf.training.veracity import cache as veracity_cache
from stanceosaurus_hf.training.veracity.data import hold_out, read_claims, small_site_repeats
from stanceosaurus_hf.training.veracity.labels import start_labels_from_names
from stanceosaurus_hf.training.veracity.scoring import best_prior_shift, score_predictions
from stanceosaurus_hf.training.veracity.setup import continued_model


@pytest.fixture
def train(veracity_rows, tmp_path):
    def train(model, name="run", rows=veracity_rows, training=None, **recipe):
        table = tmp_path / f"{name}.csv"
        write_rows(table, rows)
        arguments = {"loss": "cross_entropy", "learning_rate": 0.02, "num_train_epochs": 6, "keep_best": False}
        settings = {
            "task": "veracity",
            "output_dir": tmp_path / name,
            "model": model,
            "training": arguments | {"save_strategy": "no"} | (training or {}),
            "train": [{"path": table}],
            "test": [{"path": table, "name": "dev"}],
        }
        return run_recipe(Recipe.from_dict(settings | recipe))

    return train


def assert_saved_model_repeats_the_run(folder, rows):
    stored = read_rows(folder / "predictions" / "test-dev.jsonl")
    for before, after in zip(stored, Verifier(folder, precision="float32").predict(rows), strict=True):
        assert after["probabilities"] == pytest.approx(before["probabilities"], abs=0.01)


@pytest.mark.parametrize("head", ["single_task", "multi_task", "label_embedding"])
def test_bilstm_learns_own_sites_and_labels_from_the_evidence(train, veracity_rows, head, tmp_path):
    record = train({"encoder": "bilstm", "word_size": 16, "lstm_size": 8, "head": head, "metadata": ["tags"]})
    scores = record["scores"]["test"]
    assert scores["dev"]["macro_f1"] > 0.9
    assert set(scores["dev"]["per_group"]) == {"alpha", "zeta"}
    # The telling snippet is a fact-checker's.
    assert scores["dev-no-fact-checks"]["micro_f1"] < 0.6
    assert_saved_model_repeats_the_run(tmp_path / "run", veracity_rows)


def test_training_without_fact_checks_never_sees_them(train, tmp_path):
    train({"encoder": "average"}, options={"without_fact_checks": True}, training={"num_train_epochs": 1})
    vocabulary = load_model(tmp_path / "run")[1].get_vocab()
    assert "lovely" in vocabulary and "fake" not in vocabulary


def test_the_linear_part_alone_learns_the_labels(train, veracity_rows, tmp_path):
    model = {"encoder": "average", "lexical_share": 0.5, "lexical_weights": 2**16}
    record = train(model, training={"learning_rate": 0.0, "num_train_epochs": 1})
    assert record["scores"]["test"]["dev"]["macro_f1"] == 1
    assert_saved_model_repeats_the_run(tmp_path / "run", veracity_rows)


def test_training_stops_early(train):
    stuck = {"learning_rate": 0.0, "early_stopping_patience": 1, "keep_best": True, "save_strategy": "epoch"}
    assert train({"encoder": "average"}, training=stuck)["history"][-1]["epoch"] == 2


def test_the_best_epoch_can_be_chosen_by_pooled_micro_f1(train):
    choice = {"metric_for_best_model": "pooled_micro_f1", "keep_best": True, "save_strategy": "epoch"}
    record = train({"encoder": "average"}, training=choice | {"learning_rate": 0.002}, options={"holdout": 0.4})
    by_epoch = [entry["eval_pooled_micro_f1"] for entry in record["history"] if "eval_loss" in entry]
    assert record["scores"]["validation"]["held-out"]["pooled"]["micro_f1"] == pytest.approx(max(by_epoch))


def test_adapter_keeps_the_head_and_the_prior_shift(train, tiny_encoder, veracity_rows, tmp_path):
    rows = veracity_rows[7:]
    record = train(
        {"encoder": str(tiny_encoder()), "matching_size": 16, "metadata": ["speaker"], "passage_dropout": 0.1}
        | {"lexical_share": 0.5, "lexical_weights": 4096},
        rows=rows,
        save="adapter",
        lora={"r": 2},
        options={"labels_from_names": True, "prior_shifts": [1.0], "small_site_rows": 80},
        training={"num_train_epochs": 2, "keep_best": True, "save_strategy": "epoch"},
    )
    assert record["prior_shift"] == 1.0
    assert_saved_model_repeats_the_run(tmp_path / "run", rows)


def test_cached_vectors_are_made_once_and_match_the_encoder(train, tiny_encoder, veracity_rows, tmp_path, monkeypatch):
    model = {"encoder": str(tiny_encoder())}
    shared = {"options": {"embedding_cache": str(tmp_path / "cache")}, "training": {"num_train_epochs": 1}}
    train(model, **shared)
    assert_saved_model_repeats_the_run(tmp_path / "run", veracity_rows)
    monkeypatch.setattr(veracity_cache, "embed_texts", lambda *args: pytest.fail("embedded again"))
    train(model | {"head": "multi_task"}, name="second", **shared)
    train(model, name="fewer-claims", rows=veracity_rows[3:], **shared)


def test_a_tuned_encoder_reads_each_scored_text_once(train, tiny_encoder, veracity_rows, tmp_path, monkeypatch):
    embedded, embed = [], VeracityModel.embed

    def counting(model, input_ids, mask):
        if not model.training:
            embedded.extend(tuple(ids[real].tolist()) for ids, real in zip(input_ids, mask, strict=True))
        return embed(model, input_ids, mask)

    monkeypatch.setattr(VeracityModel, "embed", counting)
    train({"encoder": str(tiny_encoder())}, options={"holdout": 0}, training={"num_train_epochs": 1})
    passages = evidence_texts(veracity_rows, load_config(tmp_path / "run"))
    assert len(embedded) == len(set(claim_texts(veracity_rows)).union(*passages))
    assert_saved_model_repeats_the_run(tmp_path / "run", veracity_rows)


@pytest.mark.parametrize("encoder_dropout", [True, False])
def test_the_encoders_dropout_can_be_turned_off(train, tiny_encoder, encoder_dropout, monkeypatch):
    repeats, embed = [], VeracityModel.embed

    def twice(model, *batch):
        vectors = embed(model, *batch)
        if model.training:
            repeats.append(torch.equal(vectors, embed(model, *batch)))
        return vectors

    monkeypatch.setattr(VeracityModel, "embed", twice)
    train({"encoder": str(tiny_encoder())}, options={"encoder_dropout": encoder_dropout}, training={"max_steps": 1})
    assert set(repeats) == {not encoder_dropout}


def test_a_head_over_a_frozen_encoder_is_stored_without_it(train, tiny_encoder, veracity_rows, tmp_path):
    model = {"encoder": str(tiny_encoder()), "lexical_share": 0.5, "lexical_weights": 4096}
    train(model, save="adapter", options={"embedding_cache": str(tmp_path / "cache")}, training={"num_train_epochs": 1})
    assert not (tmp_path / "run" / "model.safetensors").exists()
    assert_saved_model_repeats_the_run(tmp_path / "run", veracity_rows)


def test_fine_tuning_to_one_site(train, tiny_veracity_model, veracity_rows, tmp_path):
    rows = [row for row in veracity_rows if row["site"] == "zeta"]
    record = train(
        {"start_from": str(tiny_veracity_model)}, rows=rows, training={"learning_rate": 0.002, "num_train_epochs": 20}
    )
    assert record["scores"]["test"]["dev"]["micro_f1"] > 0.9
    assert Verifier(tmp_path / "run").sites == {"zeta": ["false", "true"]}


def test_fine_tuning_starts_from_the_same_scores_beside_new_labels(tiny_veracity_model, veracity_rows):
    rows = veracity_rows[:4]
    trained, tokenizer = load_model(tiny_veracity_model)
    model, _ = continued_model({"start_from": tiny_veracity_model}, {"zeta": ["bogus"], "new": ["a", "b"]}, rows)

    def logits(model: VeracityModel):
        return model.eval()(**model.collator(tokenizer)(model.encode_rows(rows, tokenizer))).logits

    assert model.config.sites == {"new": ["a", "b"], "zeta": ["bogus", "false", "true"]}
    torch.testing.assert_close(logits(model)[:, -2:], logits(trained)[:, -2:])


def test_labels_of_one_name_start_alike(build_veracity):
    model, tokenizer = build_veracity()
    torch.nn.init.zeros_(model.head.labels.weight)
    start_labels_from_names(model, tokenizer)
    embedding = dict(zip(model.config.site_labels, model.head.labels.weight, strict=True))
    assert embedding["alpha", "false"] @ embedding["zeta", "false"] > 0.99
    assert embedding["alpha", "false"] @ embedding["zeta", "true"] < 0.9


def test_hold_out_takes_a_share_of_each_site_whatever_the_order(veracity_rows):
    training, held_out = hold_out(veracity_rows, 0.2)
    assert sorted(row["site"] for row in held_out) == ["alpha"] * 6 + ["zeta"] * 4
    assert sorted(row["id"] for row in training + held_out) == sorted(row["id"] for row in veracity_rows)
    assert hold_out(veracity_rows[::-1], 0.2)[1] == held_out
    assert small_site_repeats(veracity_rows, 60) == {"zeta": 2}


def test_scores_are_means_over_sites_and_pooled():
    rows = [{"site": "a", "label": "x", "prediction": "x"}] * 3 + [{"site": "b", "label": "x", "prediction": "y"}]
    scores = score_predictions(rows)
    assert (scores["micro_f1"], scores["pooled"]["micro_f1"]) == (0.5, 0.75)


def test_prior_shift_is_the_smallest_that_finds_the_rare_label():
    rows = [
        {"site": "a", "label": "rare", "probabilities": {"common": 0.6, "rare": 0.4}},
        {"site": "a", "label": "common", "probabilities": {"common": 0.8, "rare": 0.2}},
    ]
    assert best_prior_shift(rows, {("a", "common"): -0.1, ("a", "rare"): -2.3}, [0.0, 0.5, 1.0]) == 0.5


@pytest.mark.parametrize(
    ("model", "recipe", "message"),
    [
        ({"encoder": "average", "evidense": "none"}, {}, "did you mean 'evidence'"),
        ({"encoder": "average", "lexical_share": 1}, {}, "lexical_share is 1"),
        ({"encoder": "average"}, {"options": {"lexical_penalty": 0}}, "lexical_penalty is 0"),
        ({"encoder": "average"}, {"lora": {"r": 2}}, "need a Hugging Face encoder"),
        ({"encoder": "average"}, {"options": {"holdout": 0, "prior_shifts": [0, 1]}}, "need validation rows"),
        ({"encoder": "average"}, {"rows": [{"claim": "soup", "site": "a"}]}, "claim 1 has no `label`"),
    ],
)
def test_bad_recipes_are_refused(train, model, recipe, message):
    with pytest.raises(ValueError, match=message):
        train(model, **recipe)


@pytest.mark.parametrize("name", ["veracity", "multifc/average", "multifc/bilstm", "multifc/frozen", "multifc/minilm"])
def test_shipped_recipes_never_choose_on_dev(name):
    recipe = load_recipe(name)
    assert [source.split for source in recipe.train] == ["train"]
    assert not recipe.validation


def test_a_table_of_claims_is_filtered_like_a_corpus(veracity_rows, tmp_path):
    write_rows(tmp_path / "claims.csv", [row | {"checked": row["label"] != "mixed"} for row in veracity_rows])
    source = Source("claims.csv", where={"checked": True}, without={"site": "zeta"}, cap={"true": 3})
    rows = read_claims(source, str(tmp_path))
    assert [row["label"] for row in rows] == ["false"] * 10 + ["true"] * 3
    assert rows[0]["evidence"] == veracity_rows[20]["evidence"]
