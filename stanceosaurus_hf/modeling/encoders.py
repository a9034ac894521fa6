"""Hugging Face encoders as backbones."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError
from huggingface_hub.file_download import REGEX_COMMIT_HASH
from safetensors import SafetensorError
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

# These number positions from the padding id plus one, which costs them the first slots.
_OFFSET_POSITIONS = {"roberta", "xlm-roberta", "xlm-roberta-xl", "camembert", "mpnet", "longformer"}
_FEW_WORDS = 5
_ENCODER_FILES = ("config.json", "model.safetensors", "tokenizer_config.json", "tokenizer.json")


def load_pretrained(auto_class: Any, name: str | os.PathLike, **settings: Any) -> Any:
    """`from_pretrained` that never runs the model's code, and says in one line why a model cannot be loaded."""
    name = str(name)
    is_folder = Path(name).is_dir()
    if not is_folder and (Path(name).exists() or name.startswith((".", "/", "~")) or name.count("/") > 1):
        raise OSError(f"Cannot load the model {name!r}: there is no such folder. Give a model's folder or Hub id.")
    if is_folder and not Path(name, "config.json").is_file():
        raise OSError(f"Cannot load the model {name!r}: it has no config.json. Give the folder of a finished model.")
    is_kept = not is_folder and _is_kept(name, settings.get("revision"), getattr(auto_class, "more_files", ()))
    is_offline = not (is_folder or is_kept or _hub_answers(name))
    cache_only = is_kept or is_offline
    if cache_only and "use_safetensors" in settings:
        # The Auto classes of models look for an adapter without heeding `local_files_only`.
        settings["adapter_kwargs"] = {"local_files_only": True}
    try:
        loaded = auto_class.from_pretrained(name, local_files_only=cache_only, trust_remote_code=False, **settings)
        require_vocabulary(getattr(loaded, "tokenizer", loaded))
        return loaded
    except (OSError, ValueError, SafetensorError) as error:
        if is_offline:
            raise OSError(
                f"Cannot load the model {name!r}: it is not in the cache, and huggingface.co cannot be reached. "
                "Check the connection, HF_ENDPOINT and HF_HUB_OFFLINE, or give a folder that holds the model."
            ) from error
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise OSError(
            f"Cannot load the model {name!r} ({cause}). Check the name, "
            "or give a folder that holds the model with safetensors weights."
        ) from error


def require_vocabulary(tokenizer: Any) -> None:
    """Without its files, as after a broken download, `transformers` makes one to which every word is unknown."""
    if isinstance(tokenizer, PreTrainedTokenizerBase) and len(tokenizer) - len(tokenizer.all_special_ids) < _FEW_WORDS:
        raise OSError("The tokenizer has no vocabulary: its files are missing.")


def _is_kept(name: str, revision: str | None, more_files: tuple[str, ...]) -> bool:
    """A commit never changes, so once its files are in the cache, ten requests to the Hub would tell nothing new."""
    if not REGEX_COMMIT_HASH.fullmatch(revision or ""):
        return False
    kept = (try_to_load_from_cache(name, file, revision=revision) for file in (*_ENCODER_FILES, *more_files))
    return all(isinstance(path, str) for path in kept)


def _hub_answers(name: str) -> bool:
    """Asks once. Without a connection, the Hub's client spends half a minute on every file that the cache lacks."""
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"))
    except (HfHubHTTPError, ValueError):
        return True  # The name is at fault, and `from_pretrained` says how.
    except Exception:  # The HTTP library's errors share no other base with the Hub client's own.
        return False
    return True


def load_encoder(
    name: str, auto_class: type = AutoModel, revision: str | None = None, dtype: torch.dtype | str = torch.float32
) -> PreTrainedModel:
    """An unused head or a missing pooler is no fault in an encoder, so `transformers`' table of them is not shown."""

    def is_news(record: logging.LogRecord) -> bool:
        return "LOAD REPORT" not in record.getMessage()

    logger = logging.getLogger("transformers.modeling_utils")
    logger.addFilter(is_news)
    try:
        encoder, loading = load_pretrained(
            auto_class, name, dtype=dtype, use_safetensors=True, revision=revision, output_loading_info=True
        )
    finally:
        logger.removeFilter(is_news)
    if hasattr(encoder.config, "pipeline_task"):
        raise ValueError(f"{name!r} is a trained model, not an encoder: tune it with `stanceosaurus train --from`.")
    prefix = "" if encoder.base_model is encoder else encoder.base_model_prefix
    if missing := sorted(key for key in loading["missing_keys"] if key.startswith(prefix) and "pooler." not in key):
        raise OSError(f"Cannot load the model {name!r}: it lacks {len(missing)} of its weights, such as {missing[0]}.")
    return encoder


def cast_but_token_table(encoder: PreTrainedModel, dtype: torch.dtype) -> None:
    """The token table is half an encoder or more. Left as it is stored, only the rows in use are read into memory."""
    table = encoder.get_input_embeddings()
    for weight in encoder.parameters():
        if weight is not table.weight:
            weight.data = weight.data.to(dtype)
    table.register_forward_hook(lambda _table, _ids, rows: rows.to(dtype))


def loaded_commit(name: str, revision: str | None) -> str | None:
    """The commit on the Hub that an encoder was just loaded from, which `transformers` does not keep."""
    config = None if Path(name).is_dir() else try_to_load_from_cache(name, "config.json", revision=revision)
    return Path(config).parent.name if isinstance(config, str) else revision


def build_backbone(config: PreTrainedConfig) -> PreTrainedModel:
    """An encoder with random weights, from its own config."""
    backbone = AutoModel.from_config(config, trust_remote_code=False)
    if getattr(backbone, "pooler", None) is not None:
        backbone.pooler = None  # Unused weights break distributed training.
    return backbone


def token_limit(backbone_config: PreTrainedConfig) -> int:
    """How many tokens the encoder can read."""
    positions = getattr(backbone_config, "max_position_embeddings", -1)
    if positions < 0:  # As XLNet says that it has no limit of its own.
        return 512
    if backbone_config.model_type in _OFFSET_POSITIONS:
        return positions - backbone_config.pad_token_id - 1
    return positions


@contextmanager
def eager_attention(backbone: PreTrainedModel) -> Iterator[None]:
    implementation = backbone.config._attn_implementation
    backbone.set_attn_implementation("eager")
    try:
        yield
    finally:
        backbone.set_attn_implementation(implementation)


def token_mean(states: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
    """The mean of each text's states, without its padding. Zeros for a text that has no token."""
    mask = attention_mask[..., None].to(states.dtype)
    return (states * mask).sum(1) / mask.sum(1).clamp(min=1)
