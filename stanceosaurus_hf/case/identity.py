"""When two rows are the same post, and when two posts are copies.

Cases store these digests, so a change here needs a new format version.
"""

import hashlib
import json
import re

from ..posts.ids import thread_key
from ..posts.records import Row

_SHORTEST_UNIQUE_ID = 10
_ZEROED = re.compile(r"\d{15}0{3,}")  # a spreadsheet keeps 15 digits, so that several posts may share the id
_CIRCUMSTANCES = ("author", "created_at", "url", "parent_id")


def digest(*parts: object) -> bytes:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=16).digest()


def may_be_row_number(post_id: str) -> bool:
    """Such an id starts again in tomorrow's file."""
    return len(post_id) < _SHORTEST_UNIQUE_ID


def post_name(fields: Row) -> bytes:
    """Rows are one post if they have the same name, unless they name different platforms."""
    key, scope = thread_key(fields["id"]), fields["scope"]
    if key is None:
        return digest(fields["text"], fields["link_titles"], *(fields[name] for name in _CIRCUMSTANCES))
    short = may_be_row_number(key) and not scope
    if _ZEROED.fullmatch(key) or (short and not fields["platform"]):
        return digest(key, "text", fields["text"])
    if short and key.isdigit():
        return digest(key, "author", fields["author"])
    return digest(key, "scope", scope)


def is_bare(fields: Row) -> bool:
    """Whether the row has nothing but its words to be known by."""
    return not (thread_key(fields["id"]) or any(fields[name] for name in _CIRCUMSTANCES))


def content_digest(fields: Row) -> bytes:
    """The same for exact copies: "Not true!" is a copy only where it answers the same words."""
    return digest(fields["text"], fields["parent_text"], fields["link_titles"], fields.get("quoted_text", ""))
