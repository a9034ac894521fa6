"""The package as users install it. Other packages come from this environment, so that nothing is downloaded."""

import ast
import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from stanceosaurus_hf.resources import PACKAGE

CHECKOUT = PACKAGE.parent
# One process runs all six, since each would spend its time importing torch.
RUN_COMMANDS = """
import json, sys
from stanceosaurus_hf import __file__ as origin
from stanceosaurus_hf.cli import main
assert origin.startswith(sys.prefix), origin
for argv in json.loads(sys.argv[1]):
    assert main(argv) == 0, argv
"""


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def names_of(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


@pytest.fixture(scope="module")
def project():
    return tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]


def test_every_import_is_a_declared_dependency(project):
    declared = names_of([*project["dependencies"], *project["optional-dependencies"]["ray"]])
    providers = packages_distributions()
    standard = sys.stdlib_module_names | {"compression"}  # from Python 3.14; a declared backport serves before it
    undeclared = {
        name
        for path in PACKAGE.rglob("*.py")
        for name in imported_packages(path)
        if name not in standard and not declared & names_of(providers.get(name, [name]))
    }
    assert not undeclared


def test_the_space_installs_every_dependency(project):
    lines = (CHECKOUT / "spaces/demo/requirements.txt").read_text().splitlines()
    installed = names_of(line for line in lines if line and not line.startswith(("#", "-")))
    assert names_of(project["dependencies"]) - installed <= {"gradio"}  # The card's sdk_version installs it.


def run(*argv, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(argv, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


@pytest.mark.wheel
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_new_install_runs_the_commands(source, tiny_encoder, data_dir, runs, tmp_path):
    requirement = f"git+{CHECKOUT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT, folder=tmp_path)
        [requirement] = tmp_path.glob("*.whl")
        assert requirement.stat().st_size < 100_000_000

    home = tmp_path / "environment"
    venv.create(home, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": home}))
    # Python reads no further .pth file in folders named this way, so an editable install of ours stays out.
    shared = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    (packages / "third_party.pth").write_text("\n".join(shared))
    python = home / "bin/python"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    run(python, "-m", "pip", "install", *offline, requirement, folder=tmp_path)

    installed = packages / PACKAGE.name
    tracked = run("git", "ls-files", folder=PACKAGE).splitlines()
    assert [name for name in tracked if not (installed / name).is_file()] == []
    assert {path.suffix for path in (installed / "_shipped/recipes").rglob("*.*")} == {".yaml"}
    assert "publish" in run(home / "bin/stanceosaurus", "--help", folder=tmp_path)

    (tmp_path / "source").mkdir()
    for split in ("train", "dev", "test"):
        (tmp_path / f"source/{split}.csv").write_text(
            "s1,s2,stance\ntea cures colds,yes,agree\ncats vote,no,disagree\n"
        )
    recipe = {"output_dir": "run", "model": {"encoder": str(tiny_encoder())}, "train": ["ans"], "test": ["ans"]}
    (tmp_path / "recipe.yaml").write_text(json.dumps(recipe))
    thread = installed / "_shipped/examples/thread.csv"
    commands = [
        ["dataset", "ans", "source", "--output", "data/ans"],
        ["train", "recipe.yaml", "training.max_steps=1"],
        ["export", "run", "repo"],
        ["classify", str(thread), "--model", "repo", "--output", "stances.jsonl", "--report", "report.html"],
        ["verify", str(data_dir / "claims.jsonl"), "--model", str(runs / "veracity"), "--output", "ratings.jsonl"],
        ["publish", "run", "data/ans", "metric", "demo", "--dry-run"],
    ]
    output = run(python, "-c", RUN_COMMANDS, json.dumps(commands), folder=tmp_path)
    assert '"p_refuting"' in (tmp_path / "stances.jsonl").read_text()
    assert '"confidence"' in (tmp_path / "ratings.jsonl").read_text()
    for listed in ("model.safetensors", "default/train.parquet", "f1_scores.py", "  examples/thread.csv"):
        assert listed in output
