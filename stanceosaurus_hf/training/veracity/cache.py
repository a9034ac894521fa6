"""A frozen encoder's sentence vectors, computed once for every run that needs them."""

import hashlib
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm.auto import tqdm
from transformers import PreTrainedTokenizerBase

from ...inference.engine.batching import batch_tokens, in_batches
from ...inference.engine.hardware import in_fastest_float
from ...inference.retrieval import vector_cache
from ...modeling.modeling_veracity import VeracityModel
from ...modeling.veracity_features import TextEncoder, claim_texts, evidence_texts, pad, tokenize
from .data import Rows

_FILE = "vectors.sqlite"


@torch.no_grad()
def embed_texts(model: VeracityModel, tokenizer: PreTrainedTokenizerBase, texts: list[str], limit: int) -> np.ndarray:
    token_ids = tokenize(tokenizer, texts, limit)
    model.eval()

    def embed(batch: list[np.ndarray]) -> np.ndarray:
        input_ids, mask = pad(batch, tokenizer.pad_token_id)
        with in_fastest_float(model.device):
            return model.embed(input_ids.to(model.device), mask.to(model.device)).half().cpu().numpy()

    vectors = in_batches(embed, token_ids, list(map(len, token_ids)), batch_tokens(model.device.type))
    return np.array(vectors, dtype=np.float16).reshape(len(texts), model.sentence_size)


def cached_vectors(model: VeracityModel, tokenizer: PreTrainedTokenizerBase, rows: Rows, folder: Path) -> TextEncoder:
    """A look-up of the vectors of all the rows' claims and evidence."""
    config = model.config
    evidence = [text for texts in evidence_texts(rows, config) for text in texts]
    # Vectors are filed under the weights themselves, so that stale ones are never read.
    digest = hashlib.sha256()
    for weights in model.backbone.state_dict().values():
        digest.update(weights.cpu().numpy().tobytes())
    vectors: dict[int, dict[str, np.ndarray]] = {config.max_claim_tokens: {}, config.max_passage_tokens: {}}
    for texts, limit in ((claim_texts(rows), config.max_claim_tokens), (evidence, config.max_passage_tokens)):
        with tqdm(total=len(set(texts)), desc="Embedding", unit=" texts", delay=2) as bar:
            embed = partial(_embed_and_count, model, tokenizer, limit, bar)
            stored = vector_cache.cached_vectors(folder / _FILE, f"{digest.hexdigest()} {limit}", texts, embed)
            bar.update(bar.total - bar.n)
        vectors[limit].update(zip(texts, stored, strict=True))
    return lambda texts, limit: [vectors[limit][text] for text in texts]


def _embed_and_count(
    model: VeracityModel, tokenizer: PreTrainedTokenizerBase, limit: int, bar: tqdm, texts: list[str]
) -> np.ndarray:
    vectors = embed_texts(model, tokenizer, texts, limit)
    bar.update(len(texts))
    return vectors.astype(np.float32)
