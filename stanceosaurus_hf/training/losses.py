"""The losses that the Stanceosaurus paper compares."""

from collections.abc import Sequence

import torch
from torch.nn import functional

LOSSES = ("cross_entropy", "weighted_cross_entropy", "class_balanced_focal")


def class_balanced_focal_loss(
    logits: torch.Tensor,
    labels: torch.Tensor,
    class_counts: torch.Tensor | Sequence[int],
    beta: float = 0.9999,
    gamma: float = 1.0,
    normalize: bool = True,
) -> torch.Tensor:
    """Class-balanced focal loss (Cui et al., 2019), as the mean over the batch.

    An example of a class with `n` training examples weighs `(1 - beta) / (1 - beta**n)`. Its focal term is
    `-sum((1 - p)**gamma * log(p))` over all classes, with `p` the sigmoid of the logit, negated for wrong classes.

    Args:
        logits: Shape (batch, classes).
        labels: Class indices, shape (batch,).
        class_counts: The training set's examples of each class.
        normalize: Scales the weights to sum to the number of classes present, as Cui et al. do. Without it they
            are as small as `1 - beta`, exactly as the Stanceosaurus paper prints the formula.

    ```python
    loss = class_balanced_focal_loss(model(**batch).logits, labels, [925, 378, 3507, 395], beta=0.9999, gamma=1.0)
    ```
    """
    counts = torch.as_tensor(class_counts)
    if counts.shape != logits.shape[-1:]:
        raise ValueError(f"Give one count for each of the {logits.shape[-1]} classes, not {counts.tolist()}.")
    losses = sigmoid_focal_losses(logits, labels, gamma)
    return (class_balanced_weights(counts, beta, normalize).to(losses)[labels] * losses).mean()


def sigmoid_focal_losses(logits: torch.Tensor, labels: torch.Tensor, gamma: float) -> torch.Tensor:
    """Each example's unweighted focal term."""
    if gamma < 0:
        raise ValueError(f"gamma must be 0 or more, not {gamma}.")
    logits = logits.to(torch.promote_types(logits.dtype, torch.float32))
    signed = torch.where(functional.one_hot(labels, logits.shape[-1]).bool(), logits, -logits)
    # (1 - p)**gamma has an infinite slope at p = 1 when gamma < 1; through the logarithm it has not.
    focus = torch.exp(gamma * functional.logsigmoid(-signed))
    return -(focus * functional.logsigmoid(signed)).sum(-1)


def coarse_label_losses(
    logits: torch.Tensor, leaning_logits: torch.Tensor | None, discussing: int | None, covered: torch.Tensor
) -> torch.Tensor:
    """Minus the logarithm of the summed probability of each example's `covered` classes.

    With `leaning_logits`, the class at the index `discussing` counts as three, one for each leaning.
    """
    chances = logits.float().log_softmax(-1)
    if leaning_logits is not None and discussing is not None:
        leaning = chances[:, discussing, None] + leaning_logits.float().log_softmax(-1)
        chances = torch.cat([chances[:, :discussing], leaning, chances[:, discussing + 1 :]], 1)
    return -chances.masked_fill(~covered, torch.finfo(chances.dtype).min).logsumexp(-1)


def class_balanced_weights(counts: torch.Tensor, beta: float, normalize: bool = True) -> torch.Tensor:
    """The inverse effective number of examples, along the last axis. An empty class weighs nothing."""
    if not 0 <= beta < 1:
        raise ValueError(f"beta must be at least 0 and below 1, not {beta}.")
    counts = counts.cpu().double()  # 1 - beta**n loses its digits in single precision.
    present = counts > 0
    weights = (1 - beta) / (1 - beta ** counts.clamp(min=1)) * present
    if normalize:
        weights = weights * present.sum(-1, keepdim=True) / weights.sum(-1, keepdim=True).clamp(min=1e-300)
    return weights


def inverse_frequency_weights(counts: torch.Tensor) -> torch.Tensor:
    """Weights under which every class present counts equally and the average example weighs one."""
    present = counts > 0
    return present * counts.sum(-1, keepdim=True) / (present.sum(-1, keepdim=True) * counts).clamp(min=1)
