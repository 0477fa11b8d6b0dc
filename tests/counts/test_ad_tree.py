"""The benchmark's AD-tree counts what the bit sets count, as rows arrive."""

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.counts.store import Counts
from tests.oracles import plain_table
from tests.worlds import random_network, sizes_of, table_of


def test_its_tables_and_expansions_follow_the_rows():
    # Importing it compiles kernels, which only the worker that runs this test should wait for.
    from benchmarks.ad_tree import AdTreeCounts

    network, random = random_network(9, 5, density=0.8), np.random.default_rng(0)
    sizes, block = sizes_of(network), table_of(network, 3000).block
    # Sorted rows make a branch's first common state a rare one later on.
    block = block.picked(np.lexsort(block.codes))
    tree, bits = AdTreeCounts(sizes, 2**24), Counts(sizes)
    members = [random.permutation(9)[: 1 + index % 5].tolist() for index in range(30)]
    families = [(child, tuple(sorted(parents))) for child, *parents in members]
    for start, stop in ((0, 10), (10, 200), (200, 3000)):
        for counts in (tree, bits):
            counts.append(block.rows(start, stop))
        for family in families:
            expected = plain_table(block.codes[:, :stop], sizes, *family)
            np.testing.assert_array_equal(tree.table(family), expected)
        (ours, *our_places), (theirs, *their_places) = (
            counts.expansions(Families.of(families), np.full(30, 60.0), np.arange(9))
            for counts in (tree, bits)
        )
        np.testing.assert_equal((*ours, *our_places), (*theirs, *their_places))
