"""The alternative networks that a learner keeps, and the posterior of each arc over them."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandoler_gui.engine.messages import Request
from bandoler_gui.knowledge.statements import Forbid, Require
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.comparison_types import NamedArcs
from bandoler_gui.study.snapshot import Alternatives, Snapshot
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import button, label
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.figure_table import FigureTable
from bandoler_gui.ui.widgets.layouts import column, row
from bandoler_gui.ui.widgets.text import cell_percent

_MEANING = (
    "These are the networks that fit the rows nearly as well as the best one. The posteriors take "
    "the learner’s order of the variables as given, so they say nothing about directions."
)
_NETWORK_COLUMNS = {"Posterior": "Among all the alternatives", "Against the network shown": ""}
_ARC_COLUMNS = {"Posterior": "The total posterior of the alternatives that have the arc", "Arc": ""}
_NONE = (
    "Only the learner buntine keeps alternatives. Choose it in the settings, and learn some rows."
)


class AlternativesDialog(Dialog):
    """The dialog of alternative networks and arc posteriors. Its owner passes it each snapshot."""

    def __init__(self, parent: QWidget | None, send: Callable[[Request], object]) -> None:
        super().__init__(parent, "Alternative networks")
        self._send = send
        self._shown: tuple[Alternatives | None, NamedArcs] = (None, ())
        self._arcs: NamedArcs = ()
        self.purpose = label(_NONE, "muted")
        self.networks = FigureTable("Networks", _NETWORK_COLUMNS, worded=[1])
        self.arcs = FigureTable("Arcs", _ARC_COLUMNS, worded=[1])
        self.require = button("Require this arc", lambda: self._add_statement(Require))
        self.forbid = button("Forbid this arc", lambda: self._add_statement(Forbid))
        close = button("Close", self.reject)
        # Enter must not state anything.
        close.setDefault(True)
        networks = column(label("The likeliest networks", "heading"), self.networks)
        arcs = column(label("Arcs, the least certain first", "heading"), self.arcs)
        buttons = row(self.require, self.forbid, None, close)
        self.setLayout(column(self.purpose, networks, arcs, buttons, margin=20))
        self.resize(640, 680)
        self.arcs.itemSelectionChanged.connect(self._enable)
        self._enable()

    def show_snapshot(self, snapshot: Snapshot | None) -> None:
        shown = (snapshot.alternatives, snapshot.network.arcs) if snapshot else (None, ())
        if shown == self._shown:
            return
        chosen, self._shown = self._chosen, shown
        found, drawn = shown[0] or Alternatives((), {}), shown[1]
        self.purpose.setText(_MEANING if shown[0] else _NONE)
        self.networks.fill([(_percent(p), _changes(drawn, arcs)) for arcs, p in found.networks])
        shares = found.arc_posteriors
        # Qt would move the selection to some other arc when its line goes.
        self.arcs.selectionModel().clear()
        self._arcs = tuple(sorted(shares, key=lambda arc: (round(abs(shares[arc] - 0.5), 4), arc)))
        self.arcs.fill([(_percent(shares[arc]), " → ".join(arc)) for arc in self._arcs])
        if chosen in self._arcs:
            self.arcs.selectRow(self._arcs.index(chosen))

    @property
    def _chosen(self) -> tuple[str, str] | None:
        return None if (line := self.arcs.chosen) is None else self._arcs[line]

    def _enable(self) -> None:
        for each in (self.require, self.forbid):
            each.setEnabled(self._chosen is not None)

    def _add_statement(self, kind: type[Require | Forbid]) -> None:
        if arc := self._chosen:
            self._send(Edit(add=(kind(*arc),)))


def show_alternatives(window: QWidget, study: RemoteStudy) -> None:
    """Show the dialog of alternative networks, which follows the study and is not modal."""

    def make() -> AlternativesDialog:
        dialog = AlternativesDialog(window, study.send)
        link = study.changed.connect(lambda: dialog.show_snapshot(study.snapshot))
        dialog.finished.connect(lambda: QObject.disconnect(link))
        dialog.show_snapshot(study.snapshot)
        return dialog

    AlternativesDialog.show_one(window, make)


def _percent(share: float) -> str:
    """A posterior in per cent. That of an arc in every alternative may add up to just under 1."""
    return cell_percent(1.0 if share > 1 - 1e-9 else share)


def _changes(drawn: NamedArcs, arcs: NamedArcs) -> str:
    kinds = {"with": set(arcs) - set(drawn), "without": set(drawn) - set(arcs)}
    parts = [
        f"{kind} {', '.join(map(' → '.join, sorted(some)))}" for kind, some in kinds.items() if some
    ]
    return "; ".join(parts) or "the same"
