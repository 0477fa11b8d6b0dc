"""Triangulation by greedy elimination, which gives a junction tree and its cost in advance."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from math import prod

Scope = tuple[int, ...]
NO_CLIQUE = -1
# A smaller tree is not worth a second attempt.
_SMALL_CELLS = 20_000

# A variable, and its neighbours when it is eliminated.
_Step = tuple[int, set[int]]
_Adjacency = dict[int, set[int]]
_Cost = Callable[[int, _Adjacency, Sequence[int]], tuple[int, int]]


@dataclass(frozen=True)
class CliqueTree:
    """A junction tree's structure, each clique before its parent. It may have several roots."""

    # All list their variables in one order, so a table passes between them without transposing.
    cliques: tuple[Scope, ...]
    parents: tuple[int, ...]
    # For each scope that was planned for, a clique that holds it, or NO_CLIQUE if it is empty.
    homes: tuple[int, ...]
    # The probabilities in all the cliques' tables.
    cells: int


def clique_tree(
    scopes: Sequence[Scope], sizes: Sequence[int], most_cells: int
) -> CliqueTree | None:
    """The smallest tree that the greedy rules find, or None if it passes `most_cells`."""
    best = None
    for cost in (_fill, _weighted_fill, _weight):
        if (steps := _eliminate(scopes, sizes, cost, most_cells)) is not None:
            tree = _tree(steps, scopes, sizes)
            if tree.cells <= most_cells:
                best, most_cells = tree, tree.cells - 1
                if tree.cells <= max(_SMALL_CELLS, 200 * len(tree.cliques)):
                    break
    return best


def _weight(variable: int, adjacent: _Adjacency, sizes: Sequence[int]) -> tuple[int, int]:
    return sizes[variable] * prod([sizes[other] for other in adjacent[variable]]), 0


def _fill(variable: int, adjacent: _Adjacency, sizes: Sequence[int]) -> tuple[int, int]:
    near = adjacent[variable]
    lacking = len(near) * (len(near) - 1) - sum([len(near & adjacent[other]) for other in near])
    return lacking, _weight(variable, adjacent, sizes)[0]


def _weighted_fill(variable: int, adjacent: _Adjacency, sizes: Sequence[int]) -> tuple[int, int]:
    near = adjacent[variable]
    lacking = sum([sizes[a] * sizes[b] for a in near for b in near - adjacent[a] if a < b])
    return lacking, _weight(variable, adjacent, sizes)[0]


def _eliminate(
    scopes: Sequence[Scope], sizes: Sequence[int], cost: _Cost, most_cells: int
) -> list[_Step] | None:
    adjacent: _Adjacency = {}
    for scope in scopes:
        for variable in scope:
            adjacent.setdefault(variable, set()).update(scope)
    for variable, near in adjacent.items():
        near.remove(variable)
    # A hub's cost is slow to work out, and it could not be eliminated yet anyway.
    most_neighbours = most_cells.bit_length()

    def costs_of(variables: set[int]) -> Iterator[tuple[int, tuple[int, int] | None]]:
        for v in variables:
            yield v, cost(v, adjacent, sizes) if len(adjacent[v]) < most_neighbours else None

    costs = dict(costs_of(set(adjacent)))
    queue = [(found, variable) for variable, found in costs.items() if found is not None]
    heapify(queue)
    steps = []
    while queue:
        queued, variable = heappop(queue)
        if costs.get(variable) != queued:
            continue
        if _weight(variable, adjacent, sizes)[0] > most_cells:
            return None
        del costs[variable]
        near = adjacent.pop(variable)
        steps.append((variable, near))
        touched = set(near)
        for other in near:
            adjacent[other].remove(variable)
            for newcomer in near - adjacent[other] - {other}:
                touched |= adjacent[other] & adjacent[newcomer]
                adjacent[other].add(newcomer)
        touched.discard(variable)
        for other, found in costs_of(touched):
            if found is not None and found != costs[other]:
                heappush(queue, (found, other))
            costs[other] = found
    return None if adjacent else steps


def _tree(steps: list[_Step], scopes: Sequence[Scope], sizes: Sequence[int]) -> CliqueTree:
    turn = {variable: place for place, (variable, _) in enumerate(steps)}.__getitem__
    neighbours = dict(steps)
    # A clique that lies within an earlier one is merged into it. Each is named by its first
    # variable, and hangs from the clique of the variable that follows its last.
    founder: dict[int, int] = {}
    hangs_from: dict[int, int | None] = {}
    for variable, near in steps:
        own = founder.setdefault(variable, variable)
        following = min(near, key=turn, default=None)
        if following is None or following in founder or len(neighbours[following]) >= len(near):
            hangs_from[own] = following
        else:
            founder[following] = own
    number = {own: place for place, own in enumerate(hangs_from)}
    cliques = tuple((own, *sorted(neighbours[own], key=turn)) for own in hangs_from)

    def holding(variable: int | None) -> int:
        return NO_CLIQUE if variable is None else number[founder[variable]]

    return CliqueTree(
        cliques,
        tuple(map(holding, hangs_from.values())),
        tuple(holding(min(scope, key=turn, default=None)) for scope in scopes),
        sum(prod([sizes[variable] for variable in clique]) for clique in cliques),
    )
