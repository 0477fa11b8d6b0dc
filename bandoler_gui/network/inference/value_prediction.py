"""One variable's distribution in each of many rows, given the values of the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.value_model import Cases, Drawn, log_likelihood, terms_of
from bandoler_gui.network.inference.value_sampling import complete, normalised
from bandoler_gui.support.arrays import Floats, Ints

# A number's normal score is told apart in about so many steps, as far out as this.
_STEPS, _REACH = 240, 4.8
# The draws of a row's other open cells. A number has fewer, since each one costs all its steps.
_DRAWS, _DRAWS_FOR_A_NUMBER = 400, 100
_NUMBERS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Grid:
    """The points at which a variable's distribution is given: its states, or steps of its score."""

    values: Floats
    # The state or bin of each point.
    states: Ints
    # For a number, the scores between which each step lies. No step crosses a cut.
    edges: Floats | None = None

    @classmethod
    def of(cls, network: Factorisation, variable: int) -> Self:
        if not (terms := terms_of(network, variable)).is_number:
            return cls(terms.state_values, np.arange(terms.states))
        cuts = network.regressions.get(variable, terms).edges
        edges = np.unique(np.r_[np.linspace(-_REACH, _REACH, _STEPS + 1), cuts])
        middles = (edges[:-1] + edges[1:]) / 2
        return cls(middles, np.searchsorted(cuts, middles, "right"), edges)

    @property
    def widths(self) -> Floats:
        """What turns a density at each point into a probability."""
        return np.ones(len(self.values)) if self.edges is None else np.diff(self.edges)

    def by_state(self, masses: Floats, states: int) -> Floats:
        """Each state's probability, from each point's."""
        return np.asarray(masses @ np.eye(states)[self.states])

    def spread(self, chances: Floats) -> Floats:
        """Each point's probability, from each state's. Within a bin, scores are standard normal."""
        if self.edges is None:
            return chances
        shares = np.exp(-(self.values**2) / 2) * self.widths
        return np.asarray(
            chances[:, self.states] * shares / np.bincount(self.states, shares)[self.states]
        )

    def places(self, values: Floats) -> Ints:
        """The point at which each of these values lies."""
        if self.edges is None:
            return values.astype(np.int64)
        return np.searchsorted(self.edges[1:-1], values, "right")

    def quantiles(self, masses: Floats, share: float) -> Floats:
        """For a number, the score below which lies this share of each row's distribution."""
        assert self.edges is not None
        below = masses.cumsum(axis=1)
        step = np.minimum((below < share).sum(axis=1), masses.shape[1] - 1)
        at = np.arange(len(masses)), step
        excess = (below[at] - share) / np.maximum(masses[at], 1e-300)
        return np.asarray(self.edges[step + 1] - excess.clip(0, 1) * self.widths[step])


def predict_values(
    network: Factorisation,
    target: int,
    findings: Findings,
    poll_cancel: Callable[[], None] = lambda: None,
) -> tuple[Floats, Floats]:
    """The target's posterior, `[row, point of its grid]`, and each row's effective sample size.

    That is infinite for a row in which every other cell that bears on the target is known, whose
    answer is exact. Elsewhere the exact answer is averaged over draws of the open cells.
    """
    grid, findings = Grid.of(network, target), findings.bearing_on(network.dag, target)
    masses, worth = np.empty((len(findings), len(grid.values))), np.full(len(findings), np.inf)

    def answer(rows: Ints, cases: Cases, draws: int) -> None:
        step = max(1, _NUMBERS_AT_ONCE // (draws * len(grid.values)))
        for part in (slice(start, start + step) for start in range(0, len(rows), step)):
            poll_cancel()
            index = np.s_[part, :, None]
            own = {v: Drawn(it.values[index], it.states[index]) for v, it in cases.items()}
            counts = ~findings.was_set[:, rows[part]]
            masses[rows[part]] = _conditional(network, target, grid, own, counts).mean(axis=1)

    is_exact = findings.open.sum(axis=0) == 1
    whole = findings.picked(np.flatnonzero(is_exact))
    known = map(Drawn, whole.values[..., None], whole.codes[..., None])
    answer(np.flatnonzero(is_exact), dict(enumerate(known)), 1)
    rest, draws = np.flatnonzero(~is_exact), _DRAWS if grid.edges is None else _DRAWS_FOR_A_NUMBER
    for some in complete(
        network, findings.picked(rest), draws, np.random.default_rng(0), poll_cancel
    ):
        answer(rest[some.rows], some.cases, draws)
        worth[rest[some.rows]] = some.effective_sizes
    return masses, worth


def _conditional(
    network: Factorisation, target: int, grid: Grid, cases: Cases, counts: np.ndarray
) -> Floats:
    """The target's distribution given its Markov blanket, indexed `[row, case, point]`."""
    cases = {**cases, target: Drawn(grid.values, grid.states)}
    logs: Floats = np.log(grid.widths)
    for child in (target, *network.dag.children[target]):
        if counts[child].any():
            logs = logs + counts[child, :, None, None] * log_likelihood(network, child, cases)
    return normalised(logs)
