"""The line for typing a statement, with completion, and how it is understood beside it."""

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView, QWidget

from bandoler_gui.formats.knowledge.knowledge_networks import NetworkFiles
from bandoler_gui.knowledge.language.grammar import FORMS
from bandoler_gui.knowledge.language.parser import EXAMPLES, ParsedLine, parse_knowledge
from bandoler_gui.study.commands import Edit
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.state.remote_study import RemoteStudy, Reply
from bandoler_gui.ui.statements.completion import complete, understood
from bandoler_gui.ui.widgets.controls import TextLabel, configure
from bandoler_gui.ui.widgets.file_dialogs import files_read
from bandoler_gui.ui.widgets.layouts import column

_WINDOW_KEYS = (Qt.Key.Key_E, Qt.Key.Key_K)


class StatementEntry(QWidget):
    """A text field that parses a statement on Enter, and adds it to the study."""

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__()
        self._study = study
        self.line = _CompletingLine(study)
        self.error, self.form = TextLabel("error"), TextLabel("muted")
        self.line.returnPressed.connect(self._submit)
        self.line.textEdited.connect(self.error.hide)
        self.line.read.connect(self._show_reading)
        self.line.textChanged.connect(lambda text: None if text else self.form.hide())
        self.setLayout(column(self.error, self.form, self.line, spacing=6))
        study.replaced.connect(self.error.hide)
        study.changed.connect(self._follow)

    def _follow(self) -> None:
        self.setEnabled(self._study.editable)

    def _show_reading(self, line: ParsedLine | None, verb: str) -> None:
        if line is not None:
            self.form.say(f"Understood as: {line.in_plain_words}.", line.remark)
        else:
            self.form.say(f"As in: {FORMS.get(verb, EXAMPLES)}" if self.line.text() else "")

    def _submit(self) -> None:
        text, files = self.line.text(), NetworkFiles(self._study.home.parent, files_read(self))
        snapshot = self._study.snapshot
        try:
            statements = parse_knowledge(text, files, snapshot.schema.header if snapshot else ())
        except BandolerError as error:
            self._refuse(error)
            return

        def accept() -> None:
            self.error.hide()
            # The expert may already be typing the next one.
            self.line.setText(self.line.text().removeprefix(text))

        if statements:
            self._study.ask(Edit(add=statements), Reply(accept, self._refuse))

    def _refuse(self, error: BandolerError) -> None:
        self.error.say(str(error))
        self.form.hide()


class _CompletingLine(QLineEdit):
    # With what is being typed, if that is a whole statement, and its opening word.
    read = Signal(object, str)

    def __init__(self, study: RemoteStudy) -> None:
        super().__init__(placeholderText="Or type: A causes B", maxLength=2**31 - 1)
        configure(self, "Statement", look="entry")
        self._study = study
        self._word_start = 0
        self._offers = QStringListModel(self)
        self.popup = QListView()
        self._completer = QCompleter(self._offers, self)
        self._completer.setPopup(self.popup)
        self._completer.setWidget(self)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.activated.connect(self._complete)
        self.textEdited.connect(self._offer)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.ShortcutOverride and self._is_for_window(event):
                return False
            if event.type() == QEvent.Type.KeyPress and self._takes_offer(event):
                event.accept()
                return True
        return super().event(event)

    def _is_for_window(self, event: QKeyEvent) -> bool:
        """Whether a key is the window's: Ctrl+E and Ctrl+K, which X11 takes, or an idle undo.

        With nothing typed, undo and redo mean the study's.
        """
        history = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
        if event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in _WINDOW_KEYS:
            return True
        return not self.text() and any(map(event.matches, history))

    def _takes_offer(self, event: QKeyEvent) -> bool:
        """Tab and Enter take the marked offer."""
        keys = (Qt.Key.Key_Tab, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (self.popup.isVisible() and event.key() in keys):
            return False
        self._complete(self._offers.stringList()[max(self.popup.currentIndex().row(), 0)])
        return True

    def _offer(self) -> None:
        if (snapshot := self._study.snapshot) is None:
            return
        found = complete(self.text()[: self.cursorPosition()], snapshot.schema, snapshot.knowledge)
        line = understood(self.text(), snapshot.schema, snapshot.knowledge)
        # Enter must submit a whole sentence, and not turn its last word into some name.
        self._word_start, offers = (
            found.start,
            [] if line and line.is_sentence else list(found.offers),
        )
        self.read.emit(line, found.verb)
        self._offers.setStringList(offers)
        if offers:
            self._completer.complete()
            self.popup.setCurrentIndex(self._completer.completionModel().index(0, 0))
        else:
            self.popup.hide()

    def _complete(self, word: str) -> None:
        self.popup.hide()
        self.setSelection(self._word_start, self.cursorPosition() - self._word_start)
        self.insert(f"{word} ")
