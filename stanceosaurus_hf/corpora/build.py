"""From the makers' files to a dataset repo."""

import tempfile
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from .catalogue import Corpus, load_corpus
from .hydration import hydrate, missing_ids, remove_quoted_tweets, remove_text
from .manifest import MANIFEST_NAME, read_manifest
from .regions import mark_regions, model_labelled_regions
from .repo import check_replaceable, read_repo, write_repo
from .rows import Configs, all_rows, features_of
from .source import source_folder


def build_corpus(
    name: str,
    source: Path | None,
    output: Path,
    *,
    tweets: Sequence[Path] = (),
    regions: Path | None = None,
    ids: Path | None = None,
    without_text: bool = False,
) -> Configs:
    """Build the corpus `name` in `output` and return its rows.

    `source` is the makers' archive or folder, an earlier build, or None to download the makers' copy. The keyword
    arguments are for Stanceosaurus: `tweets` are files to take text from, `regions` replaces the model-labelled
    regions, `ids` receives the ids still without text, and `without_text` writes the ids-only form.
    """
    corpus = load_corpus(name)
    if name != "stanceosaurus" and (tweets or regions or ids or without_text):
        raise ValueError(f"--tweets, --regions, --ids and --without-text are for stanceosaurus; build {name} without.")
    if tweets and without_text:
        raise ValueError("--tweets adds the text that --without-text removes; give one of them.")
    check_replaceable(output, name)
    if ids is not None:
        _check_id_file(ids, output)

    builder = import_module(f".builders.{name.replace('-', '_')}", __package__)
    configs = _read(corpus, source, builder.read)
    if name == "stanceosaurus":
        _complete_stanceosaurus(configs, tweets, regions, without_text)
    features = getattr(builder, "FEATURES", None) or features_of(next(all_rows(configs)))
    write_repo(corpus, configs, features, output)
    if ids is not None:
        ids.parent.mkdir(parents=True, exist_ok=True)
        ids.write_text("".join(f"{tweet_id}\n" for tweet_id in missing_ids(configs)), encoding="ascii")
    return configs


def write_ids_only(folder: str | Path, output: str | Path) -> None:
    """Copy a built Stanceosaurus folder, hydrated or not, without its text, parent text and link titles."""
    name = read_manifest(folder).name
    if name != "stanceosaurus":
        raise ValueError(f"{folder} holds {name}, and only stanceosaurus has an ids-only form.")
    build_corpus(name, Path(folder), Path(output), without_text=True)


def _check_id_file(ids: Path, output: Path) -> None:
    if ids.resolve().is_relative_to(output.resolve()):
        raise ValueError(f"{ids} is inside {output}, which each build replaces; give --ids a path outside it.")
    if ids.exists() and not all(line.isdigit() for line in ids.read_bytes().split()):
        raise ValueError(f"{ids} exists and is not an id list; --ids names the file to write, so give a new path.")


def _read(corpus: Corpus, source: Path | None, read: Callable[[Path], Configs]) -> Configs:
    # Check-COVID has a file of its own with the manifest's name.
    if source is not None and (source / MANIFEST_NAME).is_file() and any(source.glob("*/*.parquet")):
        built = read_manifest(source).name
        if built != corpus.name:
            raise ValueError(f"{source} holds {built}, not {corpus.name}; give the files from {corpus.homepage}.")
        return read_repo(source)
    with tempfile.TemporaryDirectory() as scratch:
        root = source_folder(corpus, source, Path(scratch))
        try:
            configs = read(root)
        except ValueError as error:
            # Name a file by its place in the archive: the unpacked copy is gone by the time the message is read.
            raise ValueError(str(error).replace(str(root), str(source or corpus.download_url))) from error
    for config, splits in configs.items():
        for split, rows in splits.items():
            if not rows:
                raise ValueError(f"The source has no rows for {config}/{split}; use a complete copy of {corpus.name}.")
    return configs


def _complete_stanceosaurus(configs: Configs, tweets: Sequence[Path], regions: Path | None, without_text: bool) -> None:
    english = configs.get("english", {})
    if regions is not None:
        mark_regions(english, regions, require_all=True)
    elif not any(row["region"] for rows in english.values() for row in rows):  # An earlier build keeps its regions.
        mark_regions(english, model_labelled_regions(), require_all=False)
    hydrate(configs, tweets)
    if without_text:
        remove_text(configs)
    elif not any(row["text"] for row in all_rows(configs)):
        remove_quoted_tweets(configs)
