"""Trains every run of the MultiFC tables, one after another. A finished run is skipped.

python benchmarks/veracity_runs.py RUNS_DIR DATA_DIR [NAME ...]
"""

import argparse
import sys
from pathlib import Path

from stanceosaurus_hf.cli import main as stanceosaurus

BILSTM, FROZEN = "multifc/bilstm", "multifc/frozen"
NO_METADATA = "model.metadata=[]"
VARIANTS = {"claim": "model.evidence=none", "average": "model.evidence=average", "ranked": "model.evidence=ranked"}
METADATA_ABLATIONS = ("speaker", "categories", "tags", "entities", "speaker+tags", "entities+speaker")
HEADS = {"single-task": "model.head=single_task", "multi-task": "model.head=multi_task"}


def runs() -> dict[str, list[str]]:
    """Each run's recipe and overrides."""
    with_metadata = {"embavg-claim": [BILSTM, "model.encoder=average", VARIANTS["claim"]]}
    for name, variant in VARIANTS.items():
        with_metadata |= {f"bilstm-{name}": [BILSTM, variant], f"frozen-{name}": [FROZEN, variant]}
    found = {f"{name}-meta": arguments for name, arguments in with_metadata.items()}
    found |= {name: [*arguments, NO_METADATA] for name, arguments in with_metadata.items()}
    for fields in METADATA_ABLATIONS:
        found[f"frozen-{fields}"] = [FROZEN, f"model.metadata=[{fields.replace('+', ',')}]"]
    for name, head in HEADS.items():
        found |= {f"bilstm-{name}": [BILSTM, head], f"frozen-{name}": [FROZEN, head]}
    return found | {
        "frozen-evidence-alone": [FROZEN, "model.use_claim=false", NO_METADATA],
        "frozen-no-fact-checks": [FROZEN, "options.without_fact_checks=true"],
        "veracity": ["veracity"],
        "veracity-contexts": ["veracity", "model.mention_contexts=true", "model.lexical_share=0.6"],
        "veracity-without-linear": ["veracity", "model.lexical_share=0"],
        "veracity-held-out": ["veracity", "model.lexical_share=0", "options.holdout=0.08", "options.prior_shifts=[]"],
        "veracity-average": ["multifc/average"],
        "veracity-minilm": ["multifc/minilm"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs_dir", type=Path)
    parser.add_argument("data_dir", help="the folder that holds the built `multifc`")
    parser.add_argument("names", nargs="*", help=f"default: {', '.join(runs())}")
    args = parser.parse_args()
    if unknown := set(args.names) - runs().keys():
        parser.error(f"no run is called {', '.join(sorted(unknown))}")
    for name in args.names or runs():
        if (args.runs_dir / name / "run.json").exists():
            continue
        command = ["train", *runs()[name], f"data_dir={args.data_dir}", f"output_dir={args.runs_dir / name}"]
        if command[1] in (FROZEN, "veracity"):
            command.append(f"options.embedding_cache={args.runs_dir / 'embeddings'}")
        if status := stanceosaurus(command):
            sys.exit(status)


if __name__ == "__main__":
    main()
