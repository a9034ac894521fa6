"""An experiment, written down in YAML: a recipe with a `grid` of variations."""

import copy
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar

from ..settings import check_keys
from ..training.recipe import SPLITS, Recipe, apply_overrides, read_settings, set_dotted

Settings = dict[str, Any]
Part = TypeVar("Part")

# These suit a run to its machine, so a run counts as the same whatever they are.
MACHINE_SETTINGS = (
    "bf16",
    "fp16",
    "tf32",
    "use_cpu",
    "dataloader_num_workers",
    "dataloader_pin_memory",
    "per_device_eval_batch_size",
    "activation_checkpointing",
    "disable_tqdm",
    "report_to",
)


@dataclass
class Column:
    name: str
    score: str = "macro_f1"
    source: str | None = None


@dataclass
class GridRow:
    name: str
    set: Settings = field(default_factory=dict)
    source: str | None = None
    paper: list[Any] = field(default_factory=list)


@dataclass
class Stage:
    """One step of the search: every combination of `values`, for the rows whose settings include `when`."""

    values: dict[str, list[Any]]
    when: Settings = field(default_factory=dict)


@dataclass
class Run:
    name: str
    recipe: Recipe


@dataclass
class Grid:
    """docs/training.md describes every key."""

    base: Settings
    overrides: Sequence[str]
    limit: int | None
    title: str
    note: str
    seeds: list[int]
    search: list[Stage]
    columns: list[Column]
    rows: list[GridRow]

    def settings(self, row: GridRow, chosen: Settings) -> Settings:
        """The user's overrides come last, so they also replace what a row or the search sets."""
        settings = copy.deepcopy(self.base)
        for key, value in copy.deepcopy(row.set | chosen).items():
            set_dotted(settings, key, value)
        apply_overrides(settings, self.overrides)
        if self.limit is not None:
            for split in SPLITS:
                sources = getattr(Recipe.from_dict(settings), split)
                settings[split] = [vars(source) | {"limit": self.limit} for source in sources]
        return settings

    def run(self, row: GridRow, chosen: Settings, seed: int) -> Run:
        """A run is named after its settings, so that rows and grids which need the same one share it."""
        settings = self.settings(row, chosen)
        recipe = Recipe.from_dict(settings)
        start = recipe.model.get("encoder") or recipe.model.get("start_from") or recipe.task
        name = f"{Path(str(start)).name}-{_digest(settings)}/seed-{seed}"
        recipe.output_dir = str(Path(recipe.output_dir, name))
        recipe.training["seed"] = seed
        return Run(name, recipe)


def load_grid(name: str | Path, overrides: Sequence[str] = (), limit: int | None = None) -> Grid:
    base = _read_extended(name)
    if not isinstance(base.get("grid"), dict):
        raise ValueError(f"{name} has no `grid`: add one, as the files in recipes/paper do, or run it with `train`.")
    if any(override.startswith("training.seed=") for override in overrides):
        raise ValueError("A grid sets each run's seed: write grid.seeds=[1,2,3] in place of training.seed.")
    apply_overrides(base, [override for override in overrides if override.startswith("grid.")])
    layout = base.pop("grid")
    check_keys(layout, ["title", "note", "seeds", "search", "columns", "rows"], "`grid`")
    grid = Grid(
        base=base,
        overrides=[override for override in overrides if not override.startswith("grid.")],
        limit=limit,
        title=layout.get("title") or Path(name).stem,
        note=layout.get("note") or "",
        seeds=layout.get("seeds", [1]),
        search=_parts(Stage, layout.get("search"), "search"),
        columns=_parts(Column, layout.get("columns"), "columns") or [Column("Macro-F1")],
        rows=_parts(GridRow, layout.get("rows"), "rows"),
    )
    _check(grid)
    return grid


def reported_source(row: GridRow, column: Column, recipe: Recipe) -> str:
    """The name of the test source that a cell reports."""
    names = [source.name for source in recipe.test]
    name = column.source or row.source or next(iter(names), None)
    if name is None or name not in names:
        raise ValueError(
            f"The row {row.name!r} has no `test` source {name or ''!r}: it has {', '.join(names) or 'none'}."
        )
    return name


def _read_extended(name: str | Path, through: tuple[str, ...] = ()) -> Settings:
    if str(name) in through:
        raise ValueError(f"{name} extends itself: name another file in `extends`.")
    settings = read_settings(name)
    if (parent := settings.pop("extends", None)) is None:
        return settings
    beside = Path(name).parent / parent
    merged = _read_extended(beside if beside.is_file() else parent, (*through, str(name)))
    for key, value in settings.items():
        both_mappings = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both_mappings else value
    return merged


def _parts(kind: type[Part], entries: Any, key: str) -> list[Part]:
    known = fields(kind)  # type: ignore[arg-type]
    needed = [entry.name for entry in known if entry.default is MISSING and entry.default_factory is MISSING]
    entries = entries or []
    if not isinstance(entries, list) or not all(isinstance(entry, Mapping) for entry in entries):
        raise ValueError(f"`grid.{key}` must be a list of mappings, each with `{needed[0]}`.")
    for entry in entries:
        check_keys(entry, [each.name for each in known], f"`grid.{key}`")
        if needed[0] not in entry:
            raise ValueError(f"An entry of `grid.{key}` has no `{needed[0]}`: add it.")
    return [kind(**entry) for entry in entries]


def _check(grid: Grid) -> None:
    """Finds now what would otherwise fail after hours of training."""
    seeds = grid.seeds
    if not (isinstance(seeds, list) and seeds and all(isinstance(seed, int) for seed in seeds)):
        raise ValueError(f"`grid.seeds` must be a list of whole numbers such as [1, 2, 3], not {seeds!r}.")
    if len(set(seeds)) < len(seeds):
        raise ValueError(f"`grid.seeds` repeats a seed in {seeds}: list each once.")
    if not grid.rows:
        raise ValueError("The grid has no `rows`: list them, each with a `name` and what it should `set`.")
    if grid.limit is not None and grid.limit < 1:
        raise ValueError(f"The limit must be 1 or more, not {grid.limit}.")
    for stage in grid.search:
        if not (isinstance(stage.values, dict) and all(isinstance(v, list) and v for v in stage.values.values())):
            raise ValueError("A search's `values` must list the values by key, as in {training.gamma: [0.5, 1.0]}.")
    for row in grid.rows:
        if not (isinstance(row.set, dict) and isinstance(row.paper, list)):
            raise ValueError(f"In the row {row.name!r}, `set` must be a mapping and `paper` a list.")
        if row.paper and len(row.paper) != len(grid.columns):
            raise ValueError(f"The row {row.name!r} needs one `paper` figure, or null, for each of the grid's columns.")
        recipe = grid.run(row, {}, seeds[0]).recipe
        if grid.search and not recipe.validation:
            raise ValueError(f"The row {row.name!r} has no `validation` source to search on: add one.")
        for column in grid.columns:
            reported_source(row, column, recipe)


def _digest(settings: Settings) -> str:
    defining = {key: value for key, value in settings.items() if key not in ("output_dir", "data_dir")}
    training = settings.get("training") or {}
    defining["training"] = {key: training[key] for key in training if key not in (*MACHINE_SETTINGS, "seed")}
    return hashlib.sha256(json.dumps(defining, sort_keys=True, default=str).encode()).hexdigest()[:10]
