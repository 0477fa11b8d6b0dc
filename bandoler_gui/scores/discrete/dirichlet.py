"""The Bayesian scores BDeu, BDs and K2: marginal likelihoods under Dirichlet priors."""

from dataclasses import dataclass
from math import lgamma

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.scores.discrete.score import Score, ScoreContext
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import helper, kernel

# Log-gamma is cached for whole counts below this, which most cells of a large table hold.
_CACHED = 64


@dataclass(frozen=True)
class Bdeu(Score):
    """The Bayesian Dirichlet equivalent uniform score of Buntine and of Heckerman and others."""

    # Spread evenly over each table.
    equivalent_sample_size: float = 1.0

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        cells = tables.configurations * tables.states
        return _dirichlet_score(tables, self.equivalent_sample_size / cells, context)


@dataclass(frozen=True)
class Bds(Score):
    """Scutari's Bayesian Dirichlet sparse score."""

    # Spread evenly over the parent configurations that occur in the data.
    equivalent_sample_size: float = 1.0

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        seen = _seen_configurations(tables.counts, tables.starts, tables.states)
        cells = np.maximum(seen, 1) * tables.states
        return _dirichlet_score(tables, self.equivalent_sample_size / cells, context)


class K2Score(Score):
    """Cooper and Herskovits's K2 score: a pseudo-count of 1 in every cell."""

    def of(self, tables: Tables, context: ScoreContext) -> Floats:
        return _dirichlet_score(tables, np.ones(len(tables.states)), context)


def _dirichlet_score(tables: Tables, per_cell: Floats, context: ScoreContext) -> Floats:
    """`per_cell[i]` is the pseudo-count in each cell of table i."""
    likelihood = _marginal_likelihood(tables.counts, tables.starts, tables.states, per_cell)
    return likelihood - context.surcharge(tables)


@helper
def _log_rising(prior: float, count: float, known: Floats) -> float:
    """ln Γ(prior + count) − ln Γ(prior). `known[0]` is ln Γ(prior), and NaN marks the unknown."""
    whole = int(count)
    if whole != count or whole >= _CACHED:
        return lgamma(prior + count) - float(known[0])
    if np.isnan(known[whole]):
        known[whole] = lgamma(prior + count)
    return float(known[whole] - known[0])


@kernel
def _marginal_likelihood(counts: Floats, starts: Ints, states: Ints, per_cell: Floats) -> Floats:
    result = np.empty(len(states))
    for_cells, for_rows = np.empty(_CACHED), np.empty(_CACHED)
    cell_prior = row_prior = -1.0
    for table in range(len(states)):
        if per_cell[table] != cell_prior or per_cell[table] * states[table] != row_prior:
            cell_prior, row_prior = per_cell[table], per_cell[table] * states[table]
            for_cells[:] = np.nan
            for_rows[:] = np.nan
            for_cells[0], for_rows[0] = lgamma(cell_prior), lgamma(row_prior)
        total = 0.0
        for row in range(starts[table], starts[table + 1], states[table]):
            rows = 0.0
            for cell in range(row, row + states[table]):
                if counts[cell] > 0:
                    rows += counts[cell]
                    total += _log_rising(cell_prior, counts[cell], for_cells)
            if rows > 0:
                total -= _log_rising(row_prior, rows, for_rows)
        result[table] = total
    return result


@kernel
def _seen_configurations(counts: Floats, starts: Ints, states: Ints) -> Ints:
    seen = np.zeros(len(states), np.int64)
    for table in range(len(states)):
        for row in range(starts[table], starts[table + 1], states[table]):
            for cell in range(row, row + states[table]):
                if counts[cell] > 0:
                    seen[table] += 1
                    break
    return seen
