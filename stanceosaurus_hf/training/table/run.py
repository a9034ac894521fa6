"""The one call behind `stanceosaurus train TABLE`."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml
from transformers import PreTrainedConfig

from ...case.folder.database import is_case
from ...case.reader.distilling import decided_rows
from ...corpora.reading import rows_with_label_names
from ...evaluation.own_labels import label_key, label_names, listed, require_mapped_labels, with_names
from ...evaluation.schemes import default_scheme
from ...evaluation.systems import are_veracity_models
from ...modeling.rows import as_rows
from ...notes import collecting, note, show_notes
from ...posts.corrections import probability_label
from ...posts.labelled import read_labelled
from ...posts.records import ReadOptions
from ...posts.tables import GivenRows
from ...posts.values import plain_value
from ...posts.writers import replacing, write_rows
from ...pretrained.loading import load_any_config
from ..examples import Row
from ..fitting import require_same_recipe, stored_recipe, write_json
from ..recipe import Recipe, set_dotted
from ..run import run_recipe
from .comparison import Training, before_and_after
from .settings import Settings, model_labels, model_section, starting_model, training_sections
from .split import hold_out, pair_key

RECIPE_FILE, SCORES_FILE = "recipe.yaml", "scores.json"
_HEADER = "# Written by `stanceosaurus train`. To repeat the run: stanceosaurus train THIS_FILE --output NEW_FOLDER\n"
_COLUMNS = (
    *("id", "claim", "claim_id", "text", "parent_id", "parent_text", "quoted_text", "link_titles"),
    *("ancestor_texts", "domain", "label", "leaning"),
)


def train(
    table: Any,
    output: str | os.PathLike,
    start_from: str | os.PathLike = "stance",
    *,
    validation: Any = None,
    test: Any = None,
    validation_share: float = 0.15,
    label_map: Mapping[Any, str] | None = None,
    settings: Mapping[str, Any] | None = None,
    claim: str | None = None,
    columns: Mapping[str, str] | None = None,
    read_options: ReadOptions | None = None,
) -> Training:
    """Tunes a model on labelled posts, whose labels may be any. The same call resumes a killed run.

    ```python
    print(train("tweets.csv", "runs/mine"))
    StanceScorer("runs/mine").predict(["Best law in years."], claim="Carbon tax")
    ```

    Args:
        table: A file, read as `classify` would, or rows: a list of mappings, a DataFrame or a Dataset. Or a
            case's folder, which gives what people and the reader decided.
        output: A new folder for the model, its scores, the rows as they were split, and the recipe.
        start_from: A bundled model, a folder, or any encoder's Hub id.
        validation, test: More tables. Without `validation`, `validation_share` of `table` is held out.
        label_map: New names for labels, such as `{0: "NONE"}`.
        settings: Changes to the recipe, such as `{"training.seed": 2}`.
        claim: Every row's claim, where the table has none.
        columns: The table's column for a role, such as `{"claim": "Topic", "label": "Vote"}`.
    """
    if not 0 <= validation_share <= 0.5:
        raise ValueError(f"The share to hold out must be from 0 to 0.5, not {validation_share}.")
    folder = Path(output)
    _require_own_folder(folder)
    given = {"train": table, "validation": validation, "test": test}
    splits = {split: _read(each, read_options, columns, claim) for split, each in given.items() if each is not None}
    splits = _with_label_names(splits, label_map or {})
    if are_veracity_models([str(start_from)]):
        raise ValueError(f"{start_from} gives no stances: a table tunes a stance model or an encoder.")
    start = starting_model(str(start_from), splits["train"])
    config = load_any_config(start)
    labels = model_labels(config, splits["train"])
    _check_held_out(splits, labels)
    if validation is None and validation_share:
        splits = _with_validation(splits, validation_share)

    names = {split: _name(each) for split, each in given.items() if each is not None}
    names.setdefault("validation", f"{names['train']}-held-out")
    files = {split: _stored_rows(rows, split) for split, rows in splits.items()}
    chosen = {
        "output_dir": str(folder.resolve()),
        "data_dir": str(folder.resolve() / "data"),
        "model": model_section(start, config, labels, splits["train"]),
        **training_sections(config, len(splits["train"]), len(splits.get("validation", ()))),
    }
    _add_sources(chosen, files, names, labels, config)
    for key, value in (settings or {}).items():
        set_dotted(chosen, key, plain_value(value))
    recipe = Recipe.from_dict(chosen)
    if stored := stored_recipe(recipe):
        require_same_recipe(stored, recipe)
    with replacing(folder / RECIPE_FILE) as draft:
        draft.write_text(_HEADER + yaml.safe_dump(chosen, sort_keys=False, allow_unicode=True), encoding="utf-8")
    for split, rows in files.items():
        write_rows(folder / "data" / _file_name(split, rows), rows)

    show_notes()
    with collecting(alone=True) as notes:  # How our own files were read is no news.
        scores = before_and_after(recipe, str(start_from), run_recipe(recipe))
    note(*notes.texts)
    write_json(folder / SCORES_FILE, scores)
    return Training(folder, scores)


def _require_own_folder(folder: Path) -> None:
    recipe = folder / RECIPE_FILE
    is_ours = recipe.is_file() and recipe.read_bytes().startswith(_HEADER.rstrip().encode())
    if folder.exists() and not is_ours and (folder.is_file() or any(folder.iterdir())):
        raise ValueError(f"{folder} is neither empty nor an earlier run on a table: give a new folder.")


def _read(table: Any, *reading: Any) -> list[Row]:
    if isinstance(table, str | os.PathLike) and is_case(Path(table)):
        rows = GivenRows(decided_rows(Path(table)))
        with collecting(alone=True):  # How our own rows were read is no news.
            return read_labelled(rows, *reading)
    if not isinstance(table, str | os.PathLike):
        table = GivenRows(rows_with_label_names(table) if hasattr(table, "features") else as_rows(table, ("text",))[0])
    return read_labelled(table, *reading)


def _name(table: Any) -> str:
    """What the card calls the table."""
    if isinstance(table, str | os.PathLike) and is_case(Path(table)):
        return "case-labelled-by-people-or-a-language-model"
    return isinstance(table, str | os.PathLike) and Path(table).name.partition(".")[0].strip("-") or "rows"


def _with_label_names(splits: dict[str, list[Row]], label_map: Mapping[Any, str]) -> dict[str, list[Row]]:
    labels = [row["label"] for rows in splits.values() for row in rows]
    require_mapped_labels(labels, label_map)
    names = label_names(labels, label_map)
    splits = {split: with_names(rows, names) for split, rows in splits.items()}
    counts = Counter(row["label"] for row in splits["train"])
    note(f"The labels are {listed([f'{label[:30]} ({count:,})' for label, count in counts.most_common()])}.")
    return splits


def _check_held_out(splits: dict[str, list[Row]], labels: list[str]) -> None:
    known = {label_key(label) for label in (*labels, *(row["label"] for row in splits["train"]))}
    seen = set(map(pair_key, splits["train"]))
    for split in sorted(splits.keys() - {"train"}):
        if unknown := sorted({row["label"] for row in splits[split] if label_key(row["label"]) not in known}):
            raise ValueError(f"The {split} table has the label {unknown[0]!r}, and no row to train on has it.")
        if shared := sum(pair_key(row) in seen for row in splits[split]):
            note(f"{shared:,} rows of the {split} table are in the training table too, which flatters its scores.")


def _with_validation(splits: dict[str, list[Row]], share: float) -> dict[str, list[Row]]:
    rest, held, unit = hold_out(splits["train"], share)
    if not held:
        raise ValueError("There are too few different rows to hold any out: add more, or give --validation-share 0.")
    whole = "" if unit == "rows" else f", as whole {unit}"
    note(f"{len(held):,} of {len(splits['train']):,} rows are held out for validation{whole}.")
    return splits | {"train": rest, "validation": held}


def _stored_rows(rows: list[Row], split: str) -> list[Row]:
    """Only what training reads, so that no correction or other column changes a label when they are read again."""
    return [
        {name: row[name] for name in row if name in _COLUMNS or split == "train" and probability_label(name)}
        for row in rows
    ]


def _file_name(split: str, rows: list[Row]) -> str:
    """By content, so that other rows make another recipe, and never resume this one's run."""
    return f"{split}-{hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:8]}.jsonl"


def _add_sources(
    settings: Settings,
    files: dict[str, list[Row]],
    names: dict[str, str],
    labels: Sequence[str],
    config: PreTrainedConfig,
) -> None:
    scheme = default_scheme([row for rows in files.values() for row in rows], [labels])
    is_coarse = scheme in ("3-way", "3-way-explicit", "2-way") and "discussing" in labels
    # Classes are balanced within a domain, and a table's `domain` is more often a web site than one of those.
    domain = {} if getattr(config, "head", None) == "easyadapt" else {"domain": names["train"]}
    for split, rows in files.items():
        source: Settings = {"path": _file_name(split, rows), "name": names[split]} | domain
        if split == "train" and is_coarse:
            source["label_scheme"] = "3-way" if scheme == "2-way" else scheme
            settings["training"]["weigh_coarse_labels"] = True
        elif split != "train" and scheme:
            source["scheme"] = scheme
        settings[split] = [source]
