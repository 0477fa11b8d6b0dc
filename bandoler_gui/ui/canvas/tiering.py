"""Sorts a network into the tiers of an order, and finds the bands that those fill."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise

from bandoler_gui.knowledge.scope import Scope
from bandoler_gui.knowledge.statements import Order
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.canvas.boxes import Box

Tiers = tuple[tuple[str, ...], ...]
_PADDING = 10.0


@dataclass(frozen=True)
class Band:
    title: str
    top: float
    bottom: float


def tiers_of(snapshot: Snapshot) -> Tiers:
    """Those of the order in force that takes in most variables."""
    orders = [
        each
        for each in snapshot.knowledge
        if isinstance(each, Order) and each.holds_at(snapshot.rows) and len(each.tiers) > 1
    ]
    if not orders:
        return ()
    scope = Scope(snapshot.knowledge, snapshot.schema)
    widest = max(map(scope.tiers, orders), key=lambda tiers: sum(map(len, tiers)))
    return tuple(tuple(scope.names[number] for number in tier) for tier in widest)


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


def bands_of(tiers: Tiers, boxes: Mapping[str, Box], pinned: Collection[str]) -> list[Band]:
    """None at all, unless the variables that the user has not placed stand tier by tier."""
    bands = []
    for number, tier in enumerate(tiers, 1):
        if inside := [boxes[name] for name in tier if name in boxes and name not in pinned]:
            top = min(box.y - box.height / 2 for box in inside) - _PADDING
            bottom = max(box.y + box.height / 2 for box in inside) + _PADDING
            bands.append(Band(f"Tier {number}", top, bottom))
    return bands if all(above.bottom <= below.top for above, below in pairwise(bands)) else []
