"""A variable's family while it is edited: a table, a noisy-MAX or a regression.

Each kind answers the same few changes, and stays of its kind for as long as it can.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from bandoler_gui.network.lazy_tables import MOST_CELLS, Entry, expanded, is_large
from bandoler_gui.network.noisy_max import NoisyMax, lines_of
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.support.arrays import Floats
from bandoler_gui.support.errors import BandolerError


@dataclass(frozen=True, eq=False)
class Family(ABC):
    """A variable's distribution given its parents, which are named in the order of its axes."""

    child: str
    parents: tuple[str, ...]

    @property
    @abstractmethod
    def entry(self) -> Entry:
        """What `Network.tables` holds for it: the table, unless that is large."""

    def tabulated(self) -> "TableFamily":
        """The family as a plain table. One that would be too large is refused."""
        return TableFamily(self.child, self.parents, expanded(self.child, self.entry))

    def renamed(self, old: str, new: str) -> "Family":
        """The family, with any member of the old name under the new one."""
        child, *parents = (new if name == old else name for name in (self.child, *self.parents))
        return replace(self, child=child, parents=tuple(parents))

    @abstractmethod
    def with_parent(self, parent: str, terms: Terms) -> "Family":
        """The family with a last parent that has no effect yet."""

    @abstractmethod
    def without_parent(self, parent: str, weights: Floats) -> "Family":
        """The family averaged over a parent's states, by these weights."""

    def with_parent_states(self, parent: str, mixtures: Floats) -> "Family":
        """The family when each new state of a parent is a mixture of its old ones, `[new, old]`."""
        return self.tabulated().with_parent_states(parent, mixtures)

    def with_states(self, shares: Floats) -> "Family":
        """The family when each old state of the child is shared among new ones, `[old, new]`."""
        return self.tabulated().with_states(shares)

    def _others(self, parent: str) -> tuple[str, ...]:
        return tuple(other for other in self.parents if other != parent)


