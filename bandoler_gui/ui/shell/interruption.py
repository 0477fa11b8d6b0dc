"""Ctrl+C in the terminal that launched the window."""

import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from bandoler_gui.ui.shell.window import MainWindow

_INTERRUPTED = 130
_ADVICE = (
    "There is unsaved work. Answer in the window, or press Ctrl+C again to quit and have it "
    "offered for recovery at the next start."
)


class Interruption:
    """The handler of Ctrl+C, which closes the window as any other way to quit does.

    If that asks about unsaved work, a second Ctrl+C quits and leaves the work in the autosave.
    """

    # It is set before the event loop starts. The handler is in place while the window is built.
    window: MainWindow

    def __init__(self) -> None:
        self._has_asked = False
        # A signal comes in the middle of any Python code, so the event loop acts on it later.
        signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, self._quit))

    def _quit(self) -> None:
        is_asking = isinstance(QApplication.activeModalWidget(), QMessageBox)
        if is_asking and self._has_asked:
            self.window.autosave.write_now(lambda: QApplication.exit(_INTERRUPTED))
        elif is_asking or not self.window.close():
            self._has_asked = True
            if sys.stderr:
                print(_ADVICE, file=sys.stderr, flush=True)
