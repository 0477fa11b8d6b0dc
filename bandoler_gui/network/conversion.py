"""Hands a network to other Python libraries, each imported only when it is asked for."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.support.errors import BandolerError

if TYPE_CHECKING:
    import networkx as nx


def to_networkx(network: Factorisation) -> "nx.DiGraph[str]":
    """The network as a networkx graph, with each variable's CPT on its node."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph(name=network.name)
    for variable, parents, table in zip(
        network.variables, network.dag.parents, network.tables, strict=True
    ):
        names = tuple(network.names[parent] for parent in parents)
        graph.add_node(variable.name, states=variable.states, parents=names, table=table.copy())
    graph.add_edges_from(network.arcs)
    return graph


def to_pgmpy(network: Factorisation) -> Any:
    """The network as a pgmpy model."""
    model = _library("pgmpy.models", "pgmpy").DiscreteBayesianNetwork()
    table_class = _library("pgmpy.factors.discrete", "pgmpy").TabularCPD
    model.add_nodes_from(network.names)
    model.add_edges_from(network.arcs)
    for (child, parents), table in zip(network.dag.families, network.tables, strict=True):
        family = [network.variables[member] for member in (child, *parents)]
        model.add_cpds(
            table_class(
                family[0].name,
                table.shape[-1],
                table.reshape(-1, table.shape[-1]).T,
                evidence=[parent.name for parent in family[1:]],
                evidence_card=table.shape[:-1],
                state_names={member.name: list(member.states) for member in family},
            )
        )
    return model


def to_pyagrum(network: Factorisation) -> Any:
    """The network as a pyAgrum model."""
    agrum = _library("pyagrum", "pyAgrum")
    model = agrum.BayesNet(network.name)
    for variable in network.variables:
        model.add(agrum.LabelizedVariable(variable.name, variable.name, list(variable.states)))
    for (child, parents), table in zip(network.dag.families, network.tables, strict=True):
        # In its tables, the parent that was added first runs fastest.
        for parent in reversed(parents):
            model.addArc(parent, child)
        model.cpt(child).fillWith(table.ravel().tolist())
    return model


def _library(module: str, package: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise BandolerError(f"This needs {package} (pip install {package}): {error}.") from None
