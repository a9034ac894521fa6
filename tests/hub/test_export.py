import json
import shutil

import pytest
import torch
from transformers import AutoModel, pipeline

from stanceosaurus_hf import load_model
from stanceosaurus_hf.cli import main


@pytest.mark.parametrize("name", ["stance", "veracity"])
def test_an_export_is_the_merged_model_and_nothing_else(name, runs, leaks, tmp_path, monkeypatch):
    monkeypatch.setattr("stanceosaurus_hf.pretrained.loading.BUNDLED", runs)
    assert main(["export", name, str(tmp_path / "repo")]) == 0
    files = {path.name: path.read_bytes() for path in (tmp_path / "repo").iterdir()}
    others = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"}
    assert {name for name in files if not name.endswith(".py")} == others
    assert not leaks(files)
    torch.testing.assert_close(
        AutoModel.from_pretrained(tmp_path / "repo").state_dict(), load_model(name)[0].state_dict()
    )


def test_the_installed_package_needs_no_remote_code(tiny_stance_model):
    assert "custom_pipelines" in json.loads((tiny_stance_model / "config.json").read_text())
    detect = pipeline("stance-detection", model=str(tiny_stance_model))
    assert type(detect).__module__.startswith("stanceosaurus_hf.")


def test_nothing_is_overwritten_unasked(tiny_stance_model, runs, tmp_path, capsys):
    def export(model, *flags):
        return main(["export", str(model), str(tmp_path), *flags]), capsys.readouterr().err

    (tmp_path / "README.md").write_text("mine")
    assert "neither empty nor" in export(tiny_stance_model, "--overwrite")[1]
    (tmp_path / "README.md").unlink()
    assert export(tiny_stance_model)[0] == 0
    first = (tmp_path / "model.safetensors").read_bytes()
    assert "--overwrite" in export(runs / "stance")[1]
    (tmp_path / "notes.txt").write_text("mine")
    assert "notes.txt" in export(runs / "stance", "--overwrite")[1]
    assert (tmp_path / "model.safetensors").read_bytes() == first
    (tmp_path / "notes.txt").unlink()
    assert export(runs / "stance", "--overwrite")[0] == 0
    assert (tmp_path / "model.safetensors").read_bytes() != first


def test_saving_keeps_a_readme_that_is_not_ours(tiny_stance_model, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    load_model(tiny_stance_model)[0].save_pretrained(tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_model_is_not_saved_under_an_adapter(runs):
    with pytest.raises(ValueError, match="holds an adapter"):
        load_model(runs / "stance")[0].save_pretrained(runs / "stance")


@pytest.mark.parametrize("pickle", ["pytorch_model.bin", "adapter_model.bin"])
def test_pickled_weights_are_refused(pickle, tiny_stance_model, tmp_path):
    folder = shutil.copytree(tiny_stance_model, tmp_path / "model")
    torch.save(load_model(folder)[0].state_dict(), folder / pickle)
    (folder / "model.safetensors").unlink()
    if pickle == "adapter_model.bin":
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | {"transformers_weights": pickle}))
    for load in (load_model, AutoModel.from_pretrained):
        with pytest.raises((OSError, ValueError), match="safetensors"):
            load(folder)


def test_a_repos_own_code_is_never_run(tiny_stance_model, tmp_path):
    folder = shutil.copytree(tiny_stance_model, tmp_path / "model")
    for code in folder.glob("*.py"):
        code.write_text("raise SystemExit('the repo was trusted')")
    assert main(["export", str(folder), str(tmp_path / "repo")]) == 0
    assert "trusted" not in (tmp_path / "repo/modeling_stance.py").read_text()
