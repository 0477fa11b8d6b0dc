"""Arranges the canvas and the panels round an open study."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from bandoler_gui.ui.actions import Actions
from bandoler_gui.ui.canvas.legend import Legend
from bandoler_gui.ui.canvas.view import NetworkView
from bandoler_gui.ui.focus import Focus
from bandoler_gui.ui.panels.inbox import Inbox
from bandoler_gui.ui.panels.inspector import Inspector
from bandoler_gui.ui.panels.knowledge import KnowledgePanel
from bandoler_gui.ui.panels.status_strip import StatusStrip
from bandoler_gui.ui.panels.tiers import TiersPanel
from bandoler_gui.ui.panels.timeline import Timeline
from bandoler_gui.ui.panels.variables import VariablesPanel
from bandoler_gui.ui.stating.desk import Desk
from bandoler_gui.ui.widgets import Panel, column, row, tool_button


class Workspace(Panel):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._study = study = desk.study
        self._stated = 0
        self.focus = focus = Focus(self)
        study.replaced.connect(self._start)
        self.canvas = NetworkView(desk, focus)
        self.strip = StatusStrip(study, actions)
        self.variables = VariablesPanel(study, focus)
        self.knowledge = KnowledgePanel(desk, focus)
        self.tiers = TiersPanel(desk)
        self.inbox = Inbox(study, focus)
        self.inspector = Inspector(study, focus)
        self.timeline = Timeline(study)
        self.canvas.hinted.connect(self.strip.show_hint)

        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.addTab(self.variables, "Variables")
        self.tabs.addTab(self.knowledge, "Knowledge")
        self.tabs.addTab(self.tiers, "Tiers")
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        middle = _split(down, (self._canvas_pane(actions), 540, 6), (self.timeline, 130, 1))
        self._right = _split(down, (self.inbox, 180, 0), (self.inspector, 400, 1))
        self._right.setMinimumWidth(290)
        self._waiting = 0
        whole = _split(across, (self.tabs, 265, 1), (middle, 780, 2), (self._right, 315, 1))
        self.setLayout(column(whole))
        study.changed.connect(self._follow)

    def start_typing(self) -> None:
        self.tabs.setCurrentWidget(self.knowledge)
        self.knowledge.entry.line.setFocus()

    def look_for_suggestions(self) -> None:
        self.tabs.setCurrentWidget(self.variables)
        self.variables.suggestions.look()

    def _canvas_pane(self, actions: Actions) -> QWidget:
        footer = row(Legend(self.canvas.network), margin=4, spacing=0)
        footer.setStretch(0, 1)
        for name in ("zoom_out", "zoom_in", "fit"):
            footer.addWidget(tool_button(actions[name]))
        footer.addWidget(tool_button(actions["tidy"], with_text=True))
        layout = column(self.strip, self.canvas, footer, spacing=0)
        layout.setStretch(1, 1)
        pane = Panel()
        pane.setLayout(layout)
        return pane

    def _start(self) -> None:
        self.focus.select()
        self._stated = len(self._study.knowledge)
        self.tabs.setCurrentWidget(self.knowledge if self._stated else self.variables)
        self.canvas.setFocus()

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        for panel in (self.timeline, self.inbox):
            panel.setVisible(snapshot.has_table)
        for page in (self.knowledge, self.tiers):
            self.tabs.setTabEnabled(self.tabs.indexOf(page), snapshot.has_table)
        # A statement made on the canvas should be seen to arrive.
        if len(snapshot.statements) > self._stated and self.canvas.hasFocus():
            self.tabs.setCurrentWidget(self.knowledge)
        self._stated = len(snapshot.statements)
        # The inbox takes the room that a prompt needs, and gives it back afterwards.
        if len(snapshot.prompts) != self._waiting:
            self._waiting = len(snapshot.prompts)
            whole = self._right.height()
            share = min(self.inbox.wanted_height(), whole * 4 // 5)
            self._right.setSizes([share, whole - share])


def _split(direction: Qt.Orientation, *parts: tuple[QWidget, int, int]) -> QSplitter:
    """Each part comes with its size in a small window, and its share of any further room."""
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=1)
    for place, (widget, _, _) in enumerate(parts):
        splitter.insertWidget(place, widget)
    splitter.setSizes([size for _, size, _ in parts])
    for place, (_, _, share) in enumerate(parts):
        splitter.setStretchFactor(place, share)
    return splitter
