"""The mutual information of every pair of variables."""

import numpy as np

from bandoler_gui.counts.families import Families
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.support.arrays import Flags, Floats


def pair_weights(entropy: TableScorer, wanted: Flags) -> Floats:
    """`result[child, parent]`: the rows times their mutual information, plus any belief in the arc.

    A pair that is not wanted, or that has a constant in it, gets minus infinity.
    """
    varies = entropy.counts.sizes > 1
    children, parents = np.nonzero(wanted & varies & varies[:, None])
    alone = entropy.scores_of(Dag.empty(len(wanted)))
    weights = np.full(wanted.shape, -np.inf)
    joined = entropy.score(Families(children.copy(), parents[:, None].copy()))
    weights[children, parents] = joined - alone[children]
    return weights
