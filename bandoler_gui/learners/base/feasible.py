"""Fits what was learned under other biases into the model space now in force."""

from collections.abc import Iterable
from math import prod

from bandoler_gui.biases.biases import Biases
from bandoler_gui.biases.draft import Draft
from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.biases.sequences import Order, fit_order, sparsest, starting_order
from bandoler_gui.biases.witness import find_witness
from bandoler_gui.counts.limits import MAX_CELLS, MAX_REQUIRED_CELLS
from bandoler_gui.graphs.dag import Arc, Dag, Family
from bandoler_gui.support.arrays import Ints


def cells(family: Family, sizes: Ints) -> int:
    child, parents = family
    return prod(int(sizes[member]) for member in (*parents, child))


def is_countable(dag: Dag, sizes: Ints) -> bool:
    return all(cells(family, sizes) <= MAX_REQUIRED_CELLS for family in dag.families)


def feasible_order(space: ModelSpace, wanted: Order, sizes: Ints) -> Order:
    """An order near the wanted one, with any new variables last, under which the space can hold."""
    order = fit_order(space, (*wanted, *range(len(wanted), space.size)))
    if order is not None and space.open_links and not is_countable(sparsest(space, order), sizes):
        order = starting_order(space)
    if order is None:
        raise ValueError("The model space is empty.")
    return order


def feasible_dag(space: ModelSpace, wanted: Dag, sizes: Ints) -> Dag:
    """What a local space requires, and as many of the wanted arcs as fit beside that."""
    order = feasible_order(space, wanted.topological_order(), sizes)
    return filled(space, sparsest(space, order), wanted.arcs, sizes).dag


def first_network(biases: Biases, sizes: Ints) -> Dag:
    """What is required, and as much of the starting guess as fits beside that."""
    space, guess = biases.space, biases.strategy.guess
    if space.is_local and guess:
        unbound = filled(ModelSpace(space.size), Dag.empty(space.size), guess, sizes).dag
        return feasible_dag(space, unbound, sizes)
    witness = find_witness(space)
    if witness is None:
        raise ValueError("The model space is empty.")
    return filled(space, witness, guess, sizes).dag


def filled(space: ModelSpace, witness: Dag, wanted: Iterable[Arc], sizes: Ints) -> Draft:
    """The witness, with each wanted arc in turn that breaks no rule."""
    draft, parents = Draft(space), list(witness.parents)
    for arc in witness.arcs:
        draft.add(*arc)
    for parent, child in wanted:
        grown = (*parents[child], parent)
        if draft.can_add(parent, child) and cells((child, grown), sizes) <= MAX_CELLS:
            draft.add(parent, child)
            parents[child] = grown
    return draft
