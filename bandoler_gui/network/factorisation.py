"""A joint distribution as a product of conditional probability tables (CPTs)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats, Point
from bandoler_gui.support.errors import BandolerError, did_you_mean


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

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables)

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple([len(variable.states) for variable in self.variables])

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
