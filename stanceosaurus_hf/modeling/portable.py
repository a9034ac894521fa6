"""Bases for configs and models whose saved folder works where this package is not installed."""

import copy
import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

from huggingface_hub import ModelCard
from transformers import AutoConfig, AutoTokenizer, PreTrainedConfig, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import ADAPTER_CONFIG_NAME, ADAPTER_WEIGHTS_NAME, cached_file

from .card_edits import CARD_FILE, ID_PLACEHOLDER, is_generated, with_model_id, with_tags, without_scores
from .encoders import load_encoder, load_pretrained, loaded_commit, require_vocabulary
from .merging import has_adapter_layers, without_adapter_layers

FORMAT_VERSION = 1
_SIBLING_IMPORT = re.compile(r"^from \.(\w+) import", re.MULTILINE)
_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_DOWNLOAD_SETTINGS = ("cache_dir", "local_files_only", "proxies", "revision", "subfolder", "token")
_VALUES_SAMPLED = 256


def hub_id_or_none(name: str | None) -> str | None:
    """None for a local path, which means nothing to others and may give away who saved the model."""
    return name if name and _HUB_ID.fullmatch(name) and not Path(name).exists() else None


class PortableConfig(PreTrainedConfig):
    """Subclasses name their pipeline's task and, as `file.Class`, their model and pipeline."""

    sub_configs = {"backbone_config": AutoConfig}
    pipeline_task: ClassVar[str]
    model_code: ClassVar[str]
    pipeline_code: ClassVar[str]

    backbone_config: dict | PreTrainedConfig | None = None
    backbone_name: str | None = None
    backbone_revision: str | None = None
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
        settings = super().to_dict()
        (settings.get("backbone_config") or {}).pop("_name_or_path", None)
        return settings | {
            "auto_map": {
                "AutoConfig": own_code,
                "AutoModel": self.model_code,
                "AutoModelForSequenceClassification": self.model_code,
            },
            "custom_pipelines": {self.pipeline_task: {"impl": self.pipeline_code, "pt": ["AutoModel"], "type": "text"}},
        }


