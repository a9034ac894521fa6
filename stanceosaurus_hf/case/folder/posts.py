"""A case's posts as they are stored."""

from collections.abc import Iterator

from ...posts.fields import post_fields
from ...posts.ids import thread_key
from ...posts.privacy import CONTEXT_SIGNED_IN_ONLY, SIGNED_IN_ONLY
from ...posts.records import Post, with_warnings
from ...posts.values import plain_value
from ..identity import digest
from .files import Folder
from .json_cells import from_json, to_json

_BLANK = post_fields({})

_SELECT = f"""
SELECT posts.number, body.text, body.json, parent.text, instr(parent.json, '{SIGNED_IN_ONLY}')
FROM posts CROSS JOIN bodies AS body USING (number)
LEFT JOIN bodies AS parent ON parent.number = posts.parent WHERE {{}} ORDER BY posts.number
"""


def to_body(post: Post) -> tuple[str, str]:
    """The cells `text` and `json`."""
    fields = {name: value for name, value in post.fields.items() if name != "text" and value != _BLANK.get(name)}
    body = [post.values, fields, plain_value(post.source), *filter(None, [post.problem])]
    return post.fields["text"], to_json(body)


def from_body(text: str, body: str, parent_text: str | None = None, parent_is_private: bool = False) -> Post:
    values, fields, source, *problem = from_json(body)
    fields = {**_BLANK, "link_titles": [], "text": text, "parent_text": parent_text or "", **fields}
    if parent_is_private:
        fields["warning"] = with_warnings(fields["warning"], CONTEXT_SIGNED_IN_ONLY)
    return Post(values, fields, source, *problem)


def post_as_given(folder: Folder, number: int) -> Post:
    """With no `parent_text` but its file's."""
    return from_body(*folder.database.execute("SELECT text, json FROM bodies WHERE number = ?", (number,)).fetchone())


def stored_posts(folder: Folder, condition: str = "1", *parameters: object) -> Iterator[tuple[int, Post]]:
    """The posts with their numbers, in order of arrival, and with `parent_text` filled in from the thread."""
    for number, *parts in folder.database.execute(_SELECT.format(condition), parameters):
        yield number, from_body(*parts)


def stored_post(folder: Folder, number: int) -> Post:
    return next(stored_posts(folder, "posts.number = ?", number))[1]


def shown_id(folder: Folder, number: int, post: Post) -> str:
    return post.fields["id"] or (str(number) if folder.is_temporary else f"post-{number}")


def posts_with_id(folder: Folder, post_id: str) -> list[tuple[int, Post]]:
    """`post-N` names any post by its number, as `shown_id` does for one without an id."""
    found = list(stored_posts(folder, "posts.key = ?", thread_key(post_id)))
    if not found and post_id.startswith("post-"):
        found = list(stored_posts(folder, "posts.number = ?", post_id.removeprefix("post-")))
    return found


def words_digest(text: str) -> bytes:
    """Finds a post by its text, though a spreadsheet has changed its line ends."""
    return digest(*text.split())
