"""`corpus.json`, which marks a folder as a built corpus and says whether it may be passed on."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

MANIFEST_NAME = "corpus.json"
FORMAT = "stanceosaurus-corpus/1"


@dataclass(frozen=True)
class Manifest:
    name: str  # For `catalogue.load_corpus`.
    licence: str | None
    holds_tweet_text: bool
    files: dict[str, dict[str, str]]  # Config, then split, to a Parquet file's path inside the folder.

    def write(self, folder: Path) -> None:
        content = json.dumps({"format": FORMAT, **asdict(self)}, indent=2)
        (folder / MANIFEST_NAME).write_text(content + "\n", encoding="utf-8")

    def paths(self) -> list[str]:
        """Every file that the build wrote."""
        return ["README.md", MANIFEST_NAME, *(path for splits in self.files.values() for path in splits.values())]


def read_manifest(folder: str | Path) -> Manifest:
    """Which corpus a built folder is, and whether it holds tweet text or has a stated licence."""
    path = Path(folder) / MANIFEST_NAME
    try:
        content = json.loads(path.read_bytes())
        if content["format"] != FORMAT:
            raise ValueError(f"format {content['format']!r}")
        return Manifest(**{field.name: content[field.name] for field in fields(Manifest)})
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(
            f"{folder} is not a built corpus (no readable {MANIFEST_NAME}); make one with `stanceosaurus dataset`."
        ) from error
