"""Asks for files without stopping the window's event loop."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from bandoler_gui.formats.network_files import FORMATS

_TABLES = (
    "*.csv *.tsv *.tab *.txt *.data *.test *.dat *.gz *.xlsx *.xlsm *.xls *.ods *.parquet *.arff"
)
_NETWORKS = " ".join(
    f"*{extension}" for extension in FORMATS if f"*{extension}" not in _TABLES.split()
)
TABLES = f"Tables ({_TABLES});;All files (*)"
TABLES_AND_NETWORKS = f"Tables and networks ({_TABLES} {_NETWORKS});;{TABLES}"
IMPORT_OPTIONS = "Import choices (*.json);;All files (*)"
KNOWLEDGE = "Knowledge (*.knowledge *.txt);;All files (*)"


def ask_to_read(parent: QWidget, title: str, kinds: str, then: Callable[[Path], None]) -> None:
    dialog = _dialog(parent, title, kinds)
    # Asked for several, Qt's dialog can add a namesake from another folder to a typed path.
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()


def ask_to_write(
    parent: QWidget, title: str, kind: str, suggestion: Path, then: Callable[[Path], None]
) -> None:
    dialog = _dialog(parent, title, f"{kind} (*{suggestion.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    dialog.selectFile(str(suggestion))
    dialog.accepted.connect(lambda: then(Path(dialog.selectedFiles()[0])))
    dialog.open()


def _dialog(parent: QWidget, title: str, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, filter=kinds)
    # The list of extensions would make the dialog as wide as itself.
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
