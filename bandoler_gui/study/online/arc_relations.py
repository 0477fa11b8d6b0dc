"""What the rows say of each shown arc: its strength and its sign."""

from typing import NamedTuple

from bandoler_gui.graphs.dag import Family
from bandoler_gui.network.mutual_information import parent_information
from bandoler_gui.network.regression.terms import Terms
from bandoler_gui.network.signs import has_order, regression_sign, table_signs
from bandoler_gui.study.online.probabilities import Probabilities


class Relation(NamedTuple):
    """An arc's strength and sign, as an `ArcReport` has them."""

    strength: float
    sign: int


def relations_of(
    family: Family, probabilities: Probabilities, terms: tuple[Terms, ...]
) -> list[Relation]:
    """The relation of each of the family's parents to its child."""
    child, parents = family
    if fit := probabilities.fit(child):
        strengths = enumerate(fit.strengths())
        return [Relation(own, regression_sign(fit.regression, at)) for at, own in strengths]
    counts, axes = probabilities.table_counts(child), range(len(parents))
    ordered = [axis for axis in axes if has_order(terms[parents[axis]])] * has_order(terms[child])
    signs = dict(zip(ordered, table_signs(counts, ordered), strict=True)) if ordered else {}
    return [Relation(parent_information(counts, axis), signs.get(axis, 0)) for axis in axes]
