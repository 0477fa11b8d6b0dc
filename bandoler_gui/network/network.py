"""A Bayesian network: variables, arcs and a probability table for each variable."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.network import conversion
from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.support.phrases import counted

if TYPE_CHECKING:
    import networkx as nx

    from bandoler_gui.network.inference.marginals import Beliefs


@dataclass(frozen=True, eq=False, repr=False)
class Network(Factorisation):
    """A discrete Bayesian network, which answers queries and converts to other libraries."""

    def query(
        self, given: Mapping[str, str] | None = None, do: Mapping[str, str] | None = None
    ) -> "Beliefs":
        """Every variable's distribution, when some states are observed and others are set."""
        from bandoler_gui.network.inference.marginals import infer

        return infer(self, given, do)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """A `networkx.DiGraph`, whose nodes have the attributes `states`, `parents` and `table`."""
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
        from bandoler_gui.drawing.svg import notebook_picture

        return notebook_picture(self.names, [ArcReport(*arc) for arc in self.arcs], self.positions)
