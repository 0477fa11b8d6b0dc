"""Starts Qt and leaves at once. It runs as a process of its own, since Qt aborts on failure."""

import os
import sys

# A frozen build has no Python to run this file with, so it runs itself with this argument.
FLAG = "--probe-display"


def probe() -> None:
    """Start Qt, and end the process with status 0 if that works."""
    from PySide6 import QtCore, QtWidgets

    def report(kind: QtCore.QtMsgType, _: object, text: str) -> None:
        print(text, file=sys.stderr, flush=True)
        # Before Qt can abort and dump core.
        if kind == QtCore.QtMsgType.QtFatalMsg:
            os._exit(1)

    QtCore.qInstallMessageHandler(report)
    QtWidgets.QApplication([])
    os._exit(0)


if __name__ == "__main__":
    probe()
