"""Scores a bundled finding model beside other models, on its test rows. Each row there has one passage.

python recipes/finding/peers.py finding|finding-multilingual DATA_DIR [--cache DIR] [--titles]
"""

import argparse
from pathlib import Path

from fit import findings_of, precision_of
from samples import FINDING_OF, Row, test_rows
from scoring import Odds, lead_interval, scores_of, table
from states import States
from tune import ENCODERS

from stanceosaurus_hf import StanceScorer, load_model
from stanceosaurus_hf.modeling.configuration_finding import STANCES
from stanceosaurus_hf.modeling.finding_results import Pair
from stanceosaurus_hf.modeling.finding_text import Excerpt, tidy
from stanceosaurus_hf.modeling.modeling_finding import FindingModel
from stanceosaurus_hf.terminal import percent

PEERS = {"finding": "stance", "finding-multilingual": "stance-multilingual"}


def pairs_of(rows: list[Row]) -> list[Pair]:
    def whole(passage: Row) -> str:
        return Excerpt(0, tidy(passage["title"]), [tidy(passage["snippet"])]).text

    return [Pair(tidy(row["claim"]), whole(row["evidence"][0])) for row in rows]


def stance_findings(name: str, rows: list[Row]) -> Odds:
    results = StanceScorer(name).predict([pair._asdict() for pair in pairs_of(rows)], progress=True)
    sides = [{finding: result[f"p_{stance}"] for stance, finding in FINDING_OF.items()} for result in results]
    return [chances | {"insufficient": 1 - sum(chances.values())} for chances in sides]


def nli_findings(encoder: dict, cache: Path, rows: list[Row]) -> Odds:
    """A model that is yet to be fitted has the NLI head, with `neutral` as each of the three other stances."""
    model = FindingModel.from_encoder(**encoder).eval()
    logits = model.classifier(States(model, cache).head_inputs(pairs_of(rows)))
    columns = [STANCES.index(stance) for stance in (*FINDING_OF, "irrelevant")]
    names = [*FINDING_OF.values(), "insufficient"]
    return [dict(zip(names, chances, strict=True)) for chances in logits[:, columns].softmax(-1).tolist()]


def own_findings(name: str, cache: Path, rows: list[Row]) -> Odds:
    model, _ = load_model(name)
    return findings_of(rows, model, States(model, cache, precision_of(name)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=PEERS)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--cache", type=Path, default=Path("runs/finding"))
    parser.add_argument("--titles", action="store_true", help="read Check-COVID's passages with their papers' titles")
    args = parser.parse_args()
    sets = test_rows(args.model, args.data_dir, args.titles)
    every_row = [row for rows in sets.values() for row in rows]
    first, encoder, stance_model = f"{args.model}@1", ENCODERS[args.model], PEERS[args.model]
    odds = {
        args.model: own_findings(args.model, args.cache, every_row),
        first: own_findings(first, args.cache, every_row),
        encoder["name"]: nli_findings(encoder, args.cache, every_row),
        stance_model: stance_findings(stance_model, every_row),
    }

    start = 0
    for name, rows in sets.items():
        found = {system: chances[start : start + len(rows)] for system, chances in odds.items()}
        start += len(rows)
        print(f"\n{name}\n\n{table({system: scores_of(rows, chances) for system, chances in found.items()})}\n")
        own = found.pop(args.model)
        for system, chances in found.items():
            print(f"Lead over {system}, 95% interval:", " to ".join(map(percent, lead_interval(rows, own, chances))))


if __name__ == "__main__":
    main()
