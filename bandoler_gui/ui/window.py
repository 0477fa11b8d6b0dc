"""The main window, which joins the actions to the parts that carry them out."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from bandoler_gui.study.commands import Redo, Undo
from bandoler_gui.study.messages import Transport
from bandoler_gui.ui.actions import Actions
from bandoler_gui.ui.exporter import Exporter
from bandoler_gui.ui.icons import icon
from bandoler_gui.ui.knowledge_files import KnowledgeFiles
from bandoler_gui.ui.notice import Notice
from bandoler_gui.ui.opener import Opener
from bandoler_gui.ui.projects.autosave import Autosave
from bandoler_gui.ui.projects.project import Project
from bandoler_gui.ui.projects.restarter import Restarter
from bandoler_gui.ui.projects.resume_panel import ResumePanel
from bandoler_gui.ui.projects.shelf import Shelf, data_folder
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.start_page import StartPage
from bandoler_gui.ui.stating.desk import Desk
from bandoler_gui.ui.theme import THEME
from bandoler_gui.ui.toolbar import Toolbar
from bandoler_gui.ui.workspace import Workspace

_SMALLEST = QSize(1120, 580)
_ROOMY = QSize(1680, 980)


class MainWindow(QMainWindow):
    def __init__(self, folder: Path | None = None) -> None:
        """`folder` holds the autosaves and the list of recent projects."""
        super().__init__()
        self._may_close = False
        self.study = study = RemoteStudy(self)
        self.commands = Actions(self, study)
        self.toolbar = Toolbar(study, self.commands)
        self.notice = Notice(self)
        # Before whatever has something to say about the new study.
        study.replaced.connect(self.notice.hide)
        self.desk = Desk(self, study, self.notice)
        self.workspace = Workspace(self.desk, self.commands)
        scene = self.workspace.canvas.network
        self._knowledge = KnowledgeFiles(self, study, self.notice)
        self._exporter = Exporter(self, study, scene, self.notice)
        self.project = Project(self, study, scene, self._knowledge, self.notice)
        self._shelf = Shelf(folder or data_folder())
        self.autosave = Autosave(study, self.project, self._shelf, self.notice)
        self._restarter = Restarter(study, self.autosave, self.notice)
        self.opener = Opener(self, self.project, self._knowledge, self.desk)
        resume = ResumePanel(self._shelf, self.autosave.recover, self.opener.open_files)
        self.start_page = StartPage(study, self.commands, resume)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)

        self.commands.bind(self._handlers())
        self.workspace.strip.restart_wanted.connect(self._restarter.try_again)
        self.project.changed.connect(self._show_title)
        study.replaced.connect(self._turn_page)
        study.applied.connect(self.notice.hide)
        study.refused.connect(self.notice.warn)

        self.addToolBar(self.toolbar)
        self.setCentralWidget(self._pages)
        self.setWindowIcon(icon("network", THEME.accent))
        self.setAcceptDrops(True)
        self.setMinimumSize(_SMALLEST)
        self.resize(_ROOMY.boundedTo(self.screen().availableSize() - QSize(8, 36)))
        self._turn_page()

    def start_on(self, path: Path) -> None:
        """Open a file at once. That skips the start page, so any work to recover is mentioned."""
        self.study.opened.connect(self._mention_orphans, Qt.ConnectionType.SingleShotConnection)
        self.opener.open_files(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.acceptProposedAction()
            self.opener.import_files(*paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if (self.project.modified or self.project.is_saving) and not self._may_close:
            event.ignore()
            self.project.before_losing(self._close_for_good)
        else:
            self.study.shut_down()
            self.autosave.remove()

    def _close_for_good(self) -> None:
        self._may_close = True
        # Not from inside the dialog that asked, which is still closing.
        QTimer.singleShot(0, self, self.close)

    def _handlers(self) -> dict[str, Callable[[], object]]:
        study, canvas = self.study, self.workspace.canvas
        return {
            "open": self.opener.choose_and_open,
            "example": self.opener.open_example,
            "follow": self.opener.choose_and_follow,
            "add_rows": self.opener.choose_and_add_rows,
            "import": self.opener.choose_import,
            "load_knowledge": self._knowledge.choose_and_load,
            "export_knowledge": self._knowledge.export,
            "save": self.project.save,
            "save_as": self.project.save_as,
            "export_network": self._exporter.export_network,
            "export_picture": self._exporter.export_picture,
            "close": self.opener.close,
            "quit": self.close,
            "undo": lambda: study.send(Undo()),
            "redo": lambda: study.send(Redo()),
            "compose": self.desk.compose,
            "forms": self.workspace.knowledge.show_forms,
            "keep": lambda: self.desk.keep_learned(self.workspace.focus.names),
            "suggest": self.workspace.look_for_suggestions,
            "type": self.workspace.start_typing,
            "learn": lambda: study.send(
                Transport.PAUSE if study.activity.running else Transport.PLAY
            ),
            "step": lambda: study.send(Transport.STEP),
            "to_end": lambda: study.send(Transport.TO_END),
            "settings": self.opener.choose_settings,
            "zoom_in": lambda: canvas.zoom(1.25),
            "zoom_out": lambda: canvas.zoom(0.8),
            "fit": canvas.fit,
            "tidy": canvas.tidy,
            "tidy_all": canvas.tidy_all,
        }

    def _turn_page(self) -> None:
        snapshot = self.study.snapshot
        self._pages.setCurrentWidget(self.workspace if snapshot else self.start_page)
        self.toolbar.setVisible(snapshot is not None)
        self._show_title()

    def _show_title(self) -> None:
        # Qt puts the platform's mark for unsaved changes at [*], and reads a doubled one as text.
        name = self.project.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – BANDOLER" if name else "BANDOLER")
        self.setWindowModified(self.project.modified)

    def _mention_orphans(self) -> None:
        if orphans := self._shelf.orphans():
            self.notice.ask(
                f"Unsaved work on {orphans[0].name} was kept when BANDOLER last stopped.",
                offer=("Show it", self.opener.close),
            )


def _local_files(data: QMimeData) -> tuple[Path, ...]:
    return tuple(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
