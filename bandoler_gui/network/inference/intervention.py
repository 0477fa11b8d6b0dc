"""Graph surgery: the do-operator, and cutting a network down to what a query needs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.graphs.reachability import with_ancestors
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.lazy_tables import tables_from
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.tabulation import table_of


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
    entries, noisy = [network.entry(v) for v in range(len(parents))], dict(network.noisy)
    for child, before in network.dag.families:
        if cut := {p for p in before if p in settings and (p, child) not in not_causal}:
            parents[child] = tuple(parent for parent in before if parent not in cut)
            if child in regressions:
                terms = regressions[child].parents
                values = {
                    place: (scores or {}).get(p, terms[place].state_values[settings[p]])
                    for place, p in enumerate(before)
                    if p in cut
                }
                regressions[child] = _held_at(regressions[child], values)
            if (name := network.names[child]) in noisy:
                for p in sorted(cut):
                    certain = np.eye(len(network.variables[p].states))[settings[p]]
                    noisy[name] = noisy[name].without(network.names[p], certain)
            if child not in network.large:
                index = tuple(settings[p] if p in cut else slice(None) for p in before)
                entries[child] = network.tables[child][index]
    cut_off = replace(network, dag=Dag(tuple(parents)), regressions=regressions, noisy=noisy)
    for child in network.large:
        if child in cut_off.large:
            entries[child] = cut_off.entry(child)
        elif own := regressions.get(child):
            entries[child] = table_of(own) if own.parents else own.chances([])
        else:
            entries[child] = noisy[network.names[child]].on(cut_off.parent_names(child)).table()
    return replace(cut_off, tables=tables_from(network.names, entries))


def ancestral_part(
    network: Factorisation, variables: Iterable[int]
) -> tuple[Factorisation, dict[int, int]]:
    """The network of the variables and their ancestors, and each one's new number in it."""
    kept = sorted(with_ancestors(network.dag, variables))
    number = {old: new for new, old in enumerate(kept)}
    entries = [network.entry(v) for v in kept]
    part = Factorisation(
        tuple(network.variables[old] for old in kept),
        Dag(tuple(tuple(number[parent] for parent in network.dag.parents[old]) for old in kept)),
        tables_from([network.names[old] for old in kept], entries),
        terms=tuple(network.terms[old] for old in kept) if network.terms else (),
        regressions={number[v]: each for v, each in network.regressions.items() if v in number},
        noisy={name: each for name, each in network.noisy.items() if network.index(name) in number},
    )
    return part, number


def _held_at(regression: Regression, values: Mapping[int, float]) -> Regression:
    """The regression without the parents at these places, whose part joins its constant."""
    rest = regression.reordered([p for p in range(len(regression.parents)) if p not in values])
    coefficients = rest.coefficients.copy()
    for place, value in values.items():
        coefficients[0] += regression.contribution(place, np.array([value]))[0]
    return replace(rest, coefficients=coefficients)
