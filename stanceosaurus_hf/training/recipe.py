"""A training run, written down in YAML."""

import copy
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self

import yaml

from ..resources import shipped
from ..settings import check_keys
from .sources import Source

SPLITS = ("train", "validation", "test")


@dataclass
class Recipe:
    """docs/training.md describes every key."""

    output_dir: str
    model: dict[str, Any]
    train: list[Source]
    validation: list[Source] = field(default_factory=list)
    test: list[Source] = field(default_factory=list)
    task: str = "stance"
    data_dir: str = "data"
    save: str = "model"
    lora: dict[str, Any] | None = None
    training: dict[str, Any] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, settings: Mapping[str, Any]) -> Self:
        check_keys(settings, [entry.name for entry in fields(cls)], "the recipe")
        if missing := [key for key in ("output_dir", "model") if not settings.get(key)]:
            raise ValueError(f"The recipe has no `{missing[0]}`: add it, as the files in recipes/ do.")
        given: dict[str, Any] = {key: copy.deepcopy(value) for key, value in settings.items() if value is not None}
        given |= {split: _sources(settings.get(split) or [], split) for split in SPLITS}
        recipe = cls(**given)
        recipe.output_dir, recipe.data_dir = str(recipe.output_dir), str(recipe.data_dir)
        for key in ("model", "lora", "training", "options"):
            if not isinstance(getattr(recipe, key) or {}, dict):
                raise ValueError(f"The recipe's `{key}` must be a mapping of settings, not {getattr(recipe, key)!r}.")
        if not (recipe.train or recipe.options.get("calibrate") and "start_from" in recipe.model):
            raise ValueError("The recipe has no `train`: add it, or only `calibrate` a model to `start_from`.")
        if recipe.task not in ("stance", "veracity"):
            raise ValueError(f"Unknown task {recipe.task!r}: choose stance or veracity.")
        if recipe.save not in ("model", "adapter", "nothing"):
            raise ValueError(f"Unknown `save` {recipe.save!r}: choose model, adapter or nothing.")
        keeps_the_encoder = recipe.lora is not None or recipe.options.get("embedding_cache")
        is_new_adapter = keeps_the_encoder and "start_from" not in recipe.model
        if recipe.save == "adapter" and not (is_new_adapter or recipe.continues_adapter):
            raise ValueError(
                "`save: adapter` needs a public `encoder` with `lora` or options.embedding_cache, or a stance adapter "
                "to `start_from` without `lora`: use `save: model`."
            )
        return recipe

    @property
    def continues_adapter(self) -> bool:
        return self.task == "stance" and self.save == "adapter" and self.lora is None and "start_from" in self.model

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def _sources(entries: Any, split: str) -> list[Source]:
    sources = []
    for entry in entries if isinstance(entries, list) else [entries]:
        entry = entry if isinstance(entry, Mapping) else {"path": entry}
        check_keys(entry, [known.name for known in fields(Source)], f"a `{split}` source")
        if not entry.get("path"):
            raise ValueError(f"A `{split}` source has no `path`: name a built corpus or a table.")
        sources.append(Source(**{"split": split, **entry}))
    if split != "train" and len({source.name for source in sources}) < len(sources):
        raise ValueError(f"Two `{split}` sources share a name: give each its own `name`.")
    return sources


class _Loader(yaml.SafeLoader):
    """YAML 1.1 reads `5e-4` as text, and nobody writing a learning rate means that."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), list("-+.0123456789")
)


def parse_yaml(text: str | bytes, where: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        raise ValueError(f"{where} is not valid YAML: {error}") from error


def read_settings(name: str | Path) -> dict[str, Any]:
    """The mapping in a YAML file, or in the shipped recipe of that name."""
    folder = shipped("recipes")
    path = next((path for path in (Path(name), folder / name, folder / f"{name}.yaml") if path.is_file()), None)
    if path is None:
        names = sorted(str(path.relative_to(folder).with_suffix("")) for path in folder.rglob("*.yaml"))
        raise FileNotFoundError(f"There is no recipe {str(name)!r}: give a YAML file or one of {', '.join(names)}.")
    settings = parse_yaml(path.read_bytes(), str(path))
    if not isinstance(settings, dict):
        raise ValueError(f"{path} holds no recipe: it needs at least `output_dir`, `model` and `train`.")
    return settings


def set_dotted(settings: dict[str, Any], key: str, value: Any) -> None:
    """Sets `training.seed` or `train.0.limit`, say, in place."""
    *parents, last = key.split(".")
    place: Any = settings
    try:
        for part in parents:
            if isinstance(place, dict) and place.get(part) is None:
                place[part] = {}
            place = place[int(part) if isinstance(place, list) else part]
        place[int(last) if isinstance(place, list) else last] = value
    except (IndexError, TypeError, ValueError) as error:
        raise ValueError(
            f"The recipe has no place {key!r}: name mappings by key and list entries by number."
        ) from error


def parse_overrides(overrides: Sequence[str]) -> Iterator[tuple[str, Any]]:
    for override in overrides:
        key, equals, value = override.partition("=")
        if not equals:
            raise ValueError(f"The override {override!r} must look like training.learning_rate=3e-5.")
        yield key, parse_yaml(value, f"The value of {key}")


def apply_overrides(settings: dict[str, Any], overrides: Sequence[str]) -> None:
    for key, value in parse_overrides(overrides):
        set_dotted(settings, key, value)


def load_recipe(name: str | Path, overrides: Sequence[str] = (), output_dir: str | None = None) -> Recipe:
    settings = read_settings(name)
    apply_overrides(settings, overrides)
    return Recipe.from_dict(settings | ({"output_dir": output_dir} if output_dir else {}))
