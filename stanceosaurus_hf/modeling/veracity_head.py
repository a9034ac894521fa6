"""From sentence vectors to label scores: matching, evidence ranking and the output layer."""

import torch
from torch import Tensor, nn

from .configuration_veracity import VeracityConfig
from .veracity_layers import MetadataCnn

# Exactly 0 after a softmax or a sigmoid, yet finite in float16, so that no loss turns it into NaN.
MASKED = -1e4
_VECTORS_JOINED = {"none": 1, "average": 2, "ranked": 4}


class VeracityHead(nn.Module):
    """Scores `label_count` labels. A row of `labels.weight` is a label's embedding, or its softmax weights."""

    def __init__(self, config: VeracityConfig, sentence_size: int, label_count: int) -> None:
        super().__init__()
        self.evidence = config.evidence
        self.dropout = nn.Dropout(config.dropout)
        self.metadata = MetadataCnn(config) if config.metadata else None
        size = _VECTORS_JOINED[config.evidence] * sentence_size + (config.metadata_size if config.metadata else 0)
        self.matching = nn.Linear(size, config.matching_size) if config.matching_size else None
        self.sites = nn.Embedding(len(config.domains), config.matching_size) if config.matching_size else None
        size = config.matching_size or size
        self.ranker = nn.Linear(size, 1, bias=False) if config.evidence == "ranked" else None
        embeds_labels = config.head == "label_embedding"
        self.projection = nn.Linear(size, config.label_embedding_size) if embeds_labels else nn.Identity()
        self.labels = nn.Linear(config.label_embedding_size if embeds_labels else size, label_count)

    def forward(
        self, claims: Tensor, passages: Tensor, present: Tensor, metadata_ids: Tensor, domain_ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Scores [batch, labels] and evidence weights [batch, passages]. Absent passages must be zero vectors."""
        weights = present / present.sum(1, keepdim=True).clamp(min=1)
        instances = self._join(claims.unsqueeze(1), passages, weights)
        if self.metadata is not None:
            metadata = self.metadata(metadata_ids).unsqueeze(1).expand(-1, instances.shape[1], -1)
            instances = torch.cat([instances, metadata], dim=-1)
        if self.matching is not None and self.sites is not None:
            instances = nn.functional.gelu(self.matching(instances) + self.sites(domain_ids).unsqueeze(1))
        if self.ranker is None:
            instance = instances[:, 0]
        else:
            # Without evidence every slot holds the claim matched with a zero vector, and their mean is that one.
            weights = self.ranker(instances).squeeze(-1).float().masked_fill(~present, MASKED).softmax(-1)
            # Label scores are linear, so weighting the pairs equals the paper's weighting of their scores.
            instance = (instances * weights.unsqueeze(-1).to(instances.dtype)).sum(1)
        return self.labels(self.projection(self.dropout(instance))), weights * present

    def _join(self, claims: Tensor, passages: Tensor, weights: Tensor) -> Tensor:
        if self.evidence == "none":
            return claims
        if self.evidence == "average":
            mean = (passages * weights.unsqueeze(-1).to(passages.dtype)).sum(1, keepdim=True)
            return torch.cat([claims, mean], dim=-1)
        return torch.cat([claims.expand_as(passages), passages, claims - passages, claims * passages], dim=-1)


class SingleTaskHeads(nn.Module):
    """A whole head for each site, so that over a frozen encoder no site learns from another."""

    def __init__(self, config: VeracityConfig, sentence_size: int) -> None:
        super().__init__()
        self.label_counts = [len(labels) for labels in (config.sites or {}).values()]
        self.heads = nn.ModuleList(VeracityHead(config, sentence_size, count) for count in self.label_counts)

    def forward(
        self, claims: Tensor, passages: Tensor, present: Tensor, metadata_ids: Tensor, domain_ids: Tensor
    ) -> tuple[Tensor, Tensor]:
        scores = torch.zeros(len(claims), sum(self.label_counts), device=claims.device)
        weights = torch.zeros(present.shape, device=claims.device)
        for site in domain_ids.unique().tolist():
            rows = domain_ids == site
            inputs = (claims, passages, present, metadata_ids, domain_ids)
            site_scores, weights[rows] = self.heads[site](*(tensor[rows] for tensor in inputs))
            first = sum(self.label_counts[:site])
            scores[rows, first : first + self.label_counts[site]] = site_scores.float()
        return scores, weights
