"""Fits what was learned under other biases into the model space now in force."""

from collections.abc import Iterable

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.draft import Draft
from bandoler_gui.biases.feasible_network import find_witness
from bandoler_gui.biases.feasible_orders import Order, fit_order, sparsest, starting_order
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.graphs.dag import Arc, Dag
from bandoler_gui.scores.scorer import Demand, Scorer


def is_admissible(required: Dag, scorer: Scorer) -> bool:
    """Whether a network that the statements require is small enough to be scored."""
    return scorer.admits(required.families, Demand.REQUIRED)


def feasible_order(space: ModelSpace, wanted: Order, scorer: Scorer) -> Order:
    """An order near the wanted one, with any new variables last, under which the space can hold."""
    order = fit_order(space, (*wanted, *range(len(wanted), space.size)))
    if order is not None and space.open_links and not is_admissible(sparsest(space, order), scorer):
        order = starting_order(space)
    if order is None:
        raise ValueError("The model space is empty.")
    return order


def feasible_dag(space: ModelSpace, wanted: Dag, scorer: Scorer) -> Dag:
    """A network of what a local space requires, and as many wanted arcs as fit beside that."""
    order = feasible_order(space, wanted.topological_order(), scorer)
    return draft_with(space, sparsest(space, order), wanted.arcs, scorer).dag


def first_network(biases: Biases, scorer: Scorer) -> Dag:
    """The starting network: what is required, and as much of the guess as fits beside that."""
    space, guess = biases.space, biases.strategy.guess
    if space.is_local and guess:
        unbound = draft_with(ModelSpace(space.size), Dag.empty(space.size), guess, scorer).dag
        return feasible_dag(space, unbound, scorer)
    witness = find_witness(space)
    if witness is None:
        raise ValueError("The model space is empty.")
    return draft_with(space, witness, guess, scorer).dag


def draft_with(space: ModelSpace, witness: Dag, wanted: Iterable[Arc], scorer: Scorer) -> Draft:
    """A draft of the witness, with each wanted arc added in turn if it breaks no rule."""
    draft, parents = Draft(space), list(witness.parents)
    for arc in witness.arcs:
        draft.add(*arc)
    for parent, child in wanted:
        grown = tuple(sorted((*parents[child], parent)))
        if draft.can_add(parent, child) and scorer.admits([(child, grown)], Demand.WANTED):
            draft.add(parent, child)
            parents[child] = grown
    return draft
