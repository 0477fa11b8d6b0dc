"""Draws cases from a network."""

import numpy as np

from bandoler_gui.network.factorisation import Factorisation
from bandoler_gui.network.inference.findings import Findings
from bandoler_gui.network.inference.value_model import over_values, simulate
from bandoler_gui.support.arrays import Codes


def sample(network: Factorisation, rows: int, seed: int | np.random.Generator = 0) -> Codes:
    """Independent cases by forward sampling: `codes[variable, case]` is a state's number."""
    random = np.random.default_rng(seed)
    codes = np.zeros((len(network.variables), rows), np.uint8)
    if network.large:
        nothing = Findings.of_case(len(codes), {})
        cases, _ = simulate(over_values(network), nothing, lambda _: random.normal(size=(1, rows)))
        for variable, drawn in cases.items():
            codes[variable] = drawn.states[0]
        return codes
    for child in network.dag.topological_order():
        table = network.tables[child]
        cumulative = table.reshape(-1, table.shape[-1]).cumsum(axis=1)
        # Dividing by the total keeps rounding from ever drawing an impossible last state.
        cumulative /= cumulative[:, -1:]
        configuration = np.zeros(rows, np.int64)
        for parent, states in zip(network.dag.parents[child], table.shape, strict=False):
            configuration = configuration * states + codes[parent]
        draws = random.random(rows)
        for threshold in cumulative.T[:-1]:
            codes[child] += draws >= threshold[configuration]
    return codes
