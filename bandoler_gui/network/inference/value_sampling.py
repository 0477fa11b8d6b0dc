"""Draws the open values of rows given the rest, by adaptive importance sampling.

Every open value follows from one standard normal deviate (see `simulate`). For each row, pilot
runs fit a multivariate normal proposal to the deviates that suit its evidence, as the
cross-entropy method does. That only shapes the draws: their weights keep the estimate consistent.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import log

import numpy as np

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.value_model import Cases, Drawn, simulate
from bandoler_gui.support.arrays import Floats, Ints

_MOST_ROUNDS = 12
_CASES_A_DEVIATE = 25
# A pilot's weights are tempered until they are worth this share of its cases. Untempered weights
# that are worth the second share need no better proposal.
_TEMPERED_SHARE, _AMPLE_SHARE = 0.2, 0.6
# One case in so many comes from the prior, which bounds the weights where the proposal is wrong.
_PRIOR_EVERY = 10
# One round shrinks a variance by no more than this.
_LEAST_VARIANCE = 0.02
_ROW_CASES, _NUMBERS_AT_ONCE = 400, 2_000_000


@dataclass(frozen=True, eq=False)
class Completions:
    """Equally likely cases for some rows."""

    rows: Ints
    cases: Cases
    # For each row, how many independent cases they are worth at most.
    effective_sizes: Floats


class ValueSampler:
    """An importance sampler for rows that have equally many open cells above their evidence."""

    def __init__(
        self, network: Factorisation, findings: Findings, random: np.random.Generator
    ) -> None:
        self._network, self._findings, self._random = network, findings, random
        self._steered = findings.open & findings.above_evidence(network.dag)
        self.deviates = int(self._steered[:, 0].sum())
        # Each row's proposal: its deviates are the mean plus the factor times standard ones.
        self._mean = np.zeros((len(findings), self.deviates, 1))
        self._factor = np.tile(np.eye(self.deviates), (len(findings), 1, 1))

    def adapt(self, cases: int, poll_cancel: Callable[[], None]) -> None:
        """Fit the proposals, by pilot runs of at least so many cases."""
        cases, rows = max(cases, _CASES_A_DEVIATE * self.deviates), np.arange(len(self._findings))
        for _ in range(_MOST_ROUNDS if self.deviates else 0):
            poll_cancel()
            _, logs, standard = self._run(rows, cases)
            worth = effective_size(normalised(logs)) / cases
            poor = worth < _AMPLE_SHARE
            self._refit(rows[poor], standard[poor], _tempered(logs[poor]))
            if not len(rows := rows[worth < _TEMPERED_SHARE]):
                break

    def draw(self, cases: int) -> tuple[Cases, Floats]:
        """So many cases for each row, and the logs of their weights."""
        return self._run(np.arange(len(self._findings)), cases)[:2]

    def _run(self, rows: Ints, cases: int) -> tuple[Cases, Floats, Floats]:
        """The cases, their log weights, and their deviates in the proposal's standard units."""
        mean, factor, from_prior = self._mean[rows], self._factor[rows], cases // _PRIOR_EVERY
        plain = stratified_normal(self._random, self.deviates, cases)
        deviates, standard = mean + factor @ plain, np.tile(plain, (len(rows), 1, 1))
        deviates[..., :from_prior] = plain[:, :from_prior]
        standard[..., :from_prior] = np.linalg.solve(factor, deviates[..., :from_prior] - mean)
        log_ratio = ((deviates**2).sum(axis=1) - (standard**2).sum(axis=1)) / 2
        log_ratio -= np.linalg.slogdet(factor)[1][:, None]
        share = max(from_prior / cases, 1e-300)
        log_proposal = np.logaddexp(log(share), log(1 - share) + log_ratio)
        steered = self._steered[:, rows]
        places = steered.cumsum(axis=0) - 1

        def noise(variable: int) -> Floats:
            free = stratified_normal(self._random, 1, cases)
            if not steered[variable].any():
                return free
            own = deviates[np.arange(len(rows)), places[variable]]
            return np.where(np.c_[steered[variable]], own, free)

        drawn, logs = simulate(self._network, self._findings.picked(rows), noise)
        return drawn, logs - log_proposal, standard

    def _refit(self, rows: Ints, standard: Floats, weights: Floats) -> None:
        mean = standard @ weights[..., None]
        centred = standard - mean
        variances, axes = np.linalg.eigh(centred * weights[:, None] @ centred.transpose(0, 2, 1))
        # A variance within the Marchenko-Pastur bounds differs from 1 only by chance.
        by_chance = np.sqrt(self.deviates / effective_size(weights))[:, None]
        spreads = np.sqrt(np.maximum(variances / (1 - by_chance**2), _LEAST_VARIANCE))
        spreads[np.abs(np.sqrt(np.abs(variances)) - 1) < by_chance] = 1.0
        self._mean[rows] += self._factor[rows] @ mean
        self._factor[rows] = self._factor[rows] @ (axes * spreads[:, None])


