"""Texts as unit vectors, for matching, discovery and evidence search."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from ..engine.batching import batch_tokens, in_batches
from .vector_cache import cached_vectors

SENTENCE_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    SENTENCE_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ENGLISH_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
# Those of the multilingual encoder's card, and the identifier's names for their close relatives.
ENCODER_LANGUAGES = (
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "et", "fa", "fi", "fr", "gl", "gu", "he", "hi", "hr", "hu",
    "hy", "id", "it", "ja", "ka", "ko", "ku", "lt", "lv", "mk", "mn", "mr", "ms", "my", "nb", "nl", "pl", "pt", "ro",
    "ru", "sk", "sl", "sq", "sr", "sv", "th", "tr", "uk", "ur", "vi", "zh", "ary", "arz", "bs", "nn", "no", "pcm",
    "wuu", "yue",
)  # fmt: skip

_MAX_TOKENS = 128
_MAX_CHARACTERS = 4000
_CHARACTERS_PER_TOKEN = 4
_PROBE = "Which weights gave this vector?"


def bare_text(text: str, keep_users: bool = False) -> str:
    """The start of a text, without its URLs and user names."""
    from ...modeling.normalising import normalise_text

    return normalise_text(text[:_MAX_CHARACTERS], user_token=None if keep_users else "", url_token="").strip()


class SentenceEncoder:
    """Any model that `sentence-transformers` opens, with its own pooling and prompts; a plain encoder is averaged."""

    def __init__(self, name: str | None = SENTENCE_ENCODER, device: str | None = None) -> None:
        name = name or SENTENCE_ENCODER  # so that `Matching().encoder` can be passed on
        self._name, self._device = name, device
        # A pinned model is loaded only for a text that no cache holds. Any other is known by what it makes of a probe.
        self._identity = REVISIONS.get(name) or (self._encode([_PROBE], True).round(2) + 0.0).tobytes().hex()

    def embed(
        self, texts: Sequence[str], as_queries: bool = True, progress: str | None = None, cache: Path | None = None
    ) -> np.ndarray:
        """Unit vectors of the texts without their user names and URLs. Passages to search in are not `as_queries`."""
        cleaned = [bare_text(text) for text in texts]
        kept = [index for index, text in enumerate(cleaned) if text]
        if not kept:
            return np.zeros((len(texts), self._model.get_embedding_dimension()), np.float32)
        wanted = [cleaned[index] for index in kept]
        with tqdm(total=len(wanted), desc=progress, unit=" rows", disable=progress is None, delay=1) as bar:
            encode = partial(self._encode, as_queries=as_queries, bar=bar)
            found = cached_vectors(cache, f"{self._identity} {as_queries}", wanted, encode) if cache else encode(wanted)
            bar.update(bar.total - bar.n)
        # A text with nothing left keeps a zero vector, which is near no claim.
        vectors = np.zeros((len(texts), len(found[0])), np.float32)
        vectors[kept] = found
        return vectors

    def _encode(self, texts: list[str], as_queries: bool, bar: tqdm | None = None) -> np.ndarray:
        encode = self._model.encode_query if as_queries else self._model.encode_document

        def run(batch: list[str]) -> np.ndarray:
            vectors = encode(batch, batch_size=len(batch), show_progress_bar=False)
            if bar is not None:
                bar.update(len(batch))
            return vectors

        lengths = [min(_MAX_TOKENS, 2 + len(text) // _CHARACTERS_PER_TOKEN) for text in texts]
        vectors = np.array(in_batches(run, texts, lengths, batch_tokens(self._model.device.type)), np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)

    @cached_property
    def _model(self) -> Any:
        from ...modeling.encoders import cast_but_token_table, load_pretrained, token_limit
        from ..engine.hardware import choose_device, fastest_float

        device = choose_device(self._device)
        model = load_pretrained(_Loader, self._name, revision=REVISIONS.get(self._name), device=str(device))
        dtype = fastest_float(device)
        if device.type == "cpu" and self._name in REVISIONS:
            cast_but_token_table(model[0].auto_model, dtype)
        else:
            model.to(dtype)
        model.max_seq_length = min(_MAX_TOKENS, model.max_seq_length, token_limit(model.config))
        return model


class _Loader:
    """Lets `load_pretrained` open a sentence encoder, with its checks and messages."""

    more_files = ("modules.json", "1_Pooling/config.json")

    @staticmethod
    def from_pretrained(name: str, **settings: Any) -> Any:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(name, model_kwargs={"use_safetensors": True}, **settings)
