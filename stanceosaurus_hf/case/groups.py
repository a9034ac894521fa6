"""The groups among a case's unmatched posts, which its folder keeps for the next report."""

from contextlib import suppress

import msgspec

from .. import __version__
from ..discovery.grouping import Grouping
from ..discovery.unmatched import UnmatchedPosts
from ..posts.records import Row
from ..posts.writers import replacing
from ..progress import Progress
from .folder.files import CACHE_FOLDER, VECTORS_FILE, Folder


def unmatched_groups(folder: Folder, unmatched: UnmatchedPosts, device: str | None, progress: Progress) -> list[Row]:
    file, grouping = folder.path / CACHE_FOLDER / "groups.json", Grouping()
    with suppress(FileNotFoundError, KeyError, msgspec.DecodeError):  # none yet, another release's, or damaged
        grouping = msgspec.json.decode(file.read_bytes(), type=dict[str, Grouping])[__version__]
    groups = unmatched.groups(device, folder.path / VECTORS_FILE, progress, grouping)
    if grouping.searched and not folder.is_temporary:
        with replacing(file) as draft:
            draft.write_bytes(msgspec.json.encode({__version__: grouping}))
    return groups
