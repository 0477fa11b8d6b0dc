"""The frame of a dialog that is opened for one use, and a question in a message box."""

from collections.abc import Callable, Mapping
from typing import Self

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget


class Dialog(QDialog):
    """A dialog that is deleted when it closes."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    @classmethod
    def show_one(cls, parent: QWidget, make: Callable[[], Self]) -> None:
        """Bring the parent's open dialog of this class to the front, or else `make` one."""
        dialog = next((each for each in parent.findChildren(cls) if each.isVisible()), None)
        dialog = dialog or make()
        dialog.show()
        dialog.activateWindow()


def question(
    parent: QWidget,
    title: str,
    text: str,
    answers: Mapping[QMessageBox.StandardButton, Callable[[], object]],
) -> None:
    """Ask without stopping the event loop. Cancel is always an answer, and does nothing."""
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    kinds = QMessageBox.StandardButton
    for answer in (*answers, kinds.Cancel):
        box.addButton(answer)
    box.setDefaultButton(kinds.Save if kinds.Save in answers else kinds.Cancel)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.finished.connect(lambda answer: answers.get(kinds(answer), lambda: None)())
    box.open()
