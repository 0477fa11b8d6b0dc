"""Small models, and synthetic rows from them."""

from dataclasses import replace

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.dialogue.refinement.cases import Cases
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable

CLINIC = {
    "Smoking": ((), [0.6, 0.4]),
    "Season": ((), [0.5, 0.5]),
    "Disease": (("Smoking",), [[0.85, 0.15], [0.5, 0.5]]),
    "Test": (("Disease",), [[0.9, 0.1], [0.1, 0.9]]),
    "Cough": (("Disease", "Season"), [[[0.9, 0.1], [0.6, 0.4]], [[0.4, 0.6], [0.1, 0.9]]]),
    "Fever": (("Disease",), [[0.9, 0.1], [0.3, 0.7]]),
    "Absent": (("Fever",), [[0.8, 0.2], [0.3, 0.7]]),
}


def clinic(**changed):
    """A made-up model. Each keyword gives a variable other parents and another table."""
    families = CLINIC | changed
    names = list(families)
    return Network(
        tuple(Variable(name, ("no", "yes")) for name in names),
        Dag(tuple(tuple(map(names.index, parents)) for parents, _ in families.values())),
        tuple(np.array(table, float) for _, table in families.values()),
    )


def with_table(network, name, table):
    tables = list(network.tables)
    tables[network.index(name)] = np.array(table, float)
    return replace(network, tables=tuple(tables))


def random_network(seed, size=7, parents=3, states=(1, 2, 2, 3)):
    random = np.random.default_rng(seed)
    sizes, order = random.choice(states, size), random.permutation(size).tolist()
    chosen = {v: random.permutation(order[:at])[:parents].tolist() for at, v in enumerate(order)}
    return Network(
        tuple(Variable(f"v{v}", tuple("abcd"[: sizes[v]])) for v in range(size)),
        Dag(tuple(tuple(chosen[v]) for v in range(size))),
        tuple(random.dirichlet(np.ones(sizes[v]), tuple(sizes[chosen[v]])) for v in range(size)),
    )


def joint_of(network, without=()):
    """The whole joint table, less the factors of some variables."""
    joint, axes = np.ones(network.sizes), range(len(network.sizes))
    for child, parents in network.dag.families:
        if child not in without:
            joint = np.einsum(joint, axes, network.tables[child], [*parents, child], axes)
    return joint


def cases_of(network, rows, seed, gaps=0.0, latent=()):
    random = np.random.default_rng([seed, 1])
    codes = sample(network, rows, random)
    missing = random.random(codes.shape) < gaps
    missing[[network.index(name) for name in latent]] = True
    return Cases.of([Block(codes, missing)], network)


def table_of(network, rows, seed, gaps=0.0, latent=()):
    cases = cases_of(network, rows, seed, gaps)
    kept = [v for v, name in enumerate(network.names) if name not in latent]
    columns = tuple(Column(network.variables[v], filled=bool(gaps)) for v in kept)
    block = Block(cases.codes[kept], cases.missing[kept] if gaps else None)
    return Table("rows", Schema(columns), block)
