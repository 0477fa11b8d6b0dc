"""The tables that are learned from."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from bandoler_gui import read_network
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.reading import read_table
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
NETWORKS = ("child", "insurance", "alarm", "hailfinder", "hepar2", "win95pts", "andes", "pigs")
REAL_TABLES = {
    "adult": "adult/adult.data",
    "mushroom": "mushroom/agaricus-lepiota.data",
    "nursery": "nursery/nursery.data",
}
ROWS = 20_000


@dataclass(frozen=True)
class Case:
    table: Table
    true_arcs: tuple[tuple[str, str], ...] | None = None
    network: Network | None = None


def network_path(name: str) -> Path:
    return next((DATA / "networks").glob(f"{name}.bif*"))


@cache
def network_named(name: str) -> Network:
    return read_network(network_path(name))


def sampled(name: str, rows: int, seed: int) -> Case:
    """Synthetic rows with shuffled columns, renamed so that no tool can read an order in them."""
    network = network_named(name)
    order = np.random.default_rng(seed).permutation(len(network.variables))
    names = {network.names[variable]: f"x{column}" for column, variable in enumerate(order)}
    variables = [
        Variable(names[network.names[variable]], network.variables[variable].states)
        for variable in order
    ]
    table = Table.from_codes(variables, sample(network, rows, seed)[order])
    renamed = replace(network, variables=tuple(variables[column] for column in order.argsort()))
    return Case(table, renamed.arcs, renamed)


def real(name: str) -> Case:
    return Case(read_table([DATA / "tables" / REAL_TABLES[name]]))


def as_every_tool_sees(case: Case) -> Case:
    """Without unseen states or constant columns, on which the tools disagree or fail."""
    variables, columns = [], []
    for name, column in zip(case.table.schema.names, case.table.block.codes, strict=True):
        seen, codes = np.unique(column, return_inverse=True)
        if len(seen) > 1:
            variables.append(Variable(name, tuple(f"s{state}" for state in range(len(seen)))))
            columns.append(codes.astype(np.uint8))
    table = Table.from_codes(variables, np.array(columns))
    kept = set(table.schema.names)
    return Case(table, case.true_arcs and tuple(a for a in case.true_arcs if set(a) <= kept))


def some_rows(table: Table, rows: slice | np.ndarray) -> Table:
    return Table.from_codes(table.schema.variables, table.block.codes[:, rows])
