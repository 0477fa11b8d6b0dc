"""A network as SVG."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite, sqrt
from unicodedata import combining, east_asian_width

import numpy as np

from bandoler_gui.drawing.curves import NODE_HEIGHT
from bandoler_gui.drawing.simple_layout import arranged, route
from bandoler_gui.graphs.arc_report import ArcReport
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.support.arrays import Floats, Point
from bandoler_gui.support.markup import Markup, tag
from bandoler_gui.support.phrases import counted

_FONT = 13
_LONGEST_LABEL = 32
_MARGIN = 12
# A wider picture scrolls, since its names could no longer be read.
_LEAST_SCALE = 0.65
# Each kind of arc: its colour, its dashes and its meaning. They differ in more than colour.
_KINDS = {
    "learned": ("#66758a", None, "Learned from the data"),
    "required": ("#0072b2", None, "Required by a statement"),
    "undecided": ("#66758a", "7 4", "Direction undecided"),
    "hidden": ("#7a5c00", "2 4", "Shared hidden cause"),
}


def notebook_picture(
    names: Sequence[str], arcs: Sequence[ArcReport], positions: Mapping[str, Point]
) -> str:
    """The picture as HTML for a Jupyter notebook."""
    # Its own background, since the notebook's may be dark.
    style = "overflow-x:auto;background:#fff;padding:8px"
    return tag("div", picture(names, arcs, positions), style=style).source


def picture(
    names: Sequence[str],
    arcs: Sequence[ArcReport],
    positions: Mapping[str, Point],
    poll_cancel: Callable[[], None] = lambda: None,
) -> Markup:
    """A network as an SVG element. Variables that have no position are laid out in layers."""
    number = {name: variable for variable, name in enumerate(names)}
    dag = Dag.from_arcs(len(names), [(number[arc.parent], number[arc.child]) for arc in arcs])
    labels = [_label(name) for name in names]
    widths = np.array([_text_width(label) + 20 for label in labels])
    given = {
        variable: positions[name]
        for variable, name in enumerate(names)
        if name in positions and all(map(isfinite, positions[name]))
    }
    centres = arranged(dag, widths.tolist(), given)
    strongest = max([arc.strength for arc in arcs], default=0) or 1
    half = np.column_stack([widths / 2, np.full(len(widths), NODE_HEIGHT / 2)])
    corners, strokes = [centres - half, centres + half], []
    for arc in arcs:
        poll_cancel()
        corners.append(route(number[arc.parent], number[arc.child], centres, widths))
        stroke = _stroke(
            corners[-1], _kind(arc), 1.1 + 2.2 * sqrt(arc.strength / strongest), arc.undecided
        )
        title = tag("title", f"{arc.parent} → {arc.child}")
        strokes.append(tag("g", title, stroke, opacity=f"{0.35 + 0.65 * arc.presence:.2f}"))
    boxes = map(_box, names, labels, centres, widths)
    low, high = np.vstack(corners).min(axis=0) - _MARGIN, np.vstack(corners).max(axis=0) + _MARGIN
    width, height = high - low
    return tag(
        "svg",
        strokes,
        boxes,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{low[0]:.0f} {low[1]:.0f} {width:.0f} {height:.0f}",
        style=f"max-width:{width:.0f}px;min-width:{_LEAST_SCALE * width:.0f}px",
        font_size=_FONT,
        font_family="Helvetica, Arial, sans-serif",
        text_anchor="middle",
        role="img",
        aria_label=f"A network of {counted(len(labels), 'variable')}",
    )


def legend(arcs: Sequence[ArcReport]) -> Markup:
    present, line = set(map(_kind, arcs)), np.array([[5.0, 7], [20, 7], [44, 7]])
    keys = (
        tag(
            "span",
            tag("svg", _stroke(line, kind, 2, kind == "undecided"), width=50, height=14),
            meaning,
        )
        for kind, (*_, meaning) in _KINDS.items()
        if kind in present
    )
    scales = tag("span", "Wider is stronger; fainter is less certain.") if present else None
    return tag("p", keys, scales, class_="legend")


def _kind(arc: ArcReport) -> str:
    if not arc.causal:
        return "hidden"
    return "required" if arc.required else "undecided" if arc.undecided else "learned"


def _stroke(points: Floats, kind: str, width: float, is_undecided: bool) -> list[Markup]:
    colour, dashes, _ = _KINDS[kind]
    dashes = dashes or (_KINDS["undecided"][1] if is_undecided else None)
    heads, size = [], 7 + 1.2 * width
    for _ in range(1 + (kind == "hidden")):
        # The line stops at the head's base, or it would blunt the tip.
        tip, far = points[-1], np.hypot(*(points - points[-1]).T) > size
        shaft = points[far] if far.any() else points[:1]
        along = size * (tip - shaft[-1]) / max(float(np.hypot(*(tip - shaft[-1]))), 1e-9)
        base, wing = tip - along, 0.42 * along[::-1] * (-1, 1)
        fill = "#fff" if is_undecided and kind != "hidden" else colour
        outline = _points(np.array([tip, base + wing, base - wing]))
        heads.append(tag("polygon", points=outline, fill=fill, stroke=colour))
        start, points = points[0], np.vstack([shaft, base])[::-1]
    if kind == "required":
        heads.append(tag("circle", cx=f"{start[0]:.1f}", cy=f"{start[1]:.1f}", r=4.5, fill=colour))
    style = {"stroke": colour, "stroke_width": f"{width:.1f}", "stroke_dasharray": dashes}
    return [tag("polyline", points=_points(points), fill="none", **style), *heads]


def _box(name: str, label: str, centre: Floats, width: float) -> Markup:
    frame = {
        "x": f"{-width / 2:.1f}",
        "y": -NODE_HEIGHT / 2,
        "width": f"{width:.1f}",
        "height": NODE_HEIGHT,
    }
    return tag(
        "g",
        tag("title", name),
        tag("rect", **frame, rx=7, fill="#fff", stroke="#5b6775"),
        tag("text", label, y=4.5, fill="#1b2530"),
        transform=f"translate({_points(centre[None])})",
    )


def _points(points: Floats) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _label(name: str) -> str:
    return name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"


def _text_width(text: str) -> float:
    """A guess on the wide side, since the reader's font is not known."""

    def ems(letter: str) -> float:
        if east_asian_width(letter) in "WF" or letter in "MWmw@%…":
            return 1.0
        if letter in "ijlt.,:;!|'() I":
            return 0.33
        return 0.0 if combining(letter) else 0.72 if letter.isupper() else 0.58

    return _FONT * sum(map(ems, text))
