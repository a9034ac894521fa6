"""Reading the whole of a long post, against reading only its opening.

python benchmarks/long_posts.py DATA_DIR OUTPUT_DIR [--split validation] [--most 100] [--by-shape] [--model M] ...

DATA_DIR holds rumoureval2019 and the tables of recipes/stance_mix/build.py. Only posts that need more than one window
are scored. Each window's probabilities stay in OUTPUT_DIR and are reused, so another rule costs nothing to try: give a
new folder when a model's weights change.
"""

import argparse
import json
import random
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import torch
import yaml

from stanceosaurus_hf import load_model
from stanceosaurus_hf.evaluation.scores import score
from stanceosaurus_hf.inference.engine.batching import batch_tokens, in_batches
from stanceosaurus_hf.inference.engine.encoder import build_encoder
from stanceosaurus_hf.inference.engine.hardware import fastest_float
from stanceosaurus_hf.labels import STANCES, fold_label, fold_probabilities, scheme_labels
from stanceosaurus_hf.modeling.windows import Reading, read_rows
from stanceosaurus_hf.terminal import markdown_table, percent
from stanceosaurus_hf.training.sources import Source, read_source

HEADER = [
    "Posts",
    "Long, of all",
    "Scored",
    "Windows a post",
    "Right",
    "Macro-F1",
    "Supporting found",
    "Refuting found",
]


def written_posts() -> Iterator[dict]:
    source = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    for number, story in enumerate(source["claims"]):
        parts = story | {name: texts[number % len(texts)] for name, texts in source["shared"].items()}
        for name, shape in source["shapes"].items():
            text = "\n\n".join(parts[part] for part in shape["parts"])
            yield {"shape": name, "claim": story["claim"], "text": text, "label": shape["label"]}


@cache
def loaded(name: str) -> tuple:
    model, _ = load_model(name)
    return model, build_encoder(model, fastest_float(model.device), int8=False)


def window_probabilities(name: str, readings: list[Reading], kept: Path) -> list[np.ndarray]:
    model, encode = loaded(name)

    @torch.inference_mode()
    def run(windows: list[dict]) -> list[list[float]]:
        batch = model.collator(model.tokenizer)(windows)
        return model.classify(encode(batch), batch["domain_ids"])[0].softmax(-1).tolist()

    known = json.loads(kept.read_text()) if kept.exists() else {}
    windows = {str(window["input_ids"]): window for reading in readings for window in reading.windows}
    new = {key: window for key, window in windows.items() if key not in known}
    lengths = [len(window["input_ids"]) for window in new.values()]
    known |= zip(new, in_batches(run, list(new.values()), lengths, batch_tokens("cpu"), name), strict=True)
    kept.write_text(json.dumps(known))
    return [np.array([known[str(window["input_ids"])] for window in reading.windows]) for reading in readings]


def figures(probabilities: list[np.ndarray], gold: np.ndarray, scheme: str) -> list[str]:
    folded = fold_probabilities(np.array(probabilities), STANCES, scheme)
    predicted = np.array(scheme_labels(scheme))[folded.argmax(1)]
    scores = score(predicted.tolist(), gold.tolist())
    found = [f"{(predicted[gold == side] == side).sum()}/{(gold == side).sum()}" for side in ("supporting", "refuting")]
    return [percent((predicted == gold).mean()), f"{100 * scores['macro_f1']:.1f}", *found]


def compare(title: str, rows: list[dict], name: str, scheme: str, args: argparse.Namespace) -> list[str]:
    model, _ = loaded(name)
    long = [
        pair for pair in zip(rows, read_rows(rows, model.tokenizer, model.config), strict=True) if pair[1].windows[1:]
    ]
    scored, readings = zip(*random.Random(0).sample(long, min(args.most, len(long))), strict=True)
    tables = window_probabilities(name, list(readings), args.output_dir / f"{Path(name).name}-windows.json")
    openings = [table[0] for table in tables]
    wholes = [
        reading.decide([{"stances": chances} for chances in table], list(STANCES)).outputs["stances"]
        for reading, table in zip(readings, tables, strict=True)
    ]
    gold = np.array([fold_label(row["label"], scheme) for row in scored])
    changes = map(" → ".join, zip(figures(openings, gold, scheme), figures(wholes, gold, scheme), strict=True))
    return [title, f"{len(long):,}/{len(rows):,}", str(len(scored)), f"{np.mean([*map(len, tables)]):.1f}", *changes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--split", default="test", choices=["validation", "test"])
    parser.add_argument("--most", type=int, default=100, help="long posts drawn from each set")
    parser.add_argument("--model", default="stance", help="for the English posts")
    parser.add_argument("--multilingual", default="stance-multilingual", help="for the others")
    parser.add_argument("--by-shape", action="store_true", help="add a row for each shape of model-written post")
    args = parser.parse_args()
    args.output_dir.mkdir(parents=True, exist_ok=True)
    threads = read_source(Source("rumoureval2019", split=args.split), args.data_dir)
    real = pd.read_parquet(args.data_dir / "stance-mix" / f"real-posts-{args.split}.parquet")
    foreign = real.loc[real["language"] != "en", ["claim", "text", "label"]].to_dict("records")
    sets = [
        ("Model-written", list(written_posts()), args.model, "5-way"),
        ("RumourEval", threads, args.model, "4-way"),
        ("Real, not English, model-labelled", foreign, args.multilingual, "5-way"),
    ]
    if args.by_shape:
        shapes = pd.DataFrame(written_posts()).groupby("shape", sort=False)
        sets += [(str(shape), posts.to_dict("records"), args.model, "5-way") for shape, posts in shapes]
    print(markdown_table(HEADER, [compare(*each, args) for each in sets]))


if __name__ == "__main__":
    main()
