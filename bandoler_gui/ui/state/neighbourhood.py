"""The part of a network round some variables."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum


class Relatives(Enum):
    """Which relatives of a variable are meant. The value is its name in the window."""

    BLANKET = "Markov blanket"
    ANCESTORS = "Ancestors"
    DESCENDANTS = "Descendants"


@dataclass(frozen=True)
class Neighbourhood:
    """Some variables, the centres, and one kind of their relatives."""

    relatives: Relatives
    centres: tuple[str, ...]

    def members(self, arcs: Sequence[tuple[str, str]]) -> set[str]:
        """The centres, with their Markov blankets, ancestors or descendants."""
        if self.relatives is Relatives.BLANKET:
            families = {*self.centres, *(child for parent, child in arcs if parent in self.centres)}
            return families | {parent for parent, child in arcs if child in families}
        # Imported late, since it takes a while to load.
        import networkx as nx

        graph = nx.DiGraph(list(arcs))
        relatives = nx.ancestors if self.relatives is Relatives.ANCESTORS else nx.descendants
        return set(self.centres).union(*(relatives(graph, c) for c in self.centres if c in graph))
