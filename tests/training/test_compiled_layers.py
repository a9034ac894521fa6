import pytest
import torch
from peft import LoraConfig

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, StanceModel
from stanceosaurus_hf.training.compiled_layers import layers_to_compile
from stanceosaurus_hf.training.processor import turn_off_dropout


@pytest.fixture(autouse=True)
def fresh_compiler():
    torch.compiler.reset()


@pytest.fixture
def train(tiny_encoder, stance_rows, tmp_path):
    def train(kind="bert", **settings):
        encoder = tiny_encoder(kind)
        torch.manual_seed(0)
        settings |= {"max_steps": 3, "learning_rate": 0.01, "use_cpu": True, "save_strategy": "no", "report_to": "none"}
        model = StanceModel.from_encoder(encoder)
        turn_off_dropout(model)  # Compiled code draws other masks.
        adapter = LoraConfig(r=2, target_modules=r".*(query|value)(_proj)?", init_lora_weights=False)
        args = ClassBalancedTrainingArguments(tmp_path, **settings)
        loss = ClassBalancedTrainer(model, args, train_dataset=stance_rows, peft_config=adapter).train().training_loss
        assert not any("forward" in vars(layer) for layer in model.backbone.encoder.layer)
        return loss

    return train


@pytest.mark.compiler
@pytest.mark.parametrize(("kind", "int8"), [("bert", True), ("deberta-v2", False)])
def test_a_compiled_run_follows_the_plain_one(train, kind, int8):
    plain = train(kind, int8_frozen_layers=int8)
    with torch.profiler.profile() as profile:
        compiled = train(kind, int8_frozen_layers=int8, compiled_layers=True)
    assert "CompiledFunctionBackward" in {event.key for event in profile.key_averages()}
    assert compiled == pytest.approx(plain, rel=1e-3)


def test_a_machine_without_a_compiler_trains_plainly(train, caplog, tmp_path, monkeypatch):
    plain = train()
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path / "compiled"))
    with torch._inductor.config.patch({"cpp.cxx": ("no-such-compiler",)}):
        assert train(compiled_layers=True) == plain
    assert "without compiled layers" in caplog.text and "C++ compiler" in caplog.text


def test_a_model_without_such_layers_is_refused():
    with pytest.raises(ValueError, match="finds no Transformer layers"):
        layers_to_compile(torch.nn.LSTM(2, 2), torch.device("cpu"))
