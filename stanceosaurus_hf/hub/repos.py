"""The kinds of repo that `publish` makes, and how each one's files are put together."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import SpaceCard

from ..corpora.manifest import MANIFEST_NAME, read_manifest
from ..pretrained.loading import bundled_models
from ..resources import PACKAGE, shipped

METRIC = "macro_f1"
# An adapter or a shard left from an earlier push would be loaded in place of the new weights.
STALE_MODEL_FILES = ("adapter_*", "model*.safetensors", "model.safetensors.index.json")
# Only what is named goes up: a checkout's folders also gather its owner's exports, results and notes.
_METRIC_FILES = ("README.md", "index.html", "requirements.txt", "app.py", "pasted.py", "f1_scores.py", "macro_f1.py")
_DEMO_FILES = {
    "examples": ("export.csv", "thread.csv", "tuesday.csv"),
    f"metrics/{METRIC}": ("f1_scores.py",),
}
_PACKAGE_FILES = (
    "**/*.py",
    "__init__.pyi",
    *(f"{part}/templates/*.{kind}" for part in ("app", "report") for kind in ("html", "css", "js", "svg")),
    "discovery/post_kinds.json",
    "pretrained/verdicts.safetensors",
    *(f"pretrained/*/{name}" for name in ("config.json", "adapter_config.json", "adapter_model.safetensors")),
)
_DEMO_FOLDERS = (PACKAGE.name, "dataset_scripts", "examples", "metrics", "model_cards")


@dataclass(frozen=True)
class Kind:
    name: str
    repo_type: str
    own_file: str  # Tells an earlier push from an unrelated repo of the same name.
    stale_files: tuple[str, ...]
    sdk: str | None = None
    hardware: str | None = None


MODEL = Kind("model", "model", "portable.py", STALE_MODEL_FILES)
DATASET = Kind("dataset", "dataset", MANIFEST_NAME, ("*.parquet",))
# A static Space is free, and `evaluate.load` needs no more than the files.
METRIC_SPACE = Kind("metric", "space", "f1_scores.py", (), "static")
# ZeroGPU is the only hardware on which a free account can run Gradio.
DEMO_SPACE = Kind(
    "demo", "space", f"{PACKAGE.name}/resources.py", tuple(f"{name}/*" for name in _DEMO_FOLDERS), "gradio", "zero-a10g"
)


@dataclass(frozen=True)
class Repo:
    kind: Kind
    name: str
    write: Callable[[Path], object]  # Makes this folder, with the repo's files in it.
    corpus: str | None = None


def write_model(model: str, folder: Path) -> None:
    from .export import export_model  # torch is slow to import, and only models need it.

    export_model(model, folder)


def write_dataset(built: Path, folder: Path) -> None:
    """Only what the build wrote, whatever else has been put beside it."""
    for name in read_manifest(built).paths():
        if not (folder / name).resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"{built / MANIFEST_NAME} lists {name}, outside its folder: build the corpus again.")
        _copy(built, [name], folder)


def write_metric(folder: Path) -> None:
    _copy(shipped("metrics") / METRIC, _METRIC_FILES, folder)


def keep_metric_app(folder: Path) -> None:
    """For a Space that already runs the metric's Gradio app, which a static card would switch off."""
    card, demo = (SpaceCard.load(place / "README.md") for place in (folder, shipped("spaces") / "demo"))
    for key in ("sdk", "sdk_version", "python_version", "app_file"):
        card.data[key] = demo.data[key]
    card.save(folder / "README.md")


def write_demo(folder: Path) -> None:
    """The Space carries the package, bundled models included, since it cannot install it."""
    _copy(shipped("spaces") / "demo", ("README.md", "app.py", "requirements.txt"), folder)
    for place, names in _DEMO_FILES.items():
        _copy(shipped(place), names, folder / place)
    # The cards have the terms of the weights.
    _copy(shipped("model_cards"), [f"{model}.md" for model in bundled_models()], folder / "model_cards")
    found = (file.relative_to(PACKAGE) for pattern in _PACKAGE_FILES for file in PACKAGE.glob(pattern))
    _copy(PACKAGE, [name for name in found if name.parts[0] != "_shipped"], folder / PACKAGE.name)


def _copy(source: Path, names: Iterable[str | Path], folder: Path) -> None:
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, folder / name)
