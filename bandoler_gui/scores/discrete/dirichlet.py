"""The marginal likelihood under Dirichlet priors, which the Bayesian scores share."""

from math import lgamma

import numpy as np

from bandoler_gui.counts.tables import Tables
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.compiled import helper, kernel

# Log-gamma is remembered for whole counts below this, which most cells of a large table hold.
_REMEMBERED = 64


def marginal_likelihood(tables: Tables, per_cell: Floats) -> Floats:
    """`per_cell[i]` is the number of imagined rows in each cell of table i."""
    return _marginal_likelihood(tables.counts, tables.starts, tables.states, per_cell)


@helper
def _log_rising(prior: float, count: float, known: Floats) -> float:
    """ln Γ(prior + count) − ln Γ(prior). `known[0]` is ln Γ(prior), and NaN marks the unknown."""
    whole = int(count)
    if whole != count or whole >= _REMEMBERED:
        return lgamma(prior + count) - float(known[0])
    if np.isnan(known[whole]):
        known[whole] = lgamma(prior + count)
    return float(known[whole] - known[0])


@kernel
def _marginal_likelihood(counts: Floats, starts: Ints, states: Ints, per_cell: Floats) -> Floats:
    result = np.empty(len(states))
    for_cells, for_rows = np.empty(_REMEMBERED), np.empty(_REMEMBERED)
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
