"""The scorer against OpenVINO, ONNX Runtime and the stock pipeline, on the same weights and posts.

python benchmarks/stance_speed.py DATA_DIR [--model stance] [--posts 192] [--avx2]

It needs `pip install openvino`, and an otherwise idle machine. Loading the model is not timed. The posts are a sample
of those in RumourEval's test set that fit in one input, since the others would read only a longer one's opening.
`--avx2` holds torch and OpenVINO to AVX2, as on most laptops; ONNX Runtime cannot be held, and keeps the rest.
"""

import argparse
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import onnxruntime
import torch
from stance_sets import hold_to_avx2
from transformers import pipeline

from stanceosaurus_hf import StanceModel, load_model
from stanceosaurus_hf.inference.engine.batching import batch_tokens, in_batches
from stanceosaurus_hf.inference.engine.hardware import fastest_float
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.modeling.text import text_pair, tokenize_rows
from stanceosaurus_hf.modeling.windows import read_rows
from stanceosaurus_hf.training.sources import Source, read_source

Rows = list[dict[str, Any]]
CPU = torch.device("cpu")
STOCK_BATCH_SIZE = 4
Labeller = Callable[[Rows], list[str]]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def ours(name: str, precision: str) -> Labeller:
    scorer = StanceScorer(name, precision, "cpu")
    scorer._languages = ()  # No row may go to other weights.
    return lambda rows: [result["stance"] for result in scorer.predict(rows)]


def same_share(first: list[str], second: list[str]) -> float:
    return sum(one == other for one, other in zip(first, second, strict=True)) / len(first)


class Logits(torch.nn.Module):
    def __init__(self, model: StanceModel) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        return self.model(input_ids, attention_mask).logits


def sorted_by_length(model: StanceModel, logits_of: Callable[..., Any]) -> Labeller:
    """A peer with our own batches, so that only the forward pass differs."""

    def label(features: Rows) -> list[str]:
        batch = model.collator(model.tokenizer)(features)
        with torch.inference_mode():
            logits = logits_of(batch["input_ids"], batch["attention_mask"])
        return [model.config.label_names[index] for index in logits.argmax(-1).tolist()]

    def label_all(rows: Rows) -> list[str]:
        features = tokenize_rows(rows, model.tokenizer, model.config)
        return in_batches(label, features, [len(feature["input_ids"]) for feature in features], batch_tokens("cpu"))

    return label_all


def stock_pipeline(model: StanceModel, size: int) -> Labeller:
    stock = pipeline("text-classification", model=model, tokenizer=model.tokenizer, device="cpu")

    def label_all(rows: Rows) -> list[str]:
        pairs = (text_pair(row, model.config, model.tokenizer.sep_token) for row in rows)
        inputs = [{"text": claim, "text_pair": post} for claim, post in pairs]
        results = stock(inputs, batch_size=size, truncation=True, max_length=model.config.max_tokens)
        return [result["label"] for result in results]

    return label_all


def runtimes(model: StanceModel) -> Iterator[tuple[str, Callable[..., Any]]]:
    """The other runtimes, on one exported graph."""
    sys.modules["openvino_telemetry"] = None  # Then it reports no usage.
    import openvino

    example = tuple(torch.ones(3, 24, dtype=torch.long) for _ in range(2))
    shape = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        torch.onnx.export(
            Logits(model).eval(), example, path, dynamo=True, dynamic_shapes=(shape, shape), verbose=False
        )
        run = partial(onnxruntime.InferenceSession(path, options).run, None)
        yield "ONNX Runtime", lambda ids, mask: run({"input_ids": ids.numpy(), "attention_mask": mask.numpy()})[0]
        # It chooses bfloat16 by the CPU's flags, and then fails where it is held to AVX2.
        held = {"INFERENCE_PRECISION_HINT": "f32"} if "ONEDNN_MAX_CPU_ISA" in os.environ else {}
        compiled = openvino.Core().compile_model(path, "CPU", {"INFERENCE_NUM_THREADS": torch.get_num_threads()} | held)
        yield "OpenVINO", lambda ids, mask: compiled([ids.numpy(), mask.numpy()])[0]


def paths(name: str, model: StanceModel) -> Iterator[tuple[str, Labeller]]:
    yield f"Stock pipeline, batch {STOCK_BATCH_SIZE}", stock_pipeline(model, STOCK_BATCH_SIZE)
    for title, logits_of in runtimes(model):
        yield f"{title}, sorted", sorted_by_length(model, logits_of)
    precisions = ["float32", "auto"]
    if fastest_float(CPU) == torch.bfloat16:
        yield "Stock model, sorted, bfloat16", sorted_by_length(model, Logits(model.to(torch.bfloat16)))
        precisions.append("bfloat16")
    for precision in precisions:
        yield f"`--precision {precision}`", ours(name, precision)


def compare_speed(name: str, model: StanceModel, rows: Rows) -> None:
    print(f"{len(rows)} posts, {torch.get_num_threads()} threads, {torch.backends.cpu.get_cpu_capability()}")
    print("\n| Path | Posts a second | Same label as the first |\n| --- | --- | --- |")
    exact = None
    for title, label_all in paths(name, model):
        label_all(rows[:2])
        seconds, labels = timed(partial(label_all, rows))
        exact = exact or labels
        print(f"| {title} | {len(rows) / seconds:.1f} | {same_share(labels, exact):.1%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="stance")
    parser.add_argument("--posts", type=int, default=192)
    parser.add_argument("--avx2", action="store_true")
    args = parser.parse_args()
    if args.avx2:
        hold_to_avx2()
    model, tokenizer = load_model(args.model)
    rows = read_source(Source("rumoureval2019", split="test"), args.data_dir)
    readings = zip(rows, read_rows(rows, tokenizer, model.config), strict=True)
    fitting = [row for row, reading in readings if len(reading.windows) == 1]
    compare_speed(args.model, model, random.Random(0).sample(fitting, args.posts))


if __name__ == "__main__":
    main()
