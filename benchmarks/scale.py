"""Time and peak memory of `stanceosaurus classify` as the input grows.

    python benchmarks/scale.py

The posts are random words, all different; four in ten answer a post anywhere in the file. The model is tiny and
untrained, so the figures show the cost of everything but a real encoder. Needs Linux or macOS.
"""

import argparse
import csv
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORDS = [f"word{number}" for number in range(1000)]
CLAIMS = [" ".join(WORDS[start : start + 6]) for start in range(0, 300, 6)]
FIRST_ID = 1_800_000_000_000_000_001


def save_tiny_models(folder: Path) -> None:
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    from stanceosaurus_hf import StanceModel

    specials = {"pad_token": "[PAD]", "unk_token": "[UNK]", "cls_token": "[CLS]", "sep_token": "[SEP]"}
    vocabulary = {word: index for index, word in enumerate([*specials.values(), *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    config = BertConfig(
        vocab_size=len(vocabulary), hidden_size=8, num_hidden_layers=1, num_attention_heads=1, intermediate_size=8
    )
    torch.manual_seed(0)
    BertModel(config).save_pretrained(folder / "encoder")
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **specials).save_pretrained(folder / "encoder")
    StanceModel.from_encoder(str(folder / "encoder")).save_pretrained(folder / "model")


def write_posts(path: Path, count: int) -> None:
    chance = random.Random(0)
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "parent_id", "created_at", "claim", "text"])
        for number in range(count):
            parent = FIRST_ID + chance.randrange(count) if chance.random() < 0.4 else ""
            text = " ".join(chance.choices(WORDS, k=chance.randint(6, 18)))
            date = f"2025-03-{number % 28 + 1:02}T12:00:00Z"
            writer.writerow([FIRST_ID + number, parent, date, chance.choice(CLAIMS), text])


def make_tiny_models(folder: Path) -> None:
    """A child's peak memory starts from its parent's, so this process must never import torch."""
    builder = multiprocessing.get_context("spawn").Process(target=save_tiny_models, args=(folder,))
    builder.start()
    builder.join()


def run(arguments: list[str], **environment: str) -> tuple[float, float]:
    """The seconds and the peak resident megabytes of one run of Python."""
    started, command = time.perf_counter(), [sys.executable, *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--posts", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--format", default="csv", help="of the results")
    parser.add_argument("--report", action="store_true", help="write the HTML report too")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_tiny_models(folder)
        posts, results = folder / "posts.csv", folder / f"results.{args.format}"
        arguments = ["-m", "stanceosaurus_hf", "classify", "--quiet", str(posts), "--output", str(results)]
        arguments += ["--model", str(folder / "model")]
        arguments += ["--report", str(folder / "report.html")] * args.report

        write_posts(posts, 1)
        start_up, memory = run(arguments)
        print(
            "| Posts | Input | Seconds | Per 100,000, after start-up | Peak memory |\n| --- | --- | --- | --- | --- |"
        )
        print(f"| 1 | | {start_up:.0f} | | {memory:,.0f} MB |", flush=True)
        for count in args.posts:
            write_posts(posts, count)
            seconds, memory = run(arguments)
            size, rate = posts.stat().st_size / 2**20, (seconds - start_up) * 100_000 / count
            print(f"| {count:,} | {size:.0f} MB | {seconds:.0f} | {rate:.1f} s | {memory:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
