"""Synthetic networks, tables and statements for the tests."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from bandoler_gui import read_network
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.knowledge import statements as said
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.network.network import Network
from bandoler_gui.network.regression.forms import Form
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


def clinic(rows):
    """Rows from the example's network."""
    return table_of(read_network(Path(__file__).parents[1] / "resources/examples/clinic.bif"), rows)


def mixed_frame(rows, seed=0):
    """Three measured numbers, an ordered scale and two columns of plain states."""
    random = np.random.default_rng(seed)
    age, noise = random.normal(size=rows), random.normal(size=(3, rows))
    dose, ward = age + noise[0], random.integers(3, size=rows)
    is_ill = 1.5 * dose + 2 * (ward == 1) - 1 > random.logistic(size=rows)
    return pa.table(
        {
            "age": np.round(50 + 12 * age, 1),
            "dose": np.round(np.exp(dose), 3),
            "weight": np.round(70 + 6 * (np.square(age) + noise[1]), 1),
            "pain": np.searchsorted([-2, -0.7, 0.7, 2], dose + noise[2]) + 1,
            "ward": np.array(["east", "north", "west"])[ward],
            "ill": np.where(is_ill, "yes", "no"),
        }
    )


def random_form(names, random):
    """A `form` statement, which may not suit its variables."""
    variables = [*names, said.Wildcard()]
    return said.FixForm(variables[random.integers(len(variables))], list(Form)[random.integers(4)])


def random_statement(names, random):
    """A hard statement of any kind."""
    a, b, c, d, *_ = random.permutation(names).tolist()
    relation = random.choice(list(said.Relation))
    some = [a, (a, c)][int(random.random() < 0.2)]
    flags = [frozenset(np.flatnonzero(random.random(3) < 0.15).tolist()) for _ in range(2)]
    choices = {
        said.Require(some, b, relation): 30,
        said.Forbid(some, b, relation): 22,
        said.Order(((a,), (b,))): 6,
        said.Order(((a, b), (c,), (d,)), *flags, arcs_only=bool(random.integers(2))): 6,
        said.Order(((a,), (said.Wildcard(),))): 1,
        said.NoCauses(some): 3,
        said.NoEffects(some): 3,
        said.OnlyParents(some, b): 4,
        said.HiddenCause(a, b): 4,
        said.Structure(said.Extent.EXACTLY, ((a, b),), lone=(c,)): 3,
        said.Structure(said.Extent.AT_LEAST, ((a, b),), ((b, c), (c, d))): 3,
        said.LimitParents(int(random.integers(3)), some): 5,
        said.LimitParents(2): 2,
        said.ModelClass(forest=True): 2,
        said.Ignore(a): 3,
    }
    weights = np.array(list(choices.values()))
    return list(choices)[random.choice(len(choices), p=weights / weights.sum())]
