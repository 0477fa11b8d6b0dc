"""Names the files that inquiries write, and keeps them off the study's own."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandoler_gui.formats.atomic import would_replace
from bandoler_gui.ui.file_dialogs import ask_to_write_as
from bandoler_gui.ui.remote_study import RemoteStudy

_TABLE_KINDS = {".csv": "Comma-separated table", ".tsv": "Tab-separated table"}


def ask_for_table_name(
    parent: QWidget, title: str, stem: Path, then: Callable[[Path], None]
) -> None:
    ask_to_write_as(parent, title, _TABLE_KINDS, stem, then)


def refusal_to_overwrite(study: RemoteStudy, path: Path) -> str:
    """Empty if the path may be written."""
    own = filter(None, (*study.source.paths, study.project))
    if would_replace(path, own):
        return f"{path} is the file that is open, and would be lost. Choose another name."
    return ""
