"""The scorer's speed against the stock `pipeline("text-classification")`, on the same weights and real posts.

python benchmarks/stance_speed.py DATA_DIR [--model stance] [--posts 192]

Run it on an otherwise idle machine. Loading the model is not timed. With `--agreement` nothing is timed: each
precision labels the whole RumourEval test set, and is compared with float32.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import pipeline

from stanceosaurus_hf import load_model
from stanceosaurus_hf.inference.engine_products import FloatProduct
from stanceosaurus_hf.inference.hardware import fastest_float
from stanceosaurus_hf.inference.scorer import StanceScorer
from stanceosaurus_hf.labels import fold_label
from stanceosaurus_hf.modeling.text import text_pair, tokenize_rows
from stanceosaurus_hf.training.scoring import macro_f1
from stanceosaurus_hf.training.sources import Source, read_source

Rows = list[dict[str, Any]]
CPU = torch.device("cpu")
STOCK_BATCH_SIZES = (1, 4, 16)


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def matrix_peak(precision: str) -> float:
    """The best rate of one large matrix product, in operations a second."""
    left, right = torch.randn(1024, 3072), torch.randn(768, 3072)
    if precision == "int8":
        left, right = left.to(torch.int8), right.to(torch.int8).t()
        products = [lambda: torch._int_mm(left, right)]
    else:
        left, right = left.to(fastest_float(CPU)), right.to(fastest_float(CPU))
        packed = FloatProduct(right, torch.zeros(768), right.dtype)
        products = [lambda: packed(left), lambda: left @ right.t()]
    return 2 * 1024 * 3072 * 768 / min(timed(product)[0] for product in products for _ in range(30))


def own_model_only(name: str, precision: str, device: str = "cpu") -> StanceScorer:
    scorer = StanceScorer(name, precision, device)
    scorer.config.languages = None  # No row may go to other weights.
    return scorer


def stances(scorer: StanceScorer, rows: Rows, progress: bool = False) -> list[str]:
    return [result["stance"] for result in scorer.predict(rows, progress)]


def same_share(first: list[str], second: list[str]) -> float:
    return sum(one == other for one, other in zip(first, second, strict=True)) / len(first)


def compare_speed(name: str, rows: Rows) -> None:
    model, tokenizer = load_model(name)
    config = model.config.backbone_config
    tokens = sum(len(features["input_ids"]) for features in tokenize_rows(rows, tokenizer, model.config))
    # The products that are done: the last layer needs only queries, keys and values of all but the first token.
    width, layers = config.hidden_size, config.num_hidden_layers
    operations = 2 * tokens * width * ((layers - 1) * (4 * width + 2 * config.intermediate_size) + 3 * width)
    print(f"{len(rows)} posts of {tokens / len(rows):.0f} tokens on average, {torch.get_num_threads()} threads\n")
    print(
        "| Path | Posts a second | Times the best stock | Same label | Share of the matrix peak |\n"
        + "| --- " * 5
        + "|"
    )

    stock = pipeline("text-classification", model=model, tokenizer=tokenizer, device="cpu")
    pairs = [
        dict(zip(("text", "text_pair"), text_pair(row, model.config, tokenizer.sep_token), strict=True)) for row in rows
    ]
    stock(pairs[:2])
    best = 0.0
    for size in STOCK_BATCH_SIZES:
        settings = {"batch_size": size, "truncation": True, "max_length": model.config.max_tokens}
        seconds, results = timed(lambda: stock(pairs, **settings))  # noqa: B023
        best = max(best, len(rows) / seconds)
        print(f"| stock pipeline, batch {size} | {len(rows) / seconds:.1f} | | | |", flush=True)
    for precision in ("auto", "int8"):
        scorer = own_model_only(name, precision)
        scorer.predict(rows[:2])
        seconds, labels = timed(lambda: stances(scorer, rows))  # noqa: B023
        same, rate, peak = (
            same_share(labels, [result["label"] for result in results]),
            len(rows) / seconds,
            matrix_peak(precision),
        )
        share = f"{operations / seconds / peak:.0%} of {peak / 1e9:.0f} GOP/s"
        print(f"| `--precision {precision}` | {rate:.1f} | {rate / best:.1f} | {same:.1%} | {share} |", flush=True)


def compare_labels(name: str, rows: Rows) -> None:
    print("| Precision | Same label as float32 | Macro-F1, 4-way |\n| --- | --- | --- |")
    exact = None
    for precision in ("float32", "auto", "int8"):
        labels = stances(own_model_only(name, precision), rows, progress=True)
        exact = exact or labels
        score = macro_f1([fold_label(label, "4-way") for label in labels], [row["label"] for row in rows])["macro_f1"]
        print(f"| {precision} | {same_share(labels, exact):.1%} | {100 * score:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="stance")
    parser.add_argument("--posts", type=int, default=192)
    parser.add_argument("--agreement", action="store_true")
    args = parser.parse_args()
    source = Source("rumoureval2019", split="test", limit=None if args.agreement else args.posts)
    (compare_labels if args.agreement else compare_speed)(args.model, read_source(source, args.data_dir))


if __name__ == "__main__":
    main()
