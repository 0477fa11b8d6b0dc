"""The board on which variables are dragged between tiers."""

from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QToolTip, QWidget

from bandoler_gui.ui.statements.graph_inputs import APART, NEXT_ONLY
from bandoler_gui.ui.widgets.text import rich
from bandoler_gui.ui.widgets.theme import THEME

_MARGIN = 12
_PADDING = 6
_CHIP = 24
_TICK = 20
# By the field of `Order` that each sets.
_MARKS = {"apart": APART, "next_only": NEXT_ONLY}


@dataclass(frozen=True)
class Tier:
    """The variables of one tier of an order, and the limits on their arcs."""

    names: tuple[str, ...]
    # The groups and wildcards that bring some of them in.
    shorthand: str = ""
    apart: bool = False
    next_only: bool = False


@dataclass(frozen=True)
class Lane:
    """A band of the board into which a variable can be dropped."""

    title: str
    area: QRect
    # Tier n has place 2n + 1; the even places between are new tiers. None is outside them all.
    place: int | None


class TiersBoard(QWidget):
    """A board with a lane for each tier, and a chip to drag for each variable."""

    # With a variable and its lane's place. The board itself changes only when it is told to.
    dropped = Signal(object, object)
    # With the mark that was clicked, and the number of its tier.
    marked = Signal(object, object)
    dragged_over = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.lanes: list[Lane] = []
        self.chips: dict[str, QRect] = {}
        self.ticks: dict[tuple[str, int], QCheckBox] = {}
        self._tiers: tuple[Tier, ...] = ()
        self._names: tuple[str, ...] = ()
        self._held: str | None = None
        self._pointer = QPoint()
        self.setAccessibleName("Tiers")
        self.setMouseTracking(True)

    def show_tiers(self, tiers: tuple[Tier, ...], names: tuple[str, ...]) -> None:
        if (tiers, names) != (self._tiers, self._names):
            self._tiers, self._names, self._held = tiers, names, None
            self._lay_out()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (name := self._chip_at(event.pos())):
            QToolTip.showText(event.globalPos(), rich(name), self)
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self._chip_at(self._pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        if self._held:
            self.dragged_over.emit(self._pointer)
            self.update()
        elif self._chip_at(self._pointer):
            self.setCursor(Qt.CursorShape.OpenHandCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        name, self._held = self._held, None
        self.update()
        lane = self._lane_at(event.position().toPoint())
        if name and lane and not lane.area.contains(self.chips[name]):
            self.dropped.emit(name, lane.place)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(THEME.surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            target = self._lane_at(self._pointer) if self._held else None
            for lane in self.lanes:
                _paint_lane(painter, lane, lit=lane is target)
            for name, area in self.chips.items():
                painter.setOpacity(0.35 if name == self._held or not self.isEnabled() else 1)
                self._paint_chip(painter, name, area)
            if self._held:
                carried = QRect(self.chips[self._held])
                carried.moveCenter(self._pointer)
                painter.setOpacity(0.9)
                self._paint_chip(painter, self._held, carried)

    def _paint_chip(self, painter: QPainter, name: str, area: QRect) -> None:
        painter.setPen(QColor(THEME.faint))
        painter.setBrush(QColor(THEME.surface))
        painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        painter.setPen(QColor(THEME.ink))
        text = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, area.width() - 8)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)

    def _chip_at(self, point: QPoint) -> str | None:
        return next((name for name, area in self.chips.items() if area.contains(point)), None)

    def _lane_at(self, point: QPoint) -> Lane | None:
        return next((lane for lane in self.lanes if lane.area.contains(point)), None)

    def _lay_out(self) -> None:
        self.lanes, self.chips = [], {}
        for tick in self.ticks.values():
            tick.hide()
        for number, tier in enumerate(self._tiers):
            self._add_lane("Drop here for an earlier tier" if number == 0 else "", 2 * number)
            title = f"Tier {number + 1}" + (tier.shorthand and f": {tier.shorthand}")
            self._add_lane(title, 2 * number + 1, tier.names)
            self._add_tick("apart", number, tier.apart)
            if tier.next_only or number + 1 < len(self._tiers):
                self._add_tick("next_only", number, tier.next_only)
        invitation = "Drop here for a later tier" if self._tiers else "Drop here for the first tier"
        self._add_lane(invitation, 2 * len(self._tiers))
        rest = tuple(name for name in self._names if name not in self.chips)
        self._add_lane("In no tier", None, rest)
        self.setMinimumHeight(self.lanes[-1].area.bottom() + _MARGIN)
        self.update()

    def _add_tick(self, mark: str, number: int, ticked: bool) -> None:
        """Add a tick box at the foot of the last lane."""
        if (mark, number) not in self.ticks:
            self.ticks[mark, number] = QCheckBox(_MARKS[mark], self)
            self.ticks[mark, number].clicked.connect(lambda: self._click(mark, number))
        tick, area = self.ticks[mark, number], self.lanes[-1].area
        tick.setChecked(ticked)
        tick.setGeometry(area.left() + _PADDING, area.bottom() - 3, tick.sizeHint().width(), _TICK)
        tick.show()
        area.setHeight(area.height() + _TICK)

    def _click(self, mark: str, number: int) -> None:
        self._lay_out()
        self.marked.emit(mark, number)

    def _add_lane(self, title: str, place: int | None, names: tuple[str, ...] = ()) -> None:
        top = self.lanes[-1].area.bottom() + (4 if place is not None else 14) if self.lanes else 1
        left, right = _MARGIN + _PADDING, self.width() - _MARGIN - _PADDING
        x, y = left, top + _CHIP
        for name in names:
            width = min(self.fontMetrics().horizontalAdvance(name) + 16, right - left)
            if x + width > right:
                x, y = left, y + _CHIP + 4
            self.chips[name] = QRect(x, y, width, _CHIP)
            x += width + 4
        height = y + _CHIP + _PADDING - top if names or place is None else 30 if title else 8
        area = QRect(_MARGIN, top, self.width() - 2 * _MARGIN, height)
        self.lanes.append(Lane(title, area, place))


def _paint_lane(painter: QPainter, lane: Lane, *, lit: bool) -> None:
    is_new = lane.place is not None and lane.place % 2 == 0
    if not (lane.title or lit):
        return
    fill = THEME.surface if is_new else THEME.window if lane.place is None else THEME.accent_wash
    style = Qt.PenStyle.SolidLine if lit else Qt.PenStyle.DashLine if is_new else Qt.PenStyle.NoPen
    painter.setPen(QPen(QColor(THEME.accent if lit else THEME.faint), 2 if lit else 1, style))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(lane.area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
    painter.setPen(QColor(THEME.muted))
    alignment = Qt.AlignmentFlag.AlignCenter if is_new else Qt.AlignmentFlag.AlignTop
    room = lane.area.adjusted(_PADDING + 2, 5, -_PADDING - 2, -5)
    title = painter.fontMetrics().elidedText(lane.title, Qt.TextElideMode.ElideRight, room.width())
    painter.drawText(room, alignment, title)
