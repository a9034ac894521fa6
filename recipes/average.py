"""Averages a stance run's adapter with the one that it went on from, which gives back some of what the run forgot.

python recipes/average.py RUN_DIR OUTPUT_DIR [--share 0.5]
"""

import argparse
import json
from pathlib import Path

from peft.utils import SAFETENSORS_WEIGHTS_NAME
from safetensors.torch import load_file, save_file

from stanceosaurus_hf.hub.training_facts import RUN_FILE
from stanceosaurus_hf.pretrained.adapters import copy_adapter
from stanceosaurus_hf.pretrained.loading import locate_model
from stanceosaurus_hf.training.fitting import write_json


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run_dir", type=Path)
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("--share", type=float, default=0.5, help="of the run's own weights")
    args = parser.parse_args()
    record = json.loads((args.run_dir / RUN_FILE).read_bytes())
    folders = locate_model(record["recipe"]["model"]["start_from"]), args.run_dir
    start, end = (load_file(Path(folder, SAFETENSORS_WEIGHTS_NAME)) for folder in folders)
    copy_adapter(args.run_dir, args.output_dir)
    averaged = {name: start[name].lerp(weights, args.share) for name, weights in end.items()}
    save_file(averaged, args.output_dir / SAFETENSORS_WEIGHTS_NAME, metadata={"format": "pt"})
    # The run's scores are not those of these weights.
    write_json(args.output_dir / RUN_FILE, record | {"scores": {}, "share_in_average": args.share})


if __name__ == "__main__":
    main()
