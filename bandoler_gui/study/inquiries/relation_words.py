"""Sentences on how a variable depends on its parents: its form, and each arc's sign and shape."""

from collections.abc import Iterator

from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.network.network import Network
from bandoler_gui.network.regression.forms import Form
from bandoler_gui.network.regression.regression import Regression

UNDER_FLOOR = (
    "Only the floor for misfit keeps it out: no form fits these columns exactly, and a rough fit "
    "can leave a trace as weak as this."
)


def form_sentence(name: str, regression: Regression) -> str:
    """What kind of regression a variable is."""
    kind = regression.form.value
    if regression.form is Form.LINEAR and not regression.child.is_number:
        kind = "ordinal"
    return f"{name} is fitted by {kind} regression."


def is_curved(network: Network, arc: ArcReport) -> bool:
    """Whether the arc's parent enters a regression by its curved terms."""
    child = network.index(arc.child)
    if (regression := network.regressions.get(child)) is None:
        return False
    return regression.curved[network.dag.parents[child].index(network.index(arc.parent))]


def relation_sentences(network: Network, arc: ArcReport) -> Iterator[str]:
    """Which way the child goes with the parent, and by what form, where that is known."""
    if arc.sign:
        parent, child = network.variable(arc.parent), network.variable(arc.child)
        cause, effect = f"A higher {parent.name}", child.name
        if _is_either_or(network, parent.name):
            cause = f"{parent.name} being {parent.states[1]}, rather than {parent.states[0]},"
        if _is_either_or(network, child.name):
            effect = f"the chance that {child.name} is {child.states[1]}"
        yield f"{cause} {'raises' if arc.sign > 0 else 'lowers'} {effect}, in this network."
    if regression := network.regressions.get(network.index(arc.child)):
        curve = f" Its relation to {arc.parent} is curved." * is_curved(network, arc)
        yield form_sentence(arc.child, regression) + curve


def _is_either_or(network: Network, name: str) -> bool:
    terms = network.terms[network.index(name)]
    return terms.states == 2 and not terms.is_number
