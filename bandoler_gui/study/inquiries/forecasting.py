"""A column's probabilities for encoded rows, over the states that can be recorded."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bandoler_gui.data.encoded.block import Block, family_mask_of, missing_of
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.network.inference.prediction import predict
from bandoler_gui.network.network import Network
from bandoler_gui.network.variable import Variable
from bandoler_gui.support.arrays import Floats, Ints
from bandoler_gui.support.errors import BandolerError

NO_TRUTH = -1


@dataclass(frozen=True, eq=False)
class Forecast:
    """The predicted probabilities of one variable in some rows, beside its recorded states."""

    # Without the state that stands for a missing value.
    target: Variable
    # Indexed [row, state], and all zero for a row that the network rules out.
    probabilities: Floats
    # Each row's recorded state, or NO_TRUTH.
    truth: Ints
    sampled: int


def forecast(
    network: Network, name: str, block: Block, schema: Schema, poll_cancel: Callable[[], None]
) -> Forecast:
    """Predict a variable in rows that have the network's columns. A new state is unknown."""
    target = network.index(name)
    variable, gap = network.variables[target], schema.columns[target].gap
    real = [state for state in range(len(variable.states)) if state != gap]
    if not real:
        raise BandolerError(f'"{name}" has nothing but gaps, so there is nothing to predict.')
    # A missing value is evidence only where it is kept as a state of its own.
    is_state = np.array([[column.gap is not None] for column in schema.columns])
    unknown = missing_of(block) & (~is_state | family_mask_of(block))
    unknown |= block.codes >= np.c_[list(network.sizes)]
    was_set = family_mask_of(block) & ~missing_of(block)
    found = predict(network, target, block.codes, unknown, was_set, poll_cancel)
    chances = found.probabilities[:, real]
    totals = chances.sum(axis=1, keepdims=True)
    numbers = np.full(256, NO_TRUTH)
    numbers[real] = range(len(real))
    has_truth = ~(missing_of(block)[target] | was_set[target])
    return Forecast(
        Variable(name, tuple(variable.states[state] for state in real)),
        chances / (totals + (totals == 0)),
        np.where(has_truth, numbers[block.codes[target]], NO_TRUTH),
        found.sampled,
    )
