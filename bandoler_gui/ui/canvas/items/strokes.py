"""Works out which lines a snapshot calls for."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from itertools import pairwise, permutations, product

from bandoler_gui.data.encoded.schema import Column
from bandoler_gui.dialogue.prompts import Prompt, Verdict
from bandoler_gui.dialogue.verdict_words import (
    as_correlation,
    confidence_lines,
    is_imposed,
    what_the_data_say,
)
from bandoler_gui.graphs.arc_report import ArcReport, BidirectedEdge
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.statements import Expect, Forbid, PriorNetwork, Relation
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.ui.state.displays import Overlay
from bandoler_gui.ui.state.edits import names_of

# A ban on more pairs than this would hide the network, so only the list shows it.
_MOST_PAIRS_DRAWN = 12


class StrokeKind(Enum):
    """What a stroke stands for. In its texts, {} stands for the title of an overlay."""

    LEARNED = "Learned", "arc", "Right-click to confirm, reverse or forbid it."
    MODELLED = "In your model", "arc", "Part of your model. Right-click to reverse or delete it."
    REQUIRED = "Required", "accent", "Required by you."
    FORBIDDEN = "Forbidden", "ban", "Forbidden by you."
    NOT_CAUSAL = (
        "Hidden cause",
        "hidden",
        "Neither causes the other: you stated that they share a hidden cause.",
    )
    CONFOUNDED = "Hidden cause", "hidden", "You stated that they share a hidden cause."
    SUSPECTED = (
        "Suspected hidden cause",
        "hidden",
        "The rows suggest that neither causes the other, and something unrecorded acts on both.",
    )
    WOULD_ADD = "Would be added", "good", "The answer on show in the inbox would add it."
    WOULD_REMOVE = "Would be removed", "faint", "The answer on show in the inbox would remove it."
    MISSING = "Only in {}", "good", "It is in {}, but not in this network."
    EXTRA = "Not in {}", "warning", "It is in this network, but not in {}."
    REVERSED = "Reversed in {}", "hidden", "It points the other way in {}."

    def __init__(self, legend: str, theme_colour: str, tooltip: str) -> None:
        self.legend, self.theme_colour, self.tooltip = legend, theme_colour, tooltip


# These stand beside the network's arcs, and are none of them.
_BESIDE_ARCS = (StrokeKind.CONFOUNDED, StrokeKind.SUSPECTED)
_NO_ARCS = (StrokeKind.FORBIDDEN, StrokeKind.WOULD_ADD, StrokeKind.MISSING, *_BESIDE_ARCS)

Key = tuple[str, str, StrokeKind]


@dataclass(frozen=True)
class Stroke:
    """A line between two variables: an arc, a ban, a hidden cause or a difference."""

    source: str
    target: str
    kind: StrokeKind = StrokeKind.LEARNED
    strength: float = 0.0
    undecided: bool = False
    # An open prompt disputes what a statement says of its ends.
    disputed: bool = False
    # False for a ban on either direction, and for a hidden cause.
    directed: bool = True
    # How many strokes between the same two variables come before it. The first may go straight.
    rank: int = 0
    # The chance that its ends are linked, and that a link between them points this way.
    presence: float = 1.0
    direction: float = 1.0
    # It lies on a path that is highlighted.
    traced: bool = False
    # The title of the overlay that its kind refers to.
    other: str = ""
    # 1 if it raises and -1 if it lowers, as in `ArcReport`; and that in words.
    sign: int = 0
    trend: str = ""
    # Only the shape of the relation speaks for its direction.
    from_shape: bool = False
    # How strong it is and how far the data bear it out, in words.
    confidence: tuple[str, ...] = ()

    @property
    def is_plain(self) -> bool:
        """Whether it is an arc that no statement, dispute or comparison marks."""
        return self.kind in (StrokeKind.LEARNED, StrokeKind.MODELLED) and not self.disputed

    @property
    def in_network(self) -> bool:
        return self.kind not in _NO_ARCS

    @property
    def is_two_headed(self) -> bool:
        return self.kind is StrokeKind.NOT_CAUSAL or self.kind in _BESIDE_ARCS

    @property
    def ends(self) -> frozenset[str]:
        return frozenset((self.source, self.target))

    @property
    def key(self) -> Key:
        """Its identity in the scene. A confirmed arc keeps it, and so changes without fading."""
        return (self.source, self.target, StrokeKind.LEARNED if self.in_network else self.kind)

    @property
    def explanation(self) -> str:
        sign = "↔" if self.is_two_headed else "→" if self.directed else "—"
        lines = [f"{self.source} {sign} {self.target}"]
        lines += filter(None, (self.trend, self.kind.tooltip.format(self.other)))
        if self.from_shape:
            lines.append("Only the shape of the relation suggests this direction: weak evidence.")
        elif self.undecided:
            lines.append("The data fit the other direction equally well.")
        if self.disputed:
            lines.append("The data dispute what you said of these two. See the inbox.")
        lines += self.confidence
        return "\n".join(lines)


def strokes_of(
    snapshot: Snapshot,
    previewed: Prompt | None,
    overlay: Overlay | None = None,
    paths: Sequence[Sequence[str]] = (),
) -> list[Stroke]:
    """The arcs, the bans, and what the answer that a prompt previews would change.

    An overlay's marks take the place of the preview.
    """
    previewed = None if overlay else previewed
    disputed = _disputed_pairs(snapshot)
    traced = {frozenset(pair) for path in paths for pair in pairwise(path)}
    leaving = previewed.would_remove if previewed else ()
    columns = {column.variable.name: column for column in snapshot.schema.columns}
    verdicts = snapshot.verdicts_by_pair()
    strokes = [_of_arc(arc, columns, verdicts, disputed, traced, leaving) for arc in snapshot.arcs]
    if snapshot.model is not None:
        strokes = _with_model(strokes, set(snapshot.model.arcs))
    if overlay:
        strokes = _with_overlay(strokes, overlay)
    strokes += [_of_bidirected(edge, traced) for edge in snapshot.bidirected]
    strokes += _bans(snapshot, disputed)
    if previewed:
        strokes += [Stroke(*pair, StrokeKind.WOULD_ADD) for pair in previewed.would_add]
    shown = set(snapshot.network.names)
    return _ranked([stroke for stroke in strokes if stroke.ends <= shown])


def _disputed_pairs(snapshot: Snapshot) -> set[frozenset[str]]:
    """The pairs whose link or direction is in dispute. A dispute about probabilities has none."""
    return {
        frozenset(prompt.variables)
        for prompt in snapshot.prompts
        if not all(isinstance(each, Expect | PriorNetwork) for each in prompt.statements)
    }


def _of_arc(
    arc: ArcReport,
    columns: Mapping[str, Column],
    verdicts: Mapping[frozenset[str], Verdict],
    disputed: Collection[frozenset[str]],
    traced: Collection[frozenset[str]],
    leaving: Collection[tuple[str, str]],
) -> Stroke:
    pair = (arc.parent, arc.child)
    if pair in leaving:
        kind = StrokeKind.WOULD_REMOVE
    elif not arc.causal:
        kind = StrokeKind.NOT_CAUSAL
    else:
        kind = StrokeKind.REQUIRED if arc.required else StrokeKind.LEARNED
    # A link that is not causal neither raises nor lowers.
    sign = arc.sign * arc.causal
    return Stroke(
        *pair,
        kind,
        strength=arc.strength,
        undecided=arc.undecided and arc.causal,
        disputed=frozenset(pair) in disputed,
        directed=arc.causal,
        presence=arc.presence,
        direction=arc.direction if arc.causal else 1.0,
        traced=frozenset(pair) in traced,
        sign=sign,
        trend=_trend(columns[arc.parent], columns[arc.child], sign) if sign else "",
        from_shape=arc.from_shape and arc.causal,
        confidence=tuple(_confidence(arc, verdicts.get(frozenset(pair)))),
    )


def _confidence(arc: ArcReport, verdict: Verdict | None) -> Iterator[str]:
    if verdict is not None and is_imposed(arc, verdict):
        yield what_the_data_say(verdict)
    elif arc.strength > 0:
        yield f"About as strong as a correlation of {as_correlation(arc.strength):.2f}."
    # Both are 1 until they have been worked out.
    if arc.presence < 1 or arc.direction < 1:
        yield from confidence_lines(arc, verdict)


def _of_bidirected(edge: BidirectedEdge, traced: Collection[frozenset[str]]) -> Stroke:
    kind = StrokeKind.SUSPECTED if edge.suspected else StrokeKind.CONFOUNDED
    is_traced = not edge.suspected and frozenset((edge.first, edge.second)) in traced
    return Stroke(edge.first, edge.second, kind, directed=False, traced=is_traced)


def _trend(parent: Column, child: Column, sign: int) -> str:
    """An arc's sign in words. Of two states, the later counts as the higher, so it is named."""
    cause, effect = _higher_state(parent), _higher_state(child)
    way = "higher" if sign > 0 else "lower"
    start = cause or f"Higher {parent.variable.name}"
    end = f"a {way} chance of {effect}" if effect else f"{way} {child.variable.name}"
    return f"{start} goes with {end}, any other causes being equal."


