"""The inspector's page for two variables: why an arc joins them, or why none does."""

from functools import partial

from PySide6.QtWidgets import QWidget

from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.statements import Forbid, Require, Statement
from bandoler_gui.network.edits import AddArc, DeleteArc, ModelEdit, ReverseArc
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.inquiries.arcs import ArcAccount, ExplainArc
from bandoler_gui.ui.queries.query_runner import Query, QueryRunner, everything
from bandoler_gui.ui.queries.query_widgets import PathHighlighter
from bandoler_gui.ui.queries.relation_view import RelationView
from bandoler_gui.ui.state.edits import restate
from bandoler_gui.ui.state.focus import Focus
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, button
from bandoler_gui.ui.widgets.layouts import column, group, row
from bandoler_gui.ui.widgets.offers import Offer, Offers


class PairPage(QWidget):
    """A page that draws and explains an arc or its absence, and can require or forbid it."""

    def __init__(self, study: RemoteStudy, focus: Focus, runner: QueryRunner) -> None:
        super().__init__()
        self._study, self._runner, self._highlighter = study, runner, PathHighlighter(focus)
        self.pair = ("", "")
        self.account: ArcAccount | None = None
        self.heading, self.answer = TextLabel("heading"), TextLabel()
        self.details = TextLabel("muted")
        self.figures = TextLabel("muted")
        self.statistics = button("Statistics", self._toggle_figures, "link")
        self._shows_figures = False
        self.statements = Offers(stacked=True)
        self.require = button("Require", partial(self._add_statement, Require))
        self.forbid = button("Forbid", partial(self._add_statement, Forbid))
        self.turn = button("Ask the other way round", lambda: self.ask(*self.pair[::-1]), "link")
        self._buttons = group(row(self.require, self.forbid, None))
        self.relation = RelationView(study)
        self.relation.chart.setFixedHeight(200)
        why = (self.answer, self.statements, self.details, self._buttons)
        links = row(self.turn, self.statistics, None, spacing=16)
        self.arc_edits = Offers(stacked=True)
        parts = (self.heading, self.relation, *why, self.arc_edits, links, self.figures)
        self.setLayout(column(*parts))

    def ask(self, parent: str, child: str) -> None:
        self.pair = (parent, child)
        self.show_account(None)
        self.heading.say(f"{parent} → {child}")
        self.turn.setVisible(self._study.has_rows)
        self.follow()
        self.arc_edits.show_offers([])
        if self._study.has_rows:
            inquiry = ExplainArc(parent, child)
            query = Query("Weighing the arc", self.show_account, inquiry, depends_on=everything)
            self._runner.run(query)
        elif snapshot := self._study.snapshot:
            self._runner.stop()
            has_it = self.pair in snapshot.network.arcs
            self.answer.say(f"The network has {'this' if has_it else 'no such'} arc.")
            self.details.say("Only rows could say why. Paths shows how the two are related.")
            edits: dict[str, ModelEdit] = {"Add it": AddArc(parent, child)}
            if has_it:
                edits = {"Reverse it": ReverseArc(*self.pair), "Delete it": DeleteArc(*self.pair)}
            else:
                edits["Add it reversed"] = AddArc(child, parent)
            buttons = {text: partial(self._study.send, edit) for text, edit in edits.items()}
            self.arc_edits.show_offers([Offer("", buttons)] if self._study.editable else [])

    def follow(self) -> None:
        """Draw the relation for as long as the network has the arc."""
        snapshot = self._study.snapshot if self._study.has_rows else None
        is_arc = snapshot is not None and self.pair in snapshot.network.arcs
        self.relation.show_arc(self.pair if is_arc else None)

    def show_account(self, account: ArcAccount | None) -> None:
        before, self.account = self.account, account
        self.answer.say(account.sentence if account else "")
        self.details.say(*(account.details if account else ()))
        self._show_figures()
        self._buttons.setVisible(account is not None)
        self._highlighter.light([account.path] if account else [])
        statements = account.statements if account else ()
        if statements != (before.statements if before else ()):
            self.statements.show_offers([self._withdrawal(each) for each in statements])
        if account:
            self.heading.say(f"Why {'' if account.arc else 'not '}{' → '.join(self.pair)}?")
            self.require.setEnabled(account.reason != "required")
            self.forbid.setEnabled(account.reason != "forbidden")

    def _toggle_figures(self) -> None:
        self._shows_figures = not self._shows_figures
        self._show_figures()

    def _show_figures(self) -> None:
        figures = self.account.statistics if self.account else ()
        self.statistics.setVisible(bool(figures))
        self.figures.say(*(figures if self._shows_figures else ()))

    def _withdrawal(self, statement: Statement) -> Offer:
        withdraw = partial(self._study.send, Edit(remove=(statement,)))
        return Offer(describe(statement), {"Withdraw it": withdraw})

    def _add_statement(self, kind: type[Require | Forbid]) -> None:
        if self._study.has_rows:
            self._study.send(restate(self._study.knowledge, kind(*self.pair)))
