"""The probability table of the selected variable."""

from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from bandoler_gui.network.network import Network
from bandoler_gui.phrases import listed
from bandoler_gui.ui.focus import Focus
from bandoler_gui.ui.panels.probability_model import ProbabilityModel
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import label
from bandoler_gui.ui.widgets import Panel, column

# Both sides, and a scroll bar.
_MARGINS = 36


class Inspector(Panel):
    def __init__(self, study: RemoteStudy, focus: Focus) -> None:
        super().__init__()
        self._study = study
        self._focus = focus
        self._shown: tuple[Network | None, str | None] = (None, None)
        self.heading = label(look="heading")
        self.caption = label(look="muted")
        self.model = ProbabilityModel(self)
        self.table = QTableView(showGrid=False, wordWrap=False)
        self.table.setAccessibleName("Probabilities")
        self.table.setModel(self.model)
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setMaximumSectionSize(160)
        header.setResizeContentsPrecision(60)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        layout = column(self.heading, self.caption, self.table, margin=12, spacing=6)
        layout.setStretch(2, 1)
        layout.addStretch()
        self.setLayout(layout)
        study.changed.connect(self._follow)
        focus.changed.connect(self._follow)

    def _follow(self) -> None:
        snapshot = self._study.snapshot
        name = self._focus.names[-1] if self._focus.names else None
        if snapshot is None or (snapshot.network, name) == self._shown:
            return
        network = snapshot.network
        self._shown = (network, name)
        self.heading.setText(name or "Probabilities")
        self.table.setVisible(name in network.names)
        if name is None:
            self.caption.setText("Click a variable to see its probabilities.")
        elif name not in network.names:
            self.caption.setText("This column is not in the network.")
        else:
            if self.model.show_table(network, network.index(name)):
                self._size_columns()
            self.caption.setText(self._explanation())

    def _size_columns(self) -> None:
        """The parents' headings give way to the chances; the caption names the parents in order."""
        self.table.resizeColumnsToContents()
        excess = self.table.horizontalHeader().length() - (self.width() - _MARGINS)
        for place in range(len(self.model.parents) if excess > 0 else 0):
            wanted = self.table.columnWidth(place) - ceil(excess / len(self.model.parents))
            self.table.setColumnWidth(place, max(wanted, self.table.sizeHintForColumn(place), 44))

    def _explanation(self) -> str:
        model = self.model
        parents = [parent.name for parent in model.parents]
        text = "The chance of each state"
        text += f", given {listed(parents)}." if parents else ". No arc points to this variable."
        if model.cases > model.rowCount():
            text += f" The first {model.rowCount():,} of {model.cases:,} cases; an export has all."
        return text
