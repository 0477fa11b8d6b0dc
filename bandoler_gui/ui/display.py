"""Finds out whether a window can be shown, without loading Qt, which aborts if it cannot."""

import os
import subprocess
import sys

from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui import display_probe

_INSTEAD = "To learn a network without a window, use: bandoler learn TABLE -o network.bif"
_PACKAGES = (
    "libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 libx11-6 "
    "fonts-dejavu-core libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-randr0 "
    "libxcb-image0 libxcb-render-util0 libxcb-util1 libxcb-xkb1 libxcb-sync1 libxcb-xfixes0 "
    "libx11-xcb1 libxkbcommon-x11-0"
)
_MISSING_LIBRARIES = (
    "Qt cannot start, because system libraries that it needs are missing. "
    f"On Debian or Ubuntu, install them with:\n  sudo apt-get install {_PACKAGES}"
)
_PROBE_SECONDS = 30


def check_display() -> None:
    """Raise `BandolerError`, saying why, unless Qt can open a window."""
    if sys.platform not in ("win32", "darwin") and (obstacle := _obstacle()):
        raise BandolerError(f"{obstacle}\n{_INSTEAD}")


def _obstacle() -> str | None:
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not display and (not platform or platform.startswith(("xcb", "wayland"))):
        return "There is no display to open the window on."
    unreachable = f'The display "{display}" cannot be reached, so the window cannot open.'
    is_frozen = getattr(sys, "frozen", False)
    arguments = [display_probe.FLAG] if is_frozen else ["-P", display_probe.__file__]
    try:
        probe = subprocess.run(
            [sys.executable, *arguments],
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PROBE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return unreachable
    if probe.returncode == 0:
        return None
    if "could not connect to display" in probe.stderr or "wl_display" in probe.stderr:
        return unreachable
    if platform and "Could not find the Qt platform plugin" in probe.stderr:
        return f'QT_QPA_PLATFORM asks for "{platform}", which Qt does not have.'
    return _MISSING_LIBRARIES
