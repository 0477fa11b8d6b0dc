"""Where the network that the data prefer breaks a statement."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import combinations, product

import networkx as nx

from bandoler_gui.knowledge.statements import Forbid, Order, Relation, Require, Statement


class Fault(Enum):
    # The statement wants a link that the network lacks.
    ABSENT = auto()
    # The statement denies a link that the network has.
    PRESENT = auto()
    # The network leads from the pair's first variable to its second, against the statement.
    DIRECTION = auto()


@dataclass(frozen=True)
class Breach:
    fault: Fault
    pair: tuple[str, str]


def find_breach(statement: Statement, graph: "nx.DiGraph[str]") -> Breach | None:
    match statement:
        case Require(first, second, relation):
            if graph.has_edge(second, first):
                is_arc = relation is Relation.ARC
                return Breach(Fault.DIRECTION, (second, first)) if is_arc else None
            if not graph.has_edge(first, second):
                return Breach(Fault.ABSENT, (first, second))
        case Forbid(first, second, Relation.ARC) if graph.has_edge(first, second):
            return Breach(Fault.DIRECTION, (first, second))
        case Forbid(first, second, Relation.LINK):
            if graph.has_edge(first, second) or graph.has_edge(second, first):
                return Breach(Fault.PRESENT, (first, second))
        case Order():
            return _shortest_way_back(statement, graph)
    return None


def _shortest_way_back(order: Order, graph: "nx.DiGraph[str]") -> Breach | None:
    distances = {name: nx.single_source_shortest_path_length(graph, name) for name in order.names}
    ways = [
        (distances[late][early], late, early)
        for earlier, later in combinations(order.tiers, 2)
        for early, late in product(earlier, later)
        if early in distances[late]
    ]
    return Breach(Fault.DIRECTION, min(ways)[1:]) if ways else None