def _higher_state(column: Column) -> str:
    """The later of two states, such as "Smoking = yes". Empty for a number or a scale."""
    name, states = column.variable.name, column.variable.states
    return f"{name} = {states[1]}" if len(states) == 2 and column.cuts is None else ""


def _bans(snapshot: Snapshot, disputed: Collection[frozenset[str]]) -> list[Stroke]:
    """A ban on a path is a ban on the arc too. Bans on one pair share a stroke."""
    scope = Scope(snapshot.knowledge, snapshot.schema)
    bans: dict[tuple[str, str], Stroke] = {}
    for ban in snapshot.knowledge:
        if isinstance(ban, Forbid) and ban.holds_at(snapshot.rows):
            for pair in _forbidden_pairs(ban, scope, disputed):
                same = bans.get(pair, Stroke(*pair, StrokeKind.FORBIDDEN))
                directed = same.directed and ban.relation is not Relation.LINK
                in_dispute = frozenset(pair) in disputed
                bans[pair] = replace(same, directed=directed, disputed=in_dispute)
    return list(bans.values())


def _ranked(strokes: list[Stroke]) -> list[Stroke]:
    earlier: Counter[frozenset[str]] = Counter()
    ranked = []
    for stroke in strokes:
        rank = earlier[stroke.ends]
        ranked.append(replace(stroke, rank=rank) if rank else stroke)
        earlier[stroke.ends] += 1
    return ranked


