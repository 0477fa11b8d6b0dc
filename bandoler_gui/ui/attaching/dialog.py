"""The dialog that attaches a table to a model: every guess, to accept or correct."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from bandoler_gui.data.matching.guessing import completed, targets_of
from bandoler_gui.data.matching.matching import Match, Matching
from bandoler_gui.data.matching.notes import doubts_of
from bandoler_gui.data.matching.survey import Survey
from bandoler_gui.data.options import GUESS
from bandoler_gui.network.network import Network
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import counted, listed
from bandoler_gui.ui.attaching.match_form import MatchForm
from bandoler_gui.ui.attaching.match_list import MatchList
from bandoler_gui.ui.attaching.worth_form import WorthForm
from bandoler_gui.ui.importing.dialog import ImportDialog
from bandoler_gui.ui.importing.remote_preview import RemotePreview
from bandoler_gui.ui.widgets.controls import TextLabel, button, label, side_button
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import Stretch, column, row, scroll_area

_SERVER = "bandoler_gui.ui.attaching.surveying:serve"
_ROOMY = QSize(1060, 680)
_SIDE_WIDTH = 420
_NOTHING_MATCHED = (
    "Nothing is matched yet. Choose each variable's column on the right. If the table has no "
    "header, paste its columns' names under “How it is read”."
)


class AttachDialog(Dialog):
    """The dialog for a table's matching to a model, and for the model's worth."""

    def __init__(
        self,
        parent: QWidget,
        paths: tuple[Path, ...],
        model: Network,
        worth: float | None,
        attach: Callable[["AttachDialog"], object],
    ) -> None:
        """`attach` is to accept the dialog once the rows are attached, or else call `refuse`."""
        super().__init__(parent, f"Attach {', '.join(path.name for path in paths)}")
        self.paths = paths
        self._attach = attach
        self._targets = targets_of(model)
        self._options = GUESS
        self._survey: Survey | None = None
        self._guess = self._matching = Matching(())
        # The user's own matches, by variable. They outlast another reading of the table.
        self._corrections: dict[str, Match] = {}
        self._is_attaching = False
        self.summary = label("Reading…", "title")
        self._advice = label(look="muted")
        self.list = MatchList()
        self.form = MatchForm(self._correct)
        self.latent, self.unused = TextLabel(), TextLabel("muted")
        self.worth_form = WorthForm(worth)
        self.error = TextLabel("error")
        tip = "The sheet, the separator, the columns' names and the markers of gaps."
        self.reading = side_button("How it is read…", self._choose_reading, tip=tip)
        tip = "Close the model, and learn a network from this table alone."
        self.alone = side_button("Open without the model…", self.reject, tip=tip)
        self.attach_button = button("Attach", self._submit, "primary")
        self._lay_out()
        self.list.itemSelectionChanged.connect(self._show_variable)
        self._remote = RemotePreview(self, _SERVER, (paths, model))
        self._remote.arrived.connect(self._take)
        self._remote.stopped.connect(lambda why: self._take(BandolerError(why)))
        self.finished.connect(self._remote.close)
        self._remote.ask(self._options)
        self._show()

    @property
    def is_reading(self) -> bool:
        return self._remote.is_busy

    @property
    def matching(self) -> Matching:
        return completed(self._matching, self._survey) if self._survey else self._matching

    def refuse(self, error: BandolerError) -> None:
        """Say why the rows could not be attached. The user's corrections stay."""
        self._is_attaching = False
        self._show()
        self.error.say(str(error))

    def _lay_out(self) -> None:
        side = scroll_area(column(self.form), "panel")
        side.setFixedWidth(_SIDE_WIDTH)
        heading = column(self.summary, self._advice, spacing=2)
        middle = Stretch(row(self.list, side, spacing=10))
        left_over = column(self.latent, self.unused, spacing=2)
        cancel = side_button("Cancel", self.reject)
        buttons = row(self.reading, self.alone, None, cancel, self.attach_button)
        parts = (heading, middle, left_over, self.worth_form, self.error, buttons)
        self.setLayout(column(*parts, margin=14, spacing=10))
        self.resize(_ROOMY.boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self.attach_button.setDefault(True)
        self.list.setFocus()

    def _take(self, answer: tuple[Survey, Matching] | BandolerError) -> None:
        if isinstance(answer, BandolerError):
            self._survey, self._matching = None, Matching(())
            self._show()
            self.error.say(str(answer))
            return
        self._survey, self._guess = answer
        self._matching = self._corrected(self._survey)
        self.list.sort_by_need(self._matching, self._survey)
        self._show()

    def _correct(self, match: Match) -> None:
        # The latest comes last, so that it keeps a column that it took from another variable.
        self._corrections.pop(match.variable, None)
        self._corrections[match.variable] = match
        if self._survey is not None:
            self._matching = self._corrected(self._survey)
        self._show()

    def _corrected(self, survey: Survey) -> Matching:
        """The guess with the user's matches. A variable is latent while another has its column."""
        matching = self._guess
        for match in self._corrections.values():
            if match.column is not None and match.column not in survey.columns:
                continue
            for other in matching.matches:
                if other.column == match.column and other.column is not None:
                    matching = matching.with_match(self._targets[other.variable].unmatched)
            matching = matching.with_match(match)
        return matching

    def _show(self) -> None:
        survey, matching = None if self.is_reading else self._survey, self._matching
        self.error.say()
        is_ready = survey is not None and bool(matching.observed)
        self.attach_button.setEnabled(is_ready and not self._is_attaching)
        self.list.setEnabled(survey is not None)
        if survey is None:
            self.summary.setText("Reading…" if self.is_reading else "The table cannot be read")
            self.form.hide()
            return
        self.list.show_matching(self._targets, matching, survey)
        self._show_variable()
        rows = f"{'' if survey.is_whole else 'Over '}{counted(survey.rows, 'row')}"
        variables = counted(len(matching.matches), "variable")
        self.summary.setText(f"{rows} record {len(matching.observed):,} of the model's {variables}")
        doubtful = sum(bool(doubts_of(match, survey)) for match in matching.matches)
        look = f"Check the {doubtful:,} marked ⚠. " if doubtful else ""
        advice = f"{look}Click a variable to correct its column or its values."
        self._advice.setText(advice if matching.observed else _NOTHING_MATCHED)
        latent = [self._targets[name].label or name for name in matching.latent]
        self.latent.say(f"Latent, and inferred from the rest: {listed(latent)}." if latent else "")
        used = {match.column for match in matching.matches}
        unused = [name for name in survey.columns if name not in used]
        self.unused.say(f"Columns that are left out: {listed(unused)}." if unused else "")

    def _show_variable(self) -> None:
        name = self.list.current
        self.form.setVisible(name is not None and self._survey is not None)
        if name is not None and self._survey is not None:
            self.form.show_match(self._targets[name], self._matching, self._survey)

    def _choose_reading(self) -> None:
        dialog = ImportDialog(self, self.paths, Settings(importing=self._options), cells_only=True)

        def read_again() -> None:
            self._options = dialog.settings().importing
            self._remote.ask(self._options)
            self._show()

        dialog.accepted.connect(read_again)
        dialog.open()

    def _submit(self) -> None:
        if self.form.commit() and self.attach_button.isEnabled():
            self._is_attaching = True
            self._show()
            self._attach(self)