@dataclass(frozen=True, eq=False)
class TableFamily(Family):
    """A family with a line of probabilities for each combination of its parents' states."""

    table: Floats

    @property
    def entry(self) -> Floats:
        return self.table

    def with_parent(self, parent: str, terms: Terms) -> "TableFamily":
        self._check_growth(terms.states, 1)
        table = np.repeat(self.table[..., np.newaxis, :], terms.states, axis=-2)
        return TableFamily(self.child, (*self.parents, parent), table)

    def without_parent(self, parent: str, weights: Floats) -> "TableFamily":
        table = np.tensordot(weights, self.table, (0, self.parents.index(parent)))
        return TableFamily(self.child, self._others(parent), table)

    def with_parent_states(self, parent: str, mixtures: Floats) -> "TableFamily":
        self._check_growth(*mixtures.shape)
        axis = self.parents.index(parent)
        table = np.moveaxis(np.tensordot(mixtures, self.table, (1, axis)), 0, axis)
        return replace(self, table=np.ascontiguousarray(table))

    def with_states(self, shares: Floats) -> "TableFamily":
        self._check_growth(*shares.T.shape)
        return replace(self, table=normalised(self.table @ shares))

    def _check_growth(self, new: int, old: int) -> None:
        if new > old and (cells := self.table.size // old * new) > MOST_CELLS:
            raise BandolerError(
                f'The table of "{self.child}" would have {cells:,} cells, and the limit is '
                f"{MOST_CELLS:,}. A noisy-OR or noisy-MAX can have any number of parents."
            )


@dataclass(frozen=True, eq=False)
class NoisyFamily(Family):
    """A noisy-MAX family, which every change leaves one."""

    noisy: NoisyMax

    @property
    def entry(self) -> Entry:
        return self.noisy if is_large(self.noisy) else self.noisy.table()

    def renamed(self, old: str, new: str) -> "NoisyFamily":
        family = super().renamed(old, new)
        causes = dict(zip(family.parents, self.noisy.causes.values(), strict=True))
        return NoisyFamily(family.child, family.parents, replace(self.noisy, causes=causes))

    def with_parent(self, parent: str, terms: Terms) -> "NoisyFamily":
        causes = {**self.noisy.causes, parent: (self.noisy.off,) * terms.states}
        return self._holding(replace(self.noisy, causes=causes))

    def without_parent(self, parent: str, weights: Floats) -> "NoisyFamily":
        return self._holding(self.noisy.without(parent, weights))

    def with_parent_states(self, parent: str, mixtures: Floats) -> "NoisyFamily":
        lines = lines_of(mixtures @ np.array(self.noisy.causes[parent]))
        noisy = replace(self.noisy, causes={**self.noisy.causes, parent: lines})
        return self._holding(noisy.with_off_states())

    def with_states(self, shares: Floats) -> "NoisyFamily":
        # A new state ranks with the lowest old one that it takes from, or else above them all.
        ranks = np.argsort(self.noisy.order)
        sources = np.where(shares > 0, ranks[:, np.newaxis], len(ranks))
        direction = 1 if ranks[0] <= ranks[-1] else -1
        order = np.lexsort((direction * np.arange(shares.shape[1]), sources.min(axis=0)))
        off = np.eye(len(order))[order[0]]

        def shared(lines: object) -> Floats:
            return normalised(np.array(lines) @ shares, off)

        causes = {parent: lines_of(shared(lines)) for parent, lines in self.noisy.causes.items()}
        noisy = NoisyMax(lines_of(shared(self.noisy.leak))[0], causes, tuple(order.tolist()))
        return self._holding(noisy.with_off_states())

    def _holding(self, noisy: NoisyMax) -> "NoisyFamily":
        return NoisyFamily(self.child, tuple(noisy.causes), noisy)


@dataclass(frozen=True, eq=False)
class RegressionFamily(Family):
    """A regression family. A change that a regression cannot express makes it a table."""

    regression: Regression
    # Its table, if that is at hand.
    table: Floats | None = None

    @property
    def entry(self) -> Entry:
        if is_large(self.regression):
            return self.regression
        return expanded(self.child, self.regression) if self.table is None else self.table

    def with_parent(self, parent: str, terms: Terms) -> "RegressionFamily":
        old, more = self.regression, (0, terms.linear)
        regression = replace(
            old,
            parents=(*old.parents, terms),
            curved=(*old.curved, False),
            coefficients=np.pad(old.coefficients, (more, (0, 0))),
            covariance=np.pad(old.covariance, (more, (0, 0)) * 2),
        )
        table = None
        if self.table is not None and not is_large(regression):
            table = self.tabulated().with_parent(parent, terms).table
        return RegressionFamily(self.child, (*self.parents, parent), regression, table)

    def without_parent(self, parent: str, weights: Floats) -> Family:
        old, place = self.regression, self.parents.index(parent)
        if not is_large(old):
            return self.tabulated().without_parent(parent, weights)
        # The parent's mean effect joins the constant, and a number's noise gains its variance.
        effects = old.contribution(place, old.parents[place].state_values)
        rest = old.reordered([other for other in range(len(self.parents)) if other != place])
        coefficients, mean = rest.coefficients.copy(), weights @ effects
        coefficients[0] += mean
        variance = float(weights @ (effects - mean)[:, 0] ** 2) if old.child.is_number else 0.0
        rest = replace(rest, coefficients=coefficients, spread=sqrt(old.spread**2 + variance))
        return RegressionFamily(self.child, self._others(parent), rest)

    def with_bins(self, member: str, terms: Terms) -> "RegressionFamily":
        """The same regression, with new cuts for the child or a parent that is a number."""
        old = self.regression
        if member == self.child:
            regression = replace(old, child=terms, fitted_edges=None)
        else:
            pairs = zip(self.parents, old.parents, strict=True)
            regression = replace(old, parents=tuple(terms if p == member else t for p, t in pairs))
        return RegressionFamily(self.child, self.parents, regression)


def normalised(weights: Floats, otherwise: Floats | None = None) -> Floats:
    """Each line scaled to sum to 1. One that is all zero becomes `otherwise`, or else even."""
    sums = weights.sum(axis=-1, keepdims=True)
    fallback = 1 / weights.shape[-1] if otherwise is None else otherwise
    # Lines that are right to a float's precision keep their exact values.
    divisors = np.where((sums > 0) & (np.abs(sums - 1) > 1e-12), sums, 1)
    return np.where(sums > 0, weights / divisors, fallback)
