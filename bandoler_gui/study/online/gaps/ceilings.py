"""How sure an arc may be shown to be, when its confidence comes from rows with imputed cells.

Draws agree with the network that they came from, so the completed rows overstate that network.
"""

from collections.abc import Collection, Iterator, Mapping
from math import tanh

from bandoler_gui.dialogue.questions.arc_posterior import TEMPERATURE, Ceiling
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.network.regression.forms import FamilyForm
from bandoler_gui.study.online.gaps.evidence import FEW_MISSING, ObservedEvidence

# The most for a link that the observed cells do not pay for, and for one that shows in them only
# while the child's other parents are imputed.
_UNPAID, _UNCONFIRMED = 0.5, 0.8


def ceilings_of(
    evidence: ObservedEvidence,
    shown: Dag,
    forms: Mapping[int, FamilyForm],
    linked: Collection[Arc],
    directed: Collection[Arc],
) -> Iterator[Ceiling]:
    """For the arcs in families with gaps. Statements vouch for the `linked` and the `directed`."""
    for child, form in forms.items():
        family = shown.families[child]
        parents = list(family[1])
        if not parents or evidence.rows.gaps[[child, *parents]].any(axis=0).mean() < FEW_MISSING:
            continue
        in_pairs = evidence.of(family, form, parents)
        in_whole = evidence.of(family, form, parents, complete_cases=True)
        for parent in parents:
            arc, own = (parent, child), in_pairs[parent]
            chance = (1 + tanh(in_whole[parent].profit / TEMPERATURE / 2)) / 2
            presence = _UNPAID if own.is_unpaid else max(chance, _UNCONFIRMED)
            # No one family tests a direction. This follows how often sure ones were wrong on
            # synthetic tables, and comes to a toss-up when no row has both ends.
            direction = 1 - own.missing**2 / 2
            yield Ceiling(
                arc, 1.0 if arc in linked else presence, 1.0 if arc in directed else direction
            )
