"""Makes a finished run the next edition of a bundled model. A stance run's is a rounded copy of its adapter.

python recipes/bundle.py RUN_DIR NAME && python -m stanceosaurus_hf.hub.bundled_cards
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from stanceosaurus_hf.hub.training_facts import RUN_FILE
from stanceosaurus_hf.modeling.card_edits import CARD_FILE
from stanceosaurus_hf.pretrained.adapters import lower_rank, round_adapter
from stanceosaurus_hf.pretrained.loading import BUNDLED, bundled_card, bundled_models, editions, locate_model

# The code and the card come from the package, and predictions hold corpus text.
KEPT = ("*config.json", "*.safetensors", "tokenizer.json")
GATE = Path(__file__).parents[1] / "benchmarks" / "stance_gate.py"
EXAMPLES = Path(__file__).parents[1] / "tests" / "inference" / "stance" / "test_examples.py"


def portable_record(run_dir: Path) -> dict[str, Any]:
    """The run's record without this machine's paths. It holds that of the run it went on from, for the card."""
    record = json.loads((run_dir / RUN_FILE).read_bytes())
    record["recipe"] |= {"data_dir": "data", "output_dir": f"runs/{run_dir.resolve().name}"}
    if record["recipe"]["options"].get("embedding_cache"):
        record["recipe"]["options"]["embedding_cache"] = "runs/embeddings"
    if earlier := record["recipe"]["model"].get("start_from"):
        folder = Path(locate_model(earlier))
        if folder.parent == BUNDLED:
            record["earlier_run"] = json.loads((folder / RUN_FILE).read_bytes())
        else:
            record["earlier_run"] = portable_record(folder)
            record["recipe"]["model"]["start_from"] = record["earlier_run"]["recipe"]["output_dir"]
    return record


def new_folder(name: str) -> Path:
    """The edition that it follows stays, with its card."""
    if name not in bundled_models():
        return BUNDLED / name
    shutil.copyfile(bundled_card(name), Path(locate_model(name), CARD_FILE))
    return BUNDLED / f"{name}@{len(editions(name)) + 1}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run_dir", type=Path)
    parser.add_argument("name")
    parser.add_argument("--rank", type=int, help="of the stored adapter, to keep the wheel under 100 MB")
    args = parser.parse_args()
    record = portable_record(args.run_dir)
    is_gated = args.name in bundled_models() and record["recipe"]["task"] == "stance"
    if args.rank and not is_gated:
        parser.error("--rank is only for a new edition of a stance model, whose gate shows what it costs")
    (candidate := args.run_dir / "candidate").mkdir(exist_ok=True)
    for path in (path for pattern in KEPT for path in args.run_dir.glob(pattern)):
        shutil.copyfile(path, candidate / path.name)
    if is_gated:
        if args.rank:
            lower_rank(candidate, args.rank)
        round_adapter(candidate)
        data_dir = json.loads((args.run_dir / RUN_FILE).read_bytes())["recipe"]["data_dir"]
        if subprocess.run([sys.executable, GATE, candidate.resolve(), args.name, data_dir]).returncode:
            sys.exit(f"{args.run_dir} is not bundled.")

    folder = shutil.copytree(candidate, new_folder(args.name))
    (folder / RUN_FILE).write_text(json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8")
    # A model can hold its scores and still miss what is plain.
    if is_gated and subprocess.run([sys.executable, "-m", "pytest", EXAMPLES, "-m", "not xfail"]).returncode:
        shutil.rmtree(folder)
        sys.exit(f"{args.run_dir} gets an example wrong, and is not bundled.")


if __name__ == "__main__":
    main()
