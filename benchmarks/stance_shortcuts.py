"""How many sides three shortcuts through the encoder would keep once trained for, and how much work they would spare.

python benchmarks/stance_shortcuts.py DATA_DIR [--rows 6400]

Each is taught to give what the whole of `stance` gives on its training rows, and is then compared with it on dev rows,
in float32. Attention masks stand in for the skipped work, so nothing is timed: work is counted in multiplications.
"""

import argparse
import copy
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import torch
from peft import LoraConfig, inject_adapter_in_model
from sklearn.linear_model import RidgeCV
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup, set_seed

from stanceosaurus_hf import StanceModel, load_model
from stanceosaurus_hf.labels import LEANINGS, SIDES, fold_label, fold_probabilities
from stanceosaurus_hf.modeling.encoders import token_mean
from stanceosaurus_hf.terminal import markdown_table, percent
from stanceosaurus_hf.training.int8_layers import int8_frozen_layers
from stanceosaurus_hf.training.processor import tuned_for_processor, turn_off_dropout
from stanceosaurus_hf.training.recipe import load_recipe
from stanceosaurus_hf.training.sources import Source, read_source

Batch = dict[str, Tensor]
BATCH_SIZE, DEV_ROWS, LEARNING_RATE = 16, 608, 4e-4
# Past its queries, keys and values, the last layer reads only the first token.
LAYER_COSTS = torch.tensor([1.0] * 11 + [0.25])
EXITS, EXIT_CONFIDENCES = range(6, 12), (0.9, 0.8, 0.7, 0.6)


class Shortcut(NamedTuple):
    claim_apart_in: int = 0  # These lowest layers read the claim alone, so its states could be kept for every post.
    halved_after: int = len(LAYER_COSTS)  # Then only the tokens that draw most attention go on.


SHORTCUTS = {
    "Half the tokens after 8 layers": Shortcut(halved_after=8),
    "The claim apart in 6 layers": Shortcut(claim_apart_in=6),
}


class Reading(NamedTuple):
    states: Tensor  # By row and layer: the first token, and the mean of all.
    tokens: Tensor  # By row and layer: how many had to be computed.

    @property
    def pooled(self) -> Tensor:
        return self.states[:, -1, 0]


def read(model: StanceModel, batch: Batch, shortcut: Shortcut) -> Reading:
    encoder, mask = model.backbone.encoder, batch["attention_mask"]
    states, kept = model.backbone.embeddings(batch["input_ids"], mask=mask), mask.bool()
    summaries, counts = [], []
    for depth, layer in enumerate(encoder.layer, 1):
        apart = batch["token_type_ids"].bool() & (depth <= shortcut.claim_apart_in)
        allowed = (apart[:, :, None] == apart[:, None]) & kept[:, None]
        positions = {"rel_embeddings": encoder.get_rel_embedding()}
        states, attention = layer(states, allowed[:, None], **positions, output_attentions=True)
        summaries.append(torch.stack([states[:, 0], token_mean(states, mask)], 1))
        counts.append((kept & ~apart).sum(1))
        if depth == shortcut.halved_after:
            drawn = attention[:, :, 0].mean(1) + token_mean(attention.mean(1), mask)
            drawn[:, 0] = torch.inf
            kept = drawn.argsort(descending=True).argsort() < mask.sum(1, keepdim=True) / 2
    return Reading(torch.stack(summaries, 1), torch.stack(counts, 1))


@torch.no_grad()
def read_all(model: StanceModel, batches: list[Batch], shortcut: Shortcut) -> Reading:
    readings = [read(model, batch, shortcut) for batch in tqdm(batches, "Reading")]
    return Reading(*map(torch.cat, zip(*readings, strict=True)))


def batches_of(model: StanceModel, sources: list[Source], data_dir: Path, count: int) -> list[Batch]:
    rows = [row | {"label": None} for source in sources for row in read_source(source, data_dir)]
    features = model.encode_rows(random.sample(rows, count), model.tokenizer)
    features.sort(key=lambda feature: len(feature["input_ids"]))
    groups = [features[start : start + BATCH_SIZE] for start in range(0, count, BATCH_SIZE)]
    return list(map(model.collator(model.tokenizer), random.sample(groups, len(groups))))


def heads(model: StanceModel, pooled: Tensor) -> Any:
    return model.classify(pooled, torch.zeros(len(pooled), dtype=torch.long))


