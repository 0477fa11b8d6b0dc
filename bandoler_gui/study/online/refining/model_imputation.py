"""Draws for the gaps and the latent variables of a model's rows."""

from dataclasses import replace

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.dialogue.refinement.cases import Cases
from bandoler_gui.dialogue.refinement.posterior import completed
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.network.network import Network
from bandoler_gui.study.online.refining.model_structure import ModelStructure
from bandoler_gui.study.online.structural_em import StructuralEm


class ModelImputation(StructuralEm):
    """Stands in for structural EM, since a model's arcs are given.

    The tables are fitted by exact EM, and never see these draws. They only make the counts whole,
    for the score and for the inquiries that read them.
    """

    _structure: ModelStructure

    def imputed(self, block: Block, seed: Seed) -> Block:
        if block.missing is None:
            return block
        return self._drawn(block, self._statistics.rows, self._structure.predictor, seed)

    def revise(self, seed: Seed, *, closing: bool) -> None:
        """After a full refit, draw every kept row's gaps again."""
        statistics, structure = self._statistics, self._structure
        if closing and structure.has_rows and self._filled.any() and statistics.buffer.can_replay:
            network = structure.fit.network
            self._replace_kept([self._drawn(b, at, network, seed) for at, b in statistics.kept()])

    def _drawn(self, block: Block, start: int, network: Network, seed: Seed) -> Block:
        was_set = self._statistics.filter.intervention_mask(block, start)
        cases = Cases.of([replace(block, family_mask=was_set)], network)
        number = int(np.random.default_rng((*seed, start)).integers(2**63))
        return replace(block, codes=completed(network, cases, number).codes)
