"""Graph surgery: the do-operator, and cutting a network down to what a query needs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.reachability import with_ancestors
from bandoler_gui.network.factorisation import Factorisation


def intervened(
    network: Factorisation, settings: Mapping[int, int], not_causal: Collection[Arc] = ()
) -> Factorisation:
    """The network in which each effect of a set variable sees the state that it was set to.

    The variable itself keeps the state that it would have had. That is what an arc which only
    stands for a hidden cause goes on carrying; without such arcs it bears on nothing.
    """
    if not settings:
        return network
    parents, tables = list(network.dag.parents), list(network.tables)
    for child, before in network.dag.families:
        if cut := {p for p in before if p in settings and (p, child) not in not_causal}:
            tables[child] = tables[child][
                tuple(settings[p] if p in cut else slice(None) for p in before)
            ]
            parents[child] = tuple(parent for parent in before if parent not in cut)
    return replace(network, dag=Dag(tuple(parents)), tables=tuple(tables))


def ancestral_part(
    network: Factorisation, variables: Iterable[int]
) -> tuple[Factorisation, dict[int, int]]:
    """The network of the variables and their ancestors, and each one's new number in it."""
    kept = sorted(with_ancestors(network.dag, variables))
    number = {old: new for new, old in enumerate(kept)}
    dag = Dag(tuple(tuple(number[parent] for parent in network.dag.parents[old]) for old in kept))
    tables = tuple(network.tables[old] for old in kept)
    return Factorisation(tuple(network.variables[old] for old in kept), dag, tables), number
