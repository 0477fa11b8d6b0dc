"""How smooth the window is while a large network is learned, and how soon it appears and answers.

Without a display it draws offscreen.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtWidgets import QApplication

from bandoler_gui.data.writing import write_rows
from bandoler_gui.engine.messages import Transport
from bandoler_gui.ui.shell.window import MainWindow
from bandoler_gui.ui.widgets.theme import apply_theme
from benchmarks import cases
from benchmarks.printing import print_header, print_row

_FRAME_MS = 16
_LIMIT_MS = 50
_STARTS = 5
_FINDINGS = 30
_VIEWS = ("Whole network", "Zoomed in, panning")
_FRAMES_A_TURN = 120
# The real entry point, stopped once the window has been painted.
_START = """
from PySide6.QtWidgets import QApplication
def first_frame(*_):
    (window,) = (each for each in QApplication.topLevelWidgets() if each.isVisible())
    while not window.windowHandle().isExposed():
        QApplication.processEvents()
    window.repaint()
    print(flush=True)
    return 0
QApplication.exec = first_frame
from bandoler_gui.__main__ import main
main([])
"""


def measure_window() -> None:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    apply_theme(application)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The first start warms the system's caches.
        starts = [_seconds_to_start(folder) for _ in range(_STARTS + 1)][1:]
        print_header(f"Seconds to the first frame, of {_STARTS} warm starts", "Median", "Longest")
        print_row(f"{np.median(starts):.2f}", f"{max(starts):.2f}")

        times = _evidence_times(folder)
        print_header("Milliseconds from evidence on Alarm to painted bars", "Median", "Longest")
        print_row(f"{np.median(times):.0f}", f"{max(times):.0f}")

        table = _andes(folder)
        title = f"Milliseconds a frame while andes is learning ({application.platformName()})"
        print_header(title, "View", "Frames", "Median", "99%", "Longest", f"Under {_LIMIT_MS}")
        for view, times in zip(_VIEWS, _frame_times(folder, table), strict=True):
            figures = (f"{each:.0f}" for each in np.percentile(times, (50, 99, 100)))
            print_row(view, len(times), *figures, f"{np.mean(times < _LIMIT_MS):.1%}")


def _seconds_to_start(folder: Path) -> float:
    # An installed program has its bytecode, whatever this shell says.
    environment = os.environ | {
        "XDG_DATA_HOME": str(folder),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),
    }
    started = perf_counter()
    command = [sys.executable, "-c", _START]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as program:
        if not program.stdout.readline():
            raise SystemExit("The window did not start.")
        return perf_counter() - started


def _evidence_times(folder: Path) -> list[float]:
    window, loop = MainWindow(folder / "data"), QEventLoop()
    window.resize(1366, 740)
    window.show()
    window.start_on(cases.network_path("alarm"))
    evidence, canvas = window.workspace.evidence, window.workspace.canvas

    def rest() -> None:
        while window.study.snapshot is None or not canvas.network.is_still:
            loop.processEvents()

    rest()
    window.commands["bars"].trigger()
    times = []
    for variable in window.study.snapshot.network.variables[:_FINDINGS]:
        evidence.clear()
        rest()
        started = perf_counter()
        evidence.add(variable.name, variable.states[0], intervening=False)
        window.repaint()
        times.append(1000 * (perf_counter() - started))
    window.study.shut_down()
    window.hide()
    return times


def _andes(folder: Path) -> Path:
    table, path = cases.sampled("andes", cases.ROWS, 0).table, folder / "andes.csv"
    write_rows(path, table.schema.variables, [table.block.codes])
    return path


def _frame_times(folder: Path, table: Path) -> list[np.ndarray]:
    """From Learn until the last row's drawing is at rest, with the canvas repainted in each frame.

    A frame lasts until the next begins, so it holds all that the window did in between. The
    views take turns.
    """
    window = MainWindow(folder / "data")
    window.resize(1366, 740)
    window.show()
    study, canvas = window.study, window.workspace.canvas
    loop, moments = QEventLoop(), []

    def frame() -> None:
        if study.snapshot is None:
            return
        if not moments:
            study.send(Transport.PLAY)
        turn, place = divmod(len(moments), _FRAMES_A_TURN)
        if turn % 2:
            canvas.zoom(0.8 / canvas.magnification)
            canvas.pan(QPoint(4, 0))
        elif place == 0:
            canvas.fit()
        canvas.viewport().update()
        moments.append(perf_counter())
        if study.snapshot.finished and canvas.network.is_still:
            loop.quit()
        elif len(moments) % 60 == 0 and not study.activity.running:
            study.send(Transport.PLAY)  # A prompt has paused it.

    timer = QTimer(interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(frame)
    timer.start()
    for failure in (study.crashed, study.refused):
        failure.connect(lambda *_: loop.exit(1))
    window.start_on(table)
    failed = loop.exec()
    timer.stop()
    study.shut_down()
    window.hide()
    if failed:
        raise SystemExit("The engine could not learn the table.")
    times = 1000 * np.diff(moments)
    views = np.arange(len(times)) // _FRAMES_A_TURN % 2
    return [times[views == view] for view in (0, 1)]
