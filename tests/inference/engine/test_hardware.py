import pytest
import torch
from transformers import pipeline

from stanceosaurus_hf import StanceScorer, load_model
from stanceosaurus_hf.inference.engine import hardware, products
from stanceosaurus_hf.notes import collecting
from stanceosaurus_hf.training.fitting import _training_arguments
from stanceosaurus_hf.training.recipe import Recipe

CPU = torch.device("cpu")


@pytest.fixture(autouse=True)
def forget_trials():
    trials = (hardware._fastest_on_cpu, products.packing_works, products.int8_works)
    for trial in trials:
        trial.cache_clear()
    yield
    for trial in trials:
        trial.cache_clear()


@pytest.mark.parametrize("share, expected", [(0.4, torch.bfloat16), (0.95, torch.float32), (1.9, torch.float32)])
def test_the_type_that_takes_less_time_is_chosen(share, expected, monkeypatch, tmp_path):
    monkeypatch.setattr(hardware, "_product_seconds", lambda dtype: share if dtype == torch.bfloat16 else 1.0)
    assert hardware.choose_precision("auto", CPU) == (expected, False)
    recipe = Recipe(str(tmp_path), {}, [], training={"bf16": True, "use_cpu": True})
    assert _training_arguments(recipe).bf16 == (expected == torch.bfloat16)


def missing(*args):
    raise AttributeError("no such operator")


def takes_other_arguments(*args):
    raise RuntimeError("expected at most 5 arguments")


@pytest.mark.parametrize("operator", [missing, takes_other_arguments, lambda inputs, *_: inputs[..., :48] * 0])
def test_a_changed_private_operator_gives_way_to_the_public_one(operator, tiny_stance_model, stance_rows, monkeypatch):
    expected = StanceScorer(tiny_stance_model, "float32").predict(stance_rows[:4])
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", operator, raising=False)
    monkeypatch.setattr(torch.ops.onednn, "qlinear_pointwise", operator, raising=False)
    monkeypatch.setattr(hardware, "fastest_float", lambda device: torch.float32)
    products.packing_works.cache_clear()
    with collecting() as notes:
        results = StanceScorer(tiny_stance_model, "int8", "cpu").predict(stance_rows[:4])
    assert "int8 needs" in notes.texts[0]
    assert not products.packing_works(torch.float32)
    assert results == [pytest.approx(result, abs=2e-4) for result in expected]


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="oneDNN's kernels need AVX2")
def test_the_tested_torch_keeps_the_fast_kernels():
    assert products.packing_works(torch.float32)
    assert products.int8_works(torch.float32)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="oneDNN's kernels need AVX2")
@pytest.mark.parametrize(
    ("model", "precision", "has_amx", "rounds"),
    [
        ("stance", "auto", False, True),
        ("stance-multilingual", "auto", False, True),
        ("stance", "float32", False, False),
        ("stance", "auto", True, False),
        ("stance@2", "auto", False, False),
        ("stance@3", "auto", False, True),
    ],
)
def test_auto_takes_int8_for_checked_models(model, precision, has_amx, rounds, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True, "amx_bf16": has_amx})
    assert StanceScorer(model, precision, "cpu")._int8 == rounds


@pytest.mark.parametrize(("model", "states"), [("stance", torch.bfloat16), ("stance-multilingual", torch.float32)])
def test_int8_keeps_states_as_wide_as_the_model_needs(model, states, monkeypatch):
    monkeypatch.setattr(hardware, "_fastest_on_cpu", lambda: torch.bfloat16)
    monkeypatch.setattr(hardware, "int8_works", lambda dtype: True)
    assert StanceScorer(model, "int8", "cpu")._dtype == states


@pytest.mark.parametrize(
    ("device", "has_bfloat16", "expected"),
    [("cuda", True, torch.bfloat16), ("cuda", False, torch.float32), ("mps", True, torch.float32)],
)
def test_an_accelerator_gets_no_type_that_overflows(device, has_bfloat16, expected, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bfloat16)
    assert hardware.choose_precision("auto", torch.device(device)) == (expected, False)


def test_an_overflow_gives_no_label(tiny_stance_model, stance_rows, tmp_path):
    model, tokenizer = load_model(tiny_stance_model)
    with torch.no_grad():
        model.backbone.encoder.layer[0].intermediate.dense.bias.fill_(1e5)
    model.save_pretrained(tmp_path)
    assert StanceScorer(tmp_path, "float32").predict(stance_rows[0])["stance"]
    with pytest.raises(ValueError, match="run it in float32"):
        StanceScorer(tmp_path, "float16").predict(stance_rows[0])
    with pytest.raises(ValueError, match="run it in float32"):
        pipeline("stance-detection", model=model.half(), tokenizer=tokenizer)(stance_rows[0])
