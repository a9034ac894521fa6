"""Which claims each post is classified against."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ..inference.retrieval.embedder import bare_text
from ..inference.retrieval.hybrid import HybridIndex
from ..inference.retrieval.matching import ClaimMatcher, Matching, text_to_match
from ..inference.retrieval.vector_cache import drop_vectors
from ..posts.records import Post
from ..posts.threads import pass_down
from ..progress import Progress, reporting
from .folder.claims import EVERY, StoredClaim
from .folder.files import Folder
from .folder.json_cells import from_json, question_json, to_json
from .folder.posts import stored_posts
from .folder.threads import Ancestry
from .identity import content_digest, digest
from .workers import Predict, Workers, run_tasks

MAX_INHERITED = 10  # keeps the cost of a reply bounded, however deep its thread

Candidates = dict[int, float | None]  # by claim's number its similarity, or None where it was not matched

_PAIRS_AT_A_TIME = 200
_IN_THREADS, _PAIRED = "posts.number IN threads", "posts.number NOT IN unpaired"
_SAVE_PAIR = """
INSERT INTO pairs (post, claim, similarity, addition, content, key, question) VALUES (?, ?, ?, ?, ?, ?, ?)
ON CONFLICT DO UPDATE SET
    similarity = coalesce(excluded.similarity, similarity), content = excluded.content, key = excluded.key,
    score = iif(key = excluded.key, score, NULL),
    question = iif(key = excluded.key AND score IS NOT NULL, NULL, excluded.question)
