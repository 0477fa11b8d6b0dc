"""The key to the strokes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.canvas.items.stroke_shape import StrokeShape, opacity_of
from bandoler_gui.ui.canvas.items.strokes import Stroke, StrokeKind
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.widgets.text import rich, shorten
from bandoler_gui.ui.widgets.theme import THEME, font

_LINE = 20
_SAMPLE = 34
_ALWAYS = {
    StrokeKind.LEARNED.legend: Stroke("", "", strength=0.02),
    "Direction undecided": Stroke("", "", strength=0.02, undecided=True),
    StrokeKind.REQUIRED.legend: Stroke("", "", StrokeKind.REQUIRED),
    StrokeKind.FORBIDDEN.legend: Stroke("", "", StrokeKind.FORBIDDEN, directed=False),
}
_RARER = (
    *(
        Stroke("", "", kind, directed=False)
        for kind in (StrokeKind.NOT_CAUSAL, StrokeKind.CONFOUNDED, StrokeKind.SUSPECTED)
    ),
    *(Stroke("", "", kind) for kind in (StrokeKind.WOULD_ADD, StrokeKind.WOULD_REMOVE)),
    *(Stroke("", "", kind) for kind in (StrokeKind.MISSING, StrokeKind.EXTRA, StrokeKind.REVERSED)),
)
_DOUBTFUL = 0.95
_EXPLANATION = """\
A wider arc is a stronger dependence.
A plus means that the effect rises with the cause, and a minus that it falls. Of two states, the \
later counts as the higher. With neither, it does both, or the states have no order, or the rows \
cannot tell.
A fainter arc is less sure to be there: fewer of the networks that fit the data have the link.
A paler arrowhead is a less sure direction, and a hollow one is undecided.
A half-filled one rests only on the shape of the relation, which is weak evidence.
Point at an arc for its figures."""


class LegendDrawing:
    """The legend's entries, wrapped to a width. Rarer strokes are listed only while on show."""

    def __init__(self, strokes: Sequence[Stroke], width: float, hidden: int = 0) -> None:
        """A picture has no slider, so its legend tells how many weak arcs are `hidden`."""
        entries: dict[str, Stroke | None] = {**_entries(strokes)}
        if hidden:
            entries[f"Not drawn: {counted(hidden, 'weaker arc')}"] = None
        self._font = font(11)
        self.texts = list(entries)
        self._placed: list[tuple[QPointF, str, Stroke | None]] = []
        x = y = 0.0
        for text, stroke in entries.items():
            sample = _sample_length(stroke) + 8 if stroke else 0
            needed = sample + QFontMetricsF(self._font).horizontalAdvance(text)
            if x and x + needed > width:
                x, y = 0.0, y + _LINE
            self._placed.append((QPointF(x, y), text, stroke))
            x += needed + 12
        self.height = int(y) + _LINE

    def paint(self, painter: QPainter) -> None:
        painter.setFont(self._font)
        for corner, text, stroke in self._placed:
            x, y = corner.x(), corner.y() + _LINE / 2
            if stroke:
                painter.setOpacity(opacity_of(stroke.presence))
                end = x + _sample_length(stroke)
                StrokeShape(stroke, np.array([(x, y), (end, y)])).paint(painter)
                painter.setOpacity(1)
                x = end + 8
            painter.setPen(QColor(THEME.muted))
            area = QRectF(x, corner.y(), 300, _LINE)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


class Legend(QWidget):
    """The legend beneath the canvas."""

    def __init__(self, scene: NetworkScene) -> None:
        super().__init__()
        self._scene = scene
        self.setAccessibleName("Legend")
        self.setAccessibleDescription(_EXPLANATION)
        self.setToolTip(rich(_EXPLANATION))
        scene.restyled.connect(self._flow)
        self._flow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._flow()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(8, 0)
            self.drawing.paint(painter)

    def _flow(self) -> None:
        # With the hidden arcs, or it would change its height, and the canvas's, under the slider.
        self.drawing = LegendDrawing(self._scene.strokes + self._scene.hidden, self.width() - 12)
        self.setFixedHeight(self.drawing.height)
        self.update()


def _sample_length(stroke: Stroke) -> int:
    """Two heads and a badge need more room, for the dashes to show between them."""
    return _SAMPLE * (1 + stroke.is_two_headed)


def _entries(strokes: Sequence[Stroke]) -> dict[str, Stroke]:
    entries, kinds = dict(_ALWAYS), {stroke.kind for stroke in strokes}
    if StrokeKind.MODELLED in kinds:
        entries = {StrokeKind.MODELLED.legend: Stroke("", "", StrokeKind.MODELLED, strength=0.02)}
        entries |= {text: stroke for text, stroke in _ALWAYS.items() if stroke.kind in kinds}
    if any(stroke.sign for stroke in strokes):
        entries["Raises"] = Stroke("", "", strength=0.02, sign=1)
        entries["Lowers"] = Stroke("", "", strength=0.02, sign=-1)
    if any(stroke.from_shape for stroke in strokes):
        entries["Direction from shape alone"] = Stroke("", "", strength=0.1, from_shape=True)
    if any(stroke.disputed for stroke in strokes):
        entries["Disputed"] = Stroke("", "", disputed=True, directed=False)
    if any(stroke.presence < _DOUBTFUL for stroke in strokes):
        entries["Fainter: less sure"] = Stroke("", "", strength=0.02, presence=0.3)
    if any(it.direction < _DOUBTFUL and not (it.undecided or it.from_shape) for it in strokes):
        entries["Pale head: direction less sure"] = Stroke("", "", strength=0.1, direction=0.7)
    titles = {stroke.kind: shorten(stroke.other, 36) for stroke in strokes}
    entries |= {it.kind.legend.format(titles[it.kind]): it for it in _RARER if it.kind in titles}
    if any(stroke.traced for stroke in strokes):
        entries["On a path"] = Stroke("", "", strength=0.02, traced=True)
    return entries
