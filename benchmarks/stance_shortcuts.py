"""How many sides two shortcuts through the encoder would keep, and how much of its work they would spare.

python benchmarks/stance_shortcuts.py DATA_DIR

Attention masks stand in for both, so nothing is timed. The model is `stance` in int8, not trained for either, and the
rows are dev rows. Work is counted in tokens times layers.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from stanceosaurus_hf import load_model
from stanceosaurus_hf.inference.engine.encoder import build_encoder
from stanceosaurus_hf.labels import LEANINGS, fold_label
from stanceosaurus_hf.terminal import markdown_table, percent
from stanceosaurus_hf.training.recipe import load_recipe
from stanceosaurus_hf.training.sources import read_source

ROWS_A_SOURCE = 40
# From a layer's depth, the layer, its input and the claim's tokens: which pairs may attend, and the share of work left.
Shortcut = Callable[[int, Any, torch.Tensor, torch.Tensor], tuple[torch.Tensor, float]]


def claim_apart(layers: int) -> Shortcut:
    """The lowest layers read the claim alone, so that its states could be kept for every post."""

    def shortcut(depth: int, layer: Any, tokens: torch.Tensor, is_claim: torch.Tensor) -> tuple[torch.Tensor, float]:
        apart = is_claim & (depth < layers)
        return apart[:, None] == apart, 1 - apart.float().mean().item()

    return shortcut


def fewer_tokens(start: int, share: float) -> Shortcut:
    """After `start` layers, only the tokens that draw most attention go on."""
    kept = torch.empty(0)

    def shortcut(depth: int, layer: Any, tokens: torch.Tensor, is_claim: torch.Tensor) -> tuple[torch.Tensor, float]:
        nonlocal kept
        if depth >= start:
            return kept, kept.float().mean().item()
        if depth == start - 1:
            queries, keys, _ = layer.products["attend"](tokens).view(1, len(tokens), 3, layer.heads, -1).unbind(2)
            queries, keys, bias = queries.transpose(1, 2), keys.transpose(1, 2), layer.position_bias
            attention = (bias(queries, keys) + queries @ keys.mT * bias.scale).softmax(-1)[0].mean(0)
            drawn = (attention[0] + attention.mean(0)).index_fill(0, torch.tensor(0), torch.inf)
            kept = drawn >= drawn.topk(round(len(tokens) * share)).values[-1]
        return torch.ones_like(is_claim), 1.0

    return shortcut


SHORTCUTS = {
    "None": claim_apart(0),
    "The claim apart in 2 layers": claim_apart(2),
    "The claim apart in 6 layers": claim_apart(6),
    "Half the tokens after 8 layers": fewer_tokens(8, 0.5),
    "A quarter after 10 layers": fewer_tokens(10, 0.25),
}


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data_dir = parser.parse_args().data_dir
    sources = (read_source(source, data_dir) for source in load_recipe("stance-agreement").validation)
    rows = [row | {"label": None} for each in sources for row in each[:: len(each) // ROWS_A_SOURCE][:ROWS_A_SOURCE]]
    model, tokenizer = load_model("stance")
    batches = [model.collator(tokenizer)([feature]) for feature in model.encode_rows(rows, tokenizer)]
    encode: Any = build_encoder(model, torch.float32, int8=True)
    layers = encode.layers

    def read(batch: dict[str, torch.Tensor], shortcut: Shortcut) -> tuple[str, float]:
        is_claim, shares = batch["token_type_ids"][0].bool(), []

        def masked(depth: int, tokens: torch.Tensor, runs: list, first_only: bool) -> torch.Tensor:
            allowed, share = shortcut(depth, layers[depth], tokens, is_claim)
            shares.append(share)
            return layers[depth](tokens, [runs[0]._replace(padding=~allowed * -1e9)], first_only)

        encode.layers = [partial(masked, depth) for depth in range(len(layers))]
        stances, leanings = model.classify(encode(batch), batch["domain_ids"])
        return fold_label(model.config.label_names[stances.argmax()], "3-way", LEANINGS[leanings.argmax()]), fmean(
            shares
        )

    found = {name: [read(batch, shortcut) for batch in batches] for name, shortcut in SHORTCUTS.items()}
    lines = (
        [
            name,
            percent(fmean(ours[0] == whole[0] for ours, whole in zip(results, found["None"], strict=True))),
            percent(1 - fmean(share for _, share in results)),
        ]
        for name, results in found.items()
    )
    print(markdown_table([f"Shortcut, on {len(rows)} rows", "Same side", "Work spared"], lines))


if __name__ == "__main__":
    main()