"""
_UNMATCHED = """
SELECT key, question FROM to_match WHERE rowid IN (SELECT min(rowid) FROM to_match GROUP BY key)
AND key NOT IN (SELECT key FROM matches)
"""
_ITS_CLAIMS = """
SELECT (SELECT group_concat(claim) FROM (
    SELECT claim FROM pairs WHERE post = number UNION ALL SELECT claim FROM own_claims WHERE post = number
    UNION ALL SELECT claim FROM lots WHERE post = number
)) FROM posts WHERE {} ORDER BY number
"""
_NEAR = "INSERT OR IGNORE INTO unpaired SELECT post FROM to_match JOIN matches USING (key) WHERE json = 'true'"


def forget_posts(post_cache: Path, posts: Iterable[Post]) -> None:
    drop_vectors(post_cache, (bare_text(text_to_match(post.fields)) for post in posts))


def pair_threads(
    folder: Folder, claims: Sequence[StoredClaim], matches: Callable[[int], Candidates], progress: Progress
) -> None:
    """Pairs the posts of the table `threads`, or all if that is due. A pair stays, since it may have a review."""
    chosen = "1" if folder.setting("all_unpaired") else _IN_THREADS
    addition = folder.value("SELECT max(number) FROM additions")
    texts = {stored.number: stored.claim.text for stored in claims}
    every = [stored.number for stored in claims if stored.scope == EVERY]
    posts = zip(stored_posts(folder, chosen), folder.database.execute(_ITS_CLAIMS.format(chosen)), strict=True)

    def pairs() -> Iterator[tuple]:
        ancestry = Ancestry(folder)
        for (number, post), [its] in reporting(posts, "Pairing", None, progress):
            if post.problem or post.is_empty:
                continue
            fields, wanted = post.fields, [*every, *filter(texts.__contains__, map(int, its.split(",") if its else ()))]
            question = {name: fields[name] for name in ("text", "parent_text", "link_titles")}
            question |= {name: fields[name] for name in ("domain", "quoted_text") if fields.get(name)}
            question |= ancestry.of(number, fields) if fields["parent_text"] else {}
            content = "" if folder.is_temporary else content_digest(question)  # for reviews
            for claim, similarity in (dict.fromkeys(wanted) | matches(number)).items():
                text = question_json(question | {"claim": texts[claim]})
                yield number, claim, similarity, addition, content, digest(text), text

    unsaved = pairs()
    while batch := list(islice(unsaved, _PAIRS_AT_A_TIME)):
        folder.database.executemany(_SAVE_PAIR, batch)


@dataclass(frozen=True)
class Matcher:
    """Compares a case's posts with `claims`. `post_cache` names a file for the posts' vectors."""

    folder: Folder
    claims: Sequence[StoredClaim]
    device: str | None
    post_cache: Path | None
    workers: Workers
    progress: Progress

    def run(self, posts: str, load: Callable[..., Predict], *options: object) -> None:
        """Fills the tables `to_match` and `matches`, for the posts that meet a condition."""
        database, texts = self.folder.database, [stored.claim.text for stored in self.claims]
        matching = Matching(**self.folder.setting("matching", {}))
        database.execute("DROP TABLE IF EXISTS temp.to_match")
        database.execute("CREATE TEMP TABLE to_match (post, is_parent, key, question, PRIMARY KEY (post, is_parent))")
        rule = digest(astuple(matching), texts, *options).hex()
        database.executemany("INSERT INTO to_match VALUES (?, ?, ?, ?)", _texts_to_match(self.folder, posts, rule))

        def save(key: bytes, found: object) -> None:
            database.execute("INSERT INTO matches VALUES (?, ?)", (key, to_json(found)))

        loading = partial(load, texts, matching, self.device, self.post_cache, *options)
        run_tasks(database, _UNMATCHED, partial(self.workers, loading), save, "Matching", self.progress)


def find_posts_of_new_claims(matcher: Matcher) -> None:
    """Marks as unpaired the posts that are near a new claim. Only they can gain one, so only they are matched again."""
    folder = matcher.folder
    new = {number for [number] in folder.database.execute("SELECT claim FROM claims_to_match")}
    places = [place for place, stored in enumerate(matcher.claims) if stored.number in new]
    if places and folder.value(f"SELECT 1 FROM posts WHERE {_PAIRED}"):
        matcher.run(_PAIRED, _load_nearness, places)
        folder.database.execute(_NEAR)
    folder.database.execute("DELETE FROM claims_to_match")


def match_threads(matcher: Matcher) -> Callable[[int], Candidates]:
    """By post of the table `threads`, its own matches and then those of the posts above it, from the top down."""
    folder, claims = matcher.folder, matcher.claims
    if not (claims and folder.value("SELECT 1 FROM threads")):
        return lambda post: {}
    matcher.run(_IN_THREADS, _load_matcher)
    replies = f"SELECT number, parent FROM posts WHERE {_IN_THREADS} AND parent IS NOT NULL"
    parents = dict(folder.database.execute(replies))

    def matched(post: int, is_parent: bool) -> Candidates:
        query = "SELECT json FROM to_match JOIN matches USING (key) WHERE post = ? AND is_parent = ?"
        return {claims[index].number: near for index, near in from_json(folder.value(query, post, is_parent) or "[]")}

    passed_on: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for post in set(parents.values()):
        own, above = tuple(matched(post, False)), tuple(matched(post, True))
        passed_on[post] = _joined(above, own) if above else own
    pass_down(parents, passed_on, _joined)

    def candidates(post: int) -> Candidates:
        own, inherited = matched(post, False), passed_on[parents[post]] if post in parents else matched(post, True)
        return own | {claim: None for claim in inherited if claim not in own}

    return candidates


def _texts_to_match(folder: Folder, posts: str, rule: str) -> Iterator[tuple[int, bool, bytes, str]]:
    """Each post, and the text of a parent that is not in the case."""
    parents = folder.database.execute(f"SELECT parent FROM posts WHERE {posts} ORDER BY number")
    for (number, post), [parent] in zip(stored_posts(folder, posts), parents, strict=True):
        own = "" if post.is_empty else text_to_match(post.fields)
        for is_parent, text in ((False, own), (True, parent is None and post.fields["parent_text"])):
            if text and not post.problem:
                yield number, is_parent, digest(rule, text), to_json(text)


def _load_matcher(claims: list[str], matching: Matching, device: str | None, post_cache: Path | None) -> Predict:
    return ClaimMatcher(claims, matching, device, post_cache).predict


def _load_nearness(
    claims: list[str], matching: Matching, device: str | None, post_cache: Path | None, places: list[int]
) -> Predict:
    index = HybridIndex(claims, matching.encoder, device)  # of all claims, by which a shared word is weighed

    def are_near(texts: list[str]) -> list[bool]:
        similarities = index.compare(texts, np.array(places), post_cache).similarities()
        return (similarities.max(1) >= matching.min_similarity).tolist()

    return are_near


def _joined(inherited: tuple[int, ...], own: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(inherited + own))[:MAX_INHERITED] if own else inherited
