"""The panel that turns moves on the tiers board into an order statement."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QComboBox

from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Order, Term
from bandoler_gui.study.commands import Edit
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import listed
from bandoler_gui.ui.panels.tiers_board import Tier, TiersBoard
from bandoler_gui.ui.statements.orders import is_constraining, move_variable, terms_spelled_out
from bandoler_gui.ui.statements.picker import term_text
from bandoler_gui.ui.statements.statement_actions import StatementActions
from bandoler_gui.ui.widgets.controls import configure, label, show_text
from bandoler_gui.ui.widgets.layouts import Panel, column, scroll_area


class TiersPanel(Panel):
    """The panel that shows an order statement as tiers, and edits it."""

    def __init__(self, statement_actions: StatementActions) -> None:
        super().__init__()
        self._study = study = statement_actions.study
        self._notice = statement_actions.notice
        self._orders: list[Order] = []
        # One tier states nothing yet, so it waits here for a second.
        self._draft = Order(())
        self._choice = configure(QComboBox(), "Order")
        self._idle_note = label(look="muted")
        self.board = TiersBoard()
        area = scroll_area(self.board)
        advice = label(
            "Drag variables into tiers, earliest first. Nothing in a later tier can cause "
            "anything in an earlier one.",
            "muted",
        )
        heading = column(advice, self._choice, self._idle_note, margin=12)
        self.setLayout(column(heading, area, spacing=0))
        self.board.dropped.connect(self._move)
        self.board.marked.connect(self._mark)
        self.board.dragged_over.connect(
            lambda point: area.ensureVisible(point.x(), point.y(), 0, 24)
        )
        self._choice.activated.connect(self._follow)
        study.replaced.connect(self._drop_draft)
        study.changed.connect(self._follow)

    def _order(self) -> Order:
        return self._orders[self._choice.currentIndex()] if self._orders else self._draft

    def _drop_draft(self) -> None:
        self._draft = Order(())

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        if snapshot is None:
            return
        orders = [each for each in snapshot.knowledge if isinstance(each, Order) and each.enabled]
        if orders != self._orders:
            # An order that was just edited may have moved in the list.
            fresh = [place for place, each in enumerate(orders) if each not in self._orders]
            self._orders = orders
            self._choice.clear()
            self._choice.addItems([f"Order {n + 1} of {len(orders)}" for n in range(len(orders))])
            self._choice.setCurrentIndex(fresh[0] if fresh else 0)
            if orders:
                self._drop_draft()
        self._choice.setVisible(len(orders) > 1)
        self.board.setEnabled(self._study.editable)
        scope = Scope(snapshot.knowledge, snapshot.schema)
        try:
            members = scope.tiers(self._order())
        except BandolerError:
            # The draft used a group that is gone.
            self._drop_draft()
            members = ()
        order = self._order()
        idle = not order.holds_at(snapshot.rows)
        show_text(self._idle_note, f"Not in force now: {describe(order)}." if idle else "")
        tiers = tuple(
            Tier(
                tuple(scope.names[variable] for variable in tier),
                ", ".join(_shorthand(t) for t in order.tiers[number] if not isinstance(t, str)),
                number in order.apart,
                number in order.next_only,
            )
            for number, tier in enumerate(members)
        )
        self.board.show_tiers(tiers, snapshot.network.names)

    def _move(self, name: str, place: int | None) -> None:
        if (snapshot := self._study.snapshot) is None:
            return
        order = self._order()
        changed = move_variable(order, name, place, Scope(snapshot.knowledge, snapshot.schema))
        if lost := [f"“{_shorthand(term)}”" for term in terms_spelled_out(order, changed)]:
            self._notice.ask(
                f"This order takes in {name} as part of {listed(lost)}. To move it, the order "
                "must name the other variables one by one instead.",
                offer=("Name them and move it", lambda: self._replace_order(order, changed)),
            )
        else:
            self._replace_order(order, changed)

    def _mark(self, flag: str, tier: int) -> None:
        order = self._order()
        marks: dict[str, Any] = {flag: getattr(order, flag) ^ {tier}}
        self._replace_order(order, replace(order, **marks))

    def _replace_order(self, old: Order, new: Order) -> None:
        add, remove = (tuple(filter(is_constraining, [order])) for order in (new, old))
        if not add:
            self._draft = new
        if add != remove:
            self._study.send(Edit(add, remove))
        self._follow()


def _shorthand(term: Term) -> str:
    text = term_text(term)
    return text[0].lower() + text[1:]
