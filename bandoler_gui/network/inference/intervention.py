"""Graph surgery: the do-operator, and cutting a network down to what a query needs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.reachability import with_ancestors
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.support.arrays import Floats

# Stands for the table of a large family, which inference never reads.
_NO_TABLE: Floats = np.empty(0)


def intervened(
    network: Factorisation,
    settings: Mapping[int, int],
    not_causal: Collection[Arc] = (),
    scores: Mapping[int, float] | None = None,
) -> Factorisation:
    """The network in which each effect of a set variable sees the state that it was set to.

    A regression sees a number's normal score in `scores`, or else the mean score of its bin.
    The variable itself keeps the state that it would have had. That is what an arc which only
    stands for a hidden cause goes on carrying; without such arcs it bears on nothing.
    """
    if not settings:
        return network
    parents, regressions = list(network.dag.parents), dict(network.regressions)
    tables = [_table_at_hand(network, child) for child in range(len(parents))]
    for child, before in network.dag.families:
        if cut := {p for p in before if p in settings and (p, child) not in not_causal}:
            parents[child] = tuple(parent for parent in before if parent not in cut)
            if child in regressions:
                own = regressions[child].parents
                values = {
                    place: (scores or {}).get(p, own[place].state_values[settings[p]])
                    for place, p in enumerate(before)
                    if p in cut
                }
                regressions[child] = _held_at(regressions[child], values)
            if child not in network.large:
                index = tuple(settings[p] if p in cut else slice(None) for p in before)
                tables[child] = tables[child][index]
    cut_off = replace(network, dag=Dag(tuple(parents)), regressions=regressions)
    for child in network.large - cut_off.large:
        grid = np.ix_(*(terms.state_values for terms in regressions[child].parents))
        tables[child] = regressions[child].chances(grid)
    return replace(cut_off, tables=tuple(tables))


def ancestral_part(
    network: Factorisation, variables: Iterable[int]
) -> tuple[Factorisation, dict[int, int]]:
    """The network of the variables and their ancestors, and each one's new number in it."""
    kept = sorted(with_ancestors(network.dag, variables))
    number = {old: new for new, old in enumerate(kept)}
    part = Factorisation(
        tuple(network.variables[old] for old in kept),
        Dag(tuple(tuple(number[parent] for parent in network.dag.parents[old]) for old in kept)),
        tuple(_table_at_hand(network, old) for old in kept),
        terms=tuple(network.terms[old] for old in kept) if network.terms else (),
        regressions={number[v]: each for v, each in network.regressions.items() if v in number},
    )
    return part, number


def _table_at_hand(network: Factorisation, child: int) -> Floats:
    return _NO_TABLE if child in network.large else network.tables[child]


def _held_at(regression: Regression, values: Mapping[int, float]) -> Regression:
    """The regression without the parents at these places, whose part joins its constant."""
    rest = regression.reordered([p for p in range(len(regression.parents)) if p not in values])
    coefficients = rest.coefficients.copy()
    for place, value in values.items():
        coefficients[0] += regression.contribution(place, np.array([value]))[0]
    return replace(rest, coefficients=coefficients)
