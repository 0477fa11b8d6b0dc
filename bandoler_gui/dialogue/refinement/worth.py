"""What a table is worth when its author has not said: a mixture of Dirichlet priors.

The table may be exactly right, a little off in every line, far off in a few, shifted as a whole,
or no guide at all. The rows weigh these by their marginal likelihoods. The same likelihoods make
the test of a table: a Bayes factor against a table that is right passes k, at any number of rows,
with a chance of at most 1/k (Ville's inequality), however sparse the table.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from bandoler_gui.dialogue.refinement.posterior import NEXT_TO_IMPOSSIBLE
from bandoler_gui.network.shrinkage import Cpt
from bandoler_gui.support.arrays import Floats, Ints


class _Doubt(NamedTuple):
    """One way for a table to be off: some lines are Dirichlet draws about a centre."""

    # The chance of it, before any rows.
    chance: float
    # "model", "vague" (half way to even), "even", or "shifted" (the same change of odds all over).
    centre: str
    # The rows that such a line is worth, for each of its states; and the share of such lines.
    rows: float
    share: float = 1.0


# In the first, no line is off.
_DOUBTS = (
    _Doubt(0.80, "model", 1.0, 0.0),
    _Doubt(0.02, "model", 200.0),
    _Doubt(0.02, "model", 50.0),
    _Doubt(0.02, "model", 12.0),
    _Doubt(0.02, "model", 3.0),
    _Doubt(0.02, "vague", 2.0),
    _Doubt(0.03, "vague", 1.0, 0.1),
    _Doubt(0.01, "even", 1.0),
    _Doubt(0.01, "even", 0.3),
    _Doubt(0.03, "shifted", 100.0),
    _Doubt(0.02, "shifted", 8.0),
)
_CHANCES = np.array([doubt.chance for doubt in _DOUBTS])
# Those chances count as this many tables, beside the model's own.
_IMAGINED_TABLES = 5.0
# The shifts that are tried, in log odds; and the most cells in all of a table's shifted copies.
_SHIFTS, _MOST_SHIFTED_CELLS = np.array([-2.4, -1.4, -0.8, -0.4, 0.4, 0.8, 1.4, 2.4]), 1 << 19
# The share of a line that is spread evenly, so that a zero can be wrong.
_SPREAD = 0.004
# A table keeps its zeros until there are this many nats against it.
_KEEPS_ZEROS = 5.0
# No line is reported as surer than this many rows, beyond those that it has.
_SUREST = 1000.0


class TablePrior:
    """The mixture prior about one table. Each doubt has a component, or one for each shift."""

    def __init__(self, table: Floats) -> None:
        self.table, states = table, table.shape[-1]
        self._lines = table.reshape(-1, states)
        self._logs = np.log(self._lines.clip(NEXT_TO_IMPOSSIBLE))
        model = (1 - _SPREAD) * self._lines[None] + _SPREAD / states
        centres = {
            "model": model,
            "vague": (model + 1 / states) / 2,
            "even": np.full(model.shape, 1 / states),
            "shifted": _shifted(model),
        }
        self._sizes: Ints = np.array([len(centres[doubt.centre]) for doubt in _DOUBTS])
        # Indexed [component, line, state].
        self._pseudo_counts = np.vstack([d.rows * states * centres[d.centre] for d in _DOUBTS])
        self._worths = np.repeat([doubt.rows * states for doubt in _DOUBTS], self._sizes)[:, None]
        self._shares = np.repeat([doubt.share for doubt in _DOUBTS], self._sizes)[:, None]

    def weigh(self, counts: Floats) -> "TableEvidence":
        """What the family's counts say of each component."""
        seen = counts.reshape(self._lines.shape)
        lines, states = np.nonzero(seen > 1e-9)
        held, starts = np.unique(lines, return_index=True)
        gains = np.zeros((len(self._worths), len(seen)))
        if len(held):
            found, pseudo = seen[lines, states], self._pseudo_counts[:, lines, states]
            terms = gammaln(pseudo + found) - gammaln(pseudo) - found * self._logs[lines, states]
            totals = gammaln(self._worths + seen[held].sum(axis=1)) - gammaln(self._worths)
            gains[:, held] = np.add.reduceat(terms, starts, axis=1) - totals
        with np.errstate(divide="ignore"):
            off = np.log(self._shares) + gains
            by_line = np.logaddexp(np.log(1 - self._shares), off)
        by_component = by_line.sum(axis=1) - np.log(self._sizes).repeat(self._sizes)
        by_doubt = np.logaddexp.reduceat(by_component, self._sizes.cumsum() - self._sizes)
        return TableEvidence(counts, by_doubt, by_component, np.exp(off - by_line))

    def posterior(self, evidence: "TableEvidence", chances: Floats) -> Cpt:
        """The table, averaged over the components. `chances` are those of the doubts."""
        weights = _normalised(evidence.by_component + np.log(chances).repeat(self._sizes))
        kept = np.flatnonzero(weights > 1e-7)
        seen, shape = evidence.counts.reshape(self._lines.shape), self.table.shape
        rows = seen.sum(axis=1, keepdims=True)
        totals = self._worths[kept, None] + rows
        means = (self._pseudo_counts[kept] + seen) / totals
        off = (weights[kept, None] * evidence.lines_off[kept])[..., None]
        moves = means - self._lines
        move = (off * moves).sum(axis=0)
        variances = (off * (moves**2 + means * (1 - means) / (totals + 1))).sum(axis=0) - move**2
        table = self._lines + move
        if evidence.nats < _KEEPS_ZEROS and seen[self._lines == 0].sum() < 0.5:
            table = table * (self._lines > 0)
        table /= table.sum(axis=1, keepdims=True)
        worth = np.clip(table * (1 - table) / variances.clip(1e-300) - 1, 1.0, rows + _SUREST)
        return Cpt(evidence.counts, table.reshape(shape), worth.reshape(shape))


class TableEvidence(NamedTuple):
    """Log Bayes factors against a table being exactly right."""

    counts: Floats
    by_doubt: Floats
    # With each component's share of its doubt.
    by_component: Floats
    # Indexed [component, line]: the posterior chance that the line is off.
    lines_off: Floats

    @property
    def nats(self) -> float:
        """The log Bayes factor for the table being off in any way."""
        chances = _CHANCES[1:] / _CHANCES[1:].sum()
        return float(np.logaddexp.reduce(self.by_doubt[1:] + np.log(chances)))


def chances_of_doubts(tables: Sequence[TableEvidence]) -> Floats:
    """How common each doubt is among a model's tables, by empirical Bayes.

    So a model that has proved exact elsewhere is trusted more than one that has proved rough.
    """
    evidence, chances = np.reshape([t.by_doubt for t in tables], (-1, len(_DOUBTS))), _CHANCES
    for _ in range(50):
        shares = _normalised(evidence + np.log(chances)).sum(axis=0)
        chances = (shares + _IMAGINED_TABLES * _CHANCES) / (len(tables) + _IMAGINED_TABLES)
    return chances


def _normalised(logs: Floats) -> Floats:
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _shifted(model: Floats) -> Floats:
    """Copies of a table with the odds of one state changed, or sloped along all the states."""
    states = model.shape[-1]
    directions = np.linspace(0.0, 1.0, states)[None]
    if states > 2:
        directions = np.vstack([directions, np.eye(states)])
    fitting = _MOST_SHIFTED_CELLS // (len(_SHIFTS) * model.size)
    if not fitting:
        return model
    shifts = (_SHIFTS[:, None, None] * directions[:fitting]).reshape(-1, 1, states)
    odds = model * np.exp(shifts)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))
