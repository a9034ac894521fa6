"""Encoders of words and of metadata that are trained from scratch."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn

from .configuration_veracity import VeracityConfig
from .encoders import token_mean


class AverageEncoder(nn.Module):
    """The mean of a sentence's word embeddings."""

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__()
        self.words = nn.Embedding(config.vocab_size, config.word_size)
        self.size = config.word_size

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return token_mean(self.words(input_ids).float(), attention_mask)


class BiLstmEncoder(nn.Module):
    """The last states of a forward and a backward reading, summed over the layers as a skip connection."""

    def __init__(self, config: VeracityConfig) -> None:
        super().__init__()
        self.words = nn.Embedding(config.vocab_size, config.word_size)
        self.dropout = nn.Dropout(config.dropout)
        self.size = 2 * config.lstm_size
        widths = [config.word_size] + [self.size] * (config.lstm_layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(width, config.lstm_size, batch_first=True) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, config.lstm_size, batch_first=True) for width in widths)

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        # Each text is reversed within its own length, so padding always comes last. Packed sequences would do the
        # same, but train more slowly on a CPU.
        texts = torch.arange(len(input_ids), device=input_ids.device)
        last = attention_mask.sum(1).clamp(min=1) - 1
        mirrored = (last.unsqueeze(1) - torch.arange(input_ids.shape[1], device=last.device)) % input_ids.shape[1]

        def reverse(states: Tensor) -> Tensor:
            return states.gather(1, mirrored.unsqueeze(-1).expand_as(states))

        states = self.dropout(self.words(input_ids))
        summaries = []
        # Recurrent kernels lack bfloat16 on most devices.
        has_bfloat16 = input_ids.is_cpu and torch.cpu.get_capabilities().get("avx512_bf16")
        with nullcontext() if has_bfloat16 else torch.autocast(input_ids.device.type, enabled=False):
            for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
                ahead, behind = forwards(states)[0], backwards(reverse(states))[0]
                summaries.append(torch.cat([ahead[texts, last], behind[texts, last]], dim=-1))
                states = torch.cat([ahead, reverse(behind)], dim=-1)
        return torch.stack(summaries).sum(0)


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
