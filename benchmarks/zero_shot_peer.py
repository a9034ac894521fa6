"""Zero-shot stance with `facebook/bart-large-mnli`: the peer that the bundled models are compared with.

python benchmarks/zero_shot_peer.py DATA_DIR

The post is the premise and the claim the hypothesis. Entailment is read as supporting,
contradiction as refuting and neutral as discussing; an NLI model has no way to say querying.
"""

import argparse
from pathlib import Path
from typing import Any

import torch
from stance_sets import ENGLISH_SETS, OTHER_SETS, PEER, gold_file, predictions_file
from tqdm.auto import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from stanceosaurus_hf.inference.engine.hardware import fastest_float
from stanceosaurus_hf.modeling.normalising import normalise_text
from stanceosaurus_hf.posts.tables import read_rows
from stanceosaurus_hf.posts.writers import write_rows

MODEL = "facebook/bart-large-mnli"
STANCE = {"entailment": "supporting", "contradiction": "refuting", "neutral": "discussing"}
BATCH, MAX_TOKENS = 8, 192


class Peer:
    def __init__(self) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModelForSequenceClassification.from_pretrained(MODEL, dtype=fastest_float(torch.device("cpu")))

    @torch.inference_mode()
    def predict(self, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The rows, shortest first, each with its `stance` and probabilities."""
        rows = sorted(rows, key=lambda row: len((row["text"] + row["claim"]).encode()))
        labels = [STANCE[name] for _, name in sorted(self.model.config.id2label.items())]
        results = []
        for start in tqdm(range(0, len(rows), BATCH), desc=MODEL):
            batch = rows[start : start + BATCH]
            pair = ([normalise_text(row[column]) for row in batch] for column in ("text", "claim"))
            inputs = self.tokenizer(*pair, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
            for row, values in zip(
                batch, self.model(**inputs, use_cache=False).logits.float().softmax(-1), strict=True
            ):
                scores = {f"p_{label}": float(value) for label, value in zip(labels, values, strict=True)}
                results.append(
                    row | {"stance": labels[int(values.argmax())], "confidence": float(values.max())} | scores
                )
        return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data_dir, peer = parser.parse_args().data_dir, Peer()
    for source in ENGLISH_SETS + OTHER_SETS:
        if source.scheme != "3-way":  # It gives no leanings.
            gold = gold_file(source, data_dir)
            write_rows(predictions_file(PEER, gold), peer.predict(list(read_rows(gold))))


if __name__ == "__main__":
    main()
