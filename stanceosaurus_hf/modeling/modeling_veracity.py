"""The veracity model of MultiFC (Augenstein et al. 2019), with every variant of the paper as a setting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedTokenizerBase
from transformers.utils import ModelOutput, can_return_tuple

from .configuration_veracity import VeracityConfig
from .encoders import build_backbone, token_limit, token_mean
from .pipeline_veracity import VeracityPipeline  # noqa: F401  (a remotely loaded model needs the file to save it again)
from .portable import PortableModel
from .veracity_features import TextEncoder, VeracityCollator, encode_rows, tokenize
from .veracity_head import MASKED, SingleTaskHeads, VeracityHead
from .veracity_layers import AverageEncoder, BiLstmEncoder
from .veracity_lexical import LexicalScorer

_WORD_ENCODERS: dict[str, type[BiLstmEncoder | AverageEncoder]] = {"bilstm": BiLstmEncoder, "average": AverageEncoder}
# One claim may have any number of passages, so a batch of claims does not bound the encoder's memory.
_TOKENS_AT_ONCE = 8192


@dataclass
class VeracityOutput(ModelOutput):
    """`logits` covers every site's labels, all masked but the row's own. `evidence_weights` sum to 1, or 0 if none."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    evidence_weights: Tensor | None = None


class VeracityModel(PortableModel):
    """Rates a claim on one fact-checking site's scale, from its text, its evidence and its metadata.

    ```python
    features = model.encode_rows([{"claim": "...", "site": "snes", "evidence": ["..."]}], tokenizer)
    output = model(**model.collator(tokenizer)(features))
    ```
    """

    config_class = VeracityConfig
    config: VeracityConfig

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__(config)
        if not config.sites:
            raise ValueError("A veracity model needs sites: pass sites={site: [its labels]} to VeracityConfig.")
        if config.sentence_encoder == "transformer":
            if config.backbone_config is None:
                raise ValueError("The config names no encoder: set `backbone_name` and use from_config_and_encoder.")
            self.backbone = build_backbone(config.backbone_config)
            self.sentence_size = self.backbone.config.hidden_size
            limit = token_limit(self.backbone.config)
            config.max_claim_tokens = min(config.max_claim_tokens, limit)
            config.max_passage_tokens = min(config.max_passage_tokens, limit)
        else:
            self.word_encoder = _WORD_ENCODERS[config.sentence_encoder](config)
            self.sentence_size = self.word_encoder.size
        self.head: nn.Module
        if config.head == "single_task":
            self.head = SingleTaskHeads(config, self.sentence_size)
        else:
            self.head = VeracityHead(config, self.sentence_size, config.num_labels)
        self.lexical = LexicalScorer(config) if config.lexical_share else None
        # Training over a frozen encoder sets this to look sentence vectors up. It is not saved.
        self.cached_vectors: TextEncoder | None = None
        self.post_init()

    def encode_rows(
        self, rows: Sequence[Mapping[str, Any]], tokenizer: PreTrainedTokenizerBase, lexical: bool = True
    ) -> list[dict[str, Any]]:
        """Gradient steps do not use the linear part, so their rows can be encoded without its `lexical` features."""
        return encode_rows(rows, self.config, self.cached_vectors or partial(tokenize, tokenizer), lexical)

    def collator(self, tokenizer: PreTrainedTokenizerBase) -> VeracityCollator:
        return VeracityCollator(tokenizer.pad_token_id)

    def embed(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        """One vector for each text, standardised so that the head learns at one rate whatever the encoder."""
        if self.config.sentence_encoder == "transformer":
            states = self.backbone(input_ids=input_ids, attention_mask=attention_mask.long()).last_hidden_state
            vectors = token_mean(states.float(), attention_mask)
        else:
            vectors = self.word_encoder(input_ids, attention_mask)
        return nn.functional.layer_norm(vectors.float(), [self.sentence_size])

    @can_return_tuple
    def forward(
        self,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        *,
        evidence_mask: Tensor | None = None,
        metadata_ids: Tensor | None = None,
        domain_ids: Tensor | None = None,
        evidence_ids: Tensor | None = None,
        claim_vectors: Tensor | None = None,
        evidence_vectors: Tensor | None = None,
        lexical_ids: Tensor | None = None,
        lexical_values: Tensor | None = None,
        mentions: Tensor | None = None,
        relevance: Tensor | None = None,
        labels: Tensor | None = None,
        token_type_ids: Tensor | None = None,  # Unused: it lets a tokenizer's output reach the error below.
    ) -> VeracityOutput:
        """Takes a batch from `collator`: claims [batch, tokens] and evidence [batch, passages, tokens], or vectors."""
        if evidence_mask is None or metadata_ids is None or domain_ids is None:
            raise ValueError(
                "This model rates a claim from its evidence, on a site's scale, and cannot classify bare text: use "
                '`pipeline("claim-veracity")`, or make the batch with `encode_rows` and `collator`.'
            )
        config = self.config
        present = evidence_mask.bool().any(-1)
        if self.training:
            present = present & _kept(present, config.passage_dropout) & _kept(present[:, :1], config.evidence_dropout)
            metadata_ids = metadata_ids * _kept(metadata_ids[:, :1], config.metadata_dropout)

        if claim_vectors is not None and evidence_vectors is not None:
            claims, passages = claim_vectors, evidence_vectors * present.unsqueeze(-1)
        elif input_ids is not None and attention_mask is not None and evidence_ids is not None:
            claims = self.embed(input_ids, attention_mask)
            passages = claims.new_zeros(*present.shape, self.sentence_size)
            if present.any():
                at_once = len(present.flatten()) if self.training else max(1, _TOKENS_AT_ONCE // evidence_ids.shape[-1])
                chunks = zip(evidence_ids[present].split(at_once), evidence_mask[present].split(at_once), strict=True)
                passages[present] = torch.cat([self.embed(*chunk) for chunk in chunks])
        else:
            raise ValueError("The batch has neither token ids nor vectors: make it with model.collator(tokenizer).")
        if not config.use_claim:
            claims = torch.zeros_like(claims)

        dtype = next(self.head.parameters()).dtype  # the encoder may run in lower precision than the head
        scores, weights = self.head(claims.to(dtype), passages.to(dtype), present, metadata_ids, domain_ids)
        own_labels = self._own_labels(domain_ids)
        # The linear part knows the training rows by heart, and would leave the network nothing to learn from them.
        if self.lexical is not None and relevance is not None and not self.training:
            lexical_scores = self.lexical(lexical_ids, lexical_values, mentions, own_labels)
            scores = scores.float().lerp(lexical_scores.float(), config.lexical_share)
            weights = weights.float().lerp(nn.functional.normalize(relevance, p=1), config.lexical_share)
        logits = scores.float().masked_fill(~own_labels, MASKED)
        loss = None if labels is None else nn.functional.cross_entropy(logits, labels)
        return VeracityOutput(loss=loss, logits=logits, evidence_weights=weights)

    def _own_labels(self, domain_ids: Tensor) -> Tensor:
        # Made from the config each time: a buffer could be lost in saving, or go stale.
        owners = [site for site, labels in enumerate((self.config.sites or {}).values()) for _ in labels]
        return torch.tensor(owners, device=domain_ids.device) == domain_ids.unsqueeze(1)


def _kept(like: Tensor, dropout: float) -> Tensor:
    return torch.rand(like.shape, device=like.device) >= dropout
