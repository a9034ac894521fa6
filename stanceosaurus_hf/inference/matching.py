"""Which claims a post may be about, by a multilingual sentence encoder."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

SENTENCE_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_MAX_TOKENS = 128  # what the encoder was trained with
_MAX_CHARACTERS = 4000
_BATCH_SIZE = 32

Match = tuple[int, float]  # a claim's index, and its cosine similarity to the post


@dataclass(frozen=True)
class Matching:
    """A post's candidates are its `nearest` claims, less those below `min_similarity` or `margin` behind the best.

    benchmarks/claim_matching.py chose the defaults on Emergent's training claims.
    """

    encoder: str = SENTENCE_ENCODER
    nearest: int = 10
    min_similarity: float = 0.3
    margin: float = 0.3

    def __post_init__(self) -> None:
        if not -1 <= self.min_similarity <= 1:
            raise ValueError(f"a similarity of {self.min_similarity} is impossible; give one from -1 to 1, such as 0.4")

    def choose(self, similarities: np.ndarray) -> list[list[Match]]:
        """Each post's candidates, nearest first, from a matrix of posts by claims."""
        count = min(self.nearest, similarities.shape[1])
        nearest = np.argpartition(-similarities, count - 1, axis=1)[:, :count]
        chosen = []
        for claims, row in zip(nearest.tolist(), np.take_along_axis(similarities, nearest, 1).tolist(), strict=True):
            floor = max(self.min_similarity, max(row) - self.margin)
            matches = [(claim, round(value, 3)) for claim, value in zip(claims, row, strict=True) if value >= floor]
            chosen.append(sorted(matches, key=lambda match: (-match[1], match[0])))
        return chosen


class SentenceEncoder:
    def __init__(self, name: str = SENTENCE_ENCODER, device: str | None = None) -> None:
        from ..modeling.encoders import load_encoder, load_tokenizer, token_limit
        from .hardware import choose_device, fastest_float

        chosen = choose_device(device)
        self._tokenizer = load_tokenizer(name)
        self._model = load_encoder(name).eval().to(chosen, fastest_float(chosen))
        self._max_tokens = min(_MAX_TOKENS, token_limit(self._model.config))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """Unit vectors: the mean over each text's tokens, without its user names and URLs."""
        import torch

        from ..modeling.text import normalise_text

        cleaned = [normalise_text(text[:_MAX_CHARACTERS], user_token="", url_token="").strip() for text in texts]
        # A text with nothing left keeps a zero vector, which is near no claim.
        order = sorted((index for index, text in enumerate(cleaned) if text), key=lambda index: len(cleaned[index]))
        vectors = np.zeros((len(texts), self._model.config.hidden_size), np.float32)
        for start in range(0, len(order), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            inputs = self._tokenizer(
                [cleaned[index] for index in batch],
                padding=True,
                truncation=True,
                max_length=self._max_tokens,
                return_tensors="pt",
            ).to(self._model.device)
            with torch.inference_mode():
                tokens = self._model(**inputs).last_hidden_state.float() * inputs["attention_mask"][..., None]
                vectors[batch] = torch.nn.functional.normalize(tokens.sum(dim=1), dim=1).cpu().numpy()
        return vectors


class ClaimMatcher:
    def __init__(self, claims: Sequence[str], matching: Matching, device: str | None = None) -> None:
        self._matching = matching
        self._encoder = SentenceEncoder(matching.encoder, device)
        self._claims = self._encoder.embed(claims)

    def predict(self, rows: list[str]) -> list[list[Match]]:
        return self._matching.choose(self._encoder.embed(rows) @ self._claims.T)
