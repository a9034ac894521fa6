"""How many passages the topic gate keeps from the finding model: of those that take a side, and of stray ones.

python recipes/finding/gate.py DATA_DIR
"""

import argparse
import random
from pathlib import Path

from samples import FINDING_OF, Row, evidence_pairs, multifc_pairs, politifact_rulings

from stanceosaurus_hf.inference.verify.topic_gate import TopicGate
from stanceosaurus_hf.modeling.finding_results import Pair
from stanceosaurus_hf.terminal import markdown_table, percent

PER_LABEL = 100


def deciding_pairs(rows: list[Row]) -> list[Pair]:
    passages = ((row["claim"], row["evidence"][0]) for row in rows if row["findings"] <= {*FINDING_OF.values()})
    return [Pair(claim, f"{passage['title']} {passage['snippet']}") for claim, passage in passages]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    data = parser.parse_args().data_dir
    corpora = {
        "healthver": evidence_pairs(data, "healthver", "validation", PER_LABEL),
        "climate-fever": evidence_pairs(data, "climate-fever", "train", PER_LABEL),
        "multifc-snippets": multifc_pairs(data, PER_LABEL),
        "politifact-rulings": politifact_rulings(data, "train", PER_LABEL),
    }
    sets = {name: deciding_pairs(rows) for name, rows in corpora.items()}
    choose = random.Random(0).choice
    sets["under a claim of another corpus"] = [
        Pair(choose(sets[choose(sorted(corpora.keys() - {name}))]).claim, pair.text)
        for name in corpora
        for pair in sets[name][:50]
    ]
    gate = TopicGate()
    lines = [[name, len(pairs), percent(gate(pairs).count(False) / len(pairs))] for name, pairs in sets.items()]
    print(markdown_table(["Passages", "Number", "Skipped"], lines))


if __name__ == "__main__":
    main()
