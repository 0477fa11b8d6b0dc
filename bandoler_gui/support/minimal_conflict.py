"""Finds the few statements, or findings, that are to blame for a conflict."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def minimal_conflict(items: Iterable[_Item], clashes: Callable[[list[_Item]], bool]) -> list[_Item]:
    """A minimal subset of the items that still clashes, found by dropping ever smaller runs."""
    kept = list(items)
    run = 2 * len(kept)
    while run > 1:
        run, start = (run + 1) // 2, 0
        while start < len(kept):
            if clashes(rest := kept[:start] + kept[start + run :]):
                kept = rest
            else:
                start += run
    return kept
