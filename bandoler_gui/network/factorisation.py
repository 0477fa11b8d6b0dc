"""A joint distribution as a product of conditional probability tables (CPTs)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import prod

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.regression.regression import Regression
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats, Point
from bandoler_gui.support.errors import BandolerError, did_you_mean

# A regression whose table would have more cells than this has it made only on demand.
LARGE_CELLS = 1 << 16


@dataclass(frozen=True, eq=False)
class Factorisation:
    """The data of a `Network`, which is all that inference needs of one.

    `tables[i]` has an axis for each of `dag.parents[i]`, in order, then one for variable i.
    """

    variables: tuple[Variable, ...]
    dag: Dag
    tables: tuple[Floats, ...]
    name: str = "network"
    # By name. Some variables, or all, may have none.
    positions: Mapping[str, Point] = field(default_factory=dict)
    # How each variable enters a regression, if the network was learned with `adaptive`.
    terms: tuple[Terms, ...] = ()
    # By child, the families that are not plain tables. Their parents are in the order of `dag`.
    regressions: Mapping[int, Regression] = field(default_factory=dict)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([len(variable.states) for variable in self.variables])

    @cached_property
    def large(self) -> frozenset[int]:
        """The variables whose tables are not at hand, so that inference uses their regressions."""
        sizes, parents = self.sizes, self.dag.parents
        cells = {v: prod(sizes[member] for member in (*parents[v], v)) for v in self.regressions}
        return frozenset(v for v, count in cells.items() if count > LARGE_CELLS)

    @property
    def arcs(self) -> tuple[tuple[str, str], ...]:
        names = self.names
        return tuple((names[parent], names[child]) for parent, child in self.dag.arcs)

    def variable(self, name: str) -> Variable:
        return self.variables[self.index(name)]

    def index(self, name: str) -> int:
        names = self.names
        if name not in names:
            raise BandolerError(f'There is no variable "{name}".{did_you_mean(name, names)}')
        return names.index(name)
