"""The small form of a model: its config, and a PEFT adapter with the head, over a public encoder pinned by name."""

import copy
import shutil
from dataclasses import replace
from pathlib import Path

import torch
from peft import LoraConfig, PeftConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.utils import SAFETENSORS_WEIGHTS_NAME
from safetensors import safe_open
from safetensors.torch import load, load_file, save_file
from transformers import MODEL_MAPPING, PreTrainedModel
from transformers.initialization import no_init_weights

from ..modeling.card_edits import without_scores
from ..modeling.encoders import cast_but_token_table, load_encoder
from ..modeling.portable import PortableConfig, PortableModel

_BASE_COPY = "base/model"  # `Trainer` would resume from an adapter that lay just one folder down.
_PREFIX = "base_model.model."


def add_adapter(model: PreTrainedModel, peft_config: PeftConfig) -> PeftModel:
    """Wraps the model so that the adapter and everything outside the encoder are trained and saved."""
    peft_config = copy.deepcopy(peft_config)
    # PEFT recognises a head only by the names `classifier` and `score`, and freezes the rest without a word.
    peft_config.modules_to_save = sorted({*(peft_config.modules_to_save or ()), *_heads(model)})
    if isinstance(model, PortableModel):
        peft_config.task_type = None  # A task wrapper would pass the model arguments that it does not take.
        if peft_config.target_modules in (None, "all-linear"):
            layers = model.backbone.named_modules(prefix="backbone")
            peft_config.target_modules = {name for name, layer in layers if isinstance(layer, torch.nn.Linear)}
    return get_peft_model(model, peft_config)


def _heads(model: PreTrainedModel) -> list[str]:
    with_weights = (name for name, child in model.named_children() if next(child.parameters(), None) is not None)
    return [name for name in with_weights if name != model.base_model_prefix]


def _unsaved_heads(model: PortableModel, folder: Path) -> list[str]:
    with safe_open(folder / SAFETENSORS_WEIGHTS_NAME, "pt") as weights:
        # A head that only has a LoRA of its own still lacks the weights under it.
        keys = [key.removeprefix(_PREFIX) for key in weights.keys() if ".lora_" not in key]  # noqa: SIM118
    return sorted(set(_heads(model)) - {key.partition(".")[0] for key in keys})


def complete_checkpoint(model: PortableModel, folder: Path) -> None:
    """Adds what an adapter needs beyond the public encoder, unless it lies over a whole model of the user's.

    That is the config and, over another adapter such as a bundled model, a copy of it. Over a newly built model, it is
    the heads that PEFT froze.
    """
    if not is_adapter(folder):
        return
    base = base_model_of(folder)
    if not (base and model.config.name_or_path):  # Beside a config, `AutoModel` would look for the base's weights too.
        model.config.save_pretrained(folder)
    if base:
        if is_adapter(Path(base)) and not (folder / _BASE_COPY).exists():
            copy_adapter(Path(base), folder / _BASE_COPY)
        return
    if heads := _unsaved_heads(model, folder):
        weights = {
            _PREFIX + key: value.cpu()
            for key, value in model.state_dict().items()
            if key.partition(".")[0] in heads and ".lora_" not in key
        }
        path = folder / SAFETENSORS_WEIGHTS_NAME
        save_file(load(path.read_bytes()) | weights, path, metadata={"format": "pt"})


