"""Daumé's EasyAdapt over a pooled representation."""

import torch
from torch import nn


def easyadapt_features(pooled: torch.Tensor, domain_ids: torch.Tensor | None, domain_count: int) -> torch.Tensor:
    """One block a domain and then the shared block; all but the row's own and the shared one are zero.

    A domain id of -1, or no ids at all, leaves only the shared block.
    """
    if domain_ids is None:
        domain_ids = torch.full((len(pooled),), -1, device=pooled.device)
    private = domain_ids[:, None] == torch.arange(domain_count, device=pooled.device)
    blocks = nn.functional.pad(private.to(pooled.dtype), (0, 1), value=1.0)
    return (blocks[:, :, None] * pooled[:, None, :]).flatten(1)
