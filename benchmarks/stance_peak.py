"""How much of this CPU's peak the scorer reaches, in int8 and in float32.

python benchmarks/stance_peak.py DATA_DIR

The peak is the best rate of oneDNN's kernel on one of the encoder's matrices, with nothing done between products. The
posts are those of stance_speed.py, and it needs an otherwise idle machine too.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from timeit import repeat

import torch
from stance_speed import Rows, ours, sample_posts, timed

from stanceosaurus_hf import StanceModel, load_model
from stanceosaurus_hf.inference.engine.products import TYPICAL_ROWS, FloatProduct, Int8Product, _int8_linear
from stanceosaurus_hf.modeling.text import tokenize_rows
from stanceosaurus_hf.terminal import markdown_table, percent

POSTS = 192


def multiplications(model: StanceModel, rows: Rows) -> int:
    """In the linear layers. Past its queries, keys and values, the last layer reads only a post's first token."""
    config = model.backbone.config
    attend = 3 * config.hidden_size**2
    rest = config.hidden_size * (config.hidden_size + 2 * config.intermediate_size)
    tokens = sum(len(feature["input_ids"]) for feature in tokenize_rows(rows, model.tokenizer, model.config))
    return tokens * ((attend + rest) * config.num_hidden_layers - rest) + len(rows) * rest


def bare_products(layer: torch.nn.Linear) -> dict[str, Callable[[], torch.Tensor]]:
    inputs = torch.randn(TYPICAL_ROWS, layer.in_features)
    packed = Int8Product(layer.weight, layer.bias, torch.float32, torch.ones(layer.in_features))
    rounded = torch.randint_like(inputs, 256, dtype=torch.uint8)
    return {
        "int8": partial(_int8_linear, rounded, packed.weight, packed.scales, packed.zero_points, torch.float32),
        "float32": partial(FloatProduct(layer.weight, layer.bias, torch.float32), inputs),
    }


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    model, _ = load_model("stance")
    rows = sample_posts(model, parser.parse_args().data_dir, POSTS)
    work, layer, lines = multiplications(model, rows), model.backbone.encoder.layer[0].intermediate.dense, []
    for precision, product in bare_products(layer).items():
        peak = TYPICAL_ROWS * layer.weight.numel() / min(repeat(product, number=1, repeat=50))
        label_all = ours("stance", precision)
        label_all(rows[:2])
        seconds, _ = timed(partial(label_all, rows))
        rates = peak / 1e9, POSTS * peak / work, POSTS / seconds
        lines.append([precision, *(f"{rate:.1f}" for rate in rates), percent(work / peak / seconds)])
    header = ["Precision", "Peak, 10⁹ multiplications a second", "Posts a second at that rate", "Measured", "Share"]
    print(markdown_table(header, lines))


if __name__ == "__main__":
    main()
