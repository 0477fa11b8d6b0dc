"""Scores any tool's arcs, with code that the engine does not share."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from math import log, prod

import networkx as nx
import numpy as np

from bandoler_gui.data.feeds.table import Table

Arcs = Iterable[tuple[str, str]]
# Each link, with its head if the whole equivalence class agrees on one.
EquivalenceClass = dict[frozenset[str], str | None]


def bic(table: Table, arcs: Arcs) -> float:
    rows, total = len(table.block), 0.0
    for members, shape in _families(table, arcs):
        cells = np.ravel_multi_index(tuple(table.block.codes[members]), shape)
        for sign, labels in ((1, cells), (-1, cells // shape[-1])):
            counts = np.unique(labels, return_counts=True)[1]
            total += sign * float(counts @ np.log(counts))
        total -= log(rows) / 2 * prod(shape[:-1]) * (shape[-1] - 1)
    return total


def held_out_loss(train: Table, test: Table, arcs: Arcs, imagined_rows: float = 10) -> float:
    """Nats a test row, with probabilities that are posterior means on the training rows."""
    loss = 0.0
    for members, shape in _families(train, arcs):
        counts = np.full(shape, imagined_rows / prod(shape))
        np.add.at(counts, tuple(train.block.codes[members]), 1)
        probabilities = counts / counts.sum(axis=-1, keepdims=True)
        loss -= float(np.log(probabilities[tuple(test.block.codes[members])]).mean())
    return loss


def structural_hamming_distance(first: Arcs, second: Arcs) -> int:
    """The links that are missing, extra or otherwise directed, between equivalence classes."""
    differences = equivalence_class(first).items() ^ equivalence_class(second).items()
    return len({link for link, _ in differences})


def equivalence_class(arcs: Arcs) -> EquivalenceClass:
    """Directs the colliders, then applies Meek's first three rules to the bare links."""
    dag = nx.DiGraph(list(arcs))
    links = dag.to_undirected()
    directed = {
        (parent, child)
        for child in dag
        for pair in combinations(dag.predecessors(child), 2)
        if not links.has_edge(*pair)
        for parent in pair
    }

    def is_open(a: str, b: str) -> bool:
        return links.has_edge(a, b) and not {(a, b), (b, a)} & directed

    def is_forced(a: str, b: str) -> bool:
        into_b = [c for c in links[b] if (c, b) in directed]
        beside = [c for c in into_b if is_open(a, c)]
        return (
            any((c, a) in directed and not links.has_edge(c, b) for c in links[a])
            or any((a, c) in directed for c in into_b)
            or any(not links.has_edge(*pair) for pair in combinations(beside, 2))
        )

    while forced := [arc for arc in links.to_directed().edges if is_open(*arc) and is_forced(*arc)]:
        directed.update(forced)
    heads = {frozenset(arc): arc[1] for arc in directed}
    return {frozenset(link): heads.get(frozenset(link)) for link in links.edges}


def _families(table: Table, arcs: Arcs) -> Iterator[tuple[list[int], tuple[int, ...]]]:
    """Each variable's parents and itself, as column numbers, with their numbers of states."""
    dag = nx.DiGraph(list(arcs))
    if not nx.is_directed_acyclic_graph(dag):
        raise ValueError("The arcs form a cycle.")
    names, variables = table.schema.names, table.schema.variables
    dag.add_nodes_from(names)
    column = {name: index for index, name in enumerate(names)}
    for name in names:
        members = [column[member] for member in (*sorted(dag.predecessors(name)), name)]
        yield members, tuple(len(variables[member].states) for member in members)
