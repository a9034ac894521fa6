"""Groups that are kept from one report to the next, so that only the new posts are searched."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from math import ceil
from typing import TYPE_CHECKING

from ..posts.duplicates import copies_by_words
from ..posts.records import Row

if TYPE_CHECKING:
    from .groups import GroupSearch

Wordings = list[list[int]]  # a group, as the places of each wording's copies

_MOST_CHANGED = 0.25  # of the wordings; beyond it, the groups may well have other borders
_LARGEST_GROUPS, _SAMPLED_WORDINGS = 200, 10


@dataclass
class Grouping:
    """A wording is known by its `words_key`, so a copy joins its group unsearched, and an edited post leaves it."""

    searched: set[bytes] = field(default_factory=set)  # all together
    later: set[bytes] = field(default_factory=set)
    groups: list[list[bytes]] = field(default_factory=list)
    claims: dict[str, Row] = field(default_factory=dict)  # of the groups last worded, by a digest of their posts

    def update(self, rows: Sequence[Row], search: Callable[[], GroupSearch]) -> list[Wordings]:
        """The groups among `rows`."""
        copies = copies_by_words(rows)
        keys = {places[0]: key for key, places in copies.items()}

        def groups_among(chosen: set[bytes]) -> list[list[bytes]]:
            found = search().groups([places for key, places in copies.items() if key in chosen])
            return [[keys[places[0]] for places in group.wordings] for group in found]

        if len(self.searched ^ copies.keys()) > _MOST_CHANGED * len(self.searched):
            self.groups, self.searched, self.later = groups_among(set(copies)), set(copies), set()
        elif new := copies.keys() - self.searched - self.later:
            owners = self._sample(copies)
            for found in groups_among(new | owners.keys()):
                joined = Counter(owners[key] for key in found if key in owners).most_common(1)
                if added := [key for key in found if key in new]:
                    self.groups += [] if joined else [[]]
                    self.groups[joined[0][0] if joined else -1] += added
            self.later |= new
        return [[copies[key] for key in group if key in copies] for group in self.groups]

    def _sample(self, copies: dict[bytes, list[int]]) -> dict[bytes, int]:
        """Wordings that stand for the large groups and for those just begun, each with its group's place."""
        groups = [[key for key in group if key in copies] for group in self.groups]
        by_size = sorted(range(len(groups)), key=lambda place: -sum(len(copies[key]) for key in groups[place]))
        return {
            key: place
            for rank, place in enumerate(by_size)
            if groups[place] and (rank < _LARGEST_GROUPS or groups[place][0] in self.later)
            for key in groups[place][:: ceil(len(groups[place]) / _SAMPLED_WORDINGS)]
        }

    def worded(self, groups: list[Wordings], rows: Sequence[Row], search: Callable[[], GroupSearch]) -> list[Row]:
        """As `GroupSearch.worded`, which is asked only about the groups whose posts have changed."""
        posts = (ascii([rows[place] for places in group for place in places]) for group in groups)
        names = [blake2b(each.encode(), digest_size=12).hexdigest() for each in posts]
        if changed := {name: group for name, group in zip(names, groups, strict=True) if name not in self.claims}:
            claims = search().worded(list(map(search().as_group, changed.values())), replies=[0] * len(changed))
            self.claims |= zip(changed, claims, strict=True)
        self.claims = {name: self.claims[name] for name in names}
        return list(self.claims.values())
