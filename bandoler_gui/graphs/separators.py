"""Sets of variables that d-separate a pair, were any arc between the two taken out."""

from bandoler_gui.graphs.dag import Arc, Dag, Parents
from bandoler_gui.graphs.reachability import with_ancestors


def minimal_separator(dag: Dag, pair: Arc) -> Parents:
    """The fewest of the second's other parents that separate it from the first.

    The second must not be an ancestor of the first. They are the parents that a walk from the first
    meets in the moral graph of the two's ancestors (Tian, Paz and Pearl, 1998).
    """
    first, second = pair
    candidates = set(dag.parents[second]) - {first}
    if not candidates:
        return ()
    inside = with_ancestors(dag, [first, *candidates])
    seen, pending = {first}, [first]
    while pending:
        variable = pending.pop()
        neighbours = set(dag.parents[variable])
        for child in inside.intersection(dag.children[variable]):
            neighbours.update((child, *dag.parents[child]))
        pending += neighbours - seen - candidates
        seen |= neighbours
    return tuple(sorted(seen & candidates))


def observed_separator(dag: Dag, pair: Arc, observed: int) -> set[int] | None:
    """A minimal separator of an unlinked pair among the first so many variables, if any is."""
    import networkx as nx

    graph = nx.DiGraph(dag.arcs)
    graph.add_nodes_from(range(len(dag)))
    return nx.find_minimal_d_separator(graph, *pair, restricted=set(range(observed)))
