"""Writes a synthetic table drawn from the network."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QSpinBox, QWidget

from bandoler_gui.study.inquiries.saving import DrawSample
from bandoler_gui.support.phrases import counted
from bandoler_gui.ui.queries.query_runner import Query
from bandoler_gui.ui.queries.query_widgets import SideDialog, as_of, form, page
from bandoler_gui.ui.state.outputs import refusal_to_write
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.controls import TextLabel, button, configure
from bandoler_gui.ui.widgets.file_dialogs import ask_to_write_table
from bandoler_gui.ui.widgets.layouts import Stretch, row

_ADVICE = (
    "The rows are drawn at random from the network as it stands, without regard to any evidence. "
    "They are synthetic. The same network and seed give the same rows."
)


class SampleDialog(SideDialog):
    """The dialog that samples rows from the network into a file."""

    def __init__(self, window: QWidget, study: RemoteStudy) -> None:
        super().__init__(window, study, "Sample a table")
        self.rows = QSpinBox(minimum=1, maximum=1_000_000_000, singleStep=1000, value=5000)
        self.rows.setGroupSeparatorShown(True)
        self.rows.setAccessibleName("Rows")
        self.seed = configure(QSpinBox(maximum=2**31 - 1), "Seed")
        self.write = button("Write the table…", self._choose_name, "primary")
        self.write.setDefault(True)
        self.answer = TextLabel()
        answers = page(self.answer, boxed=True)
        fields = form(("Rows", self.rows), ("Seed", self.seed))
        self.fill(fields, row(None, self.write), Stretch(answers), size=(460, 300))
        self._clear_answer()

    def write_to(self, output: Path) -> None:
        self._clear_answer()
        if refusal := refusal_to_write(self._study, output):
            self.answer.say(refusal)
            return
        inquiry = DrawSample(self.rows.value(), output, self.seed.value())
        query = Query(
            "Drawing the rows",
            partial(self._show, inquiry.rows),
            inquiry,
            locally=lambda snapshot, poll: inquiry.from_network(snapshot.network, poll),
        )
        self.runner.run(query)

    def _choose_name(self) -> None:
        stem = self._study.home.with_name(f"{self._study.home.stem}-synthetic")
        ask_to_write_table(self, "Write the sample", stem, self.write_to)

    def _clear_answer(self) -> None:
        super()._clear_answer()
        self.answer.say(_ADVICE)

    def _show(self, rows: int, output: Path) -> None:
        written = f"Wrote {counted(rows, 'synthetic row')} to {output}"
        self.answer.say(written, as_of(self._study.snapshot))
