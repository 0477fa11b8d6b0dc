"""Sorts linked variables into layers, causes above effects, for pictures and the canvas alike."""

from collections import defaultdict
from collections.abc import Iterable

from fast_sugiyama import from_edges


def layered(
    arcs: Iterable[tuple[int, int]], grain: int
) -> tuple[list[list[int]], dict[int, float]]:
    """Each layer from left to right; and each variable's place, from 0, with neighbours 1 apart.

    Unconnected parts stand side by side, the largest first. A larger `grain` rounds less.
    """
    if not (arcs := list(arcs)):
        return [], {}
    linked = sorted({variable for arc in arcs for variable in arc})
    # The library wants its nodes numbered without holes, and numbers its bends after them.
    dense = {variable: place for place, variable in enumerate(linked)}
    edges = [(dense[parent], dense[child]) for parent, child in arcs]
    parts = from_edges(edges, vertex_spacing=grain)
    levels: dict[int, list[int]] = defaultdict(list)
    across: dict[int, float] = {}
    left = 0.0
    for places, *_ in sorted(parts, key=lambda part: -len(part[0])):
        real = {linked[int(node)]: point for node, point in places if int(node) < len(linked)}
        top, start = max(y for _, y in real.values()), min(x for x, _ in real.values())
        for variable, (x, y) in real.items():
            levels[round((top - y) / grain)].append(variable)
            across[variable] = left + (x - start) / grain
        left = max(across.values()) + 1
    return [sorted(levels[level], key=across.__getitem__) for level in sorted(levels)], across
