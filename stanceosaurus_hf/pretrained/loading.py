"""Opens a model by name: a bundled one, a folder, or a Hub id."""

import os
from pathlib import Path

from transformers import AutoConfig, AutoModel, PreTrainedTokenizerBase
from transformers.utils import CONFIG_NAME

from ..modeling.card_edits import CARD_FILE
from ..modeling.encoders import load_pretrained
from ..modeling.portable import PortableConfig, PortableModel, read_card
from ..resources import PACKAGE, shipped
from .adapters import base_model_of, is_adapter, load_adapter, merge_adapter

BUNDLED = PACKAGE / "pretrained"
# By bundled model, the one that takes the rows it cannot read.
MULTILINGUAL_FALLBACK: dict[str | os.PathLike, str] = {
    "finding": "finding-multilingual",
    "stance": "stance-multilingual",
    "stance@1": "stance-multilingual@1",
    "stance@2": "stance-multilingual@2",
    "stance@3": "stance-multilingual@2",
    "stance-fast": "stance-multilingual",
    "stance-fast@1": "stance-multilingual@2",
    "stance-large": "stance-multilingual",
    "stance-large@1": "stance-multilingual@2",
}


def bundled_models() -> list[str]:
    return sorted(config.parent.name for config in BUNDLED.glob("*/config.json") if "@" not in config.parent.name)


def editions(name: str) -> dict[str, Path]:
    """A bundled model's weights, oldest first, under names such as "stance@1".

    New weights get a new folder, since users' adapters name the folder that they were trained over.
    """
    later = sorted(BUNDLED.glob(f"{name}@*"), key=lambda folder: int(folder.name.partition("@")[2]))
    return {f"{name}@1": BUNDLED / name} | {folder.name: folder for folder in later}


def newest_edition(name: str) -> str:
    return list(editions(name))[-1]


def bundled_card(name: str) -> Path:
    return shipped("model_cards") / f"{name}.md"


def locate_model(name: str | os.PathLike) -> str:
    """A bundled name wins over a folder of that name; write `./stance` for the folder."""
    model, has_edition, _ = str(name).partition("@")
    if not isinstance(name, str) or model not in bundled_models():
        return str(name)
    folders = editions(model)
    if has_edition and name not in folders and not Path(name).exists():
        raise ValueError(f"There is no {name}: this release has {', '.join(folders)}.")
    return str(folders.get(name if has_edition else newest_edition(model), name))


def stored_card(name: str | os.PathLike) -> str | None:
    """The card beside the weights or, failing that, a bundled model's."""
    folder = Path(locate_model(name))
    card = folder / CARD_FILE
    if not card.is_file() and folder.parent == BUNDLED:
        card = bundled_card(folder.name.partition("@")[0])
    return read_card(card) if card.is_file() else None


def _base_model(location: str) -> str | None:
    base = base_model_of(Path(location))
    if base and Path(base).resolve() == Path(location).resolve():
        raise ValueError(f"{location} holds both an adapter and the model under it: move the adapter's files out.")
    return base


def load_config(name: str | os.PathLike) -> PortableConfig:
    location = locate_model(name)
    if base := _base_model(location):
        return load_config(base)
    if is_adapter(Path(location)) and not Path(location, CONFIG_NAME).is_file():
        raise OSError(
            f"{location} holds an adapter, but names no base model and has no {CONFIG_NAME}: "
            "add it with `model.config.save_pretrained(folder)`."
        )
    config = load_pretrained(AutoConfig, location)
    if not isinstance(config, PortableConfig):
        raise ValueError(
            f"{str(name)!r} is a {config.model_type} model, not a stance or veracity model: "
            f"use one of {', '.join(bundled_models())}, or train one on it with `stanceosaurus train`."
        )
    return config


def load_model(name: str | os.PathLike) -> tuple[PortableModel, PreTrainedTokenizerBase]:
    """The model, ready for inference, and its tokenizer.

    `name` is a bundled model such as "stance", a Hub id, or the folder of a model or of a LoRA checkpoint.
    The model's own code is never run.
    """
    location = locate_model(name)
    config = load_config(name)
    if base := _base_model(location):
        model = merge_adapter(Path(location), load_model(base)[0])
    elif is_adapter(Path(location)):
        model = load_adapter(Path(location), config)
    else:
        model = load_pretrained(AutoModel, location, use_safetensors=True)
        if model.tokenizer is None:
            raise OSError(f"{str(name)!r} has no tokenizer: save the model's tokenizer beside its weights.")
    model.card = model.card or stored_card(name)
    return model.eval(), model.tokenizer
