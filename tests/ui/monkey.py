"""A user who acts at random. To teach it something, add a function marked with `@act`.

It finds menu actions and buttons by itself, so new ones need nothing here.
"""

from random import Random

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QDialog, QMessageBox

from bandoler_gui.study.examples import EXAMPLES
from bandoler_gui.support.resources import resource_path
from bandoler_gui.ui.modelling.variable_dialog import VariableDialog
from bandoler_gui.ui.queries.query_widgets import NameBox, SideDialog, SidePanel
from bandoler_gui.ui.state.actions import MENUS, SPECS
from bandoler_gui.ui.state.displays import Bars, Overlay

ACTS = {}
FORMS = (
    "require {} -> {}",
    "forbid {} -> {}",
    "forbid {} -- {}",
    "require {} ~> {}",
    "believe 0.8 {} -> {}",
    "order {} < {}",
    "ignore {}",
    "form {}, {} logistic",
    "nonsense {}",
)
KEYS = ("Left", "Right", "Up", "Down", "Shift+Down", "Ctrl+Left", "Esc", "Return", "1", "Alt+2")
NAMES = ("Wet", "Age", "New", "a<b>c", "R&D", "two words", " ", "Rain", "Other", "7")
CHANCES = ("0.3", "25%", "0,9", "1", "0", "7", "1/3", "x")
BLOCKS = ("0.2\t0.8", "1\t3\n2\t2", "0.1\t0.2\t0.7", "0.5\n0.1", "0\t0", "a\tb", "")
# The acts that edit a model, and never open another study.
EDITING = []


def act(weight, *, needs_network=True, edits=False):
    def register(function):
        ACTS[function] = (weight, needs_network)
        EDITING.extend([function] * edits)
        return function

    return register


class Monkey:
    def __init__(self, user, table, seed, acts=ACTS):
        self.acts = acts
        self.user = user
        self.window = user.window
        self.table = table
        self.project = table.with_suffix(".bandoler")
        self.random = Random(seed)
        self.done = []

    def step(self):
        able = [each for each in self.acts if not ACTS[each][1] or self.user.scene.boxes]
        (chosen,) = self.random.choices(able, [ACTS[each][0] for each in able])
        self.done.append(chosen.__name__)
        chosen(self)
        self.clear_the_way()
        # Otherwise the next action comes before the window has heard from the engine.
        if self.random.random() < 0.4:
            QApplication.processEvents()

    def clear_the_way(self):
        """Choose from any open menu, and leave any dialog. No file is ever named in one."""
        while (menu := QApplication.activePopupWidget()) and hasattr(menu, "actionGeometry"):
            entries = [each for each in menu.actions() if each.isEnabled() and each.text()]
            menu.close()
            while entries and (entry := self.random.choice(entries)).menu():
                entries = [each for each in entry.menu().actions() if each.text()]
            if entries:
                entry.trigger()
        while left_open := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            if isinstance(left_open, QMessageBox) and self.random.random() < 0.5:
                left_open.button(QMessageBox.StandardButton.Discard).click()
            else:
                left_open.close()
        for dialog in self.window.findChildren(QDialog):
            # Those that stand beside the window stay a while, so that their buttons get pressed.
            if not isinstance(dialog, SideDialog) or self.random.random() < 0.05:
                dialog.close()

    def name(self):
        return self.random.choice(list(self.user.scene.boxes))

    def point(self):
        """On a variable, more often than not."""
        if self.user.scene.boxes and self.random.random() < 0.7:
            return self.user.node(self.name())
        return QPoint(*(self.random.randrange(side) for side in self.user.canvas.size().toTuple()))


@act(8)
def transport(monkey):
    monkey.window.commands[monkey.random.choice(["learn", "learn", "step", "step"])].trigger()


@act(8, edits=True)
def undo_or_redo(monkey):
    monkey.window.commands[monkey.random.choice(["undo", "undo", "redo"])].trigger()


