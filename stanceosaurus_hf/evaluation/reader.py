"""A language model's predictions, as the baseline beside ours."""

import random
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from ..labels import STANCES, fold_label, known_side, scheme_labels
from ..posts.records import Row
from ..posts.values import as_text, as_text_list
from ..services.reader.asking import STAGE, asking_of
from ..services.reader.reader import Reader
from ..services.reader.sides import side_question
from .predictions import Prediction


class Baseline(NamedTuple):
    name: str
    rows: list[Row]  # those that have an answer
    predictions: list[Prediction]
    cost: Row


def ask_for_predictions(reader: Reader, rows: Sequence[Row], scheme: str | None, seed: int) -> Baseline:
    """A budget that does not cover the rows goes on a random sample of them."""
    labels = sorted({row["label"] for row in rows}) if scheme is None else scheme_labels(scheme)
    words = list(map(_words, rows))
    order = [index for index, each in enumerate(words) if each["claim"] and (each["text"] or each["link_titles"])]
    random.Random(seed).shuffle(order)
    with tqdm(desc=STAGE, unit=" rows", delay=1) as bar, asking_of(reader, partial(_advance, bar)) as asking:
        assert asking is not None
        answers = asking.answers([side_question(words[index], labels) for index in order], "post")
    found = {index: answer for index, answer in sorted(zip(order, answers, strict=True)) if answer}
    if not found and (faults := asking.usage.faults):
        raise OSError(f"The reader gave no answer to score: {faults.most_common(1)[0][0]}.")
    predictions = [Prediction(_label(answer, scheme)) for answer in found.values()]
    return Baseline(f"{reader.model} (reader)", [rows[index] for index in found], predictions, vars(asking.usage))


def _advance(bar: tqdm, stage: str, done: int, total: int | None) -> None:
    bar.total = total
    bar.update(done - bar.n)


def _words(row: Row) -> Row:
    texts = {name: as_text(row.get(name)) for name in ("claim", "text", "parent_text", "quoted_text")}
    return texts | {name: as_text_list(row.get(name) or []) for name in ("link_titles", "ancestor_texts")}


def _label(answer: Row, scheme: str | None) -> str:
    """The side decides where the stance is missing or contradicts it."""
    side, stance = answer["side"], answer["stance"]
    if scheme in (None, "2-way"):
        return side
    if known_side(stance, side) != side:
        stance = side if side in STANCES else "discussing"
    return str(fold_label(stance, str(scheme), side))
