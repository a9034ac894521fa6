"""Every shipped grid, trained end to end with a tiny encoder on made-up text."""

import json
from functools import cache
from itertools import product

import pytest
from datasets import load_dataset

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.corpora import reading
from stanceosaurus_hf.corpora.catalogue import load_corpus
from stanceosaurus_hf.corpora.repo import write_repo
from stanceosaurus_hf.corpora.rows import features_of, stance_row
from stanceosaurus_hf.experiments import runner
from stanceosaurus_hf.experiments.grid import load_grid
from stanceosaurus_hf.experiments.plan import ready_runs
from stanceosaurus_hf.labels import STANCES
from stanceosaurus_hf.resources import shipped
from stanceosaurus_hf.training import sources

GRIDS = sorted(
    f"{folder}/{path.stem}" for folder in ("paper", "small") for path in (shipped("recipes") / folder).glob("*.yaml")
)
CHECKERS = ["AAP Fact Check", "AFP Fact Check Canada", "AFP Fact Check New Zealand", "Blackdotresearch", "Factly"]
CHECKERS += ["FullFact", "Politifact", "Poynter", "Snopes"]
SPLITS = ("train", "validation", "test")


def made_up_rows(domain, split, labels):
    rows = []
    for number, (checker, region) in enumerate(product(CHECKERS, ["regional", "international"])):
        label, is_reply = labels[number % len(labels)], number % 3 == 0
        row = stance_row(
            id=f"{split}-{number}",
            claim="cats can vote",
            text=label,
            domain=domain,
            label=label,
            claim_id=f"{split}-{number}",
            language="en",
            parent_text="tea" * is_reply,
            is_reply=is_reply,
            depth=int(is_reply),
            original_label=label,
            leaning="refuting" if label == "discussing" and domain == "stanceosaurus" else None,
            source=checker,
            region=region,
        )
        rows.append(row)
    # A tweet that could not be hydrated.
    return [*rows, rows[0] | {"id": f"{split}-deleted", "text": ""}] if domain == "stanceosaurus" else rows


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name, labels in {"stanceosaurus": STANCES, "rumoureval2019": STANCES[1:], "emergent": STANCES[1:4]}.items():
        splits = {split: made_up_rows(name, split, labels) for split in SPLITS}
        configs = {"default": splits}
        if name == "stanceosaurus":
            configs = {"english": splits, "hindi": {"test": splits["test"]}, "arabic": {"test": splits["test"]}}
        write_repo(load_corpus(name), configs, features_of(splits["test"][0]), folder / name)
    with pytest.MonkeyPatch.context() as patch:
        # Each of these takes longer than a tiny run's training.
        patch.setattr(reading, "load_dataset", cache(reading.load_dataset))
        patch.setattr(runner, "collect_garbage", lambda: None)
        yield folder


@pytest.mark.parametrize("name", GRIDS)
def test_the_grid_fills_every_cell_that_the_paper_has(name, data_dir, tiny_encoder, capsys):
    overrides = [f"data_dir={data_dir}", f"output_dir={data_dir / 'runs'}", f"model.encoder={tiny_encoder()}"]
    overrides += ["training.num_train_epochs=1", "training.per_device_train_batch_size=64", "grid.seeds=[1]"]
    if name != "paper/table8":  # One real search is enough.
        overrides += ["grid.search=[]"]
    else:
        overrides += ["grid.search.0.values={training.learning_rate: [1e-5, 1e-2]}"]
        overrides += ["training.beta=0.9", "training.gamma=1"]
    assert main(["--traceback", "experiment", name, *overrides, "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["rows"]
    for row in rows:
        assert [cell["mean"] is None for cell in row["cells"]] == [cell["paper"] is None for cell in row["cells"]]
        assert bool(row["chosen"]) == (name == "paper/table8")


def planned_rows(name, data_dir):
    grid = load_grid(name)
    for row in grid.rows:
        recipe = grid.run(row, {}, 1).recipe
        read = [[r for s in getattr(recipe, split) for r in sources.read_source(s, data_dir)] for split in SPLITS]
        yield row.name, *read


def test_regional_claims_are_unseen_and_dev_is_apart_from_test(data_dir):
    _, train, validation, test = next(planned_rows("paper/table10", data_dir))
    assert {row["region"] for row in train} == {"international"}
    assert {row["region"] for row in validation + test} == {"regional"}
    assert not {row["claim_id"] for row in validation} & {row["claim_id"] for row in test}


def test_an_unseen_source_is_in_neither_training_nor_dev(data_dir):
    for name, train, validation, _ in planned_rows("paper/table12", data_dir):
        checker, kind = name.split(", ")
        absent = set(CHECKERS) - {row["source"] for row in train + validation}
        assert absent == ({checker} if kind == "unseen" else set())


def test_grids_share_the_runs_that_they_have_in_common(tmp_path):
    def names(grid):
        return {run.name for run in ready_runs(load_grid(grid, [f"output_dir={tmp_path}"]))}

    assert len(names("small/losses") & names("small/context")) == 3
    assert len(names("paper/table5") & names("paper/table6")) == 15


@pytest.mark.corpus
def test_the_source_names_match_the_real_corpus(corpora, tmp_path):
    archive = corpora / "stanceosaurus.tar.xz"
    assert main(["dataset", "stanceosaurus", str(archive), "--output", str(tmp_path / "built")]) == 0
    rows = load_dataset(str(tmp_path / "built"), "english", split="train")
    assert {row["source"] for row in rows if row["region"] == "regional"} == set(CHECKERS)
