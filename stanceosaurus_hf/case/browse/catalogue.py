"""What searching and counting need of every post, in memory."""

import re
import unicodedata
from array import array
from collections.abc import Iterator
from datetime import datetime
from itertools import compress, groupby, repeat
from operator import contains

import numpy as np

from ...posts.duplicates import Copy, account_key, count_of, original_author, sources_of, words_key
from ..folder.files import Folder
from ..folder.posts import stored_posts
from ..review.background import giving_way

UNDATED, NOBODY = np.iinfo(np.int64).min + 1, 0
_ACCENTS = re.compile("[\u0300-\u036f\u0640\u064b-\u0655]")  # and Arabic's vowel marks
_TERM = re.compile(r'(-?)(?:["“”]([^"“”]+)["“”]|([^\s"“”]+))')


def folded(text: str) -> str:
    """Without the differences that a search ignores: case, accents and spacing."""
    return " ".join(_ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().replace("’", "'").split())


class Catalogue:
    """Arrays with an entry for each post, in the order of their `numbers`. An account is an index in `accounts`."""

    def __init__(self, folder: Folder) -> None:
        self.accounts: list[tuple[str, str]] = [("", "")]  # a name and a platform
        self._account_places = {("", ""): NOBODY}
        self._texts: list[str] = []
        # Flat or plain, since an object for each post would have the garbage collector stop every thread.
        cells, copies, wordings = array("q"), list[tuple](), dict[bytes, int]()
        additions = folder.database.execute("SELECT addition FROM posts ORDER BY number")
        for (number, post), [addition] in giving_way(zip(stored_posts(folder), additions, strict=True)):
            fields = post.fields
            self._texts.append(folded(" ".join([fields["text"], fields["quoted_text"], *fields["link_titles"]])))
            time = int(datetime.fromisoformat(fields["created_at"]).timestamp()) if fields["created_at"] else UNDATED
            platform, author, original = fields["platform"], fields["author"], original_author(fields)
            counts = count_of(fields["shares"]), count_of(fields["likes"])
            copies.append((len(copies), time, platform, author, original, *counts, 0, False, False, False))
            accounts = self._account(author, platform), self._account(original or author, platform)
            wording = wordings.setdefault(words_key(fields), len(wordings))
            cells.extend((number, addition, time, *accounts, wording, bool(original)))
        columns = np.array(cells, np.int64).reshape(-1, 7).T.copy()
        # A post's source is whose words it has: its author, unless it is a repost. Copies have one wording.
        self.numbers, self.additions, self.times, self.authors, self.sources, self.wordings, reposts = columns
        self.is_repost = reposts > 0
        self.reach = np.ones(len(copies), np.int64)  # each adds up to the report's, over a post's copies
        self.originals = (~self.is_repost).astype(np.int64)  # counts the source's own posts, seen or only reposted
        in_order = np.lexsort((reposts, self.times, self.times == UNDATED, self.wordings)).tolist()
        for _, places in giving_way(groupby(in_order, self.wordings.tolist().__getitem__)):
            self._credit_shares([Copy._make(copies[place]) for place in places])

    def _account(self, name: str, platform: str) -> int:
        if not (key := account_key(name)):
            return NOBODY
        if (place := self._account_places.setdefault((key, platform), len(self.accounts))) == len(self.accounts):
            self.accounts.append((name, platform))
        return place

    def _credit_shares(self, copies: list[Copy]) -> None:
        """To the earliest copy from each source, so that a range of dates has them once or not at all."""
        firsts: dict[int, int] = {}
        for copy in copies:
            firsts.setdefault(int(self.sources[copy.number]) or -1 - copy.number, copy.number)
        for place, source in zip(firsts.values(), sources_of(copies), strict=True):
            self.reach[place] += source.reach - source.posts - source.reposts_seen
            self.originals[place] += not source.posts

    def with_words(self, query: str) -> np.ndarray:
        """The posts that have every word or "phrase", and none that has a minus before it."""
        found = np.ones(len(self._texts), bool)
        for is_wanted, term in _terms(query):
            texts = compress(self._texts, found.tolist())
            found[found] = np.fromiter(map(contains, texts, repeat(term)), bool) == is_wanted
        return found

    def by_account(self, name: str) -> np.ndarray:
        """What it posted or reposted, and the reposts of its posts."""
        wanted = account_key(name)
        accounts = [place for (key, _), place in self._account_places.items() if key == wanted]
        return np.isin(self.authors, accounts) | np.isin(self.sources, accounts)


def _terms(query: str) -> Iterator[tuple[bool, str]]:
    for minus, phrase, word in _TERM.findall(query):
        if term := folded(phrase or word):
            yield not minus, term
