"""The program as it is started from a shell, with and without a display."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from PySide6.QtGui import QImage

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Displays are checked on Linux.")
BANDOLER = [sys.executable, "-m", "bandoler_gui"]
PATIENCE = 240


def environment(**display):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    return {name: value for name, value in os.environ.items() if name not in hidden} | display


def run(command, **display):
    return subprocess.run(
        command, env=environment(**display), capture_output=True, text=True, timeout=PATIENCE
    )


@contextmanager
def running(command, stop, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            stop(process)


@pytest.mark.parametrize(
    ("display", "reason"), [({}, "no display"), ({"DISPLAY": "not a display"}, "cannot be reached")]
)
def test_without_a_display_it_says_so_and_points_to_learn(display, reason):
    result = run(BANDOLER, **display)
    assert result.returncode == 2
    assert reason in result.stderr
    assert "bandoler learn" in result.stderr
    assert "Traceback" not in result.stderr


def test_a_picture_needs_no_display(table, tmp_path):
    result = run([*BANDOLER, "learn", table, "-o", tmp_path / "network.png"])
    assert result.returncode == 0, result.stderr
    image = QImage(str(tmp_path / "network.png"))
    assert len({image.pixel(x, image.height() // 3) for x in range(image.width())}) > 1


def test_the_window_loads_neither_the_compiler_nor_the_table_reader():
    code = "import sys, bandoler_gui.ui.window; print({'numba', 'pyarrow'} & set(sys.modules))"
    assert run([sys.executable, "-c", code]).stdout == "set()\n"


@pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="It needs Xvfb and xdotool."
)
def test_it_opens_a_table_and_quits_on_a_real_display(qtbot, table, tmp_path):
    server_command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with running(server_command, subprocess.Popen.terminate, stdout=subprocess.PIPE) as server:
        display = f":{server.stdout.readline().strip()}"
        options = {
            "env": environment(DISPLAY=display, XDG_DATA_HOME=str(tmp_path)),
            "stderr": subprocess.PIPE,
        }
        with running([*BANDOLER, table], subprocess.Popen.kill, **options) as program:
            search = ["xdotool", "search", "--onlyvisible", "--name", table.name]
            qtbot.waitUntil(
                lambda: program.poll() is not None or not run(search, DISPLAY=display).returncode,
                timeout=PATIENCE * 1000,
            )
            run([*search, "windowfocus", "--sync"], DISPLAY=display)
            run(["xdotool", "key", "ctrl+q"], DISPLAY=display)
            # The engine shares this pipe, so it ends only when both processes have.
            _, errors = program.communicate(timeout=PATIENCE)
    assert program.returncode == 0, errors
    assert "Traceback" not in errors
