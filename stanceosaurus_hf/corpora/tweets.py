"""Tweets' text and link titles by id, from whatever a user hydrated them with."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm.auto import tqdm

from ..notes import note
from ..posts.columns import find_roles
from ..posts.tables import read_records
from ..posts.values import as_text, as_text_list
from .builders.stanceosaurus import DELETED, tweet_text, walk
from .files import find_all, read_json_records, reading
from .source import extract

ARCHIVE_ENDINGS = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


@dataclass(frozen=True)
class Tweet:
    id: str
    text: str  # Empty for a tweet that is gone.
    link_titles: list[str]


def read_tweets(path: Path) -> Iterator[Tweet]:
    """Read twarc2's output, an id-and-text table, the makers' hydrated trees, or a folder or archive of JSON."""
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist; give --tweets a file or folder of hydrated tweets.")
    if path.is_dir():
        for file in find_all(path, "*.json") + find_all(path, "*.jsonl"):
            yield from read_tweets(file)
    elif path.name.lower().endswith(ARCHIVE_ENDINGS):
        with tempfile.TemporaryDirectory() as scratch:
            extract(path, Path(scratch))
            yield from read_tweets(Path(scratch))
    elif _holds_trees(path):
        yield from _tree_tweets(path)
    else:
        yield from _table_tweets(path)


def _holds_trees(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"root_tweet":' in file.read(65536)


def _tree_tweets(path: Path) -> Iterator[Tweet]:
    for place, thread in read_json_records(path):
        with reading(place):
            for tweet, _, _ in walk(thread["root_tweet"]):
                yield Tweet(str(tweet["id"]), tweet_text(tweet), [])


def _table_tweets(path: Path) -> Iterator[Tweet]:
    skipped = []
    for record in tqdm(read_records(path), desc=path.name, unit=" tweets", leave=False, delay=1, disable=None):
        if record.problem:  # twarc2 writes the API's errors about deleted tweets among the tweets.
            skipped.append(record)
        elif record.values:
            columns = find_roles(record.values)
            if "id" not in columns or "text" not in columns:
                raise ValueError(
                    f"{path}, {record.place}: no id and text; give twarc2's output, or a table of the two."
                )
            tweet_id, text = (as_text(record.values[columns[role]]).strip() for role in ("id", "text"))
            if not tweet_id.isdecimal():
                raise ValueError(
                    f"{path}, {record.place}: {tweet_id!r} is no tweet id; "
                    "spreadsheets round ids, so export them as text."
                )
            titles = as_text_list(record.values[columns["link_titles"]]) if "link_titles" in columns else []
            yield Tweet(tweet_id, "" if text == DELETED else text, titles)
    if skipped:
        first = skipped[0]
        note(f"{path}: rows skipped: {len(skipped)} (the first is {first.place}: {first.problem})")
