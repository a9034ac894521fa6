import numpy as np
import pytest
from scipy.special import expit

from stanceosaurus_hf.training.stance.row_temperature import fit_sharpness


def fitted_scales(true_scales):
    """Two kinds of row, told apart by one state among noise, whose margins are off by these factors."""
    chance = np.random.default_rng(0)
    kinds = np.arange(4000) % 2
    states = np.column_stack([np.tile(5 + 2 * kinds[:, None], 12), chance.normal(size=(4000, 20))])
    margins = chance.uniform(0.5, 2, 4000)
    signs = np.where(chance.random(4000) < expit(margins * np.array(true_scales)[kinds]), 1, -1)

    def losses(entries):
        return -np.log(expit(signs * margins * np.exp(entries))) / 1000

    weights, bias, _ = fit_sharpness(states, losses, [str(row // 40) for row in range(4000)])
    scales = np.exp(states @ weights + bias)
    return [scales[kinds == kind].mean() for kind in (0, 1)], scales.std()


def test_each_kind_of_row_gets_its_own_scale():
    assert fitted_scales([0.5, 2.0])[0] == pytest.approx([0.5, 2.0], rel=0.2)


def test_rows_that_are_off_alike_share_one_scale():
    scales, spread = fitted_scales([1.5, 1.5])
    assert scales == pytest.approx([1.5, 1.5], rel=0.1)
    assert spread < 0.05
