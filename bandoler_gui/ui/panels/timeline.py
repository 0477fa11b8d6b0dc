"""Charts of how learning has gone, with marks for what happened, and a way to look back."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent

from bandoler_gui.study.snapshot import Mark, Moment, Snapshot
from bandoler_gui.ui.asking.scrubber import Scrubber
from bandoler_gui.ui.focus import Focus
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import label, rich
from bandoler_gui.ui.theme import THEME, font
from bandoler_gui.ui.widgets import Panel, column, row

_MAX_MARKS = 60
_MAX_LINES_IN_TIP = 10
# For each kind of mark: its words in the key, its colour's role, and its shape, height and size.
_MARKS = {
    "statement": ("▼ You changed your knowledge", "accent", ("v", 0.9, 9)),
    "prompt": ("◆ The data disagreed", "warning", ("<|>", 0.12, 5)),
    "revision": ("● The learner revised", "good", ("o", 0.5, 6)),
}


@dataclass(frozen=True)
class _Series:
    title: str
    tip: str
    value: Callable[[Moment], float]
    form: str


_SERIES = (
    _Series(
        "Error on unseen rows",
        "How badly the network predicted rows before it had learned them, in nats a row. "
        "Lower is better.",
        lambda moment: moment.log_loss,
        ".2f",
    ),
    _Series(
        "Score",
        "How well the network fits the rows so far, less a penalty for its size, in nats a row. "
        "Higher is better.",
        lambda moment: moment.score_per_row,
        ".2f",
    ),
    _Series("Arcs", "The number of arcs in the network.", lambda moment: moment.arcs, ",.0f"),
)


class Timeline(Panel):
    def __init__(self, study: RemoteStudy, focus: Focus, scrubber: Scrubber) -> None:
        super().__init__()
        self._study, self._focus, self.scrubber = study, focus, scrubber
        self._shown: Snapshot | None = None
        self.charts = [Chart(series) for series in _SERIES]
        self._key = label(look="muted")
        self._key.setFont(font(11))
        layout = column(row(*self.charts, spacing=14), self._key, scrubber, spacing=0)
        layout.setContentsMargins(12, 0, 12, 4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setMinimumHeight(136)
        study.changed.connect(self._follow)
        focus.redisplayed.connect(self._show_moment)
        for chart in self.charts:
            chart.pointed.connect(scrubber.go_to_row)

    def _show_moment(self) -> None:
        for chart in self.charts:
            chart.show_moment(self._focus.past.rows if self._focus.past else None)

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None or snapshot is self._shown:
            return
        self._shown = snapshot
        for chart in self.charts:
            chart.show_history(snapshot)
        kinds = {"statement", "prompt", *(mark.kind for mark in snapshot.marks)}
        key = [words for kind, (words, *_) in _MARKS.items() if kind in kinds]
        self._key.setText(
            "    ".join(["Across: rows learned.", *key])
            if snapshot.history
            else "These charts fill in as the rows are learned."
        )


class Chart(Panel):
    # With the row at which the mouse is held down.
    pointed = Signal(float)

    def __init__(self, series: _Series) -> None:
        super().__init__()
        self._series = series
        self._marks: Sequence[Mark] = ()
        self._ink = ""
        self._lines: dict[tuple[int, str], pg.InfiniteLine] = {}
        self._plotted: object = None
        title = label(series.title, "muted", wrap=False)
        title.setToolTip(rich(series.tip))
        self._latest = label(look="heading", wrap=False)
        self._plot = plot = pg.PlotWidget(enableMenu=False)
        plot.setAccessibleName(series.title)
        plot.setAcceptDrops(False)
        plot.setMouseEnabled(x=False, y=False)
        plot.hideButtons()
        for side in ("left", "bottom"):
            axis = plot.getAxis(side)
            axis.setStyle(tickFont=font(10), tickLength=3, hideOverlappingLabels=False)
        self.curve = plot.plot(antialias=True, connect="finite")
        self._history: Sequence[Moment] = ()
        self._moment: int | None = None
        self._cursor = pg.InfiniteLine()
        self._cursor.hide()
        plot.addItem(self._cursor, ignoreBounds=True)
        plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        plot.viewport().installEventFilter(self)
        self.setLayout(column(row(title, self._latest, None), plot, spacing=2))
        self._recolour()

    @property
    def mark_lines(self) -> list[pg.InfiniteLine]:
        return list(self._lines.values())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and getattr(self, "_ink", "") not in (
            "",
            THEME.ink,
        ):
            self._recolour()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.buttons() & Qt.MouseButton.LeftButton:
            point = self._plot.mapToScene(event.position().toPoint())
            self.pointed.emit(self._plot.getViewBox().mapSceneToView(point).x())
            return True
        return False

    def show_moment(self, rows: int | None) -> None:
        """None stands for the present."""
        if rows != self._moment:
            self._moment = rows
            self._cursor.setVisible(rows is not None)
            self._cursor.setValue(rows or 0)
            self._show_figure()

    def show_history(self, snapshot: Snapshot) -> None:
        if snapshot.marks != self._marks:
            self._show_marks(snapshot.marks)
        # Plotting is slow, and a statement changes none of this.
        if (plotted := (snapshot.history, snapshot.rows, snapshot.total_rows)) == self._plotted:
            return
        self._plotted = plotted
        rows = np.array([moment.rows for moment in snapshot.history], dtype=float)
        values = np.array([self._series.value(moment) for moment in snapshot.history], dtype=float)
        known = values[np.isfinite(values)]
        # A single point makes no line.
        self.curve.setData(rows, values, symbol="o" if len(known) == 1 else None, symbolSize=5)
        self._history = snapshot.history
        self._show_figure()
        end = max(snapshot.total_rows or 0, snapshot.rows, 1)
        self._plot.setXRange(0, end * 1.12, padding=0.02)
        self._plot.getAxis("bottom").setTicks([[(x, f"{x:,}") for x in {0, end // 2, end}]])
        low, high = (known.min(), known.max()) if known.size else (0.0, 1.0)
        room = (high - low) or 1.0
        self._plot.setYRange(low - 0.15 * room, high + 0.3 * room, padding=0)
        ticks = [(y, format(y, self._series.form)) for y in {low, high} if known.size]
        self._plot.getAxis("left").setTicks([ticks])

    def _show_figure(self) -> None:
        past = (it for it in reversed(self._history) if it.rows <= (self._moment or it.rows))
        value = next(filter(np.isfinite, map(self._series.value, past)), None)
        self._latest.setText("" if value is None else format(value, self._series.form))

    def _recolour(self) -> None:
        self._ink = THEME.ink
        self._plot.setBackground(THEME.surface)
        for side in ("left", "bottom"):
            self._plot.getAxis(side).setPen(THEME.line)
            self._plot.getAxis(side).setTextPen(THEME.muted)
        self.curve.setPen(pg.mkPen(THEME.arc, width=1.6))
        self._cursor.setPen(pg.mkPen(THEME.ink, width=1.5))
        marks = self._marks
        self._show_marks(())
        self._show_marks(marks)

    def _show_marks(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        texts: dict[tuple[int, str], list[str]] = defaultdict(list)
        for mark in marks:
            texts[mark.rows, mark.kind].append(mark.text)
        # Revisions can be many, and must not crowd out what the expert did.
        ranked = sorted(texts.items(), key=lambda each: each[0][1] != "revision")
        shown = dict(ranked[-_MAX_MARKS:])
        for key in self._lines.keys() - shown.keys():
            self._plot.removeItem(self._lines.pop(key))
        for (rows, kind), lines in shown.items():
            if (rows, kind) not in self._lines:
                self._lines[rows, kind] = _mark_line(rows, kind)
                self._plot.addItem(self._lines[rows, kind], ignoreBounds=True)
            tip = "\n".join([f"At row {rows:,}", *lines[-_MAX_LINES_IN_TIP:]])
            self._lines[rows, kind].setToolTip(rich(tip))


def _mark_line(rows: int, kind: str) -> pg.InfiniteLine:
    _, role, marker = _MARKS.get(kind, _MARKS["statement"])
    line = pg.InfiniteLine(rows, pen=pg.mkPen(getattr(THEME, role), style=Qt.PenStyle.DotLine))
    line.addMarker(*marker)
    return line
