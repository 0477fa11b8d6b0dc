"""Works out which lines a snapshot calls for."""

from dataclasses import dataclass, replace
from enum import Enum

from bandoler_gui.dialogue.verdict import Prompt
from bandoler_gui.knowledge.statements import Forbid, Relation, Require
from bandoler_gui.study.snapshot import Snapshot


class Kind(Enum):
    """The value is the legend's word for it."""

    LEARNED = "Learned"
    REQUIRED = "Required"
    FORBIDDEN = "Forbidden"
    WOULD_ADD = "Would be added"
    WOULD_REMOVE = "Would be removed"


Key = tuple[str, str, Kind]


@dataclass(frozen=True)
class Stroke:
    source: str
    target: str
    kind: Kind = Kind.LEARNED
    strength: float = 0.0
    undecided: bool = False
    # A statement about it is in an open prompt.
    disputed: bool = False
    # False for a ban on either direction.
    directed: bool = True
    # Another stroke takes the straight line between its ends.
    aside: bool = False

    @property
    def in_network(self) -> bool:
        return self.kind not in (Kind.FORBIDDEN, Kind.WOULD_ADD)

    @property
    def key(self) -> Key:
        """An arc keeps its key when it is confirmed, so it changes its look without fading."""
        return (self.source, self.target, Kind.LEARNED if self.in_network else self.kind)

    @property
    def explanation(self) -> str:
        lines = [f"{self.source} {'→' if self.directed else '—'} {self.target}"]
        lines.append(_MEANINGS[self.kind])
        if self.undecided:
            lines.append("The data fit the other direction equally well.")
        if self.disputed:
            lines.append("The data contradict your statement. See the inbox.")
        if self.strength > 0:
            lines.append(f"Strength: {self.strength:.2g} nats a row")
        return "\n".join(lines)


_MEANINGS = {
    Kind.LEARNED: "Right-click to confirm, reverse or forbid it.",
    Kind.REQUIRED: "Required by you.",
    Kind.FORBIDDEN: "Forbidden by you.",
    Kind.WOULD_ADD: "It would be added if you trust the data.",
    Kind.WOULD_REMOVE: "It would be removed if you trust the data.",
}


def strokes_of(snapshot: Snapshot, previewed: Prompt | None) -> list[Stroke]:
    """The arcs, the bans, and what withdrawing the previewed prompt's statements would change."""
    disputed = {statement for prompt in snapshot.prompts for statement in prompt.statements}
    disputed_links = {
        frozenset((each.first, each.second)) for each in disputed if isinstance(each, Require)
    }
    leaving = previewed.would_remove if previewed else ()
    strokes = []
    for arc in snapshot.arcs:
        pair = (arc.parent, arc.child)
        in_dispute = frozenset(pair) in disputed_links
        kind = Kind.REQUIRED if arc.required else Kind.LEARNED
        if pair in leaving and not in_dispute:
            kind = Kind.WOULD_REMOVE
        strokes.append(Stroke(*pair, kind, arc.strength, arc.undecided, in_dispute))
    for report in snapshot.statements:
        if (
            isinstance(ban := report.statement, Forbid)
            and isinstance(ban.first, str)
            and isinstance(ban.second, str)
        ):
            stroke = Stroke(ban.first, ban.second, Kind.FORBIDDEN, disputed=ban in disputed)
            strokes.append(replace(stroke, directed=ban.relation is Relation.ARC))
    if previewed:
        strokes += [Stroke(*pair, Kind.WOULD_ADD) for pair in previewed.would_add]

    shown = set(snapshot.network.names)
    taken: set[frozenset[str]] = set()
    result = []
    for stroke in strokes:
        ends = frozenset((stroke.source, stroke.target))
        if ends <= shown:
            result.append(replace(stroke, aside=ends in taken))
            taken.add(ends)
    return result
