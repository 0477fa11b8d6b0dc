"""Structural EM: missing values are imputed from the network, which is then learned again."""

from dataclasses import replace
from math import log

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.network.estimation import posterior_mean
from bandoler_gui.study.online.imputation import GibbsImputer
from bandoler_gui.study.online.statistics import SufficientStatistics
from bandoler_gui.study.online.structure import StructureState

# Old missing values are imputed again each time the rows have grown by this much.
_RENEWAL = log(1.5)
# Imputations between two searches, which let the probabilities settle.
_DRAWS = 3
# At the end, rounds of imputing and searching go on until the network stands, or up to this many.
_MOST_ROUNDS = 8


class StructuralEm:
    """Stochastic structural EM, which says when `GibbsImputer` imputes and the learner searches.

    Each missing value holds one draw, not an average, so the counts stay whole and quick to take.
    """

    STATE_FIELDS = ("_renewed", "_has_missing")

    def __init__(self, statistics: SufficientStatistics, structure: StructureState) -> None:
        self._statistics, self._structure = statistics, structure
        self._renewed = 0.0
        self._has_missing = any(column.filled for column in statistics.schema.columns)

    def imputed(self, block: Block, seed: Seed) -> Block:
        """New rows, with their missing values drawn from the present network."""
        if block.missing is None or not any(c.filled for c in self._statistics.schema.columns):
            return block
        self._has_missing = True
        return self._impute(self._imputer(), block, self._statistics.rows, seed, afresh=True)

    def revise(self, seed: Seed, *, closing: bool) -> None:
        """If it is due, impute the kept rows again and search."""
        statistics, counts = self._statistics, self._statistics.counts
        is_due = closing or counts.log_growth - self._renewed >= _RENEWAL
        if not (self._has_missing and is_due and counts.stop and statistics.buffer.can_replay):
            return
        self._renewed = counts.log_growth
        for round_ in range(_MOST_ROUNDS if closing else 1):
            for draw in range(_DRAWS if closing else 1):
                imputer, own = self._imputer(), (*seed, round_, draw)
                blocks = [self._impute(imputer, b, start, own) for start, b in statistics.kept()]
                statistics.buffer.replace(blocks, statistics.rows)
                statistics.replay()
            before = self._structure.dag
            self._structure.revise((*seed, round_), thoroughly=True)
            if round_ and self._structure.dag == before:
                return

    def _impute(
        self, imputer: GibbsImputer, block: Block, start: int, seed: Seed, *, afresh: bool = False
    ) -> Block:
        columns = self._statistics.columns
        numbered = block.columns(columns)
        was_set = self._statistics.filter.intervention_mask(numbered, start)
        codes = imputer.fill(numbered, was_set, (*seed, start), afresh=afresh)
        return replace(block, codes=codes[np.argsort(columns)])

    def _imputer(self) -> GibbsImputer:
        cpts, statistics = self._structure.cpt_counts(), self._statistics
        tables = [posterior_mean(cpt.counts, cpt.pseudo_counts) for cpt in cpts]
        filled = np.array([column.filled for column in statistics.numbered.columns])
        return GibbsImputer([cpt.family for cpt in cpts], tables, filled, statistics.counts.sizes)
