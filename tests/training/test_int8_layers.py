import pytest
import torch
from peft import LoraConfig

from stanceosaurus_hf import ClassBalancedTrainer, ClassBalancedTrainingArguments, StanceModel
from stanceosaurus_hf.inference.engine.products import int8_works
from stanceosaurus_hf.pretrained.adapters import add_adapter
from stanceosaurus_hf.training import int8_layers
from stanceosaurus_hf.training.int8_layers import int8_frozen_layers

pytestmark = pytest.mark.skipif(not int8_works(torch.float32), reason="no 8-bit products here")


def lora():
    return LoraConfig(r=2, target_modules=["query", "value"], init_lora_weights=False)


@pytest.mark.parametrize("autocast", [False, True])
@pytest.mark.parametrize("gradient_size", [1, 1e-7])
def test_both_directions_are_rounded_but_near(gradient_size, autocast):
    torch.manual_seed(0)
    layer = torch.nn.Linear(96, 64).requires_grad_(False)
    inputs, gradient = torch.randn(3, 9, 96), gradient_size * torch.randn(3, 9, 64)
    inputs[..., 5] *= 30
    gradient[0, 4:] = 0  # as for padding

    def step():
        outputs = layer(inputs.requires_grad_())
        return outputs, torch.autograd.grad(outputs, inputs, gradient)[0]

    exact = step()
    with int8_frozen_layers(layer), torch.autocast("cpu", enabled=autocast):
        rounded = step()
    for near, right in zip(rounded, exact, strict=True):
        assert 0 < (near - right).norm() / right.norm() < 0.03
    assert rounded[0].dtype == (torch.bfloat16 if autocast else torch.float32)
    torch.testing.assert_close(step(), exact, atol=0, rtol=0)


def test_evaluation_is_exact(tiny_encoder):
    model = add_adapter(StanceModel.from_encoder(tiny_encoder()), lora()).eval()
    tokens = torch.arange(5, 20)[None]
    exact = model(tokens, torch.ones_like(tokens)).logits
    with int8_frozen_layers(model):
        assert torch.equal(model(tokens, torch.ones_like(tokens)).logits, exact)


def train(encoder, rows, folder, peft_config, int8):
    torch.manual_seed(0)
    settings = {"max_steps": 3, "learning_rate": 0.01, "use_cpu": True, "save_strategy": "no", "report_to": "none"}
    args = ClassBalancedTrainingArguments(folder, int8_frozen_layers=int8, **settings)
    model = StanceModel.from_encoder(encoder)
    return ClassBalancedTrainer(model, args, train_dataset=rows, peft_config=peft_config).train().training_loss


def test_the_trainer_follows_the_exact_run(tiny_encoder, stance_rows, tmp_path):
    exact, rounded = (train(tiny_encoder(), stance_rows, tmp_path, lora(), int8) for int8 in (False, True))
    assert rounded != exact
    assert rounded == pytest.approx(exact, rel=0.01)


def test_deberta_trains_under_bfloat16(tiny_encoder):
    adapter = LoraConfig(r=2, target_modules=["query_proj"], init_lora_weights=False)
    model = add_adapter(StanceModel.from_encoder(tiny_encoder("deberta-v2")), adapter).train()
    tokens = torch.arange(5, 20)[None]
    with int8_frozen_layers(model), torch.autocast("cpu"):
        model(tokens, torch.ones_like(tokens)).logits.float().square().sum().backward()
    assert all(value.grad.any() for name, value in model.named_parameters() if "lora_" in name)


def test_a_model_without_frozen_layers_is_refused(tiny_encoder, stance_rows, tmp_path):
    with pytest.raises(ValueError, match="needs frozen layers"):
        train(tiny_encoder(), stance_rows, tmp_path, None, int8=True)


def test_a_processor_without_such_products_trains_exactly(tiny_encoder, stance_rows, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(int8_layers, "int8_works", lambda *_: False)
    exact, asked = (train(tiny_encoder(), stance_rows, tmp_path, lora(), int8) for int8 in (False, True))
    assert asked == exact
    assert "no 8-bit products" in caplog.text
