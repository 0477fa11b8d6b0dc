"""A table of figures that is as tall as its lines, for a page that scrolls as a whole."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt

from bandoler_gui.ui.widgets.figure_table import FigureTable


class ShortTable(FigureTable):
    """Past `most` lines it scrolls by itself."""

    def __init__(
        self, name: str, columns: dict[str, str], worded: Collection[int], most: int = 12
    ) -> None:
        super().__init__(name, columns, worded)
        self._most = most
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def fill(self, lines: Sequence[Sequence[str]]) -> None:
        super().fill(lines)
        body = min(len(lines), self._most) * self.verticalHeader().defaultSectionSize()
        self.ensurePolished()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + body + 2)
