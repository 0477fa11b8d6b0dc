"""Every action of the menus and toolbars, as one table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.icons import set_icon
from bandoler_gui.ui.widgets.text import rich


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
    checkable: bool = False

    @property
    def plain_text(self) -> str:
        return self.text.replace("&", "").removesuffix("…")


@dataclass(frozen=True)
class Submenu:
    """Its owner fetches it by name, and fills it."""

    name: str
    text: str


# None stands for a separator.
MENUS: dict[str, tuple[Spec | Submenu | None, ...]] = {
    "&File": (
        Spec("open", "&Open…", "Ctrl+O", _always, "open", "Open a table, project or network"),
        Submenu("recent", "Open &recent"),
        Submenu("examples", "Open an e&xample"),
        Spec("follow", "&Follow a growing file…", "Ctrl+Shift+O", _always),
        Spec("add_rows", "&Add more rows…", "Ctrl+Shift+A", _editable),
        Spec("import", "&Import options…", "Ctrl+I", _from_files),
        None,
        Spec("save", "&Save", "Ctrl+S", _editable, "save", "Save the project"),
        Spec("save_as", "Sa&ve as…", "Ctrl+Shift+S", _editable),
        None,
        Spec("load_knowledge", "&Load knowledge…", "Ctrl+L", _editable),
        None,
        Spec("export_network", "Export the &network…", "Ctrl+E", _shown),
        Spec("export_picture", "Export the &picture…", "Ctrl+Shift+E", _shown),
        Spec("export_knowledge", "Export the &knowledge…", "Ctrl+Shift+L", _stated),
        Spec("export_report", "Export the repor&t…", "Ctrl+Shift+R", _editable),
        None,
        Spec("close", "&Close", "Ctrl+W", _closable),
        Spec("quit", "&Quit", "Ctrl+Q", _always),
    ),
    "&Edit": (
        Spec("undo", "&Undo", "Ctrl+Z", _undoable, "undo", "Undo"),
        Spec("redo", "&Redo", "Ctrl+Shift+Z Ctrl+Y", _redoable, "redo", "Redo"),
        None,
        Spec("find", "&Find a variable", "Ctrl+F", _shown, "find", "Find a variable"),
        Spec("select_all", "Select &all variables", "Ctrl+A", _shown),
        Spec("pin", "&Pin or unpin the selection", "Ctrl+P", _shown),
        None,
        Spec("copy_picture", "&Copy the picture", "Ctrl+Shift+C", _shown),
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
        Spec("compare", "&Compare learners…", "", _editable),
        Spec("alternatives", "&Alternative networks…", "", _editable),
        Spec("settings", "Se&ttings…", "Ctrl+,", _always, "settings", "Choose how to learn"),
    ),
    "&Ask": (
        Spec("bars", "Show &bars in every variable", "Ctrl+R", _shown, checkable=True),
        Spec("evidence", "&Observe or set a variable", "F2", _shown),
        Spec("clear_evidence", "C&lear the evidence", "Shift+F2", _shown),
        Spec("paths", "Open &paths between two variables", "F3", _shown),
        Spec("effect", "&Effect of an exposure…", "F4", _shown),
        Spec("predict", "Predict a &column…", "Shift+F4", _shown),
        Spec("sample", "&Sample a table…", "", _shown),
        None,
        Spec("table", "Probability &table…", "Ctrl+Shift+P", _shown),
        Spec("edits", "&Next best edits", "F8", _editable),
        Spec("compare_moment", "Compare with an earlier &moment", "Ctrl+M", _editable),
        Spec("compare_file", "Compare with a reference &file…", "Ctrl+Shift+M", _shown),
        Spec("compare_data", "Compare with the &data alone", "", _editable),
        None,
        Spec("rows", "&Rows…", "F9", _editable),
        Spec("surprises", "Most s&urprising rows…", "Shift+F9", _editable),
    ),
    "&View": (
        Spec("zoom_in", "Zoom &in", "Ctrl++ Ctrl+=", _shown, "zoom_in", "Zoom in"),
        Spec("zoom_out", "Zoom &out", "Ctrl+-", _shown, "zoom_out", "Zoom out"),
        Spec("fit", "&Fit", "Ctrl+0", _shown, "fit", "Show the whole network"),
        None,
        Spec("tidy", "&Tidy", "Ctrl+T", _shown, "tidy", "Tidy the variables you have not placed"),
        Spec("tidy_all", "Tidy &all, even those I placed", "Ctrl+Shift+T", _shown),
        Spec("bands", "Tiers as ba&nds", "", _always, checkable=True),
        None,
        Spec("blanket", "Only the selection's Markov &blanket", "Ctrl+B", _shown),
        Spec("ancestors", "Only its an&cestors", "Ctrl+U", _shown),
        Spec("descendants", "Only its &descendants", "Ctrl+D", _shown),
        Spec("show_all", "&Show all variables", "Ctrl+Shift+B", _shown),
        None,
        Submenu("panels", "&Panels"),
        Submenu("theme", "T&heme"),
    ),
    "&Go": (
        Spec("to_network", "To the &network", "Ctrl+1", _shown),
        Spec("to_variables", "To the &variables", "Ctrl+2", _shown),
        Spec("to_knowledge", "To the &knowledge", "Ctrl+3", _editable),
        Spec("to_inbox", "To the &inbox", "Ctrl+4", _editable),
        Spec("to_inspector", "To the in&spector", "Ctrl+5", _shown),
        Spec("to_notice", "To the &message", "Ctrl+6", _always),
        Spec("to_timeline", "To the &timeline", "Ctrl+7", _editable),
    ),
    "&Help": (
        Spec("tour", "Guided &tour", "", _always),
        Spec("keys", "&Keys and gestures", "F1", _always),
        Spec("about", "&About BANDOLER", "", _always),
    ),
}
SPECS = {spec.name: spec for specs in MENUS.values() for spec in specs if isinstance(spec, Spec)}


class Actions(QObject):
    """Fills the window's menus from the table, and keeps each action in step with the study."""

    def __init__(self, window: QMainWindow, study: RemoteStudy) -> None:
        super().__init__(window)
        self._study = study
        self._actions = {name: _action(spec, window) for name, spec in SPECS.items()}
        self._menus: dict[str, QMenu] = {}
        for title, specs in MENUS.items():
            menu = window.menuBar().addMenu(title)
            for spec in specs:
                if isinstance(spec, Submenu):
                    self._menus[spec.name] = QMenu(spec.text, menu)
                    menu.addMenu(self._menus[spec.name])
                elif spec:
                    menu.addAction(self[spec.name])
                else:
                    menu.addSeparator()
        study.changed.connect(self._follow)
        self._follow()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def menu(self, name: str) -> QMenu:
        return self._menus[name]

    def bind(self, handlers: Mapping[str, Callable[[], object]]) -> None:
        for name, action in self._actions.items():
            action.triggered.connect(lambda _=False, handler=handlers[name]: handler())

    def _follow(self) -> None:
        study = self._study
        for name, action in self._actions.items():
            action.setEnabled(SPECS[name].enabled(study))
        text = "&Pause" if study.activity.running else "&Learn"
        self["learn"].setText(text)
        set_icon(self["learn"], "pause" if study.activity.running else "play", "accent")
        if snapshot := study.snapshot:
            for name, what in (("undo", snapshot.undo), ("redo", snapshot.redo)):
                self[name].setToolTip(_tip(SPECS[name], f": {what}" if what else ""))


def _action(spec: Spec, parent: QObject) -> QAction:
    action = QAction(spec.text, parent)
    action.setShortcuts([QKeySequence(keys) for keys in spec.keys.split()])
    action.setCheckable(spec.checkable)
    if spec.icon:
        set_icon(action, spec.icon)
        action.setIconVisibleInMenu(False)
        action.setToolTip(_tip(spec))
        if spec.text.endswith("…"):
            action.setIconText(spec.plain_text)
    return action


def shortcut_text(spec: Spec) -> str:
    return QKeySequence(spec.keys.split()[0]).toString(QKeySequence.SequenceFormat.NativeText)


def _tip(spec: Spec, detail: str = "") -> str:
    return rich(f"{spec.tip}{detail} ({shortcut_text(spec)})")
