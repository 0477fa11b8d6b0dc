"""Opens, reopens, extends and closes studies."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bandoler_gui.study.commands import SetPrior
from bandoler_gui.study.messages import AddRows, Open, Transport
from bandoler_gui.study.settings import Settings
from bandoler_gui.ui.file_dialogs import TABLES, TABLES_AND_NETWORKS, ask_to_read
from bandoler_gui.ui.knowledge_keeper import KnowledgeKeeper
from bandoler_gui.ui.remote_study import RemoteStudy
from bandoler_gui.ui.settings_dialog import SettingsDialog


class Opener:
    def __init__(self, window: QWidget, study: RemoteStudy, keeper: KnowledgeKeeper) -> None:
        self._window = window
        self._study = study
        self._keeper = keeper
        # What the next table is opened with.
        self._settings = Settings()
        study.opened.connect(self._play_example)

    def choose_and_open(self) -> None:
        ask_to_read(self._window, "Open a table or a network", TABLES_AND_NETWORKS, self.open_files)

    def choose_and_follow(self) -> None:
        def follow(path: Path) -> None:
            self._open(Open((path,), self._settings, follow=True))

        ask_to_read(self._window, "Follow a growing file", TABLES, follow)

    def choose_and_add_rows(self) -> None:
        ask_to_read(
            self._window, "Add more rows", TABLES, lambda path: self._study.send(AddRows((path,)))
        )

    def open_files(self, *paths: Path) -> None:
        if len(paths) == 1 and paths[0].suffix.lower() == ".knowledge":
            self._keeper.load(paths[0])
        else:
            self._open(Open(paths, self._settings))

    def open_example(self) -> None:
        self._open(Open())

    def reopen(self, settings: Settings | None = None) -> None:
        """Start again from the first row, with the statements in force."""
        study = self._study
        if snapshot := study.snapshot:
            settings = settings or snapshot.settings
            study.send(replace(study.source, settings=settings, knowledge=study.knowledge))

    def close(self) -> None:
        self._keeper.before_losing(self._study.close)

    def choose_settings(self) -> None:
        snapshot = self._study.snapshot if self._study.editable else None
        current = snapshot.settings if snapshot else self._settings
        dialog = SettingsDialog(self._window, current, has_study=snapshot is not None)
        dialog.accepted.connect(lambda: self._adopt(dialog.settings()))
        dialog.open()

    def _adopt(self, settings: Settings) -> None:
        self._settings = settings
        snapshot = self._study.snapshot
        if snapshot is None or not self._study.editable:
            return
        if replace(snapshot.settings, prior=settings.prior) != settings:
            self.reopen(settings)
        elif settings.prior != snapshot.settings.prior:
            self._study.send(SetPrior(settings.prior))

    def _open(self, request: Open) -> None:
        self._keeper.before_losing(lambda: self._study.send(request))

    def _play_example(self, request: Open) -> None:
        if request == Open():
            self._study.send(Transport.PLAY)
