"""Finds the arcs that would pay, but that a search may not propose for their family's size."""

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.counts.families import Families
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.reachability import path_matrix
from bandoler_gui.scores.adaptive.adaptive_scorer import AdaptiveScorer
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.scores.scorer import Demand

# Of each child's blocked parents, those that tell most by themselves are tried beside its others.
_TRIED = 3
# An arc must gain so many nats, and so many more for each cell, since a large table fits by chance.
_MARGIN, _MARGIN_A_CELL = 3.0, 0.1


def blocked_arcs(scorer: TableScorer, dag: Dag, biases: Biases) -> list[Arc]:
    """The arcs that only a cap keeps out of the network, best first, and one for each pair.

    `adaptive` is the judge whatever the scorer, since other scores reward large tables unduly.
    """
    space, sizes, families = biases.space, scorer.counts.sizes, Families.of(dag.families)
    is_full = families.arity >= space.parent_limits
    # A limit that the expert stated needs no remark.
    is_full[[child for limit in space.limits for child in limit.children]] = False
    is_large = np.outer(families.cells(sizes), sizes) > scorer.most_cells
    if not (suspects := space.allowed & (is_large | is_full[:, None])).any():
        return []
    suspects &= ~path_matrix(dag) & (is_full | (families.arity < space.parent_limits))[:, None]
    for parent, child in dag.arcs:
        suspects[child, parent] = False
    children, parents = np.nonzero(suspects)
    grown = families[children].toggled(parents)
    judge = AdaptiveScorer(scorer.counts, 0, scorer.poll_cancel)
    judge.set_biases(biases)
    is_blocked = is_full[children] | ~scorer.admissible(grown, Demand.PROPOSED)
    blocked = np.flatnonzero(is_blocked & judge.admissible(grown, Demand.REQUIRED))

    alone = judge.score(Families(children[blocked], parents[blocked, None]))
    alone -= judge.scores_of(Dag.empty(len(dag)))[children[blocked]]
    ranked = blocked[np.lexsort((-alone, children[blocked]))]
    ranked = ranked[np.isin(ranked, blocked[alone > 0])]
    ranks = np.arange(len(ranked)) - np.searchsorted(children[ranked], children[ranked])
    tried = ranked[ranks < _TRIED]

    gains = judge.score(grown[tried]) - judge.score(families[children[tried]]) - _MARGIN
    gains -= _MARGIN_A_CELL * grown[tried].cells(sizes) * judge.tabled(grown[tried])
    found: dict[frozenset[int], Arc] = {}
    for index in tried[np.argsort(-gains, kind="stable")[: int((gains > 0).sum())]]:
        arc = int(parents[index]), int(children[index])
        if is_full[arc[1]] or space.contains(dag.toggled(*arc)):
            found.setdefault(frozenset(arc), arc)
    return list(found.values())
