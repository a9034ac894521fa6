"""Which claims each post is classified against."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple
from functools import partial
from pathlib import Path

from ..inference.retrieval.embedder import bare_text
from ..inference.retrieval.matching import ClaimMatcher, Match, Matching, text_to_match
from ..inference.retrieval.vector_cache import drop_vectors
from ..posts.records import Post
from ..posts.threads import pass_down
from ..progress import Progress, reporting
from .folder.claims import EVERY, StoredClaim
from .folder.database import Folder
from .folder.posts import stored_posts
from .identity import content_digest, digest
from .workers import Predict, Workers, run_tasks

MAX_INHERITED = 10  # keeps the cost of a reply bounded, however deep its thread

Candidates = dict[int, float | None]  # by claim's number its similarity, or None where it was not matched

_as_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True, check_circular=False).encode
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
_PAIRED_OR_OWN = "SELECT claim FROM pairs WHERE post = ?1 UNION ALL SELECT claim FROM own_claims WHERE post = ?1"


def forget_posts(post_cache: Path, posts: Iterable[Post]) -> None:
    drop_vectors(post_cache, (bare_text(text_to_match(post.fields)) for post in posts))


def _thread_posts(folder: Folder) -> Iterator[tuple[int, Post]]:
    return stored_posts(folder, "posts.number IN threads")


def pair_threads(
    folder: Folder, claims: Sequence[StoredClaim], matches: Callable[[int], Candidates], progress: Progress
) -> None:
    """Pairs the posts of the table `threads`. A pair stays once it is made, since it may have a review."""
    execute, addition = folder.database.execute, folder.value("SELECT max(number) FROM additions")
    texts = {stored.number: stored.claim.text for stored in claims}
    every = [stored.number for stored in claims if stored.scope == EVERY]
    for number, post in reporting(_thread_posts(folder), "Pairing", None, progress):
        if post.problem or post.is_empty:
            continue
        wanted = [*every, *(claim for [claim] in execute(_PAIRED_OR_OWN, (number,)) if claim in texts)]
        question = {name: post.fields[name] for name in ("text", "parent_text", "link_titles")}
        question |= {name: post.fields[name] for name in ("domain", "quoted_text") if post.fields.get(name)}
        content = b"" if folder.is_temporary else content_digest(question)  # for reviews
        for claim, similarity in (dict.fromkeys(wanted) | matches(number)).items():
            text = _as_json(question | {"claim": texts[claim]})
            execute(_SAVE_PAIR, (number, claim, similarity, addition, content, digest(text), text))


def match_threads(
    folder: Folder,
    claims: Sequence[StoredClaim],
    matching: Matching,
    device: str | None,
    post_cache: Path | None,
    workers: Workers,
    progress: Progress,
) -> Callable[[int], Candidates]:
    """By post of the table `threads`, its own matches and then those of the posts above it, from the top down."""
    if not claims:
        return lambda post: {}
    database, texts = folder.database, [stored.claim.text for stored in claims]
    parents = dict(database.execute("SELECT number, parent FROM posts WHERE number IN threads AND parent IS NOT NULL"))
    database.execute("DROP TABLE IF EXISTS temp.to_match")
    database.execute("CREATE TEMP TABLE to_match (post, is_parent, key, question, PRIMARY KEY (post, is_parent))")
    rule = digest(astuple(matching), texts).hex()
    database.executemany("INSERT INTO to_match VALUES (?, ?, ?, ?)", _texts_to_match(folder, parents, rule))

    def save(key: bytes, found: list[Match]) -> None:
        database.execute("INSERT INTO matches VALUES (?, ?)", (key, json.dumps(found)))

    load = partial(_load_matcher, texts, matching, device, post_cache)
    run_tasks(database, _UNMATCHED, partial(workers, load), save, "Matching", progress)

    def matched(post: int, is_parent: bool) -> Candidates:
        query = "SELECT json FROM to_match JOIN matches USING (key) WHERE post = ? AND is_parent = ?"
        return {claims[index].number: near for index, near in json.loads(folder.value(query, post, is_parent) or "[]")}

    passed_on: dict[int, tuple[int, ...]] = defaultdict(tuple)
    for post in set(parents.values()):
        own, above = tuple(matched(post, False)), tuple(matched(post, True))
        passed_on[post] = _joined(above, own) if above else own
    pass_down(parents, passed_on, _joined)

    def candidates(post: int) -> Candidates:
        own, inherited = matched(post, False), passed_on[parents[post]] if post in parents else matched(post, True)
        return own | {claim: None for claim in inherited if claim not in own}

    return candidates


def _texts_to_match(folder: Folder, parents: dict[int, int], rule: str) -> Iterator[tuple[int, bool, bytes, str]]:
    """Each post, and the text of a parent that is not in the case."""
    for number, post in _thread_posts(folder):
        own = "" if post.is_empty else text_to_match(post.fields)
        for is_parent, text in ((False, own), (True, number not in parents and post.fields["parent_text"])):
            if text and not post.problem:
                yield number, is_parent, digest(rule, text), _as_json(text)


def _load_matcher(claims: list[str], matching: Matching, device: str | None, post_cache: Path | None) -> Predict:
    return ClaimMatcher(claims, matching, device, post_cache).predict


def _joined(inherited: tuple[int, ...], own: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(inherited + own))[:MAX_INHERITED] if own else inherited