def _with_model(arcs: list[Stroke], modelled: Collection[tuple[str, str]]) -> list[Stroke]:
    """A model's arc is neither learned nor a statement, though the learner must keep it."""
    unmarked = (StrokeKind.LEARNED, StrokeKind.REQUIRED)
    return [
        replace(arc, kind=StrokeKind.MODELLED)
        if arc.kind in unmarked and (arc.source, arc.target) in modelled
        else arc
        for arc in arcs
    ]


def _with_overlay(arcs: list[Stroke], overlay: Overlay) -> list[Stroke]:
    marked = []
    for arc in arcs:
        pair, kind = (arc.source, arc.target), arc.kind
        if pair[::-1] in overlay.arcs:
            is_open = arc.undecided or not arc.directed or pair[::-1] in overlay.undecided
            kind = kind if is_open else StrokeKind.REVERSED
        elif pair not in overlay.arcs:
            kind = StrokeKind.EXTRA
        marked.append(replace(arc, kind=kind, other=overlay.title))
    linked = {arc.ends for arc in arcs}
    return marked + [
        Stroke(*pair, StrokeKind.MISSING, undecided=pair in overlay.undecided, other=overlay.title)
        for pair in sorted(overlay.arcs)
        if frozenset(pair) not in linked
    ]


def _forbidden_pairs(
    ban: Forbid, scope: Scope, disputed: Collection[frozenset[str]]
) -> list[tuple[str, str]]:
    """The pairs to draw. Of a sweeping ban, they are only those in dispute."""
    tails, heads = names_of(ban.first, scope), names_of(ban.second, scope)
    candidates: Iterable[tuple[str, str]] = product(tails, heads)
    if len(tails) * len(heads) > _MOST_PAIRS_DRAWN:
        candidates = sorted(arc for ends in disputed for arc in permutations(ends, 2))
    pairs = [(a, b) for a, b in candidates if a != b and a in tails and b in heads]
    is_link = ban.relation is Relation.LINK
    return [(a, b) for a, b in pairs if not (is_link and b < a and (b, a) in pairs)]
