"""Takes rows back out of the statements that pick or exclude them by number."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from bandoler_gui.knowledge.statements import Exclude, Knowledge, Prefer
from bandoler_gui.study.commands import Edit


def release_rows(knowledge: Knowledge, numbers: Collection[int]) -> Edit:
    """The edit that takes rows out of the statements that list them by number.

    A statement with conditions, or for a share, says more than a list, and is left alone.
    """
    added, removed = [], []
    for each in knowledge:
        if not (isinstance(each, Exclude | Prefer) and each.enabled) or each.conditions:
            continue
        if isinstance(each, Exclude) and each.share != 1:
            continue
        rest = tuple(part for span in each.ranges for part in _subtract(span, numbers))
        if rest != each.ranges:
            removed.append(each)
            added += [replace(each, ranges=rest)] if rest else []
    return Edit(tuple(added), tuple(removed))


def _subtract(span: tuple[int, int], numbers: Collection[int]) -> Iterator[tuple[int, int]]:
    first, last = span
    for number in sorted(numbers):
        if first <= number <= last:
            if first < number:
                yield first, number - 1
            first = number + 1
    if first <= last:
        yield first, last
