"""Structural EM: gaps are drawn from the network, which is then learned from the filled rows."""

from dataclasses import replace
from math import log

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.network.estimation import Prior, posterior_mean
from bandoler_gui.study.online.imputation import GibbsImputer
from bandoler_gui.study.online.learning import Learning

# Old gaps are drawn again each time the rows have grown by this much.
_CHECKPOINT = log(1.5)
# Draws between two searches, which let the probabilities settle.
_DRAWS = 3
# At the end, rounds of drawing and searching go on until the network stands, or up to this many.
_MOST_ROUNDS = 8


class StructuralEm:
    """Each gap holds one draw, not an average, so the counts stay whole and quick to take."""

    STATE_FIELDS = ("_refilled", "has_gaps")

    def __init__(self, learning: Learning) -> None:
        self._learning = learning
        self._refilled = 0.0
        self.has_gaps = any(column.filled for column in learning.schema.columns)

    def filled(self, block: Block, prior: Prior, seed: Seed) -> Block:
        """New rows, with their gaps drawn from the present network."""
        if block.missing is None or not any(c.filled for c in self._learning.schema.columns):
            return block
        self.has_gaps = True
        return self._fill(self._imputer(prior), block, self._learning.rows, seed, afresh=True)

    def revise(self, prior: Prior, seed: Seed, *, closing: bool) -> None:
        learning = self._learning
        is_due = closing or learning.counts.log_growth - self._refilled >= _CHECKPOINT
        if not (
            self.has_gaps and is_due and learning.counts.stop and learning.row_buffer.can_replay
        ):
            return
        self._refilled = learning.counts.log_growth
        for round_ in range(_MOST_ROUNDS if closing else 1):
            for draw in range(_DRAWS if closing else 1):
                self._refill(prior, (*seed, round_, draw))
            before = learning.dag
            learning.revise((*seed, round_), thoroughly=True)
            if round_ and learning.dag == before:
                return

    def _refill(self, prior: Prior, seed: Seed) -> None:
        learning, imputer = self._learning, self._imputer(prior)
        blocks = learning.row_buffer.kept(learning.schema)
        refilled = [
            self._fill(imputer, block, start, seed, afresh=False) for start, block in blocks
        ]
        learning.row_buffer.hold(refilled, learning.rows)
        learning.row_buffer.replay(learning.schema, learning.columns)

    def _fill(
        self, imputer: GibbsImputer, block: Block, start: int, seed: Seed, *, afresh: bool
    ) -> Block:
        learning = self._learning
        numbered = block.columns(learning.columns)
        was_set = learning.biases.data.intervened(numbered, start)
        codes = imputer.fill(numbered, was_set, (*seed, start), afresh=afresh)
        return replace(block, codes=codes[np.argsort(learning.columns)])

    def _imputer(self, prior: Prior) -> GibbsImputer:
        learning = self._learning
        counted = learning.probabilities.with_priors(learning.families, prior)
        tables = [posterior_mean(counts, pseudo_counts) for _, counts, pseudo_counts in counted]
        filled = np.array([column.filled for column in learning.numbered.columns])
        return GibbsImputer(learning.families.as_tuples(), tables, filled, learning.counts.sizes)
