"""Decided arcs and turned networks, against every class on four variables."""

from itertools import combinations

import numpy as np

from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.equivalence import compelled_arcs, orient_towards


def test_decided_arcs_are_those_shared_by_the_whole_class(classes):
    for members in classes:
        for arcs in members:
            for count in range(3):
                for known in combinations(arcs, count):
                    fitting = [other for other in members if other >= set(known)]
                    expected = frozenset.intersection(*fitting)
                    assert compelled_arcs(Dag.from_arcs(4, arcs), known) == expected


def test_turning_reaches_any_member_of_the_class_and_never_leaves_it(classes):
    random = np.random.default_rng(0)
    for members in classes:
        start, target = Dag.from_arcs(4, members[0]), Dag.from_arcs(4, members[-1])
        assert orient_towards(start, target, lambda _: True) == target
        assert orient_towards(start, target, lambda _: False) == start
        stranger = Dag.from_arcs(4, classes[random.integers(len(classes))][0])
        assert frozenset(orient_towards(start, stranger, lambda _: True).arcs) in members
