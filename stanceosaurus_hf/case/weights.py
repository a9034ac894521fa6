"""Tells one model's weights from another's, so that a case never mixes the scores or states of both."""

import hashlib
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from ..pretrained.loading import MULTILINGUAL_FALLBACK, bundled_models, locate_model
from .identity import digest


def is_on_hub(model: str) -> bool:
    return not Path(locate_model(model)).is_dir()


def with_full_path(model: str) -> str:
    """A worker or a later command has another working folder."""
    return str(Path(model).resolve()) if model not in bundled_models() and Path(model).is_dir() else model


def fingerprint(model: str, scheme: str | None) -> str:
    """Of the weights' content, which stays the same when the package is installed again or the folder moves.

    A Hub model must have been loaded, which puts its newest weights in the cache.
    """
    models = filter(None, [model, MULTILINGUAL_FALLBACK.get(model)])
    return digest([_hashed(file) for name in models for file in _weight_files(name)] or model, scheme).hex()


def _weight_files(model: str) -> list[Path]:
    """With the config."""
    cached = try_to_load_from_cache(model, "config.json") if is_on_hub(model) else None
    folder = Path(cached).parent if isinstance(cached, str) else Path(locate_model(model))
    return [file for file in sorted(folder.glob("*")) if file.suffix == ".safetensors" or file.name == "config.json"]


def _hashed(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
