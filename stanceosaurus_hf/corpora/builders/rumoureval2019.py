"""RumourEval-2019, subtask A: Twitter and Reddit threads under a rumour."""

import html
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..files import find_all, find_one, read_json, reading
from ..rows import Configs, Row, Splits, known_label, stance_row
from ..source import extract

LABELS = {"support": "supporting", "deny": "refuting", "query": "querying", "comment": "discussing"}
KEY_FILES = {"train": "train-key.json", "validation": "dev-key.json", "test": "final-eval-key.json"}
DATA_FOLDERS = ("rumoureval-2019-training-data", "rumoureval-2019-test-data")


def read(root: Path) -> Configs:
    with tempfile.TemporaryDirectory() as scratch:
        training, test = (_data_folder(root, name, Path(scratch)) for name in DATA_FOLDERS)
        posts: dict[str, Row | None] = {}
        for structure in find_all(training, "structure.json") + find_all(test, "structure.json"):
            posts.update(_read_thread(structure.parent))
        splits: Splits = {}
        for split, name in KEY_FILES.items():
            splits[split] = list(_labelled(find_one(root if split == "test" else training, name), posts))
    return {"default": splits}


def _data_folder(root: Path, name: str, scratch: Path) -> Path:
    """The makers ship each data folder as a zip inside their archive."""
    unpacked = find_all(root, name)
    if unpacked:
        return unpacked[0]
    extract(find_one(root, f"{name}.zip"), scratch / name)
    return scratch / name


def _labelled(key_file: Path, posts: dict[str, Row | None]) -> Iterator[Row]:
    with reading(key_file):
        labels = read_json(key_file)["subtaskaenglish"]
    for post_id, original in labels.items():
        place = f"{key_file}, post {post_id}"
        label = known_label(original, LABELS, place)
        if post_id not in posts:
            raise ValueError(f"{place}: no thread holds this post; use a complete copy of the corpus.")
        post = posts[post_id]
        if post is not None:
            yield stance_row(
                id=post_id, domain="rumoureval2019", label=label, language="en", original_label=original, **post
            )


def _read_thread(folder: Path) -> dict[str, Row | None]:
    """Each post's columns by its id; None for Reddit's "load more" stubs, which are labelled but are not posts."""
    source_file = folder / "source-tweet" / f"{folder.name}.json"
    with reading(source_file):
        source = read_json(source_file)
        platform = "reddit" if "data" in source else "twitter"
        claim, source_text = _claim_and_text(source, platform)
    texts: dict[str, str | None] = {folder.name: source_text}
    for path in find_all(folder / "replies", "*.json"):
        with reading(path):
            texts[path.stem] = _reply_text(read_json(path), platform)

    posts: dict[str, Row | None] = {post_id: None for post_id, text in texts.items() if text is None}
    with reading(folder / "structure.json"):
        places = list(_walk(read_json(folder / "structure.json"), None, 0))
    for post_id, parent_id, depth in places:
        if texts.get(post_id) is not None:  # The tree also names posts that have no file.
            posts[post_id] = {
                "claim": claim,
                "text": texts[post_id],
                "parent_text": texts.get(parent_id or "") or "",
                "claim_id": folder.name,
                "parent_id": parent_id,
                "depth": depth,
                "is_reply": post_id != folder.name,
                "platform": platform,
            }
    return posts


def _claim_and_text(source: dict[str, Any], platform: str) -> tuple[str, str]:
    if platform == "twitter":
        text = html.unescape(source["text"])
        return text, text
    submission = source["data"]["children"][0]["data"]
    title, body = html.unescape(submission["title"]), html.unescape(submission.get("selftext", ""))
    return title, f"{title}\n\n{body}" if body else title


def _reply_text(reply: dict[str, Any], platform: str) -> str | None:
    if reply.get("kind") == "more":
        return None
    return html.unescape(reply["text"] if platform == "twitter" else reply["data"]["body"])


def _walk(tree: dict[str, Any], parent_id: str | None, depth: int) -> Iterator[tuple[str, str | None, int]]:
    for post_id, replies in tree.items():
        yield post_id, parent_id, depth
        yield from _walk(replies or {}, post_id, depth + 1)  # A leaf is written as [].
