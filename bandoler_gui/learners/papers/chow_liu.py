"""`chow-liu`: the tree of greatest mutual information (Algorithm 1 of the 1999 paper)."""

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.counts.families import Families
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.learners.base.feasible import feasible_dag
from bandoler_gui.learners.base.learner import Seed
from bandoler_gui.learners.base.nearest_equivalent import nearest_equivalent
from bandoler_gui.learners.lattice.lattice import Lattice
from bandoler_gui.learners.papers.batch import Batch
from bandoler_gui.scores.discrete.aic_bic_mdl import Entropy
from bandoler_gui.scores.discrete.table_scorer import TableScorer
from bandoler_gui.scores.scorer import TOLERANCE, first_best
from bandoler_gui.support.arrays import Flags, Floats


class ChowLiu(Batch):
    """Chow and Liu's tree. The model space that reaches it allows one parent a variable."""

    def __init__(self, scorer: TableScorer) -> None:
        super().__init__(scorer)
        self._entropy = scorer.with_score(Entropy())

    def learn(self, biases: Biases, seed: Seed) -> Dag:
        space = biases.space
        weights = pair_weights(self._entropy, space.allowed)
        either_way = np.maximum(weights, weights.T)
        tree = spanning_tree(either_way)
        suits = all(weights[b, a] >= either_way[b, a] - TOLERANCE for a, b in tree.arcs)
        if not (suits and space.contains(tree)):
            # Algorithm 1 knows no directions. Where they matter, search orders from its tree.
            lattice = Lattice(self._entropy)
            lattice.start_from(feasible_dag(space, tree, self._scorer))
            tree = lattice.search(Biases(space), seed)
        return nearest_equivalent(tree, self._dag.widened(space.size), space, self._entropy)


def pair_weights(entropy: TableScorer, wanted: Flags) -> Floats:
    """Each pair's mutual information times the rows, plus any arc prior, as `[child, parent]`.

    A pair that is not wanted, or that has a constant in it, gets minus infinity.
    """
    varies = entropy.counts.sizes > 1
    children, parents = np.nonzero(wanted & varies & varies[:, None])
    alone = entropy.scores_of(Dag.empty(len(wanted)))
    weights = np.full(wanted.shape, -np.inf)
    joined = entropy.score(Families(children.copy(), parents[:, None].copy()))
    weights[children, parents] = joined - alone[children]
    return weights


def spanning_tree(weights: Floats) -> Dag:
    """The maximum spanning forest, by Prim's algorithm from the heaviest pair.

    Where no branch has any weight, another tree is begun.
    """
    size = len(weights)
    outside, arcs = np.ones(size, np.bool_), []
    # For each variable, its heaviest branch into the tree, and that branch's other end.
    heaviest, nearest = np.zeros(size), np.zeros(size, np.int64)
    while outside.any():
        joining = first_best(np.where(outside, heaviest, -np.inf))
        if heaviest[joining] > TOLERANCE:
            arcs.append((int(nearest[joining]), joining))
        else:
            joining = first_best(np.where(outside, weights[:, outside].max(1, initial=0), -np.inf))
        outside[joining] = False
        is_nearer = weights[joining] > heaviest + TOLERANCE
        heaviest[is_nearer], nearest[is_nearer] = weights[joining, is_nearer], joining
    return Dag.from_arcs(size, arcs)
