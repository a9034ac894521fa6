"""Encoders of words and of metadata that are trained from scratch."""

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence

from .configuration_veracity import VeracityConfig


def masked_mean(vectors: Tensor, mask: Tensor) -> Tensor:
    """The mean over dimension 1 of the vectors that `mask` keeps; zeros where it keeps none."""
    weights = mask.unsqueeze(-1).float()
    return (vectors * weights).sum(1) / weights.sum(1).clamp(min=1)


class AverageEncoder(nn.Module):
    """The mean of a sentence's word embeddings."""

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__()
        self.words = nn.Embedding(config.vocab_size, config.word_size)
        self.size = config.word_size

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return masked_mean(self.words(input_ids), attention_mask)


class BiLstmEncoder(nn.Module):
    """The last states of a forward and a backward reading, summed over the layers as a skip connection."""

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__()
        self.words = nn.Embedding(config.vocab_size, config.word_size)
        self.dropout = nn.Dropout(config.dropout)
        self.lstm = nn.LSTM(config.word_size, config.lstm_size, config.lstm_layers, bidirectional=True)
        self.size = 2 * config.lstm_size

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        lengths = attention_mask.sum(1).clamp(min=1).cpu()
        # Packing ids rather than vectors keeps the packing out of the backward pass.
        packed = pack_padded_sequence(input_ids, lengths, batch_first=True, enforce_sorted=False)
        words = packed._replace(data=self.dropout(self.words(packed.data)))
        with torch.autocast(input_ids.device.type, enabled=False):  # recurrent kernels lack bfloat16 on most devices
            _, (states, _) = self.lstm(words)
        forwards, backwards = states.unflatten(0, (-1, 2)).sum(0)
        return torch.cat([forwards, backwards], dim=-1)


class MetadataCnn(nn.Module):
    """A convolution over the embeddings of a claim's metadata values, then max pooling. Id 0 is padding."""

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__()
        unknown_and_known = sum(1 + len(values) for values in (config.metadata or {}).values())
        self.values = nn.Embedding(1 + unknown_and_known, config.metadata_size)
        self.filters = nn.Conv1d(
            config.metadata_size, config.metadata_size, config.metadata_kernel_size, padding="same"
        )

    def forward(self, metadata_ids: Tensor) -> Tensor:
        present = (metadata_ids > 0).unsqueeze(1)
        values = self.values(metadata_ids).transpose(1, 2) * present
        return (self.filters(values).relu() * present).amax(-1)
