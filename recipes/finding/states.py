"""An encoder's states for pairs of claim and text, each computed once and kept in a SQLite file."""

import copy
import hashlib
import sqlite3
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from stanceosaurus_hf.inference.engine.batching import batch_tokens, in_batches
from stanceosaurus_hf.inference.engine.encoder import build_encoder
from stanceosaurus_hf.inference.engine.hardware import choose_device, choose_precision
from stanceosaurus_hf.modeling.finding_results import Pair
from stanceosaurus_hf.modeling.finding_text import cues_of
from stanceosaurus_hf.modeling.modeling_finding import FindingModel


class States:
    def __init__(self, model: FindingModel, cache: Path, precision: str = "auto") -> None:
        self.model, self.precision = model, precision
        last = model.backbone.encoder.layer[-1].output.dense.weight.detach().numpy()
        self.encoder = f"{hashlib.sha256(last).hexdigest()[:16]} {precision}"
        cache.mkdir(parents=True, exist_ok=True)
        self.store = sqlite3.connect(cache / "states.sqlite", timeout=60)
        self.store.execute(
            "create table if not exists states (encoder, claim, text, state, primary key (encoder, claim, text))"
        )

    @torch.no_grad()
    def head_inputs(self, pairs: Sequence[Pair]) -> torch.Tensor:
        """What the model's `classifier` takes."""
        missing = [pair for pair in dict.fromkeys(pairs) if self._stored(pair) is None]
        lengths = [len(pair.claim + pair.text) // 4 for pair in missing]
        in_batches(self._compute, missing, lengths, batch_tokens(choose_device().type), "Encoding")
        pooled = torch.from_numpy(np.stack([np.frombuffer(self._stored(pair), np.float32) for pair in pairs]))
        cues = torch.tensor([cues_of(*pair, self.model.config.cue_words or {}) for pair in pairs])
        return self.model.head_inputs(pooled, cues)

    def _stored(self, pair: Pair) -> bytes | None:
        query = "select state from states where encoder = ? and claim = ? and text = ?"
        return next((state for (state,) in self.store.execute(query, (self.encoder, *pair))), None)

    @torch.inference_mode()
    def _compute(self, pairs: list[Pair]) -> list[Pair]:
        features = self.model.encode_rows([pair._asdict() for pair in pairs], self.model.tokenizer)
        pooled = self._encode(self.model.collator(self.model.tokenizer)(features).to(choose_device()))
        states = pooled.float().cpu().numpy()
        with self.store:
            rows = [(self.encoder, *pair, state.tobytes()) for pair, state in zip(pairs, states, strict=True)]
            self.store.executemany("insert or ignore into states values (?, ?, ?, ?)", rows)
        return pairs

    @cached_property
    def _encode(self) -> Any:
        """Over a second copy, since the engine takes its model's layers away."""
        twin = copy.deepcopy(self.model)
        return build_encoder(twin.to(choose_device()), *choose_precision(self.precision, choose_device()))
