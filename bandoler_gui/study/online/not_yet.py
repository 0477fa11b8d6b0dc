"""The "not yet" buffer (section 2.3.2 of the 1999 paper): rows that fit badly wait."""

from dataclasses import replace
from math import sqrt

import numpy as np

from bandoler_gui.data.encoded.block import Block, family_mask_of, join_blocks
from bandoler_gui.study.online.statistics import SufficientStatistics
from bandoler_gui.study.online.structure import StructureState
from bandoler_gui.support.arrays import Flags, Floats

# A row fits badly if it is so many standard deviations more surprising than the rows learned.
_DEVIATIONS = 3
_ROUNDING = 1e-6


class NotYetBuffer:
    """The rows that fit the network badly, held back until it fits them or the buffer is full."""

    def __init__(self, statistics: SufficientStatistics, structure: StructureState) -> None:
        self._statistics, self._structure = statistics, structure
        self.waiting = join_blocks([], statistics.schema)

    def rows(self) -> Block:
        """The waiting rows, with any columns that have come since."""
        return join_blocks([self.waiting] if len(self.waiting) else [], self._statistics.schema)

    def release(self) -> Block:
        """Empty the buffer, and return the rows that waited."""
        block, self.waiting = self.rows(), self.waiting.rows(0, 0)
        return block

    def ready(self, block: Block) -> Block:
        """Of the waiting rows and these new ones, those that are to be learned now."""
        statistics, room = self._statistics, self._structure.settings.not_yet
        if room is None:
            return block
        if block.row_ids is None:
            first = statistics.rows + len(self.waiting)
            block = replace(block, row_ids=first + np.arange(len(block)))
        if len(self.waiting):
            block = join_blocks([self.waiting, block], statistics.schema)
        waits = self._fit_badly(block.columns(statistics.columns)) & bool(statistics.counts.stop)
        # Where too many would wait, the oldest are learned.
        waits &= waits[::-1].cumsum()[::-1] <= room
        self.waiting = block.picked(np.flatnonzero(waits))
        return block.picked(np.flatnonzero(~waits))

    def _fit_badly(self, block: Block) -> Flags:
        was_set = self._statistics.filter.intervention_mask(block, self._statistics.rows)
        counts_for = ~(was_set | family_mask_of(block))
        excess, variance = np.zeros(len(block)), 0.0
        probabilities = self._structure.probabilities
        for (child, parents), seen, pseudo_counts in self._structure.cpt_counts():
            chances = probabilities.cpt(child).probabilities
            surprise, spread = _centred_surprise(chances, seen + pseudo_counts)
            variance += spread
            excess += surprise[tuple(block.codes[[*parents, child]])] * counts_for[child]
        for child in probabilities.large if len(block) else ():
            # With no table, the lines are those of these rows.
            chances = probabilities.chances(child, block)
            surprise, spread = _centred_surprise(chances, chances)
            variance += spread
            excess += surprise[range(len(block)), block.codes[child]] * counts_for[child]
        return excess > _DEVIATIONS * sqrt(variance) + _ROUNDING


def _centred_surprise(chances: Floats, weights: Floats) -> tuple[Floats, float]:
    """Each cell's surprise less the weighted mean, and the variance of that."""
    surprise = -np.log(chances)
    surprise -= np.average(surprise, weights=weights)
    return surprise, float(np.average(surprise**2, weights=weights))
