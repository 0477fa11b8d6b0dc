"""A network as SVG."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite, sqrt
from statistics import fmean
from unicodedata import combining, east_asian_width

import numpy as np

from bandoler_gui.drawing.boxes import Box
from bandoler_gui.drawing.layout import finish_layout, plan_layout
from bandoler_gui.drawing.looks import Look
from bandoler_gui.drawing.magnification import MOST_SPREAD, least_spread
from bandoler_gui.drawing.routing import Router, curve
from bandoler_gui.drawing.wrapping import two_lines
from bandoler_gui.graphs.arc_report import ArcReport, BidirectedEdge
from bandoler_gui.support.arrays import Floats, Point
from bandoler_gui.support.markup import Markup, tag
from bandoler_gui.support.phrases import counted

_FONT = 13
_LONGEST_LABEL = 32
_MARGIN, _CLEARANCE = 12, 2
# A label that is wider than this goes on two lines.
_WRAPPED_FROM = 90
# The most of any colour that leaves the text legible.
_TINT = 0.44
# A page can scroll, so its drawing is taller than the canvas's, and its rows are further apart.
_ASPECT, _PITCH = 1.1, 78.0
# The caller waits for the layout, and the first sweeps remove most crossings.
_SWEEPS = 2
# A wider picture scrolls, since its names could no longer be read.
_LEAST_SCALE = 0.65
# A sign stands this far along its arc, clear of the crossings in the middle and of the head.
_SIGN_SHARE = 0.62
_SIGNS = {1: "Raises", -1: "Lowers"}
# Each kind of arc: its colour, its dashes and its meaning. They differ in more than colour.
_KINDS = {
    "learned": ("#66758a", None, "Learned from the data"),
    "required": ("#0072b2", None, "Required by a statement"),
    "undecided": ("#66758a", "7 4", "Direction undecided"),
    "shape": ("#66758a", "7 4", "Direction from the relation's shape alone"),
    "hidden": ("#7a5c00", "2 4", "Shared hidden cause"),
    "suspected": ("#7a5c00", "7 4", "Suspected hidden cause"),
}
_TWO_HEADED = ("hidden", "suspected")


def notebook_picture(
    names: Sequence[str],
    arcs: Sequence[ArcReport],
    positions: Mapping[str, Point],
    bidirected: Sequence[BidirectedEdge] = (),
    looks: Mapping[str, Look] | None = None,
) -> str:
    """The picture as HTML for a Jupyter notebook."""
    # Its own background, since the notebook's may be dark.
    style = "overflow-x:auto;background:#fff;padding:8px"
    drawn = picture(names, arcs, positions, bidirected=bidirected, looks=looks)
    return tag("div", drawn, style=style).source


def picture(
    names: Sequence[str],
    arcs: Sequence[ArcReport],
    positions: Mapping[str, Point],
    poll_cancel: Callable[[], None] = lambda: None,
    bidirected: Sequence[BidirectedEdge] = (),
    looks: Mapping[str, Look] | None = None,
) -> Markup:
    """A network as an SVG element. Variables that have no position go below those that do."""
    looks = {name: (looks or {}).get(name, Look(name, name)) for name in names}
    boxes = _boxes(looks, arcs, positions, poll_cancel)
    router, strokes = Router(boxes), []
    points = [box.centre + side * box.half_size for box in boxes.values() for side in (-1, 1)]
    strongest = max([arc.strength for arc in arcs], default=0) or 1
    for arc in arcs:
        poll_cancel()
        line = curve(boxes[arc.parent], boxes[arc.child], router.route((arc.parent, arc.child, 0)))
        points.append(line)
        thickness = 1.1 + 2.2 * sqrt(arc.strength / strongest)
        stroke = _stroke(line, _kind(arc), thickness, arc.undecided or arc.from_shape)
        title = tag("title", f"{arc.parent} {'→' if arc.causal else '↔'} {arc.child}")
        if arc.sign and arc.causal:
            stroke.append(_sign(line, arc.sign))
        strokes.append(tag("g", title, stroke, opacity=f"{0.35 + 0.65 * arc.presence:.2f}"))
    for edge in bidirected:
        route = router.route((edge.first, edge.second, 1), aside=True)
        points.append(line := curve(boxes[edge.first], boxes[edge.second], route))
        stroke = _stroke(line, _kind(edge), 1.8, edge.suspected)
        strokes.append(tag("g", tag("title", f"{edge.first} ↔ {edge.second}"), stroke))
    points = points or [np.zeros(2)]
    low, high = np.vstack(points).min(axis=0) - _MARGIN, np.vstack(points).max(axis=0) + _MARGIN
    width, height = high - low
    return tag(
        "svg",
        strokes,
        [_node(name, looks[name], box) for name, box in boxes.items()],
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{low[0]:.0f} {low[1]:.0f} {width:.0f} {height:.0f}",
        style=f"max-width:{width:.0f}px;min-width:{_LEAST_SCALE * width:.0f}px",
        font_size=_FONT,
        font_family="Helvetica, Arial, sans-serif",
        text_anchor="middle",
        role="img",
        aria_label=f"A network of {counted(len(looks), 'variable')}",
    )


def legend(arcs: Sequence[ArcReport], bidirected: Sequence[BidirectedEdge] = ()) -> Markup:
    """The key to the kinds of arc that occur, as HTML."""
    present = {*map(_kind, arcs), *map(_kind, bidirected)}
    line = np.array([[5.0, 7], [20, 7], [44, 7]])
    samples = {
        meaning: _stroke(line, kind, 2, kind in ("undecided", "shape", "suspected"))
        for kind, (*_, meaning) in _KINDS.items()
        if kind in present
    }
    if any(arc.sign and arc.causal for arc in arcs):
        for sign, meaning in _SIGNS.items():
            samples[meaning] = [
                *_stroke(line, "learned", 2, False),
                _sign(line[::2] * (0.8, 1), sign),
            ]
    keys = (tag("span", tag("svg", it, width=50, height=14), text) for text, it in samples.items())
    scales = tag("span", "Wider is stronger; fainter is less certain.") if present else None
    return tag("p", keys, scales, class_="legend")


def _boxes(
    looks: Mapping[str, Look],
    arcs: Sequence[ArcReport],
    positions: Mapping[str, Point],
    poll_cancel: Callable[[], None],
) -> dict[str, Box]:
    widths = {name: max(map(_text_width, _lines(name, look))) + 20 for name, look in looks.items()}
    placed = {n: xy for n, xy in positions.items() if n in widths and all(map(isfinite, xy))}
    spread = min(least_spread(placed, widths, _CLEARANCE), MOST_SPREAD)
    placed = {name: (x * spread, y * spread) for name, (x, y) in placed.items()}
    rest = {name: width for name, width in widths.items() if name not in placed}
    pairs = [(arc.parent, arc.child) for arc in arcs if arc.parent in rest and arc.child in rest]
    middle = fmean([x for x, _ in placed.values()] or [0])
    top = max((y + _PITCH for _, y in placed.values()), default=0)
    plan = plan_layout(rest, pairs, _ASPECT, min_pitch=_PITCH, sweeps=_SWEEPS)
    placed |= {n: (middle + x, top + y) for n, (x, y) in finish_layout(plan, poll_cancel).items()}
    return {name: Box(*placed[name], width) for name, width in widths.items()}


def _kind(arc: ArcReport | BidirectedEdge) -> str:
    if isinstance(arc, BidirectedEdge):
        return "suspected" if arc.suspected else "hidden"
    if not arc.causal:
        return "hidden"
    if arc.required:
        return "required"
    return "shape" if arc.from_shape else "undecided" if arc.undecided else "learned"


def _sign(points: Floats, sign: int) -> Markup:
    """A plus or a minus in a ring, on a line."""
    travelled = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
    x, y = (np.interp(_SIGN_SHARE * travelled[-1], travelled, axis) for axis in points.T)
    ring = {"cx": f"{x:.1f}", "cy": f"{y:.1f}", "r": 5.5, "fill": "#fff"}
    lines = f"M{x - 3.3:.1f} {y:.1f}h6.6" + "m-3.3-3.3v6.6" * (sign > 0)
    return tag(
        "g",
        tag("title", _SIGNS[sign]),
        tag("circle", **ring, stroke=_KINDS["learned"][0]),
        tag("path", d=lines, stroke="#1b2530", stroke_width=1.6),
    )


def _stroke(points: Floats, kind: str, width: float, is_undecided: bool) -> list[Markup]:
    colour, dashes, _ = _KINDS[kind]
    dashes = dashes or (_KINDS["undecided"][1] if is_undecided else None)
    heads, size = [], 7 + 1.2 * width
    for _ in range(1 + (kind in _TWO_HEADED)):
        # The line stops at the head's base, or it would blunt the tip.
        tip, far = points[-1], np.hypot(*(points - points[-1]).T) > size
        shaft = points[far] if far.any() else points[:1]
        along = size * (tip - shaft[-1]) / max(float(np.hypot(*(tip - shaft[-1]))), 1e-9)
        base, wing = tip - along, 0.42 * along[::-1] * (-1, 1)
        fill = "#fff" if is_undecided and kind != "hidden" else colour
        outline = _points(np.array([tip, base + wing, base - wing]))
        heads.append(tag("polygon", points=outline, fill=fill, stroke=colour))
        if kind == "shape":
            half = _points(np.array([tip, base + wing, base]))
            heads.append(tag("polygon", points=half, fill=colour))
        start, points = points[0], np.vstack([shaft, base])[::-1]
    if kind == "required":
        heads.append(tag("circle", cx=f"{start[0]:.1f}", cy=f"{start[1]:.1f}", r=4.5, fill=colour))
    style = {"stroke": colour, "stroke_width": f"{width:.1f}", "stroke_dasharray": dashes}
    return [tag("polyline", points=_points(points), fill="none", **style), *heads]


def _node(name: str, look: Look, box: Box) -> Markup:
    lines = _lines(name, look)
    heights = (4.5,) if len(lines) == 1 else (-2, 10.5)
    left, top = -box.half_size
    frame = {"x": f"{left:.1f}", "y": f"{top}", "width": f"{box.width:.1f}", "height": box.height}
    return tag(
        "g",
        tag("title", look.tip),
        tag("rect", **frame, rx=7, fill=_tint(look.colour), stroke="#5b6775"),
        [tag("text", line, y=y, fill="#1b2530") for line, y in zip(lines, heights, strict=True)],
        transform=f"translate({_points(box.centre[None])})",
    )


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _lines(name: str, look: Look) -> list[str]:
    is_wrapped = look.title != name and _text_width(look.title) > _WRAPPED_FROM
    lines = two_lines(look.title, _text_width) if is_wrapped else (look.title,)
    return [t if len(t) <= _LONGEST_LABEL else f"{t[: _LONGEST_LABEL - 1]}…" for t in lines]


def _tint(colour: str) -> str:
    parts = (round(255 - _TINT * (255 - part)) for part in bytes.fromhex(colour[1:]))
    return f"#{bytes(parts).hex()}" if colour else "#fff"


def _text_width(text: str) -> float:
    """A guess on the wide side, since the reader's font is not known."""

    def ems(letter: str) -> float:
        if east_asian_width(letter) in "WF" or letter in "MWmw@%…":
            return 1.0
        if letter in "ijlt.,:;!|'() I":
            return 0.33
        return 0.0 if combining(letter) else 0.72 if letter.isupper() else 0.58

    return _FONT * sum(map(ems, text))
