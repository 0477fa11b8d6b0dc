"""The dialog that makes or amends a statement of any kind."""

from contextlib import suppress
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QWidget

from bandoler_gui.knowledge.checks.validation import check_statement
from bandoler_gui.knowledge.compile.scope import Scope
from bandoler_gui.knowledge.language.plain_words import describe
from bandoler_gui.knowledge.language.printer import brief, format_statement
from bandoler_gui.knowledge.statements import Group, Order, Statement
from bandoler_gui.study.commands import Edit
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.ui.state.remote_study import Clash, RemoteStudy, Reply
from bandoler_gui.ui.statements.clashes import clash_offers, clash_text
from bandoler_gui.ui.statements.forms import ALL_FORMS, FORMS, MOST_ROWS, Form, FormContext
from bandoler_gui.ui.statements.inputs import (
    CheckInput,
    IncompleteError,
    Input,
    InputRow,
    NumberInput,
    OptionalInput,
    TextInput,
)
from bandoler_gui.ui.widgets.controls import (
    TextLabel,
    button,
    configure,
    label,
    set_look,
    side_button,
)
from bandoler_gui.ui.widgets.dialogs import Dialog
from bandoler_gui.ui.widgets.layouts import Stretch, column, group, row, scroll_area
from bandoler_gui.ui.widgets.offers import Offers
from bandoler_gui.ui.widgets.text import shorten
from bandoler_gui.ui.widgets.theme import font

# What has been chosen for these stays chosen when the kind changes, as from require to believe.
_CARRIED = ("first", "second", "variables", "conditions", "ranges")


