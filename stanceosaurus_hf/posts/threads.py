"""Passing values down threads, in any order of rows, at any depth, and round cycles."""

from collections.abc import Callable, Mapping, MutableSequence
from typing import TypeVar

Value = TypeVar("Value")


def pass_down(
    parents: Mapping[int, int], values: MutableSequence[Value], combine: Callable[[Value, Value], Value]
) -> None:
    """Replace each reply's value with `combine(its parent's, its own)`, ancestors first.

    `parents` maps a reply's index in `values` to its parent's.
    """
    finished = bytearray(len(values))
    for start in parents:
        climbed: dict[int, int] = {}  # post: its place in the climb
        post = start
        while post in parents and not finished[post] and post not in climbed:
            climbed[post] = len(climbed)
            post = parents[post]
        path = list(climbed)
        if post in climbed:  # a cycle has no top, so go round it twice for every member to hear from all the others
            path += path[climbed[post] :]
        for post in reversed(path):
            values[post] = combine(values[parents[post]], values[post])
            finished[post] = True
