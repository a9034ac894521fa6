import json
import threading

import pytest
from hub_processes import hub_environment, process, run_command
from loopback_hub import LoopbackHub


@pytest.fixture(scope="session")
def hub():
    with LoopbackHub() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="session")
def with_package(hub, tmp_path_factory):
    with process(hub_environment(hub, tmp_path_factory.mktemp("home"))) as call:
        yield call


@pytest.fixture(scope="session")
def without_package(hub, tmp_path_factory):
    with process(hub_environment(hub, tmp_path_factory.mktemp("home")), without_package=True) as call:
        yield call


@pytest.fixture(scope="session")
def command(with_package, runs):
    """Runs `stanceosaurus` against the loopback Hub, with two tiny runs as the bundled models."""
    return lambda *argv, **settings: with_package(run_command, argv, runs, **settings)


@pytest.fixture(scope="session")
def rated_claims():
    return [
        {
            "id": f"{site}-{label}-{number}",
            "claim": claim,
            "site": site,
            "evidence": [
                {"title": "lunch", "snippet": "lovely soup", "url": "https://example.com/soup"},
                {"title": "", "snippet": f"it is {label}", "url": "https://example.org/fact-check/1"},
            ][: number + 1],
            "speaker": "a mayor",
            "label": label,
        }
        for site, labels in {"zeta": ["false", "true"], "alpha": ["false", "mixed", "true"]}.items()
        for label in labels
        for number, claim in enumerate(["the bridge is closed", "tea cures colds", "cats can vote"])
    ]


@pytest.fixture(scope="session")
def data_dir(tmp_path_factory, stance_rows, rated_claims):
    """Made-up rows built as three corpora (free to pass on; tweets; tweets and no licence), and two tables."""
    from stanceosaurus_hf.corpora.catalogue import load_corpus
    from stanceosaurus_hf.corpora.repo import write_repo
    from stanceosaurus_hf.corpora.rows import features_of, stance_row

    folder = tmp_path_factory.mktemp("data")
    for name, config in {"ans": "default", "rustance": "default", "stanceosaurus": "spanish"}.items():
        columns = {"domain": name, "claim_id": "1", "language": "en", "parent_id": None, "is_reply": False}
        rows = [stance_row(**row | columns) for row in stance_rows]
        write_repo(load_corpus(name), {config: {"test": rows}}, features_of(rows[0]), folder / name)
    for name, rows in {"posts": stance_rows, "claims": rated_claims}.items():
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


@pytest.fixture(scope="session")
def runs(tmp_path_factory, tiny_encoder, data_dir):
    """`stance`, an adapter, and `veracity`, a whole model. Every path in their recipes is absolute."""
    from stanceosaurus_hf.training.recipe import Recipe
    from stanceosaurus_hf.training.run import run_recipe

    folder = tmp_path_factory.mktemp("runs")
    corpus, claims = {"path": data_dir / "ans", "split": "test"}, {"path": data_dir / "claims.jsonl"}
    recipes = {
        "stance": {
            "save": "adapter",
            "model": {"encoder": str(tiny_encoder()), "languages": ["en"]},
            "lora": {"r": 2},
            "train": [corpus, {"path": data_dir / "posts.jsonl"}],
            "test": [corpus],
        },
        "veracity": {
            "model": {"encoder": str(tiny_encoder())},
            "options": {"embedding_cache": str(folder / "vectors")},
            "train": [claims],
            "test": [claims],
        },
    }
    training = {"max_steps": 8, "learning_rate": 0.01, "save_strategy": "no", "hub_token": "hf_secret"}
    for task, recipe in recipes.items():
        shared = {"task": task, "output_dir": folder / task, "data_dir": data_dir, "training": training}
        run_recipe(Recipe.from_dict(shared | recipe))
    return folder


@pytest.fixture(scope="session")
def leaks(tmp_path_factory):
    """The files, of a mapping from name to content, that hold a local path or a token."""
    from stanceosaurus_hf.resources import PACKAGE

    private = [str(tmp_path_factory.getbasetemp()).encode(), str(PACKAGE).encode(), b"hf_secret"]
    return lambda files: [name for name, content in files.items() if any(text in content for text in private)]
