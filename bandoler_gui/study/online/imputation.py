"""Imputation of missing values, by Gibbs sampling from the network given the rest of each row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.graphs.dag import Dag, Family
from bandoler_gui.support.arrays import Bits, Codes, Flags, Floats, Ints
from bandoler_gui.support.compiled import helper, kernel

# Gibbs sweeps over a row's missing values: from a cold start, and from the last draw.
_FIRST_SWEEPS, _LATER_SWEEPS = 6, 3


class _Model(NamedTuple):
    """A network as flat arrays for the kernel.

    Variable v's table starts at `starts[v]`. It is an axis of the tables of the variables
    `owners[first_use[v]:first_use[v + 1]]`, its own first, with those `strides`.
    """

    probabilities: Floats
    starts: Ints
    sizes: Ints
    first_use: Ints
    owners: Ints
    strides: Ints
    order: Ints


class GibbsImputer:
    """Imputes the missing values of the `filled` variables. One with no family is passed over."""

    def __init__(
        self, families: Sequence[Family], tables: Sequence[Floats], filled: Flags, sizes: Ints
    ) -> None:
        uses: list[list[tuple[int, int]]] = [[] for _ in sizes]
        starts, start = np.zeros(len(sizes), np.int64), 0
        dag = Dag.from_arcs(
            len(sizes), [(p, child) for child, parents in families for p in parents]
        )
        for (child, parents), table in zip(families, tables, strict=True):
            starts[child], start = start, start + table.size
            uses[child].insert(0, (child, 1))
            for axis, parent in enumerate(parents):
                uses[parent].append((child, int(np.prod(table.shape[axis + 1 :]))))
        self._filled = filled & [bool(use) for use in uses]
        owners, strides = np.array([pair for use in uses for pair in use], np.int64).T.copy()
        self._model = _Model(
            np.concatenate([table.ravel() for table in tables]),
            starts,
            sizes,
            np.cumsum([0, *map(len, uses)], dtype=np.int64),
            owners,
            strides,
            np.array(dag.topological_order(), np.int64),
        )

    def fill(self, block: Block, was_set: Flags, seed: Sequence[int], *, afresh: bool) -> Codes:
        """The codes, with each missing cell drawn. One that `was_set` says nothing of parents."""
        if block.missing is None or not (gaps := block.missing & self._filled[:, None]).any():
            return block.codes
        codes, random = block.codes.copy(), np.random.default_rng(seed).integers(2**63, size=1)
        sweeps = _FIRST_SWEEPS if afresh else _LATER_SWEEPS
        _gibbs(
            self._model,
            codes,
            gaps,
            np.ascontiguousarray(was_set),
            sweeps,
            afresh,
            random.astype(np.uint64),
        )
        return codes


@helper
def _uniform(random: Bits) -> float:
    random[0] = random[0] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(random[0] >> np.uint64(11)) * 2.0**-53


@helper
def _redraw(
    model: _Model,
    variable: int,
    uses: int,
    row: tuple[Ints, Ints, Flags],
    odds: Floats,
    draw: float,
) -> None:
    """Draw a state from the first `uses` of its tables, and move every cell that it indexes."""
    states, cells, was_set = row
    size, first, now = model.sizes[variable], model.first_use[variable], states[variable]
    for state in range(size):
        odds[state] = 1.0
    total = float(size)
    for use in range(first, first + uses):
        if not was_set[model.owners[use]]:
            stride, scale, total = model.strides[use], 1 / total, 0.0
            origin = cells[model.owners[use]] - now * stride
            for state in range(size):
                odds[state] *= scale * model.probabilities[np.uint64(origin + state * stride)]
                total += odds[state]
    chosen, left = 0, draw * total - odds[0]
    while left > 0 and chosen < size - 1:
        chosen += 1
        left -= odds[chosen]
    states[variable] = chosen
    for use in range(first, model.first_use[variable + 1]):
        cells[model.owners[use]] += (chosen - now) * model.strides[use]


@kernel
def _gibbs(
    model: _Model,
    codes: Codes,
    gaps: Flags,
    was_set: Flags,
    sweeps: int,
    afresh: bool,
    random: Bits,
) -> None:
    size, first_use = len(model.sizes), model.first_use
    # For the row in hand: each variable's state, its cell in its table, and whether it was set.
    row = (np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.bool_))
    states, cells = row[0], row[1]
    missing, odds = np.empty(size, np.int64), np.empty(256)
    for case in range(codes.shape[1]):
        count = 0
        for variable in model.order:
            missing[count] = variable
            count += gaps[variable, case]
        if not count:
            continue
        for variable in range(size):
            states[variable], row[2][variable] = codes[variable, case], was_set[variable, case]
            cells[variable] = model.starts[variable]
        for variable in range(size):
            for use in range(first_use[variable], first_use[variable + 1]):
                cells[model.owners[use]] += states[variable] * model.strides[use]
        for sweep in range(-int(afresh), sweeps):
            for variable in missing[:count]:
                # A cold start draws from the parents alone, as the other cells hold nothing yet.
                uses = 1 if sweep < 0 else first_use[variable + 1] - first_use[variable]
                _redraw(model, variable, uses, row, odds, _uniform(random))
        for variable in missing[:count]:
            codes[variable, case] = states[variable]
