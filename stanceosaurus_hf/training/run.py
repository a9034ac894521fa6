"""Runs a recipe of either task, unless it has finished already."""

import json
from pathlib import Path
from typing import Any

from transformers import set_seed

from ..hub.training_facts import RUN_FILE
from ..notes import note
from .fitting import CHECKPOINTS, require_same_recipe
from .recipe import Recipe
from .stance.run import run_stance_recipe
from .veracity.run import run_veracity_recipe


def run_recipe(recipe: Recipe) -> dict[str, Any]:
    """Trains, going on from the last checkpoint of a killed run, and returns what `run.json` holds."""
    output_dir = Path(recipe.output_dir)
    if (output_dir / RUN_FILE).is_file():
        finished = json.loads((output_dir / RUN_FILE).read_text(encoding="utf-8"))
        require_same_recipe(finished["recipe"], recipe)
        note(f"{output_dir} was finished already, so nothing was trained; for new data, choose a new `output_dir`.")
        return finished
    if recipe.save != "nothing" and not (output_dir / CHECKPOINTS).is_dir():
        _require_nothing_to_overwrite(output_dir)
    set_seed(recipe.training.get("seed", 42))
    return (run_veracity_recipe if recipe.task == "veracity" else run_stance_recipe)(recipe)


def _require_nothing_to_overwrite(output_dir: Path) -> None:
    for name in ("config.json", "README.md"):
        if (output_dir / name).exists():
            raise ValueError(f"The run would overwrite {output_dir / name}: choose a new `output_dir`.")
