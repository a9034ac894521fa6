"""The clients read HF_ENDPOINT on import, so whatever talks to the loopback Hub runs in a process of its own.

This file is imported there first, and must import none of them at its top.
"""

import atexit
import io
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

from loopback_hub import TOKEN


def hub_environment(hub, home):
    """Nothing of the real account's settings, tokens or caches is kept."""
    return {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))} | {
        "HF_ENDPOINT": hub.url,
        "HF_HOME": str(home),
        "HF_TOKEN": TOKEN,
        "HF_HUB_DISABLE_XET": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        "NO_PROXY": "127.0.0.1",
    }


@contextmanager
def process(environment, without_package=False):
    """Gives a function that makes a call in the process, and returns its result or raises its error."""
    with ProcessPoolExecutor(1, get_context("spawn"), _prepare, (environment, without_package)) as pool:
        yield lambda function, *args, **kwargs: pool.submit(function, *args, **kwargs).result()


def _prepare(environment, without_package):
    assert "huggingface_hub" not in sys.modules
    atexit.register(os._exit, 0)  # Unloading torch takes seconds.
    os.environ.clear()
    os.environ.update(environment)
    # The parent may have put its own cache of downloaded code on the path.
    sys.path[:] = [path for path in sys.path if not Path(path, "evaluate_modules").is_dir()]
    if without_package:
        sys.modules["stanceosaurus_hf"] = None


def run_command(argv, bundled, token=TOKEN):
    from stanceosaurus_hf.cli import main

    with (
        patch("stanceosaurus_hf.pretrained.loading.BUNDLED", bundled),
        patch.dict(os.environ, HF_TOKEN=token),
        redirect_stdout(io.StringIO()) as output,
        redirect_stderr(io.StringIO()) as errors,
    ):
        status = main([str(argument) for argument in argv])
    return status, output.getvalue(), errors.getvalue().strip().rpartition("\n")[2]


def probabilities(name, rows, **settings):
    """Where the model's code came from, and every probability that the pipeline and `AutoModel` give."""
    from transformers import AutoModel, AutoTokenizer, pipeline

    model, tokenizer = AutoModel.from_pretrained(name, **settings), AutoTokenizer.from_pretrained(name, **settings)
    results = pipeline(model.config.pipeline_task, model=str(name), **settings)(rows)
    batch = model.collator(tokenizer)(model.encode_rows(rows, tokenizer))
    by_pipeline = [
        share for result in results for _, share in sorted(result.get("scores", result.get("probabilities")).items())
    ]
    return type(model).__module__, by_pipeline + model(**batch).logits.softmax(-1).flatten().tolist()


def fine_tune_with_the_stock_trainer(name, rows, folder):
    from transformers import AutoModel, Trainer, TrainingArguments

    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    args = TrainingArguments(
        folder, max_steps=2, learning_rate=0.01, use_cpu=True, save_strategy="no", remove_unused_columns=False
    )
    features = model.encode_rows(rows, model.tokenizer)
    trainer = Trainer(model, args, model.collator(model.tokenizer), features)
    trainer.train()
    trainer.save_model()
    trainer.args.output_dir = f"{folder}-{model.config.pipeline_task}"  # A push replaces the saved card.
    trainer.push_to_hub()
    batch = model.collator(model.tokenizer)(features)
    reloaded = [AutoModel.from_pretrained(place, trust_remote_code=True) for place in (folder, trainer.hub_model_id)]
    return [each.eval()(**batch).logits.softmax(-1).flatten().tolist() for each in (model, *reloaded)]


def push_again(name, repo_id):
    from transformers import AutoModel

    AutoModel.from_pretrained(name, trust_remote_code=True).push_to_hub(repo_id)


def run_snippet(card):
    names = {}
    exec(card.split("```python\n")[1].split("```")[0], names)
    return names["result"]


def dataset_rows(repo_id, config, split):
    import datasets

    datasets.config.USE_PARQUET_EXPORT = False
    return datasets.load_dataset(repo_id, config, split=split).to_list()


def metric_scores(repo_id, **inputs):
    import evaluate

    return evaluate.load(repo_id).compute(**inputs)


def download_space(repo_id, folder):
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(repo_id, repo_type="space", local_dir=folder))
