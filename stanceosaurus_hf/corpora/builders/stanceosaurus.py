"""Stanceosaurus 1 and 2.0: reply trees of tweet ids, one file for each claim."""

import html
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...labels import STANCES
from ..files import find_all, read_json_records, reading
from ..rows import SPLIT_NAMES, Configs, Row, Splits, known_label, stance_row

LANGUAGES = {"english": "en", "hindi": "hi", "arabic": "ar", "russian": "ru", "spanish": "es"}
LABELS = {**{stance.capitalize(): stance for stance in STANCES}, "Dicussing": "discussing"}
LEANINGS = {"Supporting": "supporting", "Refuting": "refuting", "Other": "other", "": "other"}
SOURCE_SPELLINGS = {"eu_vs_disinfo": "euvsdisinfo", "chequeado": "Chequeado"}
HYDRATED_SUFFIX = "_added_back"
DELETED = "[DELETED]"


def read(root: Path) -> Configs:
    """One config for each language folder present."""
    configs: Configs = {}
    for config in LANGUAGES:
        folders = [root] if root.name == config else [path for path in find_all(root, config) if path.is_dir()]
        if len(folders) > 1:
            raise ValueError(f"The source holds both {folders[0]} and {folders[1]}; give a folder with one copy.")
        if folders:
            configs[config] = _read_language(folders[0], config)
    if not configs:
        raise ValueError(
            f"The source holds no folder named {', '.join(LANGUAGES)}; give the makers' archive or its folder."
        )
    return configs


def _read_language(folder: Path, config: str) -> Splits:
    folders = {split: folder / name for name, split in SPLIT_NAMES.items()} if config == "english" else {"test": folder}
    return {
        split: [row for path in _claim_files(split_folder) for row in _read_claim(path, config)]
        for split, split_folder in folders.items()
    }


def _claim_files(folder: Path) -> list[Path]:
    """The makers' script leaves each hydrated file beside its original; read it in the original's place."""
    by_original = {}
    for path in find_all(folder, "*.json"):
        original = path.with_stem(path.stem.removesuffix(HYDRATED_SUFFIX))
        if path != original or original not in by_original:
            by_original[original] = path
    return [by_original[original] for original in sorted(by_original)]


def _read_claim(path: Path, config: str) -> Iterator[Row]:
    for place, thread in read_json_records(path):
        with reading(place):
            for tweet, parent, depth in walk(thread["root_tweet"]):
                yield stance_row(
                    id=str(tweet["id"]),
                    claim=thread["claim"],
                    text=tweet_text(tweet),
                    parent_text=tweet_text(parent) if parent else "",
                    domain="stanceosaurus",
                    claim_id=str(thread["id"]),
                    language=LANGUAGES[config],
                    **_annotation(tweet, config, f"{place}, tweet {tweet['id']}"),
                    parent_id=str(parent["id"]) if parent else None,
                    depth=depth,
                    is_reply=parent is not None,
                    source=SOURCE_SPELLINGS.get(thread["source"], thread["source"]),
                    platform="twitter",
                    region=None,
                )


def _annotation(tweet: dict[str, Any], config: str, place: str) -> Row:
    if config == "hindi":
        # Hindi's columns are shifted: `stance` holds the link title, `leaning` the label, and the leaning is lost.
        original, title = tweet["leaning"], tweet["stance"].strip()
        label = known_label(original.strip(), LABELS, place)
        return {"label": label, "original_label": original, "leaning": None, "link_titles": [title] if title else []}
    original = tweet["stance"]
    label = known_label(original.strip(), LABELS, place)
    leaning = known_label(tweet["leaning"] or "", LEANINGS, f"{place}, leaning")
    return {"label": label, "original_label": original, "leaning": leaning if label == "discussing" else None}


def walk(
    tweet: dict[str, Any], parent: dict[str, Any] | None = None, depth: int = 0
) -> Iterator[tuple[dict[str, Any], dict[str, Any] | None, int]]:
    """Each tweet of a tree with its parent and its depth, parents first."""
    yield tweet, parent, depth
    for child in tweet["children"] or []:
        yield from walk(child, tweet, depth + 1)


def tweet_text(tweet: dict[str, Any]) -> str:
    """Empty for a tweet that is gone."""
    text = (tweet["text"] or "").strip()
    return "" if text == DELETED else html.unescape(text)