class PortableModel(PreTrainedModel):
    """`save_pretrained` and `push_to_hub` give merged weights with the code, the tokenizer and the card."""

    base_model_prefix = "backbone"
    supports_gradient_checkpointing = True
    accepts_loss_kwargs = False
    _supports_sdpa = True
    tokenizer: PreTrainedTokenizerBase | None = None
    # Set by the package, which has the templates. Without the package, a model has the card it was loaded with.
    card_from_config: ClassVar[Callable[[PortableConfig], str] | None] = None
    _card: str | None = None
    _carded_weights: bytes | None = None

    @classmethod
    def from_config_and_encoder(cls, config: PortableConfig, encoder: PreTrainedModel | None = None) -> Self:
        """A model whose backbone has the weights of `config.backbone_name` and whose other weights are new."""
        config.name_or_path = ""  # PEFT would name the config's folder as the base, whose weights this model has not.
        if config.backbone_name is None:
            return cls(config)
        encoder = load_encoder(config.backbone_name, revision=config.backbone_revision) if encoder is None else encoder
        # An adapter fits only the weights that it was trained over.
        config.backbone_revision = loaded_commit(config.backbone_name, config.backbone_revision)
        if config.backbone_config is None:
            config.backbone_config = copy.deepcopy(encoder.config)
        model = cls(config)
        weights = encoder.base_model.state_dict()
        # Taken over, since a copy would double the memory that loading needs.
        model.backbone.load_state_dict({name: weights[name] for name in model.backbone.state_dict()}, assign=True)
        tokenizer = load_pretrained(AutoTokenizer, config.backbone_name, revision=config.backbone_revision)
        model.tokenizer = model.fit_tokenizer(tokenizer)
        return model

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: str | os.PathLike | None, *args: Any, **kwargs: Any) -> Any:
        """Reads safetensors only, and keeps the repo's tokenizer and card so that they can be saved again."""
        name = pretrained_model_name_or_path
        if name is None:
            return super().from_pretrained(name, *args, **kwargs)
        download = {setting: kwargs[setting] for setting in _DOWNLOAD_SETTINGS if setting in kwargs}
        # Even with `use_safetensors`, `transformers` reads this one pickle, as an adapter or where the config names it.
        if _optional_file(name, ADAPTER_WEIGHTS_NAME, download):
            raise ValueError(f"{name} holds the pickle {ADAPTER_WEIGHTS_NAME}: remove it, and keep safetensors only.")
        loaded = super().from_pretrained(name, *args, **kwargs | {"use_safetensors": True})
        model = loaded[0] if kwargs.get("output_loading_info") else loaded
        if _optional_file(name, "tokenizer_config.json", download):
            tokenizer = AutoTokenizer.from_pretrained(name, config=model.config, trust_remote_code=False, **download)
            require_vocabulary(tokenizer)
            model.tokenizer = model.fit_tokenizer(tokenizer)
        if card := _optional_file(name, CARD_FILE, download):
            model.card = read_card(Path(card))
        return loaded

    def fit_tokenizer(self, tokenizer: PreTrainedTokenizerBase) -> PreTrainedTokenizerBase:
        """The tokenizer with the config's text settings built in, for a model that takes its output directly."""
        return tokenizer

    def load_adapter(self, *args: Any, **kwargs: Any) -> Any:
        outcome = super().load_adapter(*args, **kwargs)
        self._refuse_lost_heads(outcome.unexpected_keys)
        return outcome

    def _load_from_state_dict(self, state_dict: dict[str, Any], prefix: str, *args: Any, **kwargs: Any) -> None:
        """PEFT loads through here, and goes on without the weights that have no place."""
        if has_adapter_layers(self):
            self._refuse_lost_heads(key.removeprefix(prefix) for key in state_dict if key.startswith(prefix))
        super()._load_from_state_dict(state_dict, prefix, *args, **kwargs)

    def _refuse_lost_heads(self, keys: Iterable[str]) -> None:
        parts = {key.partition(".")[0] for key in keys}
        if lost := sorted(part for part in parts if getattr(self, part, "") is None):
            raise ValueError(
                f"The adapter has weights for {' and '.join(lost)}, which this model was built without. Open it with "
                f"`load_model(folder)`, or lay it over `{type(self).__name__}.from_config_and_encoder("
                "AutoConfig.from_pretrained(folder))`, which has its heads and text settings."
            )

    @property
    def card(self) -> str | None:
        """The model card. Its scores are dropped once the weights differ from those that it was set for."""
        if self._card is None or self._carded_weights == self._sample_weights():
            return self._card
        return without_scores(self._card)

    @card.setter
    def card(self, text: str | None) -> None:
        self._card, self._carded_weights = text, self._sample_weights()

    def _sample_weights(self) -> bytes:
        """A digest of the start of every tensor: training moves these too, and checkpoints stay cheap."""
        digest = hashlib.sha256()
        for weights in self.parameters():
            # Offloaded and sharded weights cannot be read from one process.
            if not weights.is_meta and not hasattr(weights, "device_mesh"):
                digest.update(weights.detach().flatten()[:_VALUES_SAMPLED].float().cpu().numpy().tobytes())
        return digest.digest()

    def save_pretrained(self, save_directory: str | os.PathLike, is_main_process: bool = True, **kwargs: Any) -> None:
        folder = Path(save_directory)
        # After `model.add_adapter`, `transformers` saves the adapter alone, and `Trainer` resumes from that.
        if not getattr(self, "_hf_peft_config_loaded", False):
            if (folder / ADAPTER_CONFIG_NAME).exists():
                raise ValueError(f"{folder} holds an adapter, which would be loaded over this model: save elsewhere.")
            if has_adapter_layers(self):
                merged = without_adapter_layers(self)
                merged.card = self.card
                return merged.save_pretrained(folder, is_main_process, **kwargs | {"state_dict": None})
        if is_main_process:
            folder.mkdir(parents=True, exist_ok=True)
            self._save_code_and_tokenizer(folder)
            self.save_card(folder)
        backbone_name = self.config.backbone_name
        self.config.backbone_name = hub_id_or_none(backbone_name)
        try:
            return super().save_pretrained(save_directory, is_main_process=is_main_process, **kwargs)
        finally:
            self.config.backbone_name = backbone_name

    def save_card(self, folder: Path) -> None:
        """A README that somebody wrote themselves is left as it is."""
        earlier = folder / CARD_FILE
        if not earlier.exists() or is_generated(read_card(earlier)):
            self._write_card(folder, ID_PLACEHOLDER)

    def _upload_modified_files(self, working_dir: str | os.PathLike, repo_id: str, *args: Any, **kwargs: Any) -> Any:
        """Every push ends here, after `transformers` has put its own card in the place of ours."""
        folder = Path(working_dir)
        self._save_code_and_tokenizer(folder)  # Only files newer than the call count as modified.
        self._write_card(folder, repo_id, ModelCard.load(folder / CARD_FILE).data.get("tags"))
        return super()._upload_modified_files(working_dir, repo_id, *args, **kwargs)

    def _save_code_and_tokenizer(self, folder: Path) -> None:
        for code in (self.config.model_code, self.config.pipeline_code):
            _copy_with_siblings(code.partition(".")[0], folder)
        if self.tokenizer is not None:
            self.fit_tokenizer(self.tokenizer).save_pretrained(folder)

    def _write_card(self, folder: Path, model_id: str, tags: list[str] | None = None) -> None:
        card, write_new = self.card, type(self).card_from_config
        if card is None and write_new is not None:
            card = write_new(self.config)
        if card is not None:
            card = with_tags(card, tags) if tags else card
            (folder / CARD_FILE).write_text(with_model_id(card, model_id), encoding="utf-8")


def read_card(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _optional_file(name: str | os.PathLike, file: str, download: dict[str, Any]) -> str | None:
    return cached_file(
        name,
        file,
        _raise_exceptions_for_missing_entries=False,
        _raise_exceptions_for_connection_errors=False,
        **download,
    )


def _copy_with_siblings(module: str, folder: Path) -> None:
    source = Path(__file__).with_name(f"{module}.py")
    shutil.copyfile(source, folder / source.name)
    for sibling in _SIBLING_IMPORT.findall(source.read_text(encoding="utf-8")):
        _copy_with_siblings(sibling, folder)
