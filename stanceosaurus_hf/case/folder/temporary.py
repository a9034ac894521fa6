"""A case that is thrown away. It keeps every row of its input apart, so that the results can repeat them all."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from ...posts.ids import platforms_agree
from ...posts.records import Post
from ...progress import Progress, reporting
from ..identity import is_bare
from .adding import Addition
from .claims import active_claims
from .database import Folder, changing, unnamed
from .posts import stored_post, stored_posts
from .threads import gather_threads

_ALL_BUT_THE_WORK = (
    "settings", "additions", "posts", "bodies", "unpaired", "claims", "wordings", "own_claims", "pairs", "released",
    "sqlite_sequence",
)  # fmt: skip
_NAMESAKES = """
SELECT name, number, platform, claim FROM posts LEFT JOIN own_claims ON post = number
WHERE name IN (SELECT name FROM posts GROUP BY name HAVING count(*) > 1) ORDER BY name, number DESC
"""


def temporary_case(result: Path | None = None) -> AbstractContextManager[Folder]:
    """With a `result`, it lies beside that file, and if the block fails the next one finds its scores and matches."""
    return unnamed() if result is None else _resumable(result)


@contextmanager
def _resumable(result: Path) -> Iterator[Folder]:
    path, keep = result.with_name(f".{result.name}.progress"), True

    def refuse() -> None:
        raise OSError(f"another run is writing {result}; wait for it, or choose another name")

    try:
        with changing(path, refuse, is_temporary=True) as folder:
            _keep_only_the_work(folder)  # after a kill
            try:
                yield folder
                keep = False
            finally:
                keep = keep and bool(folder.value("SELECT 1 FROM scores UNION ALL SELECT 1 FROM matches"))
                if keep:
                    _keep_only_the_work(folder)
    finally:
        if not keep:
            shutil.rmtree(path, ignore_errors=True)


def _keep_only_the_work(folder: Folder) -> None:
    """Scores and matches, which hold none of the posts' words."""
    with folder.database:
        for table in _ALL_BUT_THE_WORK:
            folder.database.execute(f"DELETE FROM {table}")


def threaded_posts(posts: Iterable[Post], progress: Progress) -> Iterator[Post]:
    """Files of any size, with a reply's missing `parent_text` and `claim` filled in from its thread."""
    with temporary_case() as folder:
        Addition(folder).add_posts(reporting(posts, "Reading", None, progress), with_own_claims=True)
        gather_threads(folder)
        claims = {stored.number: stored.claim.text for stored in active_claims(folder)}
        for number, post in stored_posts(folder):
            post.fields["claim"] = claims.get(own_claim_of(folder, number), "")
            yield post


def own_claim_of(folder: Folder, post: int) -> int:
    return folder.value("SELECT claim FROM own_claims WHERE post = ?", post)


def repeated_rows(folder: Folder) -> dict[int, int]:
    """By row that comes again under the same claim, the last one, which counts as it has the newest likes and shares.

    Within one file, rows that have nothing but the same words may well be different people's, and all count.
    """
    repeats = {}
    for _, namesakes in groupby(folder.database.execute(_NAMESAKES) if folder.is_temporary else (), key=itemgetter(0)):
        in_file: Counter[tuple[int, str]] = Counter()
        counted: dict[tuple[int, int], list[tuple[int, str]]] = defaultdict(list)
        for _, number, platform, claim in namesakes:
            if (post := stored_post(folder, number)).problem:
                continue
            in_file[claim, post.source] += 1
            later = counted[claim, in_file[claim, post.source] if is_bare(post.fields) else 1]
            if last := next((other for other, its in later if platforms_agree(platform, its)), None):
                repeats[number] = last
            else:
                later.append((number, platform))
    return repeats
