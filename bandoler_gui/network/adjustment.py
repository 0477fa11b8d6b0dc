"""Causal identification: adjustment sets, confounders, and the directions that matter."""

from collections.abc import Collection, Iterable

from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.reachability import with_ancestors, with_descendants


def causal_part(dag: Dag, not_causal: Collection[Arc]) -> Dag:
    """The DAG without the arcs that stand for hidden confounders."""
    return Dag.from_arcs(len(dag), [arc for arc in dag.arcs if arc not in not_causal])


def with_latents(causal: Dag, pairs: Iterable[Arc]) -> Dag:
    """An ADMG's canonical DAG: each pair gets a parent of its own, numbered after the rest."""
    distinct = sorted({(min(pair), max(pair)) for pair in pairs})
    forks = [(latent, end) for latent, pair in enumerate(distinct, len(causal)) for end in pair]
    return Dag.from_arcs(len(causal) + len(distinct), [*causal.arcs, *forks])


def adjustment_set(
    dag: Dag,
    exposure: int,
    outcome: int,
    not_causal: Collection[Arc] = (),
    confounded: Collection[Arc] = (),
) -> tuple[int, ...] | None:
    """A minimal set that blocks every back-door path, or None if no set does.

    The ends of a `not_causal` arc share a hidden cause, and so do the `confounded` pairs.
    """
    import networkx as nx

    causal = causal_part(dag, not_causal)
    whole = with_latents(causal, [*not_causal, *confounded])
    back_doors: nx.DiGraph[int] = nx.DiGraph([arc for arc in whole.arcs if arc[0] != exposure])
    back_doors.add_nodes_from(range(len(dag)))
    # If any set will do, all the ancestors that may be used will.
    barred = with_descendants(causal, [exposure]) | {outcome}
    chosen = with_ancestors(causal, [exposure, outcome]) - barred
    if not nx.is_d_separator(back_doors, exposure, outcome, chosen):
        return None
    # The exposure's own parents are the last to go, being the easiest to explain.
    for variable in sorted(chosen, key=lambda v: (v in causal.parents[exposure], v)):
        if nx.is_d_separator(back_doors, exposure, outcome, chosen - {variable}):
            chosen.remove(variable)
    return tuple(sorted(chosen))


def deciding_arcs(dag: Dag, exposure: int, outcome: int, undecided: Collection[Arc]) -> list[Arc]:
    """The exposure's undecided arcs that could start a causal path to the outcome.

    Equivalent networks can disagree about the effect only if there is one.
    """
    either_way = [*dag.arcs, *((child, parent) for parent, child in undecided)]
    around = Dag.from_arcs(len(dag), [arc for arc in either_way if exposure not in arc])
    leading = with_ancestors(around, [outcome])
    return sorted(arc for arc in undecided if exposure in arc and not leading.isdisjoint(arc))


def confounding_arcs(
    dag: Dag,
    exposure: int,
    outcome: int,
    not_causal: Collection[Arc],
    confounded: Collection[Arc] = (),
) -> list[Arc]:
    """The hidden confounders that chain the exposure to a direct effect on its way to the outcome.

    Without such a chain the effect can be worked out in spite of them (Tian and Pearl).
    """
    relevant = with_ancestors(dag, [exposure, outcome])
    pairs = {frozenset(pair): pair for pair in (*confounded, *not_causal)}
    links = [pair for pair in pairs.values() if relevant.issuperset(pair)]
    both_ways = Dag.from_arcs(len(dag), [*links, *(arc[::-1] for arc in links)])
    district = with_ancestors(both_ways, [exposure])
    if district.isdisjoint(causal_part(dag, not_causal).children[exposure]):
        return []
    return sorted(arc for arc in links if arc[0] in district)
