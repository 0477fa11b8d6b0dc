"""A joint distribution as a product of conditional probability tables (CPTs)."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

import numpy as np

from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.network.lazy_tables import LARGE_CELLS, Entry
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.tabulation import lines_at
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Codes, Floats, Point
from bandoler_gui.support.errors import BandolerError, did_you_mean


@dataclass(frozen=True, eq=False)
class Factorisation:
    """The data of a `Network`, which is all that inference needs of one.

    `tables[i]` has an axis for each of `dag.parents[i]`, in order, then one for variable i. The
    table of a `large` variable is made when it is read, or refused (see `LazyTables`).
    """

    variables: tuple[Variable, ...]
    dag: Dag
    tables: Sequence[Floats]
    name: str = "network"
    # By name. Some variables, or all, may have none.
    positions: Mapping[str, Point] = field(default_factory=dict)
    # How each variable enters a regression, if the network was learned with `adaptive`.
    terms: tuple[Terms, ...] = ()
    # By child, the families that are not plain tables. Their parents are in the order of `dag`.
    regressions: Mapping[int, Regression] = field(default_factory=dict)
    # By name, the families that are given as a noisy-MAX. `tables` has their expansions.
    noisy: Mapping[str, NoisyMax] = field(default_factory=dict)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([len(variable.states) for variable in self.variables])

    @cached_property
    def large(self) -> frozenset[int]:
        """The variables whose tables are not at hand: each a regression or a noisy-MAX."""
        compact = (*self.regressions, *map(self.index, self.noisy))
        return frozenset(child for child in compact if self.cells(child) > LARGE_CELLS)

    def entry(self, child: int) -> Entry:
        """A variable's table; or if it is `large`, its regression or noisy-MAX."""
        if child not in self.large:
            return self.tables[child]
        if child in self.regressions:
            return self.regressions[child]
        return self.noisy[self.names[child]].on(self.parent_names(child))

    def lines_at(self, child: int, states: Codes) -> Floats:
        """A variable's lines at its parents' states, `[parent, case]`. No large table is made."""
        if isinstance(entry := self.entry(child), Regression):
            return lines_at(entry, states).chances
        own = tuple(states.astype(np.int64))
        return entry.lines_at(own) if isinstance(entry, NoisyMax) else entry[own]

    def parent_names(self, child: int) -> tuple[str, ...]:
        """A variable's parents, in the order of its table's axes."""
        return tuple(self.names[parent] for parent in self.dag.parents[child])

    @property
    def forms(self) -> dict[str, Form]:
        """How each variable depends on its parents, by its name."""
        forms = {self.names[child]: fitted.form for child, fitted in self.regressions.items()}
        return dict.fromkeys(self.names, Form.TABLE) | forms

    def cells(self, child: int) -> int:
        """The size of a variable's table, which is not made for this."""
        return prod(len(self.variables[v].states) for v in (*self.dag.parents[child], child))

    @property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        names = self.names
        return tuple((names[parent], names[child]) for parent, child in self.dag.arcs)

    def numbered(self, pairs: Iterable[tuple[str, str]]) -> list[Arc]:
        """Pairs of names, as pairs of the variables' numbers."""
        return [(self.index(first), self.index(second)) for first, second in pairs]

    def variable(self, name: str) -> Variable:
        return self.variables[self.index(name)]

    def index(self, name: str) -> int:
        names = self.names
        if name not in names:
            raise BandolerError(f'There is no variable "{name}".{did_you_mean(name, names)}')
        return names.index(name)
