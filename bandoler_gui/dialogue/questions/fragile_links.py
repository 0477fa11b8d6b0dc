"""Finds the shown links that a common effect could have made.

Where no form fits a common effect, as when its causes interact, the best score may go to a network
that turns one of its arcs and links the causes. More rows then only make the posterior surer.
"""

from collections.abc import Iterator

from bandoler_gui.dialogue.context import DialogueContext
from bandoler_gui.dialogue.independence_test import NEGLIGIBLE, CiTestResult
from bandoler_gui.graphs.dag import Arc

# So many rows are enough to show it, and keep the tests quick.
_ROWS = 5000
# A link has cancelled when it keeps less than this share of its information, which is about a
# quarter of its correlation.
_CANCELLED = 1 / 16
# The standard deviations by which it must show in one test, and be below that in the other.
_PRESENT, _ABSENT = 4.5, 2.75


def fragile_links(context: DialogueContext) -> Iterator[tuple[Arc, Arc]]:
    """Each link that shows only given another parent of its child, with that parent's arc."""
    shown, space = context.shown, context.biases.space
    triangles = [
        (parent, other, child)
        for parent, child in shown.arcs
        if not space.is_required[child, parent] and parent not in space.partners[child]
        for other in shown.parents[child]
        # The statements must let the other be the child's effect.
        if shown.adjacent(parent, other) and space.allowed[other, child]
        if not space.is_required[child, other]
    ]
    if not triangles:
        return
    test = context.regression_test(_ROWS)
    for parent, other, child in triangles:
        given = tuple(each for each in shown.parents[child] if each != parent)
        hidden = test.test((parent, child), tuple(each for each in given if each != other))
        if hidden.is_quiet and _has_cancelled(test.test((parent, child), given), hidden):
            yield (parent, child), (other, child)


def _has_cancelled(shown: CiTestResult, hidden: CiTestResult) -> bool:
    """Whether a link that one test establishes is all but gone in another."""
    bound = max(_CANCELLED * shown.information, NEGLIGIBLE)
    return shown.presence >= _PRESENT and hidden.below(bound) >= _ABSENT
