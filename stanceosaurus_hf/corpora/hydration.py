"""Stanceosaurus is published without its tweets: list their ids, put their text back, take it out again."""

from collections.abc import Sequence
from pathlib import Path

from .rows import Configs, all_rows
from .tweets import Tweet, read_tweets

# The makers gave this id to several different tweets, so it can be neither fetched nor joined on.
PLACEHOLDER_ID = "0"


def missing_ids(configs: Configs) -> list[str]:
    """The ids of the tweets still without text, each once."""
    return list(
        dict.fromkeys(row["id"] for row in all_rows(configs) if not row["text"] and row["id"] != PLACEHOLDER_ID)
    )


def hydrate(configs: Configs, paths: Sequence[Path]) -> None:
    """Fill the empty `text`, `parent_text` and `link_titles`. The first file to hold a value wins."""
    wanted = {row["id"] for row in all_rows(configs)} - {PLACEHOLDER_ID}
    texts: dict[str, str] = {}
    titles: dict[str, list[str]] = {}
    for path in paths:
        for tweet in _wanted_tweets(path, wanted):
            texts.setdefault(tweet.id, tweet.text)
            if tweet.link_titles:
                titles.setdefault(tweet.id, tweet.link_titles)
    for row in all_rows(configs):
        row["text"] = row["text"] or texts.get(row["id"], "")
        row["parent_text"] = row["parent_text"] or texts.get(row["parent_id"], "")
        row["link_titles"] = row["link_titles"] or titles.get(row["id"], [])


def _wanted_tweets(path: Path, wanted: set[str]) -> list[Tweet]:
    tweets = [tweet for tweet in read_tweets(path) if tweet.id in wanted and tweet.text]
    if not tweets:
        raise ValueError(
            f"{path} holds the text of no tweet in the corpus; hydrate the list that --ids writes, "
            "and keep the ids as text, since spreadsheets round them."
        )
    return tweets


def remove_text(configs: Configs) -> None:
    """Link titles go too: the title of a link to a tweet quotes that tweet."""
    for row in all_rows(configs):
        row.update(text="", parent_text="", link_titles=[])


def remove_quoted_tweets(configs: Configs) -> None:
    """Some of the public Hindi link titles quote a tweet, which a copy said to hold no tweet text must not."""
    for row in all_rows(configs):
        row["link_titles"] = [title for title in row["link_titles"] if "Twitter" not in title]
