"""Where the canvas and the panels turn for what takes more than one command."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.knowledge_networks import NetworkFiles
from bandoler_gui.knowledge.consistency import ClashError, why_not
from bandoler_gui.knowledge.statements import Extent, Statement
from bandoler_gui.knowledge.wording import describe
from bandoler_gui.study.commands import Edit
from bandoler_gui.study.keeping import kept_structure
from bandoler_gui.ui.background import Background
from bandoler_gui.ui.notice import Notice
from bandoler_gui.ui.offers import Offer
from bandoler_gui.ui.remote_study import Clash, RemoteStudy
from bandoler_gui.ui.stating.clashes import clash_offers, clash_text
from bandoler_gui.ui.stating.editor import StatementEditor
from bandoler_gui.ui.stating.forms import Context


class Desk:
    def __init__(self, window: QWidget, study: RemoteStudy, notice: Notice) -> None:
        self._window = window
        self.study = study
        self.notice = notice
        self._background = Background(window)
        study.clashed.connect(self._show_clash)
        study.replaced.connect(self._background.cancel)

    def compose(self, start: Statement | None = None, *, amending: bool = False) -> None:
        """Open the editor, on a statement that need not be complete."""
        if (snapshot := self.study.snapshot) and self.study.editable:
            context = Context(snapshot.schema, snapshot.knowledge)
            StatementEditor(self._window, self.study, context, start, amending=amending).open()

    def offer_structure(self, path: Path) -> None:
        try:
            self.compose(NetworkFiles().structure(str(path), Extent.AT_LEAST))
        except BandolerError as error:
            self.notice.warn(error)

    def keep_learned(self, names: tuple[str, ...] = ()) -> None:
        """Require the arcs among the variables; with fewer than two, those of the whole network."""
        if snapshot := self.study.snapshot:
            chosen = [name for name in names if name in snapshot.network.names]
            structure = kept_structure(snapshot, chosen if len(chosen) > 1 else None)
            if structure.variables:
                self.study.send(Edit(add=(structure,)))
            else:
                self.notice.tell("There is nothing to keep: no arc joins these variables.")

    def explain(self, parent: str, child: str) -> None:
        """Say which statements, if any, rule out an arc."""
        if snapshot := self.study.snapshot:
            ask = partial(why_not, parent, child, snapshot.knowledge, snapshot.schema)
            answer = partial(self._explained, f"{parent} → {child}")
            self._background.run(partial(ask, snapshot.rows), answer, self.notice.warn)

    def _explained(self, arc: str, clash: ClashError | None) -> None:
        if clash is None:
            self.notice.tell(
                f"Nothing that you have stated rules out {arc}. It is absent because the data, "
                "weighed with your beliefs, do not call for it."
            )
            return
        offers = [
            Offer(describe(each), {"Withdraw it": partial(self.study.send, Edit(remove=(each,)))})
            for each in clash.statements
        ]
        text = f"{arc} is ruled out. Requiring it would clash, because {clash.reason}."
        self.notice.ask(text, offers)

    def _show_clash(self, clash: Clash) -> None:
        self.notice.warn(clash_text(clash), offers=clash_offers(clash, self.study))
