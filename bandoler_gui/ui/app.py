"""Starts the window."""

import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bandoler_gui.ui.display import check_display


def run_window(path: Path | None) -> int:
    """Show the window, on a file if one is given, until it is closed."""
    # The check waits on another process, so the imports go on meanwhile.
    with ThreadPoolExecutor() as pool:
        check = pool.submit(check_display)
        try:
            from PySide6.QtWidgets import QApplication

            from bandoler_gui.ui.theme import apply_theme
            from bandoler_gui.ui.window import MainWindow
        finally:
            # If Qt's libraries are missing, its message replaces the ImportError.
            check.result()

    application = QApplication(["bandoler"])
    application.setApplicationName("BANDOLER")
    apply_theme(application)
    window = MainWindow()
    sys.excepthook = window.fault_reporter
    # Ctrl+C in the terminal asks about unsaved work, as any other way to quit does.
    signal.signal(signal.SIGINT, lambda *_: window.close())
    try:
        window.show()
        if path is not None:
            window.start_on(path)
        return application.exec()
    finally:
        window.study.shut_down()
