"""Where the network that the data prefer breaks a statement."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import networkx as nx
import numpy as np

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.network.dag import Arc, Dag
from bandoler_gui.network.reachability import path_matrix


class Fault(Enum):
    # The statement wants a link that the network lacks.
    ABSENT = auto()
    # The statement denies a link that the network has.
    PRESENT = auto()
    # The network leads from the pair's first variable to its second, against the statement.
    DIRECTION = auto()
    # The statement wants a path, and the network has none either way.
    NO_PATH = auto()


@dataclass(frozen=True)
class Breach:
    fault: Fault
    pair: Arc


def find_breaches(space: ModelSpace, dag: Dag) -> Iterator[Breach]:
    """`space` is what one statement allows."""
    for first, second in (*space.required, *space.linked):
        if not dag.adjacent(first, second):
            yield Breach(Fault.ABSENT, (first, second))
        elif (first, second) in space.required and second in dag.parents[first]:
            yield Breach(Fault.DIRECTION, (second, first))
    for a, b in dag.arcs if space.forbidden else ():
        if space.banned[a, b] and (b, a) not in space.required:
            is_denied = space.banned[b, a]
            yield Breach(Fault.PRESENT if is_denied else Fault.DIRECTION, (a, b))
    if space.required_paths or space.barred.any():
        causal = space.causal_part(dag)
        paths = path_matrix(causal)
        for a, b in space.required_paths:
            if not paths[a, b]:
                yield (
                    Breach(Fault.DIRECTION, (b, a))
                    if paths[b, a]
                    else Breach(Fault.NO_PATH, (a, b))
                )
        if ends := np.argwhere(paths & space.barred).tolist():
            graph = nx.DiGraph(causal.arcs)
            a, b = min(ends, key=lambda pair: nx.shortest_path_length(graph, pair[0], pair[1]))
            yield Breach(Fault.DIRECTION, (a, b))
