"""Finds the best single change of an arc."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bandoler_gui.biases.biases import Biases
from bandoler_gui.counts.compiled import kernel
from bandoler_gui.network.arrays import Flags, Floats, Ints

NO_MOVE, TOGGLE, REVERSE = 0, 1, 2


class Rules(NamedTuple):
    """The biases as the kernel reads them. Matrices are indexed `[child, parent]`."""

    may_add: Flags
    may_delete: Flags
    may_reverse: Flags
    parent_limits: Ints
    # The orders as a graph, with an extra node between two tiers: the nodes just before node v
    # are `forerunners[first_forerunner[v]:first_forerunner[v + 1]]`.
    first_forerunner: Ints
    forerunners: Ints


def rules_of(biases: Biases) -> Rules:
    space, operators = biases.space, biases.operators
    movable = ~space.is_required
    deletable = movable.copy()
    for first, second in space.linked:
        deletable[first, second] = deletable[second, first] = False
    before: list[list[int]] = [[] for _ in range(space.size)]
    for tiers in space.orders:
        for earlier, later in pairwise(tiers):
            for variable in later:
                before[variable].append(len(before))
            before.append(list(earlier))
    return Rules(
        space.allowed & operators.add,
        deletable & operators.delete,
        np.ascontiguousarray(movable & space.allowed.T & operators.reverse),
        space.parent_limits,
        np.cumsum([0, *map(len, before)], dtype=np.int64),
        np.array([node for nodes in before for node in nodes], np.int64),
    )


@kernel
def _leads_to(
    rules: Rules, parents: Ints, source: int, target: int, seen: Ints, stack: Ints
) -> bool:
    """Whether arcs and orders lead from `source` to `target`, other than by a direct arc."""
    visit = source * len(seen) + target + 1
    stack[0], height = target, 1
    while height:
        height -= 1
        node = stack[height]
        first, last = rules.first_forerunner[node], rules.first_forerunner[node + 1]
        slots = parents.shape[1] if node < len(parents) else 0
        for step in range(first - slots, last):
            before = rules.forerunners[step] if step >= first else parents[node, first - step - 1]
            if before == source:
                if node != target:
                    return True
            elif before >= 0 and seen[before] != visit:
                seen[before] = visit
                stack[height] = before
                height += 1
    return False


@kernel
def best_move(rules: Rules, parents: Ints, gains: Floats, tolerance: float) -> tuple[int, int, int]:
    """The legal move that gains most, as (kind, parent, child); among equals, the first.

    `parents[child]` is padded with -1. `gains[child, v]` is the gain of toggling v as its parent.
    """
    size = len(parents)
    seen = np.zeros(len(rules.first_forerunner), np.int64)
    stack = np.empty(len(seen), np.int64)
    arity = np.zeros(size, np.int64)
    is_arc = np.zeros((size, size), np.bool_)
    for child in range(size):
        for parent in parents[child]:
            if parent >= 0:
                arity[child] += 1
                is_arc[child, parent] = True
    best, move = tolerance, (NO_MOVE, -1, -1)
    for child in range(size):
        for parent in parents[child, : arity[child]]:
            gain = gains[child, parent]
            if gain > best and rules.may_delete[child, parent]:
                best, move = gain + tolerance, (TOGGLE, parent, child)
            gain += gains[parent, child]
            if (
                gain > best
                and rules.may_reverse[child, parent]
                and arity[parent] < rules.parent_limits[parent]
                and not _leads_to(rules, parents, parent, child, seen, stack)
            ):
                best, move = gain + tolerance, (REVERSE, parent, child)
    for child in range(size):
        if arity[child] < rules.parent_limits[child]:
            for parent in range(size):
                if (
                    gains[child, parent] > best
                    and rules.may_add[child, parent]
                    and not (is_arc[child, parent] or is_arc[parent, child])
                    and not _leads_to(rules, parents, child, parent, seen, stack)
                ):
                    best, move = gains[child, parent] + tolerance, (TOGGLE, parent, child)
    return move
