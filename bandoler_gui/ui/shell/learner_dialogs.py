"""Opens the dialogs about learners, and keeps them in touch with the study."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.learners.alternatives_dialog import AlternativesDialog
from bandoler_gui.ui.learners.comparison_dialog import ComparisonDialog
from bandoler_gui.ui.state.remote_study import RemoteStudy


def compare_learners(window: QWidget, study: RemoteStudy) -> None:
    """Open the dialog that compares learners on the open study."""
    if study.snapshot:
        dialog = ComparisonDialog(window, study.snapshot.settings, study.send)
        study.heard.connect(dialog.take)
        dialog.open()


def show_alternatives(window: QWidget, study: RemoteStudy) -> None:
    """Show the dialog of alternative networks. There is only one, and it is not modal."""
    dialog = next((it for it in window.findChildren(AlternativesDialog) if it.isVisible()), None)
    if dialog is None:
        dialog = AlternativesDialog(window, study.send)
        link = study.changed.connect(lambda: dialog.show_snapshot(study.snapshot))
        dialog.finished.connect(lambda: QObject.disconnect(link))
        dialog.show_snapshot(study.snapshot)
    dialog.show()
    dialog.activateWindow()
