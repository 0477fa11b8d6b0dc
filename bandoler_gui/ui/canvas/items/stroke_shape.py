"""How a stroke looks: the same on the canvas, in the legend and in a picture."""

from math import ceil, cos, hypot, sin, sqrt, tau

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from bandoler_gui.support.arrays import Floats
from bandoler_gui.ui.canvas.items.strokes import Stroke, StrokeKind
from bandoler_gui.ui.widgets.theme import THEME, blend

# The strength, in nats a row, at which an arc reaches its full width.
_FULL_STRENGTH = 0.7
_BADGE_RADIUS = 6.5
# Strokes between one pair may run side by side, so their badges stand this far apart along them.
_BADGE_STEP = 22.0
_SIGN_RADIUS = 5.5
# Arcs tend to cross in the middle and to crowd at the head, so a sign stands between the two.
_SIGN_SHARE = 0.68
_FAINTEST = 0.25
# Below this zoom a plain arc is a hairline, which is many times quicker to draw.
_FAR = 0.5
_THIN = 1.3
# Each badge is a few lines round its centre.
_Glyph = tuple[tuple[float, float, float, float], ...]
_ALARM: _Glyph = ((0, -3.4, 0, 0.6), (0, 3.3, 0, 3.4))
_STAR: _Glyph = tuple((0, 0, 3.7 * sin(k * tau / 5), -3.7 * cos(k * tau / 5)) for k in range(5))
_SLASH: _Glyph = ((-2.4, 3, 2.4, -3),)
# One unseen cause, with a branch to each end.
_FORK: _Glyph = ((-3, 2.2, 0, -3), (0, -3, 3, 2.2))
_QUERY: _Glyph = (
    *((-2, -2.2, -0.9, -3.6), (-0.9, -3.6, 1.2, -3.6), (1.2, -3.6, 2.1, -1.8)),
    *((2.1, -1.8, 0, 0.2), (0, 0.2, 0, 0.9), (0, 3.6, 0, 3.7)),
)
_BADGES: dict[StrokeKind, _Glyph] = {
    StrokeKind.REQUIRED: ((-3, 0.2, -0.9, 2.4), (-0.9, 2.4, 3, -2.2)),
    StrokeKind.FORBIDDEN: ((-2.3, -2.3, 2.3, 2.3), (-2.3, 2.3, 2.3, -2.3)),
    StrokeKind.NOT_CAUSAL: _FORK,
    StrokeKind.CONFOUNDED: _FORK,
    StrokeKind.SUSPECTED: _QUERY,
    StrokeKind.WOULD_ADD: _STAR,
    StrokeKind.WOULD_REMOVE: _SLASH,
    # The legend tells these from the preview's, which are never on show with them.
    StrokeKind.MISSING: _STAR,
    StrokeKind.EXTRA: _SLASH,
    StrokeKind.REVERSED: (
        (-3.2, -1.4, 3.2, -1.4),
        (3.2, -1.4, 1, -3.4),
        (3.2, 1.4, -3.2, 1.4),
        (-3.2, 1.4, -1, 3.4),
    ),
}


def opacity_of(presence: float) -> float:
    """The opacity for a confidence. It goes in steps, so that a slight change costs no frames."""
    return _FAINTEST + (1 - _FAINTEST) * round(presence, 1)


def shape_key(stroke: Stroke) -> object:
    """A value that is equal for strokes of the same shape."""
    flags = (stroke.undecided, stroke.disputed, stroke.directed, stroke.traced, stroke.from_shape)
    return stroke.kind, stroke.rank, stroke.sign, flags, _width(stroke), round(stroke.direction, 1)