class StatementEditor(Dialog):
    """The dialog with a form for each kind of statement, and a preview of the result.

    It starts from `start`, if there is one. When `amending`, the result takes its place.
    """

    def __init__(
        self,
        parent: QWidget,
        study: RemoteStudy,
        context: FormContext,
        start: Statement | None = None,
        *,
        amending: bool = False,
    ) -> None:
        super().__init__(parent, "Change a statement" if amending else "New statement")
        self._study, self._context = study, context
        self._old = (start,) if start and amending else ()
        self._open = True
        self.form = ALL_FORMS[0]
        self.inputs: dict[str, Input] = {}
        self.common_inputs: dict[str, Input] = {
            "note": TextInput("Why you hold it (optional)"),
            "since until": InputRow(
                OptionalInput("From row", NumberInput(1, MOST_ROWS, 1000), 0),
                OptionalInput("Until row", NumberInput(1, MOST_ROWS, 5000)),
            ),
            "fact": CheckInput("A fact: if the data disagree, do not pause to ask me"),
            "enabled": CheckInput("Switched on", checked=True),
        }
        self.kinds = _kind_list()
        self.sentence, self.text = label(look="heading"), label(look="muted")
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.error, self.offers = TextLabel("error"), Offers()
        self.apply = button("Change" if amending else "Add", self._submit, "primary")
        self.apply.setDefault(True)
        self._page = scroll_area(column(), "boxed")
        self._lay_out()
        self._choose(next((f for f in ALL_FORMS if start and f.suits(start)), self.form))
        for fields, each in (self.inputs | self.common_inputs).items():
            if start is not None:
                values = tuple(getattr(start, name) for name in fields.split())
                each.show_value(values if len(values) > 1 else values[0])
        for each in self.common_inputs.values():
            each.changed.connect(self._preview)
        self.kinds.currentTextChanged.connect(self._change_kind)
        study.replaced.connect(self._follow_study)
        self._preview()

    def statement(self) -> Statement:
        """The statement that the inputs make. Raises `BandolerError` if they make none."""
        values: dict[str, Any] = dict(self.form.fixed)
        for fields, each in (self.inputs | self.common_inputs).items():
            if each.isEnabled():
                names, value = fields.split(), each.value()
                values.update(zip(names, value if len(names) > 1 else [value], strict=True))
        return self.form.kind(**values)

    def done(self, result: int) -> None:
        self._open = False
        super().done(result)

    def _follow_study(self) -> None:
        if not self._study.continues:
            self.reject()

    def _lay_out(self) -> None:
        inputs, common = self.common_inputs, QFormLayout(horizontalSpacing=12, verticalSpacing=6)
        common.addRow("Note", inputs["note"])
        common.addRow("Holds", inputs["since until"])
        common.addRow("", row(inputs["enabled"], inputs["fact"], None, spacing=16))
        outcome = (self.error, self.offers, self.sentence, self.text, None)
        self._outcome = scroll_area(column(*outcome, margin=10, spacing=4), "boxed")
        buttons = row(None, side_button("Cancel", self.reject), self.apply)
        right = column(Stretch(self._page), common, self._outcome, buttons, spacing=12)
        self.setLayout(row(self.kinds, right, margin=16, spacing=16))
        self.resize(940, 640)

    def _change_kind(self, title: str) -> None:
        carried = {}
        for name in self.inputs.keys() & _CARRIED:
            with suppress(BandolerError):
                carried[name] = self.inputs[name].value()
        was_order = self.form.kind is Order
        self._choose(next(form for form in ALL_FORMS if form.title == title))
        for name in self.inputs.keys() & carried.keys():
            self.inputs[name].show_value(carried[name])
        if was_order or self.form.kind is Order:
            self.common_inputs["fact"].show_value(not was_order)
        self._preview()

    def _choose(self, form: Form) -> None:
        self.form = form
        self.kinds.setCurrentItem(self.kinds.findItems(form.title, Qt.MatchFlag.MatchExactly)[0])
        self.inputs = {field.names: field.make(self._context) for field in form.fields}
        fields = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
        fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in form.fields:
            fields.addRow(field.label, self.inputs[field.names])
            self.inputs[field.names].setAccessibleName(field.label)
            self.inputs[field.names].changed.connect(self._preview)
        heading = column(label(form.title, "title"), label(form.advice, "muted"), spacing=4)
        self._page.setWidget(group(column(heading, fields, None, margin=14, spacing=12), "panel"))
        self.common_inputs["since until"].setEnabled(form.kind is not Group)

    def _preview(self) -> None:
        sentence = text = problem = ""
        ready = False
        try:
            statement = self.statement()
            sentence = f"{describe(statement, self._context.schema)}."
            text = f"As typed: {shorten(format_statement(statement), 200)}"
            others = [each for each in self._study.knowledge if each not in self._old]
            check_statement(statement, Scope([*others, statement], self._context.schema))
            ready = True
        except IncompleteError as wanting:
            sentence = str(wanting)
        except BandolerError as error:
            problem = str(error)
            if sentence:
                problem = problem.replace(f"“{brief(statement)}”", "This statement", 1)
        self.sentence.setText(sentence)
        set_look(self.sentence, "heading" if text else "muted")
        self.text.setText(text)
        self.apply.setEnabled(ready)
        self._show_problem(problem)

    def _show_problem(self, problem: str, clash: Clash | None = None) -> None:
        self.error.say(problem)
        self.offers.show_offers(clash_offers(clash, self._study) if clash else ())
        for each in (self.sentence, self.text):
            each.setVisible(bool(each.text()) and clash is None)
        self._outcome.setFixedHeight(210 if clash else 110)

    def _submit(self) -> None:
        statement = self.statement()
        if (statement,) == self._old:
            self.accept()
            return
        if not self._study.editable:
            self._show_problem("The learner has stopped. Try again once it has been restarted.")
            return
        self.apply.setEnabled(False)
        reply = Reply(self._applied, self._refused, self._clashed)
        self._study.ask(Edit(add=(statement,), remove=self._old), reply)

    # The engine's answer may come after the dialog has been closed.

    def _applied(self) -> None:
        if self._open:
            self.accept()

    def _refused(self, error: BandolerError) -> None:
        if self._open:
            self._show_problem(str(error))

    def _clashed(self, clash: Clash) -> None:
        if self._open:
            self._show_problem(clash_text(clash), clash)


def _kind_list() -> QListWidget:
    kinds = configure(QListWidget(), "Kind of statement", look="boxed")
    for heading, forms in FORMS.items():
        item = QListWidgetItem(heading.upper(), kinds)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setFont(font(11, bold=True))
        kinds.addItems([form.title for form in forms])
    kinds.setFixedWidth(kinds.sizeHintForColumn(0) + 34)
    return kinds
