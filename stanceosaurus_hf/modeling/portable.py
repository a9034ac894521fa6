"""Bases for configs and models whose saved folder works where this package is not installed."""

import copy
import os
import re
import shutil
from pathlib import Path
from typing import Any, ClassVar, Self

from transformers import AutoConfig, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase

from .encoders import copy_encoder_weights, load_encoder, load_tokenizer

FORMAT_VERSION = 1
_SIBLING_IMPORT = re.compile(r"^from \.(\w+) import", re.MULTILINE)


class PortableConfig(PreTrainedConfig):
    """Subclasses name their pipeline's task and, as `file.Class`, their model and pipeline."""

    sub_configs = {"backbone_config": AutoConfig}
    pipeline_task: ClassVar[str]
    model_code: ClassVar[str]
    pipeline_code: ClassVar[str]

    backbone_config: dict | PreTrainedConfig | None = None
    backbone_name: str | None = None
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(f"This model has format {self.format_version}: upgrade stanceosaurus-hf to open it.")
        if isinstance(self.backbone_config, dict):
            self.backbone_config = AutoConfig.for_model(**self.backbone_config)
        # With the package installed, `pipeline` must take the registered class and not ask to run the folder's copy.
        if not type(self).__module__.startswith("transformers_modules"):
            kwargs.pop("custom_pipelines", None)
        super().__post_init__(**kwargs)

    def to_dict(self) -> dict[str, Any]:
        own_code = f"{type(self).__module__.rpartition('.')[2]}.{type(self).__name__}"
        return super().to_dict() | {
            "auto_map": {
                "AutoConfig": own_code,
                "AutoModel": self.model_code,
                "AutoModelForSequenceClassification": self.model_code,
            },
            "custom_pipelines": {self.pipeline_task: {"impl": self.pipeline_code, "pt": ["AutoModel"], "type": "text"}},
        }


class PortableModel(PreTrainedModel):
    """`save_pretrained` also writes the code and, where the model knows it, the tokenizer."""

    base_model_prefix = "backbone"
    supports_gradient_checkpointing = True
    _supports_sdpa = True
    tokenizer: PreTrainedTokenizerBase | None = None

    @classmethod
    def from_config_and_encoder(cls, config: PortableConfig, encoder: PreTrainedModel | None = None) -> Self:
        """A model whose backbone has the weights of `config.backbone_name` and whose other weights are new."""
        if config.backbone_name is None:
            return cls(config)
        encoder = load_encoder(config.backbone_name) if encoder is None else encoder
        if config.backbone_config is None:
            config.backbone_config = copy.deepcopy(encoder.config)
        model = cls(config)
        copy_encoder_weights(encoder, model.backbone)
        model.tokenizer = load_tokenizer(config.backbone_name)
        return model

    def save_pretrained(self, save_directory: str | os.PathLike, is_main_process: bool = True, **kwargs: Any) -> None:
        folder = Path(save_directory)
        if is_main_process:
            folder.mkdir(parents=True, exist_ok=True)
            for code in (self.config.model_code, self.config.pipeline_code):
                _copy_with_siblings(code.partition(".")[0], folder)
            if self.tokenizer is not None:
                self.tokenizer.save_pretrained(folder)
        super().save_pretrained(save_directory, is_main_process=is_main_process, **kwargs)


def _copy_with_siblings(module: str, folder: Path) -> None:
    source = Path(__file__).with_name(f"{module}.py")
    shutil.copyfile(source, folder / source.name)
    for sibling in _SIBLING_IMPORT.findall(source.read_text(encoding="utf-8")):
        _copy_with_siblings(sibling, folder)