class StrokeShape:
    """A stroke along given points, ready to paint."""

    def __init__(self, stroke: Stroke, points: Floats) -> None:
        self._stroke = stroke
        self._width = _width(stroke)
        travelled = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
        length = float(travelled[-1])

        heads = 2 if stroke.is_two_headed else int(stroke.directed)
        head = min(7.5 + 1.3 * self._width, length / heads) if heads else 0.0
        # A second head takes this much from the start, and leaves the middle where it was.
        tail = head * stroke.is_two_headed
        badge, sign, aside = _mark_stops(stroke, length, head - tail)
        stops = (tail, 0, length - head, length, (length - head + tail) / 2, badge, sign)
        across, down = (np.interp(stops, travelled, points[:, axis]).tolist() for axis in (0, 1))
        start, back_tip, neck, tip, self.middle, self.badge, self.sign = map(QPointF, across, down)
        # The time to paint a line grows with its corners.
        stride = 1 + len(points) // 60
        between = points[(tail < travelled) & (travelled < length - head)]
        shaft = [start, *(QPointF(x, y) for x, y in between[stride - 1 :: stride].tolist())]
        self.path = QPainterPath()
        self.path.addPolygon(QPolygonF([*shaft, neck]))
        wing = _wing(neck, tip)
        if stroke.sign and aside:
            self.sign += wing * (aside / max(hypot(wing.x(), wing.y()), 1e-9))
        self._head = QPainterPath()
        self._head.addPolygon(QPolygonF([tip, neck + wing, neck - wing, tip]))
        if stroke.is_two_headed:
            back = _wing(start, back_tip)
            self._head.addPolygon(QPolygonF([back_tip, start + back, start - back, back_tip]))
        self._half_head = QPolygonF([tip, neck + wing, neck]) if stroke.from_shape else None

    def paint(self, painter: QPainter, zoom: float = 1.0, *, emphasised: bool = False) -> None:
        """Paint it. It is `emphasised` if it touches a selected variable, to show from afar."""
        stroke = self._stroke
        is_plain = stroke.is_plain
        is_open = stroke.undecided or stroke.from_shape or stroke.kind is StrokeKind.SUSPECTED
        usual = THEME.warning if stroke.disputed else getattr(THEME, stroke.kind.theme_colour)
        colour = QColor(THEME.ink if emphasised and is_plain else usual)
        if zoom < _FAR and is_plain and not stroke.traced:
            colour.setAlphaF(1.0 if emphasised else min(0.25 + 1.5 * zoom, 1.0))
            painter.strokePath(self.path, QPen(colour, 1.6 / zoom if emphasised else 0))
            painter.fillPath(self._head, colour)
            return
        if stroke.disputed or stroke.traced:
            glow = QColor(THEME.trace if stroke.traced else THEME.warning_glow)
            glow.setAlphaF(0.55)
            painter.strokePath(self.path, _pen(glow, self._width + 8 / min(zoom, 1)))
        # Qt paints a line of at most one pixel many times faster.
        is_thin = is_plain and zoom != 1 and self._width * zoom < _THIN
        pen = _pen(colour, min(self._width, 0.99 / zoom) if is_thin else self._width)
        pen.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
        if stroke.is_two_headed:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            dashes = (5, 3) if is_open else (8, 2.5, 2, 2.5)
            pen.setDashPattern([length / self._width for length in dashes])
        elif not stroke.in_network:
            pen.setDashPattern([0.1, 2.4])
        elif is_open:
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            pen.setDashPattern([7 / self._width, 3.5 / self._width])
        painter.strokePath(self.path, pen)
        if stroke.directed or stroke.is_two_headed:
            painter.setPen(_pen(colour, 1.2))
            sureness = 0.0 if is_open else max(2 * round(stroke.direction, 1) - 1, 0)
            painter.setBrush(blend(QColor(THEME.canvas), colour, sureness))
            painter.drawPath(self._head)
        if self._half_head is not None:
            painter.setBrush(colour)
            painter.drawPolygon(self._half_head)
        if stroke.sign and zoom >= _FAR:
            self._paint_sign(painter, colour)
        # A disputed arc that would go says so, and its halo is left to show the dispute.
        is_alarmed = stroke.disputed and stroke.kind is not StrokeKind.WOULD_REMOVE
        if glyph := _ALARM if is_alarmed else _BADGES.get(stroke.kind):
            painter.setPen(_pen(QColor(THEME.canvas), 1))
            painter.setBrush(colour)
            painter.drawEllipse(self.badge, _BADGE_RADIUS + 0.5, _BADGE_RADIUS + 0.5)
            painter.setPen(_pen(QColor(THEME.surface), 1.6))
            for line in glyph:
                painter.drawLine(QLineF(*line).translated(self.badge))

    def _paint_sign(self, painter: QPainter, colour: QColor) -> None:
        """A plus or a minus in a hollow ring, where the badges are filled."""
        x, y, ink = self.sign.x(), self.sign.y(), QColor(THEME.ink)
        painter.setPen(QPen(colour, 0))
        painter.setBrush(QColor(THEME.canvas))
        painter.drawEllipse(self.sign, _SIGN_RADIUS, _SIGN_RADIUS)
        painter.fillRect(QRectF(x - 3.3, y - 0.8, 6.6, 1.6), ink)
        if self._stroke.sign > 0:
            painter.fillRect(QRectF(x - 0.8, y - 3.3, 1.6, 6.6), ink)


def _wing(neck: QPointF, tip: QPointF) -> QPointF:
    """From the middle of an arrowhead's base to one of its corners."""
    return QPointF(neck.y() - tip.y(), tip.x() - neck.x()) * 0.42


def _mark_stops(stroke: Stroke, length: float, head: float) -> tuple[float, float, float]:
    """How far along it the badge and the sign are, and how far to its side the sign is."""
    badge, shaft = _badge_stop(stroke, length, head), length - head
    apart = 0.0 if stroke.is_plain else _BADGE_RADIUS + _SIGN_RADIUS + 2
    last = shaft - _SIGN_RADIUS - 1
    if not stroke.sign or last - apart < _BADGE_RADIUS:
        # On a short arc the sign stands beside the badge or the line.
        return badge, badge, apart or _SIGN_RADIUS + 3
    sign = min(max(_SIGN_SHARE * shaft, badge + apart), last)
    return min(badge, sign - apart), sign, 0.0


def _badge_stop(stroke: Stroke, length: float, head: float) -> float:
    """How far along it the badge is. Those of later strokes go to either side of the middle."""
    halfway = (length - head) / 2
    if not stroke.rank or stroke.is_two_headed or halfway < _BADGE_RADIUS:
        return halfway
    # The side goes by the names, so that it is the same whichever way a stroke points.
    side: int = (-1) ** (stroke.rank + (stroke.source < stroke.target))
    wanted = length / 2 + side * ceil(stroke.rank / 2) * _BADGE_STEP
    return min(max(wanted, _BADGE_RADIUS), length - head - _BADGE_RADIUS)


def _width(stroke: Stroke) -> float:
    width = 1.0 + round(12 * sqrt(min(max(stroke.strength, 0) / _FULL_STRENGTH, 1))) / 4
    return width if stroke.kind is StrokeKind.LEARNED else max(width, 1.8)


def _pen(colour: QColor, width: float) -> QPen:
    return QPen(
        colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )
