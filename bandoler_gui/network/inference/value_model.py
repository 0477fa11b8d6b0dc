"""A network as a distribution over values: each number's normal score, and other variables' states.

A family that is a regression uses it. One that is a table sees only its parents' bins, and a
number is spread within its own bin as a standard normal score is.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from math import log, pi
from typing import NamedTuple

import numpy as np

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.support.arrays import Floats, Ints

# Keeps logarithms and normal quantiles finite.
_TINY = 1e-300
_LEAST_RANK = 1e-12


class Drawn(NamedTuple):
    """One variable in some cases. The arrays are indexed `[row, case]`, or broadcast to that."""

    values: Floats
    states: Ints


Cases = Mapping[int, Drawn]


def terms_of(network: Factorisation, variable: int) -> Terms:
    """The variable's terms. In a network that has none, its values are its states' numbers."""
    if network.terms:
        return network.terms[variable]
    return Terms(len(network.variables[variable].states))


def over_values(network: Factorisation) -> Factorisation:
    """The network with only those regressions that know more than their tables."""
    kept = {
        child: regression
        for child, regression in network.regressions.items()
        if child in network.large
        or any(terms.is_number for terms in (regression.child, *regression.parents))
    }
    return replace(network, regressions=kept)


def chances(network: Factorisation, child: int, cases: Cases) -> Floats:
    """The probability of each of the child's states given its parents, along a last axis."""
    parents = [cases[parent] for parent in network.dag.parents[child]]
    if child in network.regressions:
        return network.regressions[child].chances([parent.values for parent in parents])
    states = tuple(parent.states for parent in parents)
    if isinstance(noisy := network.entry(child), NoisyMax):
        return noisy.lines_at(states)
    return network.tables[child][states]


def log_likelihood(network: Factorisation, child: int, cases: Cases) -> Floats:
    """The log of the probability of the child's value given its parents; or of its density."""
    own, parents = cases[child], [cases[parent] for parent in network.dag.parents[child]]
    if child in network.regressions:
        return network.regressions[child].log_likelihood(own.values, [p.values for p in parents])
    if child in network.large:
        is_state = own.states[..., None] == np.arange(len(network.variables[child].states))
        cell = (chances(network, child, cases) * is_state).sum(axis=-1)
    else:
        cell = network.tables[child][(*(parent.states for parent in parents), own.states)]
    logs: Floats = np.log(np.maximum(cell, _TINY))
    if (terms := terms_of(network, child)).is_number:
        shares = np.maximum(np.diff(_ranks(terms)), _LEAST_RANK)
        logs = logs - (own.values**2 + log(2 * pi)) / 2 - np.log(shares)[own.states]
    return logs


def simulate(
    network: Factorisation, findings: Findings, noise: Callable[[int], Floats]
) -> tuple[Cases, Floats]:
    """Likelihood weighting: cases that agree with each row, and the log of each one's weight.

    `noise` gives a variable's standard normal deviates, from which its open values follow.
    """
    cases: dict[int, Drawn] = {}
    log_weights, is_open = np.zeros((len(findings), 1)), findings.open
    for child in network.dag.topological_order():
        known = Drawn(np.c_[findings.values[child]], np.c_[findings.codes[child]].astype(np.int64))
        cases[child], wanted = known, np.c_[is_open[child]]
        if wanted.any():
            in_bin = wanted & ~np.c_[findings.unknown[child]]
            drawn, logs = _draw(network, child, cases, noise(child), in_bin)
            cases[child] = Drawn(
                np.where(wanted, drawn.values, known.values),
                np.where(np.c_[findings.unknown[child]], drawn.states, known.states),
            )
            log_weights = log_weights + logs
        if (weighed := ~wanted & ~np.c_[findings.was_set[child]]).any():
            log_weights = log_weights + weighed * log_likelihood(network, child, cases)
    return cases, log_weights


def _draw(
    network: Factorisation, child: int, cases: Cases, noise: Floats, in_bin: np.ndarray
) -> tuple[Drawn, Floats | float]:
    """The child's values. A row that is `in_bin` stays in it, and is weighed by its probability."""
    from scipy.special import ndtr, ndtri

    terms, bins = terms_of(network, child), cases[child].states
    if terms.is_number and child in network.regressions:
        regression = network.regressions[child]
        mean = regression.outputs([cases[p].values for p in network.dag.parents[child]])[..., 0]
        logs: Floats | float = 0.0
        if in_bin.any():
            edges = np.r_[-np.inf, regression.edges, np.inf]
            low, high = ((edges[bins + end] - mean) / regression.spread for end in (0, 1))
            truncated, log_mass = _truncated_normal(noise, low, high)
            noise, logs = np.where(in_bin, truncated, noise), in_bin * log_mass
        values = mean + regression.spread * noise
        return Drawn(values, np.searchsorted(regression.edges, values, "right")), logs
    each, uniform = chances(network, child, cases), ndtr(noise)
    below = each.cumsum(axis=-1) - each
    states = (uniform[..., None] >= below[..., 1:]).sum(axis=-1)
    if not terms.is_number:
        return Drawn(states.astype(np.float64), states), 0.0
    states = np.where(in_bin, bins, states)
    start, mass = (_at(table, states) for table in (below, np.maximum(each, _TINY)))
    within, ranks = np.where(in_bin, uniform, (uniform - start) / mass), _ranks(terms)
    rank = ranks[states] + within.clip(0, 1) * np.diff(ranks)[states]
    return Drawn(ndtri(rank.clip(_LEAST_RANK, 1 - _LEAST_RANK)), states), in_bin * np.log(mass)


def _truncated_normal(noise: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Normal deviates moved between two bounds, and the log of the probability of lying there."""
    from scipy.special import log_ndtr, ndtri_exp

    # Only the lower tail is precise, so an interval in the upper one is mirrored.
    sign = np.where(low > 0, -1.0, 1.0)
    first, last = (log_ndtr(end(sign * low, sign * high)) for end in (np.minimum, np.maximum))
    log_mass = last + np.log(np.maximum(-np.expm1(first - last), _TINY))
    log_rank = np.logaddexp(first, log_mass + log_ndtr(sign * noise))
    return sign * ndtri_exp(np.minimum(log_rank, -_LEAST_RANK)), log_mass


def _ranks(terms: Terms) -> Floats:
    """The ranks at which a number's bins start and end, from 0 to 1."""
    from scipy.special import ndtr

    return np.asarray(np.r_[0.0, ndtr(terms.edges), 1.0])


def _at(table: Floats, states: Ints) -> Floats:
    whole = np.broadcast_to(table, (*states.shape, table.shape[-1]))
    return np.take_along_axis(whole, states[..., None], axis=-1)[..., 0]
