"""What a row holds inside its cells: the members of objects, and whole replies."""

from contextlib import suppress

from .columns import find_roles
from .records import Row
from .values import list_in_cell

REPLY_LISTS = ("replies", "comments", "children")
# The objects that hold part of a post. They are opened at any depth, and where a CSV cell has them written out.
_PARTS = {
    "user", "author", "account", "extended_tweet", "note_tweet", "retweeted_status", "public_metrics", "reblog",
    "record", "reply", "parent", "statistics", "actual", "entities", "from_id",
}  # fmt: skip


def flattened(row: Row) -> Row:
    """The row, and the members of its objects under names such as `author.username`."""
    for name in _PARTS.intersection(row):
        if isinstance(row[name], str) and row[name].startswith("{"):
            row = row | {name: _object(row[name])}
    members: Row = {}
    objects = [(name, value) for name, value in row.items() if isinstance(value, dict)]
    for name, value in objects:
        for key, item in value.items():
            members[f"{name}.{key}"] = item
            if key in _PARTS and isinstance(item, dict):
                objects.append((f"{name}.{key}", item))
    return members | row if members else row


def _object(cell: str) -> object:
    with suppress(ValueError):
        return list_in_cell(f"[{cell}]")[0]
    return {} if cell.startswith(("{'", '{"')) else cell


def replies_inside(row: Row) -> list[Row]:
    """The posts that a JSON row lists as its replies. Results files have those as rows of their own already."""
    if "needs_review" in row or row.keys().isdisjoint(REPLY_LISTS):
        return []
    lists = [row[name] for name in REPLY_LISTS if name in row]
    lists = [items.get("data") if isinstance(items, dict) else items for items in lists]  # as Meta's APIs wrap them
    replies = (item for items in lists if isinstance(items, list) for item in items if isinstance(item, dict))
    return [reply for reply in replies if "text" in find_roles(reply)]
