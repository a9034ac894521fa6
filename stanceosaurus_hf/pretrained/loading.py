"""Opens a model by name: a bundled one, a folder, or a Hub id."""

import os
from pathlib import Path, PureWindowsPath

from transformers import AutoConfig, AutoModel, PreTrainedConfig, PreTrainedTokenizerBase
from transformers.utils import CONFIG_NAME

from ..modeling.card_edits import CARD_FILE
from ..modeling.encoders import load_pretrained
from ..modeling.portable import PortableConfig, PortableModel, read_card
from ..resources import PACKAGE, shipped
from .adapters import base_model_of, copy_adapter, is_adapter, load_adapter, merge_adapter, rebuilt

BUNDLED = PACKAGE / "pretrained"
# By bundled model, the one that takes the rows it cannot read.
MULTILINGUAL_FALLBACK: dict[str | os.PathLike, str] = {
    "finding": "finding-multilingual",
    "finding@1": "finding-multilingual@1",
    "finding@2": "finding-multilingual@2",
    "stance": "stance-multilingual",
    "stance@1": "stance-multilingual@1",
    "stance@2": "stance-multilingual@2",
    "stance@3": "stance-multilingual@3",
    "stance-fast": "stance-multilingual",
    "stance-fast@1": "stance-multilingual@2",
    "stance-fast@2": "stance-multilingual@3",
    "stance-large": "stance-multilingual",
    "stance-large@1": "stance-multilingual@2",
    "stance-large@2": "stance-multilingual@3",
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


def copy_bundled(name: str, folder: Path) -> None:
    """Copies a bundled model with its card. Any other model is the user's to keep, and is not copied."""
    if (source := Path(locate_model(name))).parent != BUNDLED:
        return
    copy_adapter(source, folder)
    if card := stored_card(name):
        (folder / CARD_FILE).write_text(card, encoding="utf-8")


def _base_model(location: str) -> str | None:
    base = base_model_of(Path(location))
    if base and Path(base).resolve() == Path(location).resolve():
        raise ValueError(f"{location} holds both an adapter and the model under it: move the adapter's files out.")
    # PEFT records a bundled base by its path, which is another in each environment.
    if base and not Path(base).exists() and PureWindowsPath(base).parts[-3:-1] == BUNDLED.parts[-2:]:
        folder = PureWindowsPath(base).name
        return locate_model(folder if "@" in folder else f"{folder}@1")
    return base


def load_any_config(name: str | os.PathLike) -> PreTrainedConfig:
    """Of one of our models, a plain classifier or an encoder."""
    location = locate_model(name)
    has_config = Path(location, CONFIG_NAME).is_file()
    if (base := _base_model(location)) and not has_config:
        return load_any_config(base)
    if is_adapter(Path(location)) and not has_config:
        raise OSError(
            f"{location} holds an adapter, but names no base model and has no {CONFIG_NAME}: "
            "add it with `model.config.save_pretrained(folder)`."
        )
    return load_pretrained(AutoConfig, location)


def load_config(name: str | os.PathLike) -> PortableConfig:
    config = load_any_config(name)
    if not isinstance(config, PortableConfig):
        raise ValueError(
            f"{str(name)!r} is a {config.model_type} model, not a stance or veracity model: use one of "
            f"{', '.join(bundled_models())}, or tune it with `stanceosaurus train TABLE --from MODEL`."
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
        model = load_model(base)[0]
        has_config = Path(location, CONFIG_NAME).is_file()  # Training may have given it other labels.
        model = merge_adapter(Path(location), rebuilt(model, config) if has_config else model)
    elif is_adapter(Path(location)):
        model = load_adapter(Path(location), config)
    else:
        model = load_pretrained(AutoModel, location, use_safetensors=True)
        if model.tokenizer is None:
            raise OSError(f"{str(name)!r} has no tokenizer: save the model's tokenizer beside its weights.")
    model.card = model.card or stored_card(name)
    return model.eval(), model.tokenizer


def load_for_inference(name: str | os.PathLike) -> PortableModel:
    """The model of `load_model`, sooner and in less memory if it is bundled: another may have tuned its token table."""
    folder = Path(locate_model(name))
    if folder.parent == BUNDLED and is_adapter(folder) and not base_model_of(folder):
        return load_adapter(folder, load_config(name), lean=True).eval()
    return load_model(name)[0]
