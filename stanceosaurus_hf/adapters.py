"""The small form of a model: its config, and a PEFT adapter with the head, over a public encoder pinned by name."""

import copy
from dataclasses import replace
from pathlib import Path

import torch
from peft import LoraConfig, PeftConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from peft.utils import SAFETENSORS_WEIGHTS_NAME
from safetensors.torch import load_file, save_file
from transformers import MODEL_MAPPING, PreTrainedModel

from .modeling.portable import PortableConfig, PortableModel


def add_adapter(model: PreTrainedModel, peft_config: PeftConfig) -> PeftModel:
    """Wraps the model so that the adapter and everything outside the encoder are trained and saved."""
    peft_config = copy.deepcopy(peft_config)
    # PEFT recognises a head only by the names `classifier` and `score`, and freezes the rest without a word.
    heads = [name for name, child in model.named_children() if name != model.base_model_prefix and _has_weights(child)]
    peft_config.modules_to_save = sorted({*(peft_config.modules_to_save or ()), *heads})
    if isinstance(model, PortableModel):
        peft_config.task_type = None  # A task wrapper would pass the model arguments that it does not take.
        if peft_config.target_modules in (None, "all-linear"):
            layers = model.backbone.named_modules(prefix="backbone")
            peft_config.target_modules = {name for name, layer in layers if isinstance(layer, torch.nn.Linear)}
    return get_peft_model(model, peft_config)


def _has_weights(module: torch.nn.Module) -> bool:
    return next(module.parameters(), None) is not None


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


def is_adapter(folder: Path) -> bool:
    return (folder / SAFETENSORS_WEIGHTS_NAME).is_file()


def adapter_base(config: PortableConfig) -> PortableModel:
    """The public encoder under a new head: what a stored adapter is laid over."""
    return MODEL_MAPPING[type(config)].from_config_and_encoder(config)


def resume_adapter(folder: Path, base: PortableModel) -> PeftModel:
    """The stored adapter, unmerged and ready to train. A head that `base` has gained since keeps its weights."""
    model = add_adapter(base, replace(PeftConfig.from_pretrained(str(folder)), inference_mode=False))
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    set_peft_model_state_dict(model, weights | load_file(folder / SAFETENSORS_WEIGHTS_NAME))
    return model


def load_adapter(folder: Path, config: PortableConfig) -> PortableModel:
    """The model with the adapter merged into its encoder."""
    base = adapter_base(config)
    return PeftModel.from_pretrained(base, str(folder), torch_device="cpu").merge_and_unload().requires_grad_()
