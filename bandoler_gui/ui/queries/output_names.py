"""Names the files that inquiries write."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandoler_gui.ui.widgets.file_dialogs import ask_to_write_as

_TABLE_KINDS = {".csv": "Comma-separated table", ".tsv": "Tab-separated table"}


def ask_for_table_name(
    parent: QWidget, title: str, stem: Path, then: Callable[[Path], None]
) -> None:
    ask_to_write_as(parent, title, _TABLE_KINDS, stem, then)
