"""What was trained over a bundled model keeps its weights when a release brings new ones."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, get_peft_model
from transformers import TrainingArguments

from stanceosaurus_hf import ClassBalancedTrainer, StanceModel, load_model
from stanceosaurus_hf.pretrained import loading
from stanceosaurus_hf.pretrained.adapters import add_adapter, lower_rank, round_adapter, save_adapter
from stanceosaurus_hf.training import fitting
from stanceosaurus_hf.training.recipe import Recipe
from stanceosaurus_hf.training.run import run_recipe

RELEASED = {
    "finding@1": "201908d6da7dee2d",
    "finding@2": "0c96556ce1b297b2",
    "finding-multilingual@1": "e98a1f4150292a74",
    "finding-multilingual@2": "c552f737290999d7",
    "stance@1": "2aa0e85c378d7c1b",
    "stance@2": "a4d03429944abf3e",
    "stance@3": "3c32f42b8dec71d9",
    "stance-fast@1": "733a2fd3c9219c1a",
    "stance-fast@2": "a5776fcea261e9f3",
    "stance-large@1": "abf1fb854f1d991d",
    "stance-large@2": "72d9032bc7f57d37",
    "stance-multilingual@1": "dcb8b88464294f2a",
    "stance-multilingual@2": "5f42ce4d39327926",
    "stance-multilingual@3": "81bbc3a9baf53822",
    "veracity@1": "cb52e2d85253ae8a",
    "veracity@2": "d9135c9c37152ed5",
}


def lora():
    return LoraConfig(r=2, target_modules=["query", "value"], init_lora_weights=False)


def logits_of(model):
    return model.eval()(**model.tokenizer("tea cures colds", "no that is fake", return_tensors="pt")).logits


@pytest.fixture
def release(tiny_encoder, tmp_path, monkeypatch):
    """Bundles a tiny `stance`, and gives the call that adds an edition."""
    monkeypatch.setattr(loading, "BUNDLED", tmp_path / "bundled")

    def release(folder):
        model = StanceModel.from_encoder(tiny_encoder())
        torch.nn.init.normal_(model.classifier.weight)
        save_adapter(add_adapter(model, lora()), loading.BUNDLED / folder)

    torch.manual_seed(0)
    release("stance")
    return release


@pytest.mark.parametrize("name", RELEASED)
def test_an_editions_weights_never_change(name):
    weights = Path(loading.locate_model(name), "adapter_model.safetensors").read_bytes()
    assert hashlib.sha256(weights).hexdigest().startswith(RELEASED[name])


def test_an_adapter_stored_smaller_keeps_what_fits_its_rank(tiny_encoder, tmp_path):
    torch.manual_seed(0)
    config = LoraConfig(r=4, lora_alpha=12, target_modules=["query", "value"], init_lora_weights=False)
    model = add_adapter(StanceModel.from_encoder(tiny_encoder()), config)
    for name, values in model.named_parameters():
        if "lora_B" in name:
            values.data[:, :2] = 0
    save_adapter(model, tmp_path)
    lower_rank(tmp_path, 2)
    round_adapter(tmp_path)
    assert LoraConfig.from_pretrained(str(tmp_path)).r == 2
    stored, whole = (each.backbone.encoder.layer[0].attention.self.value for each in (load_model(tmp_path)[0], model))
    torch.testing.assert_close(stored.weight, whole.weight + whole.get_delta_weight("default"), atol=0.05, rtol=0)


def test_the_plain_name_is_the_newest_edition(release):
    first = logits_of(load_model("stance")[0])
    release("stance@10")
    release("stance@2")
    assert loading.bundled_models() == ["stance"]
    assert torch.equal(logits_of(load_model("stance@1")[0]), first)
    assert torch.equal(logits_of(load_model("stance")[0]), logits_of(load_model("stance@10")[0]))
    assert not torch.equal(logits_of(load_model("stance")[0]), first)


def test_an_unknown_edition_names_those_there_are(release):
    with pytest.raises(ValueError, match="no stance@7: this release has stance@1"):
        load_model("stance@7")


def test_an_adapter_over_a_bundled_model_outlives_an_upgrade(release, tmp_path):
    mine = get_peft_model(load_model("stance")[0], lora())
    mine.save_pretrained(tmp_path / "mine")
    release("stance@2")
    torch.testing.assert_close(logits_of(load_model(tmp_path / "mine")[0]), logits_of(mine))


def test_an_adapter_finds_its_edition_in_another_environment(release, tmp_path, monkeypatch):
    mine = get_peft_model(load_model("stance")[0], lora())
    mine.save_pretrained(tmp_path / "mine")
    release("stance@2")
    (elsewhere := tmp_path / "elsewhere" / tmp_path.name).mkdir(parents=True)
    monkeypatch.setattr(loading, "BUNDLED", loading.BUNDLED.rename(elsewhere / "bundled"))
    torch.testing.assert_close(logits_of(load_model(tmp_path / "mine")[0]), logits_of(mine))


def test_a_checkpoint_over_a_bundled_model_outlives_that_edition(release, stance_rows, tmp_path):
    args = TrainingArguments(tmp_path, max_steps=1, save_steps=1, learning_rate=0.01, use_cpu=True)
    trainer = ClassBalancedTrainer(load_model("stance")[0], args, train_dataset=stance_rows, peft_config=lora())
    trainer.train()
    shutil.rmtree(loading.BUNDLED / "stance")
    release("stance")
    torch.testing.assert_close(logits_of(load_model(tmp_path / "checkpoint-1")[0]), logits_of(trainer.model))


@pytest.mark.filterwarnings("error:.*missing adapter keys")
@pytest.mark.parametrize("stored", ["a copy", "the edition's name", "nothing"])
def test_a_killed_run_resumes_over_the_weights_it_began_with(stored, release, stance_rows, tmp_path, monkeypatch):
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, stance_rows)))
    training = {"max_steps": 2, "learning_rate": 0.01, "save_strategy": "steps", "save_steps": 1}
    settings = {"model": {"start_from": "stance"}, "lora": {"r": 2}, "train": str(tmp_path / "posts.jsonl")}

    def run(name):
        run_recipe(Recipe.from_dict(settings | {"output_dir": tmp_path / name, "training": training}))
        return logits_of(load_model(tmp_path / name)[0])

    with monkeypatch.context() as patch:
        patch.setattr(fitting.shutil, "rmtree", lambda *args, **kwargs: None)
        expected = run("whole")
    checkpoints = shutil.copytree(tmp_path / "whole/_checkpoints", tmp_path / "killed/_checkpoints")
    shutil.rmtree(checkpoints / "checkpoint-2")
    shutil.rmtree(loading.BUNDLED / "stance" if stored == "a copy" else checkpoints / "start")
    if stored == "the edition's name":
        started = json.loads((checkpoints / "recipe.json").read_text())
        (checkpoints / "recipe.json").write_text(json.dumps(started | {"edition": "stance@1"}))
    release("stance@2")
    torch.testing.assert_close(run("killed"), expected)
