import pytest
import torch

from stanceosaurus_hf import StanceModel
from stanceosaurus_hf.training.processor import first_token_only, tuned_for_processor


@pytest.mark.parametrize("tuned", [tuned_for_processor, first_token_only])
@pytest.mark.parametrize("length", [1, 9, 40])
def test_tuning_changes_neither_logits_nor_gradients(any_encoder, length, tuned):
    torch.manual_seed(0)
    model = StanceModel.from_encoder(any_encoder).eval()
    torch.nn.init.normal_(model.classifier.weight)
    tokens, mask = torch.randint(5, 20, (3, length)), torch.ones(3, length, dtype=torch.long)
    mask[0, length // 2 + 1 :] = 0

    def step():
        output = model(tokens, mask, labels=torch.tensor([0, 1, 2]))
        return output.logits, torch.autograd.grad(output.loss, list(model.parameters()), materialize_grads=True)

    expected, implementation = step(), model.backbone.config._attn_implementation
    with tuned(model.backbone):
        torch.testing.assert_close(step(), expected, atol=1e-5, rtol=1e-3)
    assert model.backbone.config._attn_implementation == implementation
    assert model.backbone(tokens, mask)[0].shape[1] == length
