"""Keeps the shown network still while the search wanders among equals."""

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.graphs.equivalence import orient_towards
from bandoler_gui.scores.scorer import TOLERANCE, Scorer


def nearest_equivalent(found: Dag, shown: Dag, space: ModelSpace, scorer: Scorer) -> Dag:
    """A network that scores at least as well as `found`, and is as like `shown` as it can be."""

    def is_as_good(dag: Dag) -> bool:
        return scorer.gain(dag, found) <= 10 * TOLERANCE and space.contains(dag)

    if is_as_good(shown):
        return shown
    turned = orient_towards(found, shown, space.contains)
    # Equivalent networks differ under K2 and BDs, under beliefs, and where some cells do not count.
    return turned if is_as_good(turned) else orient_towards(found, shown, is_as_good)
