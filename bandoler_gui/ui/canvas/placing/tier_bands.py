"""Sorts a network into the tiers of an order, and finds the bands that those fill."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from bandoler_gui.drawing.boxes import Box
from bandoler_gui.drawing.layering import Tiers
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Order
from bandoler_gui.study.snapshot import Snapshot

_PADDING = 10.0


@dataclass(frozen=True)
class Band:
    """The horizontal stripe behind one tier."""

    title: str
    top: float
    bottom: float


def tiers_of(snapshot: Snapshot) -> Tiers:
    """The tiers of the order in force that covers most variables."""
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


def bands_of(tiers: Tiers, boxes: Mapping[str, Box], pinned: Collection[str]) -> list[Band]:
    """A band for each tier; or none, unless the unpinned variables stand tier by tier."""
    bands = []
    for number, tier in enumerate(tiers, 1):
        if inside := [boxes[name] for name in tier if name in boxes and name not in pinned]:
            top = min(box.y - box.height / 2 for box in inside) - _PADDING
            bottom = max(box.y + box.height / 2 for box in inside) + _PADDING
            bands.append(Band(f"Tier {number}", top, bottom))
    return bands if all(above.bottom <= below.top for above, below in pairwise(bands)) else []
