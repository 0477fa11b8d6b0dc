"""Sorts linked variables into layers, causes above effects, for pictures and the canvas alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from graphlib import TopologicalSorter

from fast_sugiyama import from_edges

Tiers = tuple[tuple[str, ...], ...]


def assign_layers(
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


def tiered_layers(
    names: Sequence[str], arcs: Sequence[tuple[str, str]], tiers: Tiers
) -> list[list[str]]:
    """Layers in which each tier lies wholly below the last, and the rest lie between tiers."""
    parents, children = defaultdict(list), defaultdict(list)
    for parent, child in arcs:
        parents[child].append(parent)
        children[parent].append(child)
    order = list(TopologicalSorter({name: parents[name] for name in names}).static_order())
    # Tier n has slot 2n + 1. The even slots are for variables in no tier.
    slots = {name: 2 * number + 1 for number, tier in enumerate(tiers) for name in tier}
    latest: dict[str, int] = {}
    for name in reversed(order):
        latest[name] = slots.get(name) or min(
            (2 * len(tiers), *map(latest.__getitem__, children[name]))
        )
    depths: dict[str, int] = {}
    layers = defaultdict(list)
    for name in order:
        if name not in slots:
            # Only one that lies on a path within a tier has to stand in its band.
            earliest = max((slots[parent] for parent in parents[name]), default=None)
            wanted = latest[name] // 2 * 2 if earliest is None else earliest + earliest % 2
            slots[name] = min(wanted, latest[name])
        above = (depths[parent] for parent in parents[name] if slots[parent] == slots[name])
        depths[name] = max(above, default=-1) + 1
        layers[slots[name], depths[name]].append(name)
    return [layers[key] for key in sorted(layers)]
