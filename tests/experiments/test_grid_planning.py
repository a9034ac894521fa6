"""Choosing, skipping and tabulating, with training replaced by scores that are known in advance."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from stanceosaurus_hf.cli import main
from stanceosaurus_hf.experiments import runner

GRID = """
output_dir: my runs
model: {encoder: some/encoder}
training: {loss: class_balanced_focal, gamma: 1}
train: [posts.csv]
validation: [posts.csv]
test: [posts.csv]
grid:
  seeds: [1, 2, 3]
  search:
    - values: {training.learning_rate: [0.1, 0.2, 0.3]}
    - {values: {training.gamma: [1, 2]}, when: {training.loss: class_balanced_focal}}
  rows:
    - {name: Focal, paper: [61.0±0.8]}
    - {name: Plain, set: {training.loss: cross_entropy}}
"""


@pytest.fixture
def trained(tmp_path, monkeypatch):
    """Dev is best at a rate of 0.2 and a high gamma; test at a high rate and a low gamma."""
    settings = []

    def pretend(recipe):
        rate, gamma, seed = (recipe.training[key] for key in ("learning_rate", "gamma", "seed"))
        figures = {"validation": gamma / 10 - abs(rate - 0.2), "test": rate + 0.2 / gamma + seed / 100}
        scores = {split: {"posts": {"macro_f1": figure}} for split, figure in figures.items()}
        Path(recipe.output_dir).mkdir(parents=True)
        Path(recipe.output_dir, "run.json").write_text(json.dumps({"scores": scores}))
        settings.append(recipe.training)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "run_recipe", pretend)
    monkeypatch.setattr(runner, "collect_garbage", lambda: None)
    Path("grid.yaml").write_text(GRID, encoding="utf-8")
    return settings


@pytest.fixture
def experiment(capsys):
    def run(*arguments):
        assert main(["--traceback", "experiment", "grid.yaml", *arguments]) == 0
        return capsys.readouterr().out

    return run


def test_the_search_chooses_on_dev_and_finished_runs_are_skipped(trained, experiment):
    table = experiment()
    assert "| Focal | 32.0 ± 1.0 | 61.0 ± 0.8 | learning_rate 0.2, gamma 2 |" in table
    assert "| Plain | 42.0 ± 1.0 | –          | learning_rate 0.2          |" in table
    assert len(trained) == (3 + 1 + 2) + (3 + 2)
    assert experiment() == table
    assert len(trained) == 11


def test_listed_commands_do_the_whole_grid_and_the_table_travels(trained, experiment):
    rounds = 0
    while commands := experiment("output_dir=far away", "training.bf16=true", "--list").splitlines():
        assert all(main(shlex.split(command)[1:]) == 0 for command in commands)
        rounds += 1
    assert (rounds, len(trained)) == (3, 11)
    assert "0 of 3" in experiment("--table")
    shutil.move("far away", "my runs")
    assert "32.0 ± 1.0" in experiment("data_dir=elsewhere", "--table")
    assert len(trained) == 11


def test_an_override_replaces_the_search_and_never_reuses_other_runs(trained, experiment):
    experiment()
    rows = json.loads(experiment("training.learning_rate=0.5", "grid.seeds=[4]", "--json"))["rows"]
    assert [row["chosen"] for row in rows] == [{"training.gamma": 2}, {}]
    assert [row["cells"][0]["values"] for row in rows] == [[pytest.approx(0.64)], [pytest.approx(0.74)]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grid.rowz=[]"], "did you mean 'rows'"),
        (["grid.seeds=3"], "list of whole numbers"),
        (["training.seed=3"], "grid.seeds"),
        (["grid.rows.1.source=absent"], "no `test` source 'absent'"),
        (["grid.rows.1.set={trainig.loss: x}"], "did you mean 'training'"),
        (["validation=[]"], "no `validation` source"),
        (["--run", "unheard-of"], "no run 'unheard-of'"),
    ],
)
def test_mistakes_are_refused_before_any_training(trained, capsys, arguments, message):
    assert main(["experiment", "grid.yaml", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not trained
