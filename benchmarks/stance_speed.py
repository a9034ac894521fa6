"""The scorer against OpenVINO, ONNX Runtime and the stock pipeline, on the same weights and posts.

python benchmarks/stance_speed.py DATA_DIR [--model stance] [--posts 192] [--avx2] [--eight-bits]

It needs `pip install openvino`, and an otherwise idle machine. Loading the model is not timed. The posts are a sample
of those in RumourEval's test set that fit in one input, since the others would read only a longer one's opening.
`--avx2` holds torch and OpenVINO to AVX2, as on most laptops; ONNX Runtime cannot be held, and keeps the rest.
"""

import argparse
import logging
import os
import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from stance_sets import hold_to_avx2
from transformers import pipeline

from stanceosaurus_hf import StanceModel, load_model
from stanceosaurus_hf.inference.engine.batching import batch_tokens, in_batches
from stanceosaurus_hf.inference.engine.hardware import fastest_float
from stanceosaurus_hf.inference.stance.scorer import StanceScorer
from stanceosaurus_hf.modeling.text import text_pair, tokenize_rows
from stanceosaurus_hf.modeling.windows import read_rows
from stanceosaurus_hf.terminal import markdown_table
from stanceosaurus_hf.training.sources import Source, read_source

Rows = list[dict[str, Any]]
CPU = torch.device("cpu")
STOCK_BATCH_SIZE = 4
BLOCK = 128  # inputs that share a scale, as in ONNX Runtime by default
INT8_INPUTS = 4  # ONNX Runtime's accuracy level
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


def onnx_runtime(path: Path, eight_bits: bool) -> Iterator[tuple[str, Callable[..., Any]]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()

    def opened(graph: Path) -> Callable[..., Any]:
        run = partial(onnxruntime.InferenceSession(graph, options).run, None)
        return lambda ids, mask: run({"input_ids": ids.numpy(), "attention_mask": mask.numpy()})[0]

    yield "ONNX Runtime", opened(path)
    if eight_bits:
        graph, rounded = onnx.load(path), path.with_stem("rounded")
        del graph.graph.value_info[:]  # The quantiser infers other shapes than the exporter noted.
        # Seven bits of a weight, so that no sum overflows without VNNI.
        quantize_dynamic(graph, rounded, ["MatMul"], per_channel=True, reduce_range=True)
        yield "ONNX Runtime, dynamic int8", opened(rounded)
        blocks = MatMulNBitsQuantizer(onnx.load(path), bits=8, is_symmetric=True, accuracy_level=INT8_INPUTS)
        blocks.process()
        blocks.model.save_model_to_file(str(rounded))
        yield "ONNX Runtime, int8 by blocks", opened(rounded)


def open_vino(path: Path, eight_bits: bool) -> Iterator[tuple[str, Callable[..., Any]]]:
    sys.modules["openvino_telemetry"] = None  # Then it reports no usage.
    import openvino

    core, settings = openvino.Core(), {"INFERENCE_NUM_THREADS": torch.get_num_threads()}
    exact = {"INFERENCE_PRECISION_HINT": "f32"}

    def opened(graph: Any, more: dict[str, Any]) -> Callable[..., Any]:
        compiled = core.compile_model(graph, "CPU", settings | more)
        return lambda ids, mask: compiled([ids.numpy(), mask.numpy()])[0]

    # It chooses bfloat16 by the CPU's flags, and then fails where it is held to AVX2.
    yield "OpenVINO", opened(path, exact if "ONEDNN_MAX_CPU_ISA" in os.environ else {})
    if eight_bits:
        import nncf

        rounded = nncf.compress_weights(core.read_model(path))
        yield "OpenVINO, int8 by blocks", opened(rounded, exact | {"DYNAMIC_QUANTIZATION_GROUP_SIZE": BLOCK})


def runtimes(model: StanceModel, eight_bits: bool) -> Iterator[tuple[str, Callable[..., Any]]]:
    """The other runtimes, on one exported graph."""
    example = tuple(torch.ones(3, 24, dtype=torch.long) for _ in range(2))
    shape = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        torch.onnx.export(
            Logits(model).eval(), example, path, dynamo=True, dynamic_shapes=(shape, shape), verbose=False
        )
        yield from onnx_runtime(path, eight_bits)
        yield from open_vino(path, eight_bits)


def paths(name: str, model: StanceModel, eight_bits: bool) -> Iterator[tuple[str, Labeller]]:
    yield f"Stock pipeline, batch {STOCK_BATCH_SIZE}", stock_pipeline(model, STOCK_BATCH_SIZE)
    for title, logits_of in runtimes(model, eight_bits):
        yield f"{title}, sorted", sorted_by_length(model, logits_of)
    precisions = ["float32", "auto"]
    if fastest_float(CPU) == torch.bfloat16:
        yield "Stock model, sorted, bfloat16", sorted_by_length(model, Logits(model.to(torch.bfloat16)))
        precisions.append("bfloat16")
    for precision in precisions:
        yield f"`--precision {precision}`", ours(name, precision)


def compare_speed(name: str, model: StanceModel, rows: Rows, eight_bits: bool) -> None:
    exact, lines = None, []
    for title, label_all in paths(name, model, eight_bits):
        label_all(rows[:2])
        seconds, labels = timed(partial(label_all, rows))
        exact = exact or labels
        lines.append([title, f"{len(rows) / seconds:.1f}", f"{same_share(labels, exact):.1%}"])
        print(*lines[-1], file=sys.stderr)
    print(f"{len(rows)} posts, {torch.get_num_threads()} threads, {torch.backends.cpu.get_cpu_capability()}\n")
    print(markdown_table(["Path", "Posts a second", "Same label as the first"], lines))


def sample_posts(model: StanceModel, data_dir: Path, count: int) -> Rows:
    rows = read_source(Source("rumoureval2019", split="test"), data_dir)
    readings = zip(rows, read_rows(rows, model.tokenizer, model.config), strict=True)
    return random.Random(0).sample([row for row, reading in readings if len(reading.windows) == 1], count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="stance")
    parser.add_argument("--posts", type=int, default=192)
    parser.add_argument("--avx2", action="store_true")
    parser.add_argument("--eight-bits", action="store_true", help="the others' 8-bit modes too; needs nncf")
    args = parser.parse_args()
    logging.disable(logging.INFO)  # The quantisers name every node.
    if args.avx2:
        hold_to_avx2()
    model, _ = load_model(args.model)
    compare_speed(args.model, model, sample_posts(model, args.data_dir, args.posts), args.eight_bits)


if __name__ == "__main__":
    main()
