"""What the arrow keys and the digits do on the canvas."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from bandoler_gui.drawing.boxes import Box
from bandoler_gui.ui.canvas.camera import Camera
from bandoler_gui.ui.state.focus import Focus

_Modifier = Qt.KeyboardModifier
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_NUDGE = 20.0


def handle_key(event: QKeyEvent, view: Camera, focus: Focus, chosen: Sequence[str]) -> bool:
    """Act on an arrow key or a digit. Returns whether the key means anything here."""
    scene, modifiers = view.network, event.modifiers()
    if way := _ARROWS.get(event.key()):
        if modifiers & _Modifier.ControlModifier:
            if chosen:
                scene.shift(chosen, (way[0] * _NUDGE, way[1] * _NUDGE))
        elif not chosen and scene.boxes:
            x, y = view.visible_area.center().x(), view.visible_area.center().y()
            away = {name: abs(box.x - x) + abs(box.y - y) for name, box in scene.boxes.items()}
            focus.seek(min(away, key=away.__getitem__))
        elif chosen and (name := _next(scene.boxes, chosen[-1], way)):
            kept = chosen if modifiers & _Modifier.ShiftModifier else ()
            focus.seek(*(other for other in kept if other != name), name)
        return True
    bar_chart = scene.nodes[chosen[-1]].bar_chart if chosen else None
    line = event.key() - Qt.Key.Key_1
    if bar_chart and (state := bar_chart.state_on(line)) is not None:
        focus.state_clicked.emit(chosen[-1], state, bool(modifiers & _Modifier.AltModifier))
        return True
    return False


def _next(boxes: Mapping[str, Box], start: str, way: tuple[int, int]) -> str | None:
    """The nearest variable in a direction. A step aside counts more than a step ahead."""
    costs = {}
    for name, box in boxes.items():
        across, down = box.x - boxes[start].x, box.y - boxes[start].y
        if (ahead := across * way[0] + down * way[1]) > 1:
            costs[name] = ahead + (4 * abs(down) if way[0] else abs(across))
    return min(costs, key=costs.__getitem__, default=None)
