"""The shown network's probabilities, from counts that outlast the retained rows."""

from math import log

from bandoler_gui.counts.compiled import kernel
from bandoler_gui.counts.families import Families
from bandoler_gui.counts.running import RunningTables
from bandoler_gui.counts.store import Counts
from bandoler_gui.data.block import Block
from bandoler_gui.network.arrays import Floats, Ints
from bandoler_gui.network.estimation import Prior


class Probabilities:
    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self.running = RunningTables(counts, lasting=True)

    def predict_and_add(self, block: Block, families: Families, prior: Prior) -> float:
        """Add the rows to the store, and return the nats lost in predicting them beforehand."""
        before = self.running.of(families).counts.copy()
        self._counts.append(block)
        tables = self.running.of(families)
        per_cell = prior.per_cell(1.0 * tables.configurations * tables.states)
        return _loss(before, tables.counts, tables.starts, tables.states, per_cell) / block.weight

    def counts(self, families: Families) -> list[Floats]:
        """Each family's counts, with an axis for each parent and then one for the child."""
        tables, sizes = self.running.of(families), self._counts.sizes
        return [
            tables.counts[start:stop].reshape(sizes[[*parents, child]])
            for (child, parents), start, stop in zip(
                families.as_tuples(), tables.starts, tables.starts[1:], strict=False
            )
        ]


@kernel
def _loss(before: Floats, after: Floats, starts: Ints, states: Ints, per_cell: Floats) -> float:
    loss = 0.0
    for table in range(len(states)):
        for row in range(starts[table], starts[table + 1], states[table]):
            total = per_cell[table] * states[table]
            for cell in range(row, row + states[table]):
                total += before[cell]
            for cell in range(row, row + states[table]):
                if after[cell] > before[cell]:
                    chance = (before[cell] + per_cell[table]) / total
                    loss -= (after[cell] - before[cell]) * log(chance)
    return loss
