"""Makes a finished run one of the bundled models.

python recipes/bundle.py RUN_DIR NAME && python -m stanceosaurus_hf.hub.bundled_cards
"""

import argparse
import json
import shutil
from pathlib import Path

from stanceosaurus_hf.loading import BUNDLED
from stanceosaurus_hf.training.run import RUN_FILE

# The code and the card come from the package, and predictions hold corpus text.
KEPT = ("*config.json", "*.safetensors", "tokenizer.json")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run_dir", type=Path)
    parser.add_argument("name", choices=["stance", "stance-multilingual", "veracity"])
    args = parser.parse_args()
    record = json.loads((args.run_dir / RUN_FILE).read_bytes())
    record["recipe"] |= {"data_dir": "data", "output_dir": f"runs/{args.name}"}

    folder = BUNDLED / args.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for path in (path for pattern in KEPT for path in args.run_dir.glob(pattern)):
        shutil.copyfile(path, folder / path.name)
    (folder / RUN_FILE).write_text(json.dumps(record, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
