"""Whether every way of running an exported stance model gives the scores of our own pipeline, on real posts.

python benchmarks/plain_call.py DATA_DIR OUTPUT_DIR [--model M] [--posts 150]

DATA_DIR holds rumoureval2019. The exported model and its ONNX graph are written to OUTPUT_DIR.
"""

import argparse
import random
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer, pipeline

# The package is imported only in `main`, since the process that must lack it imports this file too.
HEADER = ["Route", "Same label, posts that fit", "Largest gap in probability", "Same label, long posts"]
BATCH = 16


def pipeline_scores(folder: Path, pairs: list[dict], remote: bool) -> np.ndarray:
    detect = pipeline("stance-detection", model=str(folder), trust_remote_code=remote, device="cpu")
    return np.array([list(result["scores"].values()) for result in detect(pairs, batch_size=BATCH)])


def stock_pipeline_scores(folder: Path, pairs: list[dict], remote: bool) -> np.ndarray:
    classify = pipeline("text-classification", model=str(folder), trust_remote_code=remote, device="cpu")
    order = classify.model.config.label2id
    results = classify(pairs, batch_size=BATCH, truncation=True, top_k=None)
    return np.array([[each["score"] for each in sorted(row, key=lambda each: order[each["label"]])] for row in results])


@torch.no_grad()
def plain_scores(folder: Path, pairs: list[dict], remote: bool, graph: Path | None = None) -> np.ndarray:
    model = AutoModelForSequenceClassification.from_pretrained(folder, trust_remote_code=remote)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=remote)
    texts = [(pair["text"], pair["text_pair"]) for pair in pairs]
    batches = [
        tokenizer(texts[start : start + BATCH], padding=True, truncation=True, return_tensors="pt")
        for start in range(0, len(texts), BATCH)
    ]
    run = (lambda batch: model(**batch).logits) if graph is None else as_onnx(model, dict(batches[0]), graph)
    return torch.cat([run(batch) for batch in batches]).softmax(-1).numpy()


def as_onnx(model: torch.nn.Module, example: dict, graph: Path) -> Callable[[dict], torch.Tensor]:
    shapes = dict.fromkeys(example, {0: "batch", 1: "tokens"})
    torch.onnx.export(model, (), graph, kwargs=example, dynamic_shapes=shapes, output_names=["logits"], verbose=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(graph, options)
    names = [each.name for each in session.get_inputs()]
    return lambda batch: torch.tensor(session.run(["logits"], {name: batch[name].numpy() for name in names})[0])


def hide_the_package() -> None:
    assert "stanceosaurus_hf" not in sys.modules
    sys.modules["stanceosaurus_hf"] = None


def main() -> None:
    from stanceosaurus_hf.hub.export import export_model
    from stanceosaurus_hf.modeling.windows import read_rows
    from stanceosaurus_hf.pretrained.loading import load_config
    from stanceosaurus_hf.terminal import markdown_table
    from stanceosaurus_hf.training.sources import Source, read_source

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--model", default="stance")
    parser.add_argument("--posts", type=int, default=150)
    args = parser.parse_args()
    folder = args.output_dir / "exported"
    export_model(args.model, folder, overwrite=True)
    rows = [row for row in read_source(Source("rumoureval2019", split="test"), args.data_dir) if row["text"]]
    rows = [{"claim": row["claim"], "text": row["text"]} for row in random.Random(0).sample(rows, args.posts)]
    rows.sort(key=lambda row: len(row["claim"] + row["text"]))
    readings = read_rows(rows, AutoTokenizer.from_pretrained(folder), load_config(folder))
    fits = np.array([len(reading.windows) == 1 for reading in readings])
    pairs = [{"text": row["claim"], "text_pair": row["text"]} for row in rows]
    routes = [
        ("The plain call", plain_scores, False),
        ("`text-classification`", stock_pipeline_scores, False),
        ("`stance-detection`, without the package", pipeline_scores, True),
        ("The plain call, without the package", plain_scores, True),
        ("`text-classification`, without the package", stock_pipeline_scores, True),
        ("ONNX, without the package", plain_scores, True, args.output_dir / "stance.onnx"),
    ]
    ours, lines = pipeline_scores(folder, pairs, False), []
    with ProcessPoolExecutor(1, get_context("spawn"), hide_the_package) as bare:
        for title, route, remote, *graph in tqdm(routes):
            arguments = folder, pairs, remote, *graph
            scores = bare.submit(route, *arguments).result() if remote else route(*arguments)
            same, gap = scores.argmax(1) == ours.argmax(1), np.abs(scores - ours)[fits].max()
            short, long = (f"{same[part].sum()}/{part.sum()}" for part in (fits, ~fits))
            lines.append([title, short, f"{gap:.0e}", long])
    print(markdown_table(HEADER, lines))


if __name__ == "__main__":
    main()
