"""Ctrl+C in the terminal that launched the window."""

import signal
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from bandoler_gui.ui.shell.window import MainWindow

_INTERRUPTED = 130
_POLL_MS = 50
_ADVICE = (
    "There is unsaved work. Answer in the window, or press Ctrl+C again to quit and have it "
    "offered for recovery at the next start."
)


class CtrlCHandler:
    """The handler of Ctrl+C, which closes the window as any other way to quit does.

    If that asks about unsaved work, a second Ctrl+C quits and leaves the work in the autosave.
    """

    # It is set before the event loop starts. The handler is in place while the window is built.
    window: MainWindow

    def __init__(self) -> None:
        self._has_advised = False
        self._timer = QTimer(interval=_POLL_MS)
        self._timer.timeout.connect(self._advise)
        # A signal comes in the middle of any Python code, so the event loop acts on it later.
        signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, self._quit))

    def _quit(self) -> None:
        if _is_asking() and self._has_advised:
            self.window.autosave.write_now(lambda: QApplication.exit(_INTERRUPTED))
        elif _is_asking() or not self.window.close():
            self._timer.start()

    def _advise(self) -> None:
        """Print the advice once the window asks. After a waiting save, it may just close."""
        if _is_asking() or self.window.study.is_idle:
            self._timer.stop()
        if _is_asking():
            self._has_advised = True
            if sys.stderr:
                print(_ADVICE, file=sys.stderr, flush=True)


def _is_asking() -> bool:
    return isinstance(QApplication.activeModalWidget(), QMessageBox)
