"""Every action of the menus and toolbars, as one table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow

from bandoler_gui.ui.icons import icon
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.text import rich
from bandoler_gui.ui.theme import THEME


def _always(study: RemoteStudy) -> bool:
    return True


def _shown(study: RemoteStudy) -> bool:
    return study.snapshot is not None


def _closable(study: RemoteStudy) -> bool:
    return study.snapshot is not None or study.is_opening


def _editable(study: RemoteStudy) -> bool:
    return study.editable


def _from_files(study: RemoteStudy) -> bool:
    return study.editable and study.knows_source and bool(study.source.paths)


def _learnable(study: RemoteStudy) -> bool:
    return study.can_learn


def _stated(study: RemoteStudy) -> bool:
    return bool(study.knowledge)


def _undoable(study: RemoteStudy) -> bool:
    return bool(study.editable and study.snapshot and study.snapshot.undo)


def _redoable(study: RemoteStudy) -> bool:
    return bool(study.editable and study.snapshot and study.snapshot.redo)


@dataclass(frozen=True)
class Spec:
    name: str
    text: str
    # Alternatives are separated by spaces.
    keys: str
    enabled: Callable[[RemoteStudy], bool]
    icon: str = ""
    tip: str = ""


# None stands for a separator.
MENUS: dict[str, tuple[Spec | None, ...]] = {
    "&File": (
        Spec("open", "&Open…", "Ctrl+O", _always, "open", "Open a table, project or network"),
        Spec("example", "Open the e&xample", "", _always),
        Spec("follow", "&Follow a growing file…", "Ctrl+Shift+O", _always),
        Spec("add_rows", "&Add more rows…", "Ctrl+Shift+A", _editable),
        Spec("import", "&Import options…", "Ctrl+I", _from_files),
        None,
        Spec("save", "&Save", "Ctrl+S", _editable, "save", "Save the project"),
        Spec("save_as", "Sa&ve as…", "Ctrl+Shift+S", _editable),
        None,
        Spec("load_knowledge", "&Load knowledge…", "Ctrl+L", _editable),
        Spec("export_knowledge", "Export the &knowledge…", "Ctrl+Shift+L", _stated),
        None,
        Spec("export_network", "Export the &network…", "Ctrl+E", _shown),
        Spec("export_picture", "Export the &picture (PNG)…", "Ctrl+Shift+E", _shown),
        None,
        Spec("close", "&Close", "Ctrl+W", _closable),
        Spec("quit", "&Quit", "Ctrl+Q", _always),
    ),
    "&Edit": (
        Spec("undo", "&Undo", "Ctrl+Z", _undoable, "undo", "Undo"),
        Spec("redo", "&Redo", "Ctrl+Shift+Z Ctrl+Y", _redoable, "redo", "Redo"),
    ),
    "&Knowledge": (
        Spec("compose", "&New statement…", "Ctrl+N", _editable),
        Spec("type", "&Type a statement", "Ctrl+K", _editable),
        Spec("forms", "&How to type statements", "", _editable),
        None,
        Spec("keep", "&Keep what has been learned", "", _editable),
        Spec("suggest", "Look for &suggestions", "", _editable),
    ),
    "&Learning": (
        Spec("learn", "&Learn", "F5", _learnable, "play", "Learn from the rows, or pause"),
        Spec("step", "&Step", "F6", _learnable, "step", "Learn from a few more rows, then pause"),
        Spec("to_end", "To &end", "F7", _learnable, "end", "Learn from all rows at full speed"),
        None,
        Spec("settings", "Se&ttings…", "Ctrl+,", _always, "settings", "Choose how to learn"),
    ),
    "&View": (
        Spec("zoom_in", "Zoom &in", "Ctrl++ Ctrl+=", _shown, "zoom_in", "Zoom in"),
        Spec("zoom_out", "Zoom &out", "Ctrl+-", _shown, "zoom_out", "Zoom out"),
        Spec("fit", "&Fit", "Ctrl+0", _shown, "fit", "Show the whole network"),
        None,
        Spec("tidy", "&Tidy", "Ctrl+T", _shown, "tidy", "Tidy the variables you have not placed"),
        Spec("tidy_all", "Tidy &all, even those I placed", "Ctrl+Shift+T", _shown),
    ),
}
_SPECS = {spec.name: spec for specs in MENUS.values() for spec in specs if spec}


class Actions(QObject):
    """Fills the window's menus from the table, and keeps each action in step with the study."""

    def __init__(self, window: QMainWindow, study: RemoteStudy) -> None:
        super().__init__(window)
        self._study = study
        self._actions = {name: _action(spec, window) for name, spec in _SPECS.items()}
        self._play, self._pause = icon("play", THEME.accent), icon("pause", THEME.accent)
        for title, specs in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for spec in specs:
                if spec:
                    menu.addAction(self[spec.name])
                else:
                    menu.addSeparator()
        study.changed.connect(self._follow)
        self._follow()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def bind(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        for name, action in self._actions.items():
            action.triggered.connect(lambda _=False, handler=handlers[name]: handler())

    def _follow(self) -> None:
        study = self._study
        for name, action in self._actions.items():
            action.setEnabled(_SPECS[name].enabled(study))
        text = "&Pause" if study.activity.running else "&Learn"
        self["learn"].setText(text)
        self["learn"].setIcon(self._pause if study.activity.running else self._play)
        if snapshot := study.snapshot:
            for name, what in (("undo", snapshot.undo), ("redo", snapshot.redo)):
                self[name].setToolTip(_tip(_SPECS[name], f": {what}" if what else ""))


def _action(spec: Spec, parent: QObject) -> QAction:
    action = QAction(spec.text, parent)
    action.setShortcuts([QKeySequence(keys) for keys in spec.keys.split()])
    if spec.icon:
        action.setIcon(icon(spec.icon))
        action.setIconVisibleInMenu(False)
        action.setToolTip(_tip(spec))
        if spec.text.endswith("…"):
            action.setIconText(spec.text.replace("&", "").removesuffix("…"))
    return action


def _tip(spec: Spec, detail: str = "") -> str:
    keys = QKeySequence(spec.keys.split()[0]).toString(QKeySequence.SequenceFormat.NativeText)
    return rich(f"{spec.tip}{detail} ({keys})")
