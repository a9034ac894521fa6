"""Tells one model's weights from another's, so that a case never learns from the states of both."""

import hashlib
from pathlib import Path

from ..classify import ScorerSettings, weight_files
from ..identity import digest


def is_on_hub(model: str) -> bool:
    from ...loading import locate_model

    return not Path(locate_model(model)).is_dir()


def fingerprint(settings: ScorerSettings) -> str:
    """Of the weights' content, which stays the same when the package is installed again or the folder moves.

    A Hub model must have been loaded, which puts its newest weights in the cache.
    """
    from ...loading import MULTILINGUAL_TWIN

    models = filter(None, [settings.model, MULTILINGUAL_TWIN.get(settings.model)])
    hashes = [_hashed(file) for model in models for file in weight_files(_on_disk(model))]
    return digest(hashes or settings.model, settings.scheme).hex()


def _on_disk(model: str) -> str:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(model, "config.json") if is_on_hub(model) else None
    return str(Path(config).parent) if isinstance(config, str) else model


def _hashed(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
