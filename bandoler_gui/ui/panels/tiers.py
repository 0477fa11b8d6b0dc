"""The panel that turns moves on the tiers board into an order statement."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox

from bandoler_gui.knowledge.scope import Scope
from bandoler_gui.knowledge.statements import Order
from bandoler_gui.study.commands import Edit
from bandoler_gui.ui.panels.tiers_board import Tiers, TiersBoard
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import label
from bandoler_gui.ui.widgets import Panel, column, scrolling


class TiersPanel(Panel):
    def __init__(self, study: RemoteStudy) -> None:
        super().__init__()
        self._study = study
        self._orders: list[Order] = []
        # One tier states nothing yet, so it waits here for a second.
        self._draft: Tiers = ()
        self._choice = QComboBox()
        self.board = TiersBoard()
        area = scrolling(self.board)
        advice = label(
            "Drag variables into tiers, earliest first. Nothing in a later tier can cause "
            "anything in an earlier one.",
            "muted",
        )
        self.setLayout(column(column(advice, self._choice, margin=12), area, spacing=0))
        self.board.rearranged.connect(self._state)
        self.board.dragged_over.connect(
            lambda point: area.ensureVisible(point.x(), point.y(), 0, 24)
        )
        self._choice.activated.connect(self._follow)
        study.replaced.connect(self._start)
        study.changed.connect(self._follow)

    def _order(self) -> Order | None:
        return self._orders[self._choice.currentIndex()] if self._orders else None

    def _start(self) -> None:
        self._draft = ()

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        orders = [
            each for each in self._study.knowledge if isinstance(each, Order) and each.enabled
        ]
        if orders != self._orders:
            # An order that was just edited may have moved in the list.
            fresh = [place for place, each in enumerate(orders) if each not in self._orders]
            self._orders = orders
            self._choice.clear()
            self._choice.addItems([f"Order {n + 1} of {len(orders)}" for n in range(len(orders))])
            self._choice.setCurrentIndex(fresh[0] if fresh else 0)
            if orders:
                self._draft = ()
        self._choice.setVisible(len(orders) > 1)
        order = self._order()
        self.board.setEnabled(self._study.editable)
        scope = Scope(self._study.knowledge, snapshot.schema)
        tiers = self._draft
        if order is not None:
            tiers = tuple(tuple(scope.names[v] for v in tier) for tier in scope.tiers(order))
        self.board.show_tiers(tiers, snapshot.network.names)

    def _state(self, tiers: Tiers) -> None:
        order = self._order()
        stated = (replace(order, tiers=tiers) if order else Order(tiers),) if len(tiers) > 1 else ()
        if not stated:
            self._draft = tiers
        if order or stated:
            self._study.send(Edit(add=stated, remove=(order,) if order else ()))
        self._follow()