def copy_adapter(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for path in (*source.glob("*config.json"), source / SAFETENSORS_WEIGHTS_NAME):
        shutil.copyfile(path, target / path.name)
    if is_adapter(source / _BASE_COPY):
        copy_adapter(source / _BASE_COPY, target / _BASE_COPY)


def save_adapter(model: PeftModel | PortableModel, folder: Path) -> None:
    """Writes the weights in half precision, which halves the file and moves no prediction noticeably."""
    if not isinstance(model, PeftModel):
        # Its encoder was frozen. An untrained LoRA changes nothing, and lets the head be stored in the same form.
        model = add_adapter(model, LoraConfig(r=1))
    folder.mkdir(parents=True, exist_ok=True)
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    halved = {name: (value.half() if value.is_floating_point() else value).cpu() for name, value in weights.items()}
    save_file(halved, folder / SAFETENSORS_WEIGHTS_NAME, metadata={"format": "pt"})
    # PEFT would record the folder that the config came from; the encoder is named in `backbone_name`.
    replace(model.active_peft_config, base_model_name_or_path=None).save_pretrained(str(folder))
    model.get_base_model().config.save_pretrained(folder)


def lower_rank(folder: Path, rank: int) -> None:
    """Replaces each LoRA product with the nearest one of this rank."""
    config = LoraConfig.from_pretrained(str(folder))
    weights = load_file(path := folder / SAFETENSORS_WEIGHTS_NAME)
    for down in [name for name in weights if ".lora_A" in name]:
        up = down.replace(".lora_A", ".lora_B")
        product = weights[up].float() @ weights[down].float() * config.lora_alpha / config.r
        left, sizes, right = torch.linalg.svd(product, full_matrices=False)
        roots = sizes[:rank].sqrt()
        weights[up], weights[down] = (left[:, :rank] * roots).half(), (roots[:, None] * right[:rank]).half()
    save_file({name: values.contiguous() for name, values in weights.items()}, path, metadata={"format": "pt"})
    replace(config, r=rank, lora_alpha=rank).save_pretrained(str(folder))


def round_adapter(folder: Path) -> None:
    """Leaves each LoRA matrix 256 values at most, which the wheel's compression stores in little over a byte."""
    weights = load_file(path := folder / SAFETENSORS_WEIGHTS_NAME)
    for name, values in weights.items():
        if ".lora_" in name and values.any():
            step = 2 ** (values.float().abs().max() / 127).log2().ceil()
            weights[name] = ((values.float() / step).round() * step + 0).to(values.dtype)  # and no negative zero
    save_file({name: values.clone() for name, values in weights.items()}, path, metadata={"format": "pt"})


def is_adapter(folder: Path) -> bool:
    return (folder / SAFETENSORS_WEIGHTS_NAME).is_file()


def base_model_of(folder: Path) -> str | None:
    """The saved model that an adapter was trained over. None for one over the public encoder, or for no adapter."""
    if is_adapter(folder / _BASE_COPY):
        return str(folder / _BASE_COPY)
    return PeftConfig.from_pretrained(str(folder)).base_model_name_or_path or None if is_adapter(folder) else None


def adapter_base(config: PortableConfig, lean: bool = False) -> PortableModel:
    """The public encoder under a new head: what a stored adapter is laid over."""
    stored = load_encoder(str(config.backbone_name), revision=config.backbone_revision, dtype="auto") if lean else None
    base = MODEL_MAPPING[type(config)].from_config_and_encoder(config, stored)
    if lean:
        cast_but_token_table(base.backbone, torch.float32)
    return base


def rebuilt(model: PortableModel, config: PortableConfig) -> PortableModel:
    """A model of that config, with each of these weights that still has a place in it. The others are zero."""
    config.name_or_path = ""  # No stored model has this config.
    with no_init_weights():
        new = type(model)(config)
    old, weights = model.state_dict(), new.state_dict()
    fitting = {name: old[name] for name in weights if name in old and old[name].shape == weights[name].shape}
    new.load_state_dict({name: fitting[name] if name in fitting else weights[name].zero_() for name in weights})
    new.tokenizer, new.name_or_path = new.fit_tokenizer(model.tokenizer), model.name_or_path
    new.card = model.card and without_scores(model.card)
    return new.train(model.training)


def resume_adapter(folder: Path, base: PortableModel) -> PeftModel:
    """The stored adapter, unmerged and ready to train. A head that `base` has gained since keeps its weights."""
    model = add_adapter(base, replace(PeftConfig.from_pretrained(str(folder)), inference_mode=False))
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    set_peft_model_state_dict(model, weights | load_file(folder / SAFETENSORS_WEIGHTS_NAME))
    return model


def load_adapter(folder: Path, config: PortableConfig, lean: bool = False) -> PortableModel:
    """The model with the adapter merged into its encoder. A `lean` one is not fit to be trained or saved."""
    with no_init_weights():  # Every weight is loaded, and drawing random ones first takes seconds.
        base = adapter_base(config, lean)
    if heads := _unsaved_heads(base, folder):
        raise ValueError(
            f"The adapter in {folder} was saved without {' and '.join(heads)}, and names no model that has them. "
            "List every head in `modules_to_save`, or train with ClassBalancedTrainer, which saves them."
        )
    return merge_adapter(folder, base)


def merge_adapter(folder: Path, base: PortableModel) -> PortableModel:
    model = PeftModel.from_pretrained(base, str(folder), torch_device="cpu").merge_and_unload().requires_grad_()
    model.name_or_path = str(folder.resolve())  # The base that a further adapter will name.
    return model
