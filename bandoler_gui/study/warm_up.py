"""Compiles the kernels, or loads them from disk, before anyone waits for them."""

import numpy as np

from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.variable import Variable
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study


def warm_up(learner: str, score: str) -> None:
    """Compile or load every kernel that this learner and score need, by running a tiny study."""
    variables = [Variable(name, ("no", "yes")) for name in "ab"]
    table = Table.from_codes(variables, np.tile(np.array([0, 1], np.uint8), (2, 200)))
    Study(table, Settings(learner=learner, score=score, chunk=160, in_order=True)).run()
