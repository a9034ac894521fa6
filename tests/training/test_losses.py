import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from stanceosaurus_hf import class_balanced_focal_loss


def by_the_formula(logits, label, counts, beta, gamma):
    chances = [1 / (1 + math.exp(-(z if m == label else -z))) for m, z in enumerate(logits)]
    return -(1 - beta) / (1 - beta ** counts[label]) * sum((1 - p) ** gamma * math.log(p) for p in chances)


@given(
    st.lists(st.tuples(st.lists(st.floats(-8, 8), min_size=3, max_size=3), st.integers(0, 2)), min_size=1, max_size=5),
    st.lists(st.integers(1, 5000), min_size=3, max_size=3),
    st.floats(0.1, 0.9999),
    st.floats(0, 2),
)
def test_the_loss_is_the_papers_formula(examples, counts, beta, gamma):
    logits = torch.tensor([row for row, _ in examples], dtype=torch.float64)
    labels = torch.tensor([label for _, label in examples])
    expected = sum(by_the_formula(row, label, counts, beta, gamma) for row, label in examples) / len(examples)
    plain = class_balanced_focal_loss(logits, labels, counts, beta=beta, gamma=gamma, normalize=False)
    assert float(plain) == pytest.approx(expected, rel=1e-6)
    scale = 3 / sum((1 - beta) / (1 - beta**count) for count in counts)
    normalised = class_balanced_focal_loss(logits, labels, counts, beta=beta, gamma=gamma)
    assert float(normalised) == pytest.approx(expected * scale, rel=1e-6)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("counts", [[900, 30, 5], [900, 30, 0], [0, 0, 0]])
def test_extreme_logits_and_empty_classes_stay_finite(dtype, counts):
    logits = torch.tensor([[100, -100, -100], [100, -100, 100], [-100, -100, 100]], dtype=dtype, requires_grad=True)
    loss = class_balanced_focal_loss(logits, torch.tensor([0, 1, 2]), counts, beta=0.9999, gamma=0.5)
    loss.backward()
    assert loss.isfinite() and logits.grad.isfinite().all()
    assert bool(logits.grad[1].any()) == any(counts)


@pytest.mark.parametrize("settings, cause", [({"beta": 1.0}, "beta"), ({"gamma": -1}, "gamma")])
def test_settings_out_of_range_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        class_balanced_focal_loss(torch.zeros(1, 2), torch.tensor([0]), [1, 1], **settings)
