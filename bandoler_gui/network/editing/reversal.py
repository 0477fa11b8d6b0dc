"""Reverses one arc by Bayes' rule, and adds no other."""

from collections.abc import Mapping

import numpy as np

from bandoler_gui.network.editing.draft import NetworkDraft
from bandoler_gui.network.editing.families import Family, NoisyFamily, TableFamily, normalised
from bandoler_gui.network.lazy_tables import is_large
from bandoler_gui.support.arrays import Floats


def reverse_arc(draft: NetworkDraft, parent: str, child: str) -> None:
    """Shachter's (1986) arc reversal, with each parent that it would pass on averaged out.

    A family that must stay a noisy-MAX, or has no table at hand, just loses or gains the parent.
    """
    upper, lower = draft.families[parent], draft.families[child]
    shared = [name for name in upper.parents if name in lower.parents]
    marginals = draft.marginals(*sorted({*upper.parents, *lower.parents}.difference(shared)))
    draft.families[child] = lower.without_parent(parent, marginals[parent])
    draft.add_arc(child, parent)
    if _is_tabular(lower):
        prior = _aligned(_given(upper, shared, marginals), (*lower.parents, child))
        table = (prior * lower.tabulated().table).sum(axis=lower.parents.index(parent))
        draft.families[child] = TableFamily(child, draft.families[child].parents, table)
    if _is_tabular(draft.families[parent]):
        axes = (*upper.parents, child, parent)
        prior = _aligned(upper.tabulated(), axes)
        likelihood = _aligned(_given(lower, [*shared, parent], marginals), axes)
        draft.families[parent] = TableFamily(
            parent, axes[:-1], normalised(prior * likelihood, prior)
        )


def _is_tabular(family: Family) -> bool:
    return not (isinstance(family, NoisyFamily) or is_large(family.entry))


def _given(family: Family, kept: list[str], marginals: Mapping[str, Floats]) -> TableFamily:
    """The family as a table, with all but the kept parents averaged out."""
    for parent in family.parents:
        if parent not in kept:
            family = family.without_parent(parent, marginals[parent])
    return family.tabulated()


def _aligned(family: TableFamily, axes: tuple[str, ...]) -> Floats:
    """The family's table with these axes, of which those that it lacks have length 1."""
    own = (*family.parents, family.child)
    table = family.table.transpose([own.index(name) for name in axes if name in own])
    return np.expand_dims(table, [place for place, name in enumerate(axes) if name not in own])
