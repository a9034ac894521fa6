"""What a row holds inside its cells: the members of objects, and whole posts."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache

from .columns import find_roles, names_content
from .profiles import AUTHOR, cell_kind, name_words, owner_and_words
from .records import Row
from .values import list_in_cell, starts_a_list

_REPLIES = {
    "replies", "reply", "comments", "comment", "children", "answers", "responses", "reposts", "retweets", "quotes",
}  # fmt: skip
_POSTS = {"posts", "tweets", "messages", "thread", "videos"}
# Besides accounts and other posts, the objects that are opened where a CSV cell has them written out.
_PARTS = {"tweet", "metrics", "record", "reply", "statistics", "stats", "entities", "caption", "snippet", "peer"}
_PROFILE = {"name", "description", "bio", "location", "date", "time", "at", *AUTHOR}
_DEEPEST_MEMBER = 4
_SPREAD = re.compile(r"(.+?)[/.](\d+)[/.](.+)")  # as Apify spreads a list over columns: replies/0/text


def lists_replies(name: str) -> bool:
    return owner_and_words(name)[0] == "own" and not _REPLIES.isdisjoint(name_words(name))


@lru_cache(maxsize=256)
def _promising(names: tuple[str, ...]) -> tuple[list[str], list[str], list[re.Match[str]]]:
    """The columns whose cells may be an object or a list of posts written out, and those that spread such a list."""
    objects = [n for n in names if owner_and_words(n)[0] != "own" or not {*_PARTS, *AUTHOR}.isdisjoint(name_words(n))]
    spread = [found for name in names if (found := _SPREAD.fullmatch(name)) and lists_replies(found[1])]
    return objects, [name for name in names if lists_replies(name) or not _POSTS.isdisjoint(name_words(name))], spread


def flattened(row: Row) -> Row:
    """The row, and the members of its objects under names such as `author.username`."""
    for name in _promising(tuple(row))[0]:
        if isinstance(row[name], str) and row[name].startswith(("{'", '{"')) and not names_content(name):
            row = row | {name: _parsed(f"[{row[name]}]", [{}])[0]}
    if dict not in map(type, row.values()):
        return row
    members: Row = {}
    objects = [(name, value, 1) for name, value in row.items() if isinstance(value, dict)]
    for name, value, depth in objects:
        for key, item in value.items():
            members[f"{name}.{key}"] = item
            if depth < _DEEPEST_MEMBER and isinstance(item, dict):
                objects.append((f"{name}.{key}", item, depth + 1))
    return row | members | row


def _parsed(cell: str, otherwise: list[object]) -> list[object]:
    with suppress(ValueError):
        return list_in_cell(cell)
    return otherwise


def posts_inside(row: Row) -> list[tuple[str, list[Row], bool]]:
    """Each list of posts in a flattened row: its name, its posts, and whether they answer the row's own."""
    _, written, spread = _promising(tuple(row))
    if not (written or spread or list in map(type, row.values())):
        return []
    lists = {name: value for name, value in row.items() if isinstance(value, list)}
    lists |= {
        name: _parsed(row[name], []) for name in written if isinstance(row[name], str) and starts_a_list(row[name])
    }
    gathered: dict[tuple[str, str], Row] = defaultdict(dict)
    for column in spread:
        gathered[column[1], column[2]][column[3]] = row[column[0]]
    for (name, _), item in gathered.items():
        lists[name] = [*lists.get(name, ()), *[item] * any(item.values())]
    found = []
    for name, items in lists.items():
        if lists_replies(name) and any(isinstance(item, str) and cell_kind(item) == "prose" for item in items):
            items = [{"text": item} for item in items]
        items = [item.get("node", item) for item in items if isinstance(item, dict)]  # as Meta's APIs wrap them
        items = [item for item in items if isinstance(item, dict)]
        are_replies = lists_replies(name) or (not names_content(name) and any(name in item for item in items))
        if any(map(_has_words if are_replies else _is_post, items)):
            found.append((name, items, are_replies))
    return found


def _has_words(item: Row) -> bool:
    """A list of reposts may be one of accounts, whose descriptions are no posts."""
    names = (name for name, value in item.items() if isinstance(value, str) and cell_kind(value) == "prose")
    is_named = any(name_words(name)[-1:] in (("reply",), ("text",), ("content",)) for name in item)
    return is_named or "text" in find_roles(item) or any(not _PROFILE.intersection(name_words(name)) for name in names)


def _is_post(item: Row) -> bool:
    """A hashtag, a poll's option or a link has a text too, but no author or date."""
    roles = find_roles(item)
    if "text" in roles:
        return "author" in roles or "created_at" in roles
    return roles.keys() >= {"id", "author", "created_at"} and _has_words(item)
