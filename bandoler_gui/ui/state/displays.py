"""What a panel can ask the canvas to show on top of the network, as plain values."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.study.snapshot import Snapshot


@dataclass(frozen=True)
class Overlay:
    """Another network, to compare with."""

    # It completes "Only in …", as "alarm.bif" and "the network at row 2,000" do.
    title: str
    arcs: frozenset[tuple[str, str]]
    # Those of its arcs whose direction is open, and so cannot count as reversed.
    undecided: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True)
class Past:
    """An earlier network, to draw in place of the present one."""

    rows: int
    arcs: tuple[tuple[str, str], ...]

    def drawn_in(self, snapshot: Snapshot) -> Snapshot:
        """The snapshot with these arcs, which have no strength and no mark of a statement."""
        arcs = tuple(ArcReport(*pair) for pair in self.arcs)
        return replace(snapshot, arcs=arcs, statements=(), prompts=())


@dataclass(frozen=True, eq=False)
class Bars:
    """Distributions by variable, in the order of its states. One that is absent has empty bars."""

    chances: Mapping[str, Sequence[float]] = field(default_factory=dict)
    # The state that each of these variables was seen in, or was set to.
    observed: Mapping[str, str] = field(default_factory=dict)
    intervened: Mapping[str, str] = field(default_factory=dict)
