"""Finds the directions that rest on the shape of a relation alone."""

from collections.abc import Iterable

from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.equivalence import orient_towards
from bandoler_gui.scores.scorer import Scorer

# Equivalent networks whose scores differ by more nats than this differ in their forms.
_DIFFERENT = 0.5


def shaped_arcs(
    arcs: Iterable[Arc], undecided: set[Arc], shown: Dag, scorer: Scorer
) -> tuple[Arc, ...]:
    """Those of the undecided `arcs` that score lower when turned, though the links stay the same.

    Tables of states and linear forms score equivalent networks alike. Other forms do not.
    """
    return tuple(
        arc
        for arc in sorted(arcs)
        if (other := with_arc_turned(shown, arc, undecided)) is None
        or abs(scorer.gain(other, shown)) > _DIFFERENT
    )


def with_arc_turned(shown: Dag, arc: Arc, undecided: set[Arc]) -> Dag | None:
    """An equivalent network in which this arc is turned, and few others; or None if none is found.

    Maximum cardinality search orders undecided arcs, from any of them, so as to make no collider.
    """
    neighbours: dict[int, set[int]] = {}
    for first, second in undecided:
        neighbours.setdefault(first, set()).add(second)
        neighbours.setdefault(second, set()).add(first)
    place = {arc[1]: 0, arc[0]: 1}
    while rest := sorted({other for v in place for other in neighbours[v]} - set(place)):
        place[max(rest, key=lambda v: len(neighbours[v] & place.keys()))] = len(place)
    turned = {(a, b) for a, b in undecided if a in place and place[a] > place[b]}
    found = Dag.from_arcs(
        len(shown), [each[::-1] if each in turned else each for each in shown.arcs]
    )
    if not found.is_acyclic():
        return None
    return orient_towards(found, shown, lambda dag: arc[1] in dag.parents[arc[0]])
