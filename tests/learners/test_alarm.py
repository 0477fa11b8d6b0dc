from itertools import pairwise

import numpy as np
import pytest

from bandoler_gui import Settings, Study, read_network
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.inference.forward_sampling import sample
from benchmarks.judge import bic, equivalence_class, structural_hamming_distance
from tests.shared_data import shared_path


@pytest.mark.parametrize("seed", range(3))
def test_lattice_recovers_alarm_from_chunks_without_flicker(seed):
    alarm = read_network(shared_path("networks", "alarm.bif"))
    order = np.random.default_rng(seed).permutation(37)
    table = Table.from_codes(
        [alarm.variables[i] for i in order], sample(alarm, 20_000, seed)[order]
    )
    study = Study(table, Settings("lattice", "bic", chunk=500, seed=seed, dialogue=False))
    shown = []
    while not study.finished:
        study.step()
        shown.append(set(study.snapshot().network.arcs))
    assert bic(table, shown[-1]) >= bic(table, alarm.arcs)
    assert structural_hamming_distance(shown[-1], alarm.arcs) <= 8
    for before, after in pairwise(shown):
        assert before == after or equivalence_class(before) != equivalence_class(after)
