"""The part of a network round some variables."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum

_Pair = tuple[str, str]


class Kinship(Enum):
    """The value is its name in the window."""

    BLANKET = "Markov blanket"
    ANCESTORS = "Ancestors"
    DESCENDANTS = "Descendants"


@dataclass(frozen=True)
class Neighbourhood:
    kin: Kinship
    centres: tuple[str, ...]

    def members(self, arcs: Sequence[_Pair]) -> set[str]:
        """The centres and their kin."""
        if self.kin is Kinship.DESCENDANTS:
            return _reached(self.centres, arcs)
        if self.kin is Kinship.ANCESTORS:
            return _reached(self.centres, [(child, parent) for parent, child in arcs])
        families = {*self.centres, *(child for parent, child in arcs if parent in self.centres)}
        return families | {parent for parent, child in arcs if child in families}


def _reached(starts: Iterable[str], arcs: Sequence[_Pair]) -> set[str]:
    """The starts, and all that arcs lead to from them."""
    onward = defaultdict(list)
    for tail, head in arcs:
        onward[tail].append(head)
    found = set(starts)
    waiting = list(found)
    while waiting:
        fresh = set(onward[waiting.pop()]) - found
        found |= fresh
        waiting += fresh
    return found