def sides(model: StanceModel, pooled: Tensor) -> Tensor:
    answers = zip(*(logits.argmax(-1).tolist() for logits in heads(model, pooled)), strict=True)
    names = model.config.label_names
    return torch.tensor([SIDES.index(fold_label(names[label], "3-way", LEANINGS[lean])) for label, lean in answers])


def taught(
    teacher: StanceModel, shortcut: Shortcut, batches: list[Batch], whole: Reading
) -> Iterator[tuple[int, StanceModel]]:
    """The rows seen and the model: before training, half way, and at the end."""
    model = copy.deepcopy(teacher)
    layers = "|".join(map(str, range(0 if shortcut.claim_apart_in else shortcut.halved_after, len(LAYER_COSTS))))
    lora = LoraConfig(r=8, lora_alpha=16, target_modules=rf"encoder\.layer\.({layers})\..*(_proj|dense)")
    inject_adapter_in_model(lora, model.backbone)
    optimiser = torch.optim.AdamW([value for value in model.parameters() if value.requires_grad], LEARNING_RATE)
    schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 20, len(batches))
    with tuned_for_processor(model.backbone), int8_frozen_layers(model.backbone):
        yield 0, model.eval()
        for step, (batch, target) in enumerate(zip(tqdm(batches), whole.pooled.split(BATCH_SIZE), strict=True), 1):
            pooled = read(model.train(), batch, shortcut).pooled
            pairs = zip(heads(model, pooled), heads(model, target), strict=True)
            answers = sum(functional.cross_entropy(ours, theirs.softmax(-1)) for ours, theirs in pairs)
            (answers + functional.mse_loss(pooled, target)).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            if step in (len(batches) // 2, len(batches)):
                yield step * BATCH_SIZE, model.eval()


def early_exits(model: StanceModel, train: Reading, dev: Reading) -> Iterator[tuple[float, Reading]]:
    """After each layer a ridge regression guesses the last state, and a row stops where that gives a sure side."""
    guesses = {}
    for depth in EXITS:
        ridge = RidgeCV(torch.logspace(-1, 4, 6).tolist()).fit(train.states[:, depth - 1].flatten(1), train.pooled)
        guesses[depth] = torch.tensor(ridge.predict(dev.states[:, depth - 1].flatten(1))).float()
    for confidence in EXIT_CONFIDENCES:
        exited = copy.deepcopy(dev)
        for depth in reversed(EXITS):
            stances, leanings = (logits.softmax(-1).numpy() for logits in heads(model, guesses[depth]))
            sure = fold_probabilities(stances, model.config.label_names, "3-way", leanings).max(-1) >= confidence
            exited.pooled[sure], exited.tokens[sure, depth:] = guesses[depth][sure], 0
        yield confidence, exited


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--rows", type=int, default=6400, help="to train on")
    args = parser.parse_args()
    set_seed(0)
    model, recipe = load_model("stance")[0].requires_grad_(False), load_recipe("stance-agreement")
    turn_off_dropout(model)
    train = batches_of(model, recipe.train, args.data_dir, args.rows)
    dev = batches_of(model, recipe.validation, args.data_dir, DEV_ROWS)
    with tuned_for_processor(model.backbone), int8_frozen_layers(model.backbone):
        whole_train, whole = read_all(model.train(), train, Shortcut()), read_all(model.eval(), dev, Shortcut())
    lines = []

    def compare(name: str, rows: int, reading: Reading) -> None:
        same = (sides(model, reading.pooled) == sides(model, whole.pooled)).float().mean()
        work = (reading.tokens * LAYER_COSTS).sum() / (whole.tokens * LAYER_COSTS).sum()
        lines.append([name, f"{rows:,}", percent(same.item()), percent(1 - work.item())])
        tqdm.write(" ".join(lines[-1]))

    for confidence, reading in early_exits(model, whole_train, whole):
        compare(f"An early exit at {confidence:.0%} confidence", args.rows, reading)
    for name, shortcut in SHORTCUTS.items():
        for rows, student in taught(model, shortcut, train, whole_train):
            compare(name, rows, read_all(student, dev, shortcut))
    print(markdown_table([f"Shortcut, on {DEV_ROWS} rows", "Rows trained on", "Same side", "Work spared"], lines))


if __name__ == "__main__":
    main()