@act(8, needs_network=False)
def any_menu_action(monkey):
    monkey.window.commands[monkey.random.choice([n for n in SPECS if n != "quit"])].trigger()


@act(8, needs_network=False)
def any_button(monkey):
    buttons = monkey.window.findChildren(QAbstractButton)
    monkey.random.choice([each for each in buttons if each.isVisible()]).click()


@act(8)
def answer(monkey):
    buttons = monkey.user.workspace.inbox.findChildren(QAbstractButton)
    if shown := [each for each in buttons if each.isVisible()]:
        monkey.random.choice(shown).click()


@act(8)
def type_a_statement(monkey):
    line = monkey.user.workspace.knowledge.entry.line
    if line.isEnabled():
        line.setText(monkey.random.choice(FORMS).format(monkey.name(), monkey.name()))
        QTest.keyClick(line, Qt.Key.Key_Return)


@act(6, edits=True)
def drag(monkey):
    monkey.user.drag(monkey.user.canvas.viewport(), monkey.point(), monkey.point())


@act(8, edits=True)
def click(monkey):
    modifier = monkey.random.choice(
        [Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier]
    )
    monkey.user.click(monkey.user.canvas.viewport(), monkey.point(), modifier)


@act(5, edits=True)
def right_click(monkey):
    monkey.user.right_click(monkey.point())


@act(8)
def press_a_key(monkey):
    QTest.keySequence(monkey.user.canvas, monkey.random.choice(KEYS))


@act(3, needs_network=False, edits=True)
def add_or_rename(monkey):
    if monkey.user.canvas.isVisible():
        monkey.user.double_click(monkey.point())
    if (editor := monkey.user.canvas.editing.name_editor).isVisible():
        editor.setText(monkey.random.choice(NAMES))
        QTest.keySequence(editor, monkey.random.choice(["Return", "Return", "Esc"]))


@act(1, edits=True)
def delete(monkey):
    QTest.keySequence(monkey.user.canvas, "Del")


@act(3, edits=True)
def edit_a_variable(monkey):
    random = monkey.random
    monkey.user.workspace.model_actions.edit_variable(monkey.name())
    if not isinstance(dialog := QApplication.activeModalWidget(), VariableDialog):
        return
    states = dialog.states
    for _ in range(random.randrange(3)):
        items = [states.tree.topLevelItem(at) for at in range(states.tree.topLevelItemCount())]
        for item in items:
            item.setSelected(random.random() < 0.5)
        random.choice(items).setText(0, random.choice(NAMES))
        if (button := random.choice([states.add, states.merge, states.delete])).isVisible():
            button.click()
    field = random.choice([dialog.name, dialog.label, dialog.cuts])
    if field.isVisible() and field.isEnabled():
        monkey.user.fill(field, random.choice(["40, 60", "1"] if field is dialog.cuts else NAMES))
    dialog.apply.click()


@act(6, edits=True)
def type_probabilities(monkey):
    workspace, random = monkey.user.workspace, monkey.random
    workspace.model_actions.table_wanted.emit(monkey.name())
    tools = workspace.inspector.variable.cpt.tools
    if not tools.table.isVisible():
        return
    for _ in range(random.randrange(4)):
        tools.model.setData(tools.table.currentIndex(), random.choice(CHANCES))
        QTest.keySequence(tools.table, random.choice(["Tab", "Return", "Shift+Down", "Ctrl+C"]))
    QApplication.clipboard().setText(random.choice(BLOCKS))
    if (button := random.choice([tools.paste, tools.normalise, tools.revert])).isVisible():
        button.click()
    if tools.form.isVisible() and random.random() < 0.4:
        QTest.keySequence(tools.form, random.choice(["Up", "Down", "Down"]))
    if tools.worth.isVisible() and random.random() < 0.2:
        monkey.user.fill(tools.worth.line, random.choice(["20", "-1", " "]))
        QTest.keySequence(tools.worth.line, "Return")


