"""Finds the arcs that do nothing, among those into a variable whose table is off."""

from typing import NamedTuple

from bandoler_gui.dialogue.contradictions.links import LINK_SHOWN, WEAK
from bandoler_gui.dialogue.g_test import g_test
from bandoler_gui.dialogue.independence_test import CiTestResult
from bandoler_gui.dialogue.refinement.figures import Tally
from bandoler_gui.dialogue.refinement.worth import TableEvidence

# The rows must rule out this share of the nats that the model gives an arc, which is about half of
# its effect. However strong it is in the model, they must also rule out so many nats a row.
_RULED_OUT, _MOST_LEFT = 0.25, 0.02
# An arc is not called idle if the test of no link has a lower p-value than this.
_NO_HINT = 0.1


class IdleArc(NamedTuple):
    """A parent that the model relies on, and that the rows show to matter little or not at all."""

    parent: int
    # The family, less the idle parents before this one.
    tally: Tally
    test: CiTestResult
    # In nats a row: the arc's strength in the model, and what the rows rule out.
    strength: float
    bound: float


def idle_arcs(tally: Tally, parents: list[int]) -> tuple[list[IdleArc], TableEvidence]:
    """Which of these parents are idle, and what is still amiss with the table without them.

    Each is dropped before the next is tested: either of two copies looks idle beside the other.
    """
    found: list[IdleArc] = []
    while idle := [arc for p in parents if p in tally.members and (arc := _if_idle(tally, p))]:
        found.append(worst := max(idle, key=lambda arc: arc.strength))
        tally = tally.by([member for member in tally.members[:-1] if member != worst.parent])
    rows = tally.expected.sum(axis=-1, keepdims=True)
    table = tally.expected / rows.clip(1e-300) + (rows == 0) / tally.seen.shape[-1]
    return found, TableEvidence(table, tally.seen)


def _if_idle(tally: Tally, parent: int) -> IdleArc | None:
    given = tuple(member for member in tally.members[:-1] if member != parent)
    family = tally.by((*given, parent))
    test = g_test(family.seen, given)
    strength = g_test(family.expected, given).statistic / max(2 * test.rows, 1.0)
    bound = min(_RULED_OUT * strength, _MOST_LEFT)
    is_idle = strength >= WEAK and test.p_value > _NO_HINT and test.below(bound) >= LINK_SHOWN
    return IdleArc(parent, family, test, strength, bound) if is_idle else None
