"""Fits what was learned under other biases into the model space now in force."""

from math import prod

from bandoler_gui.biases.model_space import ModelSpace
from bandoler_gui.counts.limits import MAX_CELLS, MAX_REQUIRED_CELLS
from bandoler_gui.network.arrays import Ints
from bandoler_gui.network.dag import Dag, Family


def cells(family: Family, sizes: Ints) -> int:
    child, parents = family
    return prod(int(sizes[member]) for member in (*parents, child))


def feasible_order(space: ModelSpace, wanted: tuple[int, ...], sizes: Ints) -> tuple[int, ...]:
    """An order near the wanted one, with any new variables last, under which the space can hold."""
    order = space.fit_order((*wanted, *range(len(wanted), space.size)))
    if space.linked and any(
        cells(family, sizes) > MAX_REQUIRED_CELLS for family in space.sparsest(order).families
    ):
        return space.starting_order
    return order


def feasible_dag(space: ModelSpace, wanted: Dag, sizes: Ints) -> Dag:
    """What the space requires, and as many of the wanted arcs as fit beside that."""
    order = feasible_order(space, wanted.topological_order(), sizes)
    place = {variable: index for index, variable in enumerate(order)}
    parents = list(space.sparsest(order).parents)
    for parent, child in wanted.arcs:
        grown = tuple(sorted({*parents[child], parent}))
        if (
            place[parent] < place[child]
            and space.allowed[child, parent]
            and len(grown) <= space.parent_limits[child]
            and cells((child, grown), sizes) <= MAX_CELLS
        ):
            parents[child] = grown
    return Dag(tuple(parents))
