"""One model for each target site, as in the MultiFC paper: a finished run, trained on with that site's claims alone.

python benchmarks/veracity_sites.py RUNS_DIR DATA_DIR NAME

A site keeps the shared model where its own is no better on its held-out training claims, which neither trained on.
The sites' dev predictions are joined in RUNS_DIR/NAME-by-site, where veracity_tables.py reads them.
"""

import argparse
from pathlib import Path
from typing import Any

from veracity_tables import predictions_file, read_predictions, read_record

from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.training.recipe import Recipe
from stanceosaurus_hf.training.run import run_recipe
from stanceosaurus_hf.training.veracity.run import HELD_OUT


def site_record(shared: dict[str, Any], site: str, start: Path, folder: Path, data_dir: str) -> dict[str, Any]:
    if (folder / "run.json").exists():
        return read_record(folder)
    recipe = shared["recipe"]
    changes = {
        "output_dir": str(folder),
        "data_dir": data_dir,
        "save": "nothing",
        "model": {"start_from": str(start)},
        "options": {"holdout": recipe["options"]["holdout"]},
        "train": [{"path": "multifc", "where": {"site": [site]}}],
        "test": [{"path": "multifc", "split": "validation", "name": "dev", "where": {"site": [site]}}],
    }
    return run_recipe(Recipe.from_dict(recipe | changes))


def held_out_merit(record: dict[str, Any], site: str) -> float:
    scores = record["scores"]["validation"][HELD_OUT]["per_group"][site]
    return scores["micro_f1"] + scores["macro_f1"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("data_dir", help="the folder that holds the built `multifc`")
    parser.add_argument("name", help="a run of veracity_runs.py")
    args = parser.parse_args()
    start, output = args.runs_dir / args.name, args.runs_dir / f"{args.name}-by-site"
    shared = read_record(start)
    predictions = []
    for site in shared["data"]["labels"]:
        own = site_record(shared, site, start, output / site, args.data_dir)
        chosen = output / site if held_out_merit(own, site) > held_out_merit(shared, site) else start
        print(f"{site}: {'the shared model' if chosen == start else 'its own model'}")
        predictions += [row for row in read_predictions(chosen) if row["site"] == site]
    write_rows(predictions_file(output), predictions)


if __name__ == "__main__":
    main()
