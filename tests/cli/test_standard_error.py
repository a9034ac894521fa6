import io
import json
import shutil
import socket
import subprocess
import sys
import time
import warnings

import pytest
from huggingface_hub import constants
from peft import LoraConfig

from stanceosaurus_hf import StanceModel, load_model
from stanceosaurus_hf.cli import main
from stanceosaurus_hf.cli.commands import export
from stanceosaurus_hf.inference.retrieval.embedder import SentenceEncoder
from stanceosaurus_hf.notes import note
from stanceosaurus_hf.posts.writers import write_rows
from stanceosaurus_hf.pretrained.adapters import add_adapter, save_adapter
from stanceosaurus_hf.resources import shipped

THREAD = shipped("examples") / "thread.csv"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        return status, capsys.readouterr().err.splitlines()

    return run


@pytest.fixture
def refusing_hub(monkeypatch, tmp_path):
    """An empty cache, and a Hub at a loopback port that is ours and does not listen. Gives the pauses taken."""
    pauses = []
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(time, "sleep", pauses.append)
        yield pauses


@pytest.fixture
def adapter(tiny_encoder, tmp_path):
    model = StanceModel.from_encoder(tiny_encoder())
    save_adapter(add_adapter(model, LoraConfig(r=2)), tmp_path / "adapter")
    config = tmp_path / "adapter/config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"backbone_name": "made-up/encoder"}))
    return config.parent


@pytest.mark.parametrize("missing", ["model", "encoder", "matcher"])
def test_a_failed_download_is_one_line_and_no_wait(missing, run, refusing_hub, adapter, tiny_stance_model):
    options = {
        "model": ["--model", "made-up/model"],
        "encoder": ["--model", adapter],
        "matcher": ["--model", tiny_stance_model, "--claims", THREAD, "--matcher", "made-up/matcher"],
    }
    status, (line,) = run("classify", THREAD, *options[missing])
    assert status == 1 and f"'made-up/{missing}': it is not in the cache" in line
    assert not refusing_hub


@pytest.fixture
def snapshot(tiny_encoder, tmp_path):
    repo, commit = tmp_path / "cache/models--made-up--encoder", "a" * 40
    (repo / "refs").mkdir(parents=True)
    (repo / "refs/main").write_text(commit)
    return shutil.copytree(tiny_encoder(), repo / "snapshots" / commit)


def test_a_cached_encoder_loads_without_a_connection_or_a_wait(refusing_hub, adapter, snapshot):
    assert isinstance(load_model(adapter)[0], StanceModel)
    assert not refusing_hub


def test_the_hub_is_asked_about_a_pinned_encoder_only_until_it_is_whole(refusing_hub, adapter, snapshot, monkeypatch):
    config, asked, connect = adapter / "config.json", [], socket.create_connection
    config.write_text(json.dumps(json.loads(config.read_text()) | {"backbone_revision": snapshot.name}))
    monkeypatch.setattr(socket, "create_connection", lambda *args, **more: asked.append(args) or connect(*args, **more))
    load_model(adapter)
    assert not asked
    for path in snapshot.glob("tokenizer*"):
        path.unlink()
    with pytest.raises(OSError, match="it is not in the cache"):
        load_model(adapter)
    assert asked


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "deberta-v2"])
def test_an_encoder_without_its_tokenizer_is_refused(kind, tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder(kind), tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*"))
    for load in (StanceModel.from_encoder, SentenceEncoder):
        with pytest.raises(OSError, match="tokenizer has no vocabulary"):
            load(str(folder))


def test_a_missing_or_damaged_model_folder_is_one_line(run, tiny_stance_model, tmp_path):
    shutil.copytree(tiny_stance_model, tmp_path / "damaged")
    (tmp_path / "damaged/model.safetensors").write_bytes(b"cut short")
    for model, cause in {"./absent": "no such folder", ".": "no config.json", "damaged": "safetensors"}.items():
        status, (line,) = run("classify", THREAD, "--model", model)
        assert status == 1 and cause in line


def test_loading_and_saving_draw_no_bars(run, tiny_stance_model):
    assert run("export", tiny_stance_model, "repo") == (0, [])


def test_a_note_comes_once_and_never_beside_an_error(run, tmp_path, stance_rows):
    write_rows("rows.csv", [{"label": row["label"], "stance": "refuting"} for row in stance_rows])
    (tmp_path / "rows.csv").write_text("My labels\n" + (tmp_path / "rows.csv").read_text("utf-8-sig"))
    status, (*read_as, line) = run("evaluate", "--predictions", "rows.csv", "--resamples", "20")
    assert read_as == [f"Read rows.csv as CSV: {used}" for used in ("label from 'label'", "prediction from 'stance'")]
    assert status == 0 and line.startswith("Note: rows.csv: 1 title row")
    status, (line,) = run("evaluate", "--predictions", "rows.csv", "--by", "absent")
    assert status == 1 and "no column 'absent'" in line


def test_only_our_own_warnings_are_shown(run, monkeypatch):
    def warn(args):
        warnings.warn_explicit("theirs", UserWarning, json.__file__, 1)
        note("ours")

    monkeypatch.setattr(export, "run", warn)
    monkeypatch.setattr(sys, "warnoptions", [])
    assert run("export", "model", "repo") == (0, ["Note: ours"])


def test_a_files_control_characters_do_not_reach_the_terminal(run, tmp_path):
    (tmp_path / "claims.csv").write_text("\x1b[2Jname,place\na,b\n")
    status, (line,) = run("verify", "claims.csv")
    assert status == 1 and r"\x1b[2Jname" in line


def test_a_wrong_option_is_one_line(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["classify", "posts.csv", "--precision", "high"])
    (line,) = capsys.readouterr().err.splitlines()
    assert "invalid choice: 'high'" in line


def test_every_command_can_print_where_a_script_is_lacking(run, monkeypatch):
    output = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    monkeypatch.setattr(export, "run", lambda args: print("café"))
    monkeypatch.setattr(sys, "stdout", output)
    assert run("export", "model", "repo") == (0, [])
    assert output.buffer.getvalue() == b"caf\\xe9\n"


def test_help_imports_nothing_slow():
    code = "import sys, stanceosaurus_hf.cli as cli; cli.build_parser(); print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "transformers", "datasets", "pandas", "pyarrow", "gradio", "matplotlib"} & set(imported)
