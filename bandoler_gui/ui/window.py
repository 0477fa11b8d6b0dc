"""The main window, which joins the actions to the parts that carry them out."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from bandoler_gui.study.commands import Redo, Undo
from bandoler_gui.study.messages import Transport
from bandoler_gui.ui.actions import Actions
from bandoler_gui.ui.exporter import Exporter
from bandoler_gui.ui.icons import icon
from bandoler_gui.ui.knowledge_keeper import KnowledgeKeeper
from bandoler_gui.ui.notice import Notice
from bandoler_gui.ui.opener import Opener
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.start_page import StartPage
from bandoler_gui.ui.stating.desk import Desk
from bandoler_gui.ui.theme import THEME
from bandoler_gui.ui.toolbar import Toolbar
from bandoler_gui.ui.workspace import Workspace

_SMALLEST = QSize(1120, 580)
_ROOMY = QSize(1680, 980)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self._may_close = False
        self.study = study = RemoteStudy(self)
        self.commands = Actions(self, study)
        self.toolbar = Toolbar(study, self.commands)
        self.start_page = StartPage(study, self.commands)
        self.notice = Notice(self)
        # Before whatever has something to say about the new study.
        study.replaced.connect(self.notice.hide)
        self.desk = Desk(self, study, self.notice)
        self.workspace = Workspace(self.desk, self.commands)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        self.keeper = KnowledgeKeeper(self, study, self.notice)
        self.opener = Opener(self, study, self.keeper, self.desk)
        self._exporter = Exporter(self, study, self.workspace.canvas.network, self.notice)

        self.commands.bind(self._handlers())
        self.workspace.strip.reopen_wanted.connect(lambda: self.opener.reopen())
        study.replaced.connect(self._turn_page)
        study.applied.connect(self.notice.hide)
        study.refused.connect(self.notice.warn)
        study.crashed.connect(self._report_crash)

        self.addToolBar(self.toolbar)
        self.setCentralWidget(self._pages)
        self.setWindowIcon(icon("network", THEME.accent))
        self.setAcceptDrops(True)
        self.setMinimumSize(_SMALLEST)
        self.resize(_ROOMY.boundedTo(self.screen().availableSize() - QSize(8, 36)))
        self._turn_page()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _local_files(event.mimeData()):
            event.acceptProposedAction()
            self.opener.import_files(*paths)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.keeper.unsaved and not self._may_close:
            event.ignore()
            self.keeper.before_losing(self._close_for_good)
        else:
            self.study.shut_down()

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
            "load_knowledge": self.keeper.choose_and_load,
            "export_knowledge": self.keeper.save,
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
        self.setWindowTitle(f"{snapshot.title} – BANDOLER" if snapshot else "BANDOLER")

    def _report_crash(self, report: str) -> None:
        kept = " The network and your statements are still here." if self.study.lost else ""
        self.notice.warn(
            f"The learner stopped unexpectedly.{kept}",
            ("Copy the report", lambda: QGuiApplication.clipboard().setText(report)),
        )


def _local_files(data: QMimeData) -> tuple[Path, ...]:
    return tuple(Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