def complete(
    network: Factorisation,
    findings: Findings,
    draws: int,
    random: np.random.Generator,
    poll_cancel: Callable[[], None] = lambda: None,
) -> Iterator[Completions]:
    """So many draws of each row's open values, given its other cells, for a few rows at a time."""
    deviates = (findings.open & findings.above_evidence(network.dag)).sum(axis=0)
    width = int((~findings.was_set).any(axis=1).sum())
    for count in np.unique(deviates).tolist():
        alike = np.flatnonzero(deviates == count)
        cases = max(_ROW_CASES, draws, _CASES_A_DEVIATE * count)
        step = max(1, _NUMBERS_AT_ONCE // (cases * max(width, 1)))
        for rows in np.split(alike, range(step, len(alike), step)):
            poll_cancel()
            sampler = ValueSampler(network, findings.picked(rows), random)
            sampler.adapt(cases, poll_cancel)
            drawn, logs = sampler.draw(cases)
            weights = normalised(logs)
            chosen = _resampled(weights, draws, random)
            kept = {
                variable: Drawn(_picked(own.values, chosen), _picked(own.states, chosen))
                for variable, own in drawn.items()
            }
            yield Completions(rows, kept, np.minimum(effective_size(weights), draws))


def normalised(logs: Floats) -> Floats:
    """The weights that have these logs, scaled to sum to 1 along the last axis."""
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def effective_size(weights: Floats) -> Floats:
    """How many independent cases some normalised weights are worth."""
    return np.asarray(1 / (weights**2).sum(axis=-1))


def _tempered(logs: Floats) -> Floats:
    """Each row's weights, to the highest power up to 1 that leaves them worth enough cases."""
    power, short = np.ones((len(logs), 1)), np.ones(len(logs), np.bool_)
    while short.any():
        worth = effective_size(normalised(power[short] * logs[short]))
        short[short] = worth < _TEMPERED_SHARE * logs.shape[1]
        power[short] /= 2
    return normalised(power * logs)


def stratified_normal(random: np.random.Generator, deviates: int, cases: int) -> Floats:
    """Standard normal deviates, `[deviate, case]`, from a Latin hypercube."""
    from scipy.special import ndtri

    strata = random.permuted(np.tile(np.arange(cases), (deviates, 1)), axis=1)
    return np.asarray(ndtri((strata + random.uniform(1e-9, 1 - 1e-9, strata.shape)) / cases))


def _resampled(weights: Floats, draws: int, random: np.random.Generator) -> Ints:
    """For each row, so many of its cases, by systematic resampling."""
    rows, cases = weights.shape
    offsets = np.c_[:rows]
    marks = (np.arange(draws) + random.random((rows, 1))) / draws + offsets
    found = np.searchsorted((weights.cumsum(axis=1) + offsets).ravel(), marks)
    return np.asarray((found - cases * offsets).clip(0, cases - 1))


def _picked(array: np.ndarray, chosen: Ints) -> np.ndarray:
    return array if array.shape[1] == 1 else np.take_along_axis(array, chosen, axis=1)
