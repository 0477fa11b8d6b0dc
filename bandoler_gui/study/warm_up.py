"""Compiles the kernels, or loads them from disk, before anyone waits for them."""

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.schema import Column, Schema
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.regression.normal_scores import NormalScores
from bandoler_gui.network.variable import Variable
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study


def warm_up(learner: str, score: str) -> None:
    """Compile or load every kernel that this learner and score need, by running a tiny study."""
    states, numbers = Column(Variable("a", ("no", "yes"))), NormalScores((0.0, 1.0), (-1.0, 1.0))
    measured = Column(Variable("b", ("low", "high")), (0.5,), scale=numbers)
    codes = np.tile(np.array([0, 1], np.uint8), (2, 200))
    table = Table("", Schema((states, measured)), Block(codes, measurements={1: 1.0 * codes[1]}))
    Study(table, Settings(learner=learner, score=score, chunk=160, in_order=True)).run()
