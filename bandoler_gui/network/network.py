"""A Bayesian network: variables, arcs and a probability table for each variable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bandoler_gui.errors import BandolerError, did_you_mean
from bandoler_gui.network import conversion
from bandoler_gui.network.arc_report import ArcReport
from bandoler_gui.network.arrays import Floats
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.variable import Variable
from bandoler_gui.phrases import counted

if TYPE_CHECKING:
    import networkx as nx

    from bandoler_gui.network.inference import Beliefs

# The centre of a variable in a drawing, roughly in pixels: x runs right and y runs down.
Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Network:
    """`tables[i]` has an axis for each of `dag.parents[i]`, in order, then one for variable i."""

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

    def index(self, name: str) -> int:
        names = self.names
        if name not in names:
            raise BandolerError(f'There is no variable "{name}".{did_you_mean(name, names)}')
        return names.index(name)

    def query(
        self, given: Mapping[str, str] | None = None, do: Mapping[str, str] | None = None
    ) -> "Beliefs":
        """Every variable's distribution, when some states are observed and others are set."""
        from bandoler_gui.network.inference import infer

        return infer(self, given, do)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """Each node has the attributes `states`, `parents` and `table`."""
        return conversion.to_networkx(self)

    def to_pgmpy(self) -> Any:
        """A `pgmpy.models.DiscreteBayesianNetwork`."""
        return conversion.to_pgmpy(self)

    def to_pyagrum(self) -> Any:
        """A `pyagrum.BayesNet`."""
        return conversion.to_pyagrum(self)

    def __repr__(self) -> str:
        size = f"{counted(len(self.variables), 'variable')}, {counted(len(self.arcs), 'arc')}"
        return f"<Network {self.name!r}: {size}>"

    def _repr_html_(self) -> str:
        from bandoler_gui.network.drawing.picture import notebook_picture

        return notebook_picture(self, [ArcReport(*arc) for arc in self.arcs])
