"""The joint distribution of a few variables, by variable elimination."""

from collections.abc import Sequence
from math import prod

import numpy as np

from bandoler_gui.graphs.reachability import with_ancestors
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.noisy_chains import chained
from bandoler_gui.support.arrays import Floats

_Factor = tuple[tuple[int, ...], Floats]


def joint_distribution(
    network: Factorisation, variables: Sequence[int], most_cells: int
) -> Floats | None:
    """The variables' joint distribution, or None if it needs too large a table."""
    network = chained(network)
    sizes = network.sizes
    relevant = with_ancestors(network.dag, variables)
    if relevant & network.large:
        return None
    factors = [((*network.dag.parents[v], v), network.tables[v]) for v in sorted(relevant)]
    adjacent: dict[int, set[int]] = {variable: set() for variable in sorted(relevant)}
    for axes, _ in factors:
        for variable in axes:
            adjacent[variable].update(axes)
    hidden = sorted(relevant - set(variables))
    while hidden:
        variable = min(hidden, key=lambda v: prod(sizes[other] for other in adjacent[v]))
        hidden.remove(variable)
        if prod(sizes[other] for other in adjacent[variable]) > most_cells:
            return None
        axes = tuple(sorted(adjacent[variable] - {variable}))
        merged = _product([factor for factor in factors if variable in factor[0]], axes)
        factors = [*(factor for factor in factors if variable not in factor[0]), (axes, merged)]
        for other in axes:
            adjacent[other] = (adjacent[other] | set(axes)) - {variable}
    return _product(factors, tuple(variables))


def _product(factors: list[_Factor], kept: tuple[int, ...]) -> Floats:
    """The factors multiplied, and summed over every variable but those kept."""
    everything = list(dict.fromkeys([*kept, *(v for axes, _ in factors for v in axes)]))
    result = np.ones((1,) * len(everything))
    for axes, table in factors:
        places = [everything.index(variable) for variable in axes]
        lacking = tuple(set(range(len(everything))) - set(places))
        result = result * np.expand_dims(table.transpose(np.argsort(places)), lacking)
    return np.asarray(result.sum(axis=tuple(range(len(kept), len(everything)))))