@act(3, needs_network=False, edits=True)
def let_the_edits_arrive(monkey):
    monkey.user.wait(lambda: not monkey.user.study.has_pending_commands)


@act(3)
def zoom_or_search(monkey):
    monkey.user.canvas.zoom(monkey.random.uniform(0.2, 2), monkey.point())
    monkey.user.workspace.pane.finder.line.setText(monkey.name()[: monkey.random.randrange(3)])


@act(4)
def display(monkey):
    focus, name = monkey.user.workspace.focus, monkey.name
    show, on, off = monkey.random.choice(
        [
            (focus.show_bars, Bars({name(): (0.3, 0.7)}, {name(): "no"}, {name(): "yes"}), None),
            (focus.show_overlay, Overlay("other", frozenset([(name(), name())])), None),
            (focus.show_paths, [(name(), name(), name())], ()),
        ]
    )
    show(monkey.random.choice([on, off]))


@act(5)
def ask_something(monkey):
    name = monkey.random.choice([spec.name for spec in MENUS["&Ask"] if spec])
    monkey.window.commands[name].trigger()


@act(10)
def use_a_question(monkey):
    """Work a few controls of a panel that is in sight, or of an open dialog."""
    window, random = monkey.window, monkey.random
    hosts = [each for each in window.findChildren(SidePanel) if each.in_sight]
    hosts += [each for each in window.findChildren(SideDialog) if each.isVisible()]
    for host in random.sample(hosts, min(len(hosts), 1)):
        for box in host.findChildren(NameBox):
            if box.count() and (box.name is None or random.random() < 0.3):
                box.setCurrentIndex(random.randrange(box.count()))
                box.activated.emit(box.currentIndex())
        for view in host.findChildren(QAbstractItemView):
            if view.isVisible() and (lines := view.model().rowCount()):
                view.setCurrentIndex(view.model().index(random.randrange(lines), 0))
        if buttons := [each for each in host.findChildren(QAbstractButton) if each.isVisible()]:
            random.choice(buttons).click()


@act(4)
def choose_a_state(monkey):
    name = monkey.name()
    state = monkey.random.choice(monkey.user.scene.nodes[name].variable.states)
    monkey.user.workspace.focus.state_clicked.emit(name, state, monkey.random.random() < 0.3)


@act(4)
def scrub(monkey):
    timeline = monkey.user.workspace.timeline
    slider = monkey.random.choice(
        [timeline.scrubber.slider, monkey.user.workspace.comparison.moment]
    )
    slider.setValue(monkey.random.randint(0, slider.maximum()))


@act(3)
def hide_weak_arcs(monkey):
    key = monkey.random.choice(["Right", "Right", "Left", "Home", "End"])
    QTest.keySequence(monkey.user.workspace.pane.weak_arcs.slider, key)


@act(4)
def look_at_a_relation(monkey):
    workspace, random = monkey.user.workspace, monkey.random
    if arcs := monkey.user.snapshot.network.arcs:
        workspace.reveal(workspace.inspector)
        workspace.focus.select(*random.choice(arcs)[random.randrange(2) :])
        workspace.inspector.variable.views.setCurrentIndex(random.randrange(2))


@act(2)
def rearrange_panels(monkey):
    monkey.random.choice(monkey.window.commands.menu("panels").actions()).trigger()


@act(1)
def save(monkey):
    if monkey.user.study.editable:
        monkey.user.study.project = monkey.project
        monkey.window.commands["save"].trigger()


@act(2, needs_network=False)
def open_something(monkey):
    files = [monkey.table, monkey.project, resource_path("examples", "clinic.bif")]
    if (chosen := monkey.random.choice([*files, monkey.table, *EXAMPLES[:2]])) in files:
        monkey.window.opener.open_files(chosen)
    else:
        monkey.window.opener.open_example(chosen)


@act(2, needs_network=False)
def let_the_engine_catch_up(monkey):
    study = monkey.user.study
    monkey.user.wait(lambda: not (study.is_opening or study.activity.busy))
