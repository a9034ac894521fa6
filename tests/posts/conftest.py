import json

import pytest

from stanceosaurus_hf.notes import collecting
from stanceosaurus_hf.posts.files import PostFiles
from stanceosaurus_hf.posts.records import ReadOptions
from stanceosaurus_hf.posts.threads import with_threads


class Reading:
    """A file's posts as the commands see them. `reading["text"]` is one field of every post."""

    def __init__(self, path, columns=None, **options):
        files = PostFiles([path], ReadOptions(**options), columns or {}, needs_claims=False)
        with collecting() as notes:
            self.posts = with_threads(files)
        self.notes, self.read_as = "\n".join(notes.texts), "\n".join(notes.read_as)

    def __getitem__(self, field):
        return [post.fields[field] for post in self.posts]


@pytest.fixture
def read(tmp_path):
    """Reads a path, or a file of the given name and content. Anything but text and bytes is written as JSON."""

    def read(name, content=None, **options):
        if content is None:
            return Reading(name, **options)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Reading(tmp_path / name, **options)

    return read
