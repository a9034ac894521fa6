import pytest
import torch

from stanceosaurus_hf.inference.engine.products import Int8Product, int8_works

pytestmark = pytest.mark.skipif(not int8_works(torch.float32), reason="no 8-bit products here")


def error(inputs, weight, **settings):
    product = Int8Product(weight, torch.zeros(len(weight)), torch.float32, torch.ones(weight.shape[1]), **settings)
    exact = inputs @ weight.T
    return float((product(inputs) - exact).norm() / exact.norm())


def test_rotating_tames_spikes_that_no_calibration_saw():
    torch.manual_seed(0)
    inputs, weight = torch.randn(64, 1024), torch.randn(48, 1024)
    inputs[range(64), torch.randint(1024, (64,))] = 60
    assert error(inputs, weight, rotates=True) < error(inputs, weight) / 2


@pytest.mark.parametrize("width", [64, 40, 33])
@pytest.mark.parametrize("rotates", [False, True])
def test_the_largest_inputs_and_weights_do_not_overflow(width, rotates):
    torch.manual_seed(0)
    weight = torch.cat([torch.ones(8, width), torch.randn(40, width).sign()])
    assert error(weight, weight, rotates=rotates) < 0.03
