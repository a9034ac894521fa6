"""A user's labelled posts, or a corrected results file, as stance rows."""

from pathlib import Path

from ..labels import canonical_label
from ..notes import note, note_reading
from .corrections import TrueLabels
from .fields import missing_column
from .records import Post, ReadOptions, Row
from .source import PostFile
from .threads import with_threads


def read_labelled(path: str | Path) -> list[Row]:
    """Read `id, claim, text, parent_text, link_titles, domain, label`, keeping the file's other columns.

    The label is the `label` column, or `stance` in a file without one; a correction beats both.
    Rows without a text, a claim or a label are left out, and counted in a warning.
    """
    return labelled_rows(*read_whole(path))


def labelled_rows(file: PostFile, posts: list[Post]) -> list[Row]:
    path = file.name
    if not posts:
        raise ValueError(f"{path} has no rows; give a table with claim, text and label columns")
    rows = [post.values for post in posts]
    truth = TrueLabels(rows)
    label_column = truth.column
    for role in ("text", "claim", "label"):
        if not (label_column if role == "label" else role in file.role_columns):
            raise ValueError(f"{path} {missing_column(role, file.columns, f'name one of them {role!r}')}")
    note_reading(file.read_as(label=label_column))

    labelled = []
    for number, post in enumerate(posts, 1):
        row, fields = post.values, post.fields
        label = truth.of(row)
        if not (label and fields["claim"]) or post.is_empty:
            continue
        shaped = {
            "id": fields["id"] or str(number),
            **{name: fields[name] for name in ("claim", "text", "parent_text", "link_titles")},
            "domain": fields["domain"] or None,
            "label": canonical_label(label),
        }
        labelled.append(
            shaped | {name: value for name, value in row.items() if name not in shaped} | truth.leaning(row)
        )
    if not labelled:
        raise ValueError(f"{path} has no row with a claim, a text and a label; fill in {label_column!r}")
    if left_out := len(rows) - len(labelled):
        note(f"{path}: left out {left_out} of {len(rows)} rows, which lack a claim, a text or a label")
    return labelled


def read_whole(path: str | Path) -> tuple[PostFile, list[Post]]:
    """A file's posts as `classify` sees them, except that an unreadable row is an error."""
    file = PostFile(path, ReadOptions(), {})
    posts = with_threads(file)
    for post in posts:
        if post.problem:
            raise ValueError(f"{file.name}, {post.problem}; correct or remove that row")
    return file, posts
