"""Adapters that PEFT itself loads or saves are right, or fail."""

import pytest
import torch
from peft import LoraConfig, PeftModel, get_peft_model
from transformers import AutoConfig, TrainingArguments

from stanceosaurus_hf import ClassBalancedTrainer, StanceModel, StanceScorer, load_model
from stanceosaurus_hf.pretrained.adapters import adapter_base, add_adapter, resume_adapter, save_adapter
from stanceosaurus_hf.pretrained.loading import load_config, locate_model

HEADS = {"predict_leaning": True, "row_temperature": True, "projection_activation": "tanh"}


def lora(**settings):
    return LoraConfig(r=2, target_modules=["query", "value"], init_lora_weights=False, **settings)


def outputs_of(model):
    outputs = model.eval()(**model.tokenizer("tea cures colds", "no that is fake", return_tensors="pt"))
    return torch.cat([outputs.logits, outputs.leaning_logits], 1)


@pytest.fixture(scope="module")
def adapter(tiny_encoder, tmp_path_factory):
    """In the form of the bundled models."""
    torch.manual_seed(0)
    model, folder = StanceModel.from_encoder(tiny_encoder(), **HEADS), tmp_path_factory.mktemp("adapter")
    torch.nn.init.normal_(model.sharpness.weight, std=0.2)
    save_adapter(add_adapter(model, lora()), folder)
    return folder


@pytest.mark.parametrize("load", [PeftModel.from_pretrained, StanceModel.load_adapter])
def test_an_adapters_heads_are_never_lost_in_silence(load, adapter, tiny_encoder):
    with pytest.raises(ValueError, match="leaning_head and sharpness.*load_model"):
        load(StanceModel.from_encoder(tiny_encoder(), projection_activation="tanh"), str(adapter))


def test_the_way_that_the_error_gives_is_right(adapter):
    base = StanceModel.from_config_and_encoder(AutoConfig.from_pretrained(adapter))
    torch.testing.assert_close(outputs_of(PeftModel.from_pretrained(base, adapter)), outputs_of(load_model(adapter)[0]))


def test_an_adapter_opened_that_way_and_saved_again_is_not_applied_twice(adapter, tmp_path):
    base = StanceModel.from_config_and_encoder(AutoConfig.from_pretrained(adapter))
    model = PeftModel.from_pretrained(base, adapter)
    model.save_pretrained(tmp_path)
    base.config.save_pretrained(tmp_path)
    torch.testing.assert_close(outputs_of(load_model(tmp_path)[0]), outputs_of(model))


@pytest.mark.parametrize("start", ["encoder", "wrapped by PEFT", "saved model", "merged adapter", "same adapter"])
def test_load_model_opens_a_lora_checkpoint(start, adapter, tiny_encoder, stance_rows, tmp_path):
    load_model(adapter)[0].save_pretrained(tmp_path / "saved")
    new = StanceModel.from_encoder(tiny_encoder(), **HEADS)
    model = {
        "encoder": lambda: new,
        "wrapped by PEFT": lambda: get_peft_model(new, lora(task_type="SEQ_CLS")),
        "saved model": lambda: load_model(tmp_path / "saved")[0],
        "merged adapter": lambda: load_model(adapter)[0],
        "same adapter": lambda: resume_adapter(adapter, adapter_base(load_config(adapter))),
    }[start]()
    args = TrainingArguments(tmp_path, max_steps=2, save_steps=1, learning_rate=0.01, use_cpu=True)
    peft_config = None if isinstance(model, PeftModel) else lora()
    trainer = ClassBalancedTrainer(model, args, train_dataset=stance_rows, peft_config=peft_config)
    trainer.train()
    expected = outputs_of(trainer.model)
    torch.testing.assert_close(outputs_of(load_model(tmp_path / "checkpoint-2")[0]), expected, atol=1e-5, rtol=1e-4)
    result = StanceScorer(tmp_path / "checkpoint-2", "float32").predict(("tea cures colds", "no that is fake"))
    assert result["confidence"] == pytest.approx(expected[0, :5].softmax(-1).max().item(), abs=1e-4)


def test_an_adapter_that_peft_saved_over_a_saved_model_opens(tiny_stance_model, tmp_path):
    model = get_peft_model(load_model(tiny_stance_model)[0], lora())
    model.save_pretrained(tmp_path)
    torch.testing.assert_close(outputs_of(load_model(tmp_path)[0]), outputs_of(model))


def test_an_adapter_that_cannot_be_rebuilt_says_what_it_lacks(tiny_encoder, tmp_path):
    model = get_peft_model(StanceModel.from_encoder(tiny_encoder(), predict_leaning=True), lora(task_type="SEQ_CLS"))
    model.save_pretrained(tmp_path)
    with pytest.raises(OSError, match="config.save_pretrained"):
        load_model(tmp_path)
    model.config.save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="without leaning_head.*modules_to_save"):
        load_model(tmp_path)


@pytest.mark.pretrained
def test_the_bundled_adapter_under_peft_is_right_or_fails():
    folder, config = locate_model("stance"), load_config("stance")
    with pytest.raises(ValueError, match="leaning_head.*load_model"):
        PeftModel.from_pretrained(
            StanceModel.from_encoder(config.backbone_name, backbone_revision=config.backbone_revision), folder
        )
    unmerged = PeftModel.from_pretrained(StanceModel.from_config_and_encoder(config), folder)
    torch.testing.assert_close(outputs_of(unmerged), outputs_of(load_model("stance")[0]), atol=1e-3, rtol=0)
