"""Finding a reply's parent, and passing values down threads: in any order of rows, at any depth, and round cycles."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from typing import NamedTuple, TypeVar

from .ids import platforms_agree, thread_keys
from .records import Post

Value = TypeVar("Value")


class Place(NamedTuple):
    """What tells apart the posts that share an id."""

    number: int
    platform: str
    file: Hashable
    words: Hashable
    claims: tuple[Hashable, ...]


def find_parents(replies: Iterable[Place], named: Sequence[Place]) -> Iterator[tuple[int, int]]:
    """The numbers of each reply and its parent, among the posts `named` by the id or address that the replies answer.

    One under the reply's own claim comes first, and then one in its file. An id that different texts share names none.
    """
    by_claim = defaultdict(list)
    for post in named:
        for claim in post.claims:
            by_claim[claim].append(post)
    found: dict[Hashable, int | None] = {}
    for reply in replies:
        if (circumstances := (reply.platform, reply.file, reply.claims)) not in found:
            posts = [post for claim in reply.claims for post in by_claim[claim]] or named
            posts = [post for post in posts if platforms_agree(reply.platform, post.platform)]
            posts = [post for post in posts if post.file == reply.file] or posts
            found[circumstances] = posts[0].number if len({post.words for post in posts}) == 1 else None
        if (parent := found[circumstances]) not in (None, reply.number):
            yield reply.number, parent


def with_threads(given: Iterable[Post]) -> list[Post]:
    """The posts of a file that fits in memory, with a reply's missing `parent_text` and `claim` filled in."""
    posts, named, replies = list(given), defaultdict(list), defaultdict(list)
    for number, post in enumerate(posts):
        fields, (key, parent_key) = post.fields, thread_keys(post.fields)
        place = Place(number, fields["platform"], post.source, fields["text"], (fields["claim"],))
        for name in {key, fields["url"]}:
            named[name].append(place)
        if parent_key not in (None, key):
            replies[parent_key].append(place)
    parents = dict(link for key in replies for link in find_parents(replies[key], named[key]))
    claims = {number: post.fields["claim"] for number, post in enumerate(posts)}
    pass_down(parents, claims, lambda inherited, own: own or inherited)
    for reply, parent in parents.items():
        fields = posts[reply].fields
        fields.update(claim=claims[reply], parent_text=fields["parent_text"] or posts[parent].fields["text"])
    return posts


def pass_down(
    parents: Mapping[int, int], values: MutableMapping[int, Value], combine: Callable[[Value, Value], Value]
) -> None:
    """Replace each reply's value with `combine(its parent's, its own)`, ancestors first."""
    finished: set[int] = set()
    for start in parents:
        climbed: dict[int, int] = {}  # post: its place in the climb
        post = start
        while post in parents and post not in finished and post not in climbed:
            climbed[post] = len(climbed)
            post = parents[post]
        path = list(climbed)
        if post in climbed:  # a cycle has no top, so go round it twice for every member to hear from all the others
            path += path[climbed[post] :]
        for post in reversed(path):
            values[post] = combine(values[parents[post]], values[post])
            finished.add(post)
