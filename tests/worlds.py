"""Synthetic networks, tables and statements for the tests."""

import numpy as np

from bandoler_gui.data.table import Table
from bandoler_gui.knowledge.statements import Forbid, Ignore, Order, Relation, Require
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.network import Network
from bandoler_gui.network.sampling import sample
from bandoler_gui.network.variable import Variable


def network_of(sizes, arcs, seed=0, names=None):
    random = np.random.default_rng(seed)
    dag = Dag.from_arcs(len(sizes), arcs)
    names = names or [f"v{index}" for index in range(len(sizes))]
    variables = tuple(
        Variable(name, tuple(f"s{state}" for state in range(size)))
        for name, size in zip(names, sizes, strict=True)
    )
    tables = tuple(
        random.dirichlet([0.5] * sizes[child], [sizes[parent] for parent in parents])
        for child, parents in dag.families
    )
    return Network(variables, dag, tables)


def random_network(size, seed, density=0.4):
    random = np.random.default_rng(seed)
    order = random.permutation(size).tolist()
    arcs = [
        (order[early], order[late])
        for late in range(size)
        for early in random.permutation(late)[:3]
        if random.random() < density
    ]
    return network_of(random.integers(2, 5, size).tolist(), arcs, seed)


def sizes_of(network):
    return [len(variable.states) for variable in network.variables]


def table_of(network, rows, seed=0):
    return Table.from_codes(network.variables, sample(network, rows, seed))


def random_statement(names, random):
    picked = random.permutation(names).tolist()
    relation = Relation.LINK if random.random() < 0.5 else Relation.ARC
    kind = random.random()
    if kind < 0.4:
        return Require(picked[0], picked[1], relation)
    if kind < 0.75:
        return Forbid(picked[0], picked[1], relation)
    if kind < 0.95:
        cut = int(random.integers(1, 3))
        return Order((tuple(picked[:cut]), tuple(picked[cut : cut + int(random.integers(1, 3))])))
    return Ignore((picked[0],))
