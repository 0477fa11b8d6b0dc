"""Each way of making, changing and taking back a statement."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel

from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.ui.statements.typing_help import EXAMPLE_SENTENCES, TypingHelp
from tests.ui.geometry import assert_no_labels_overlap


def test_menus_the_list_and_undo(user, table):
    user.open(table)
    user.learn_to_end()
    places = dict(user.scene.placement.positions)

    user.right_click(user.arc("Wet", "Slippery"))
    user.choose("Confirm")
    user.wait_for_statements("require Wet -> Slippery")
    user.right_click(user.arc("Wet", "Slippery"))
    user.choose("Reverse")
    user.wait_for_statements("require Slippery -> Wet")
    user.press("Ctrl+Z")
    user.wait_for_statements("require Wet -> Slippery")
    user.press("Ctrl+Shift+Z")
    user.wait_for_statements("require Slippery -> Wet")
    user.right_click(user.arc("Wet", "Slippery"))
    user.choose("Withdraw")
    user.wait_for_statements()

    user.click(user.canvas.viewport(), user.node("Day"))
    user.right_click(user.node("Rain"))
    user.choose("Forbid a link")
    user.wait_for_statements("forbid Day -- Rain")
    knowledge = user.workspace.knowledge
    user.show_tab(knowledge)
    user.click_entry(knowledge.list, "Day and Rain are not directly linked")
    user.click(knowledge.fact, QPoint(8, knowledge.fact.height() // 2))
    user.wait_for_statements("fact forbid Day -- Rain")
    knowledge.list.setFocus()
    user.press("Del")
    user.wait_for_statements()

    user.right_click(user.node("Day"))
    user.choose("Ignore")
    user.wait_for_statements("ignore Day")
    assert "Day" not in user.scene.nodes
    user.show_tab(user.workspace.variables)
    user.click_entry(user.workspace.variables.list, "Day", on_tick_box=True)
    user.wait_for_statements()
    assert user.scene.placement.positions == places, "An edit moved a variable."

    # A variable dropped on empty space stays there, even through Tidy.
    user.drag(user.canvas.viewport(), user.node("Day"), QPoint(40, 40))
    user.wait_for_rest()
    placed = user.scene.nodes["Day"].pos()
    assert placed.toTuple() != places["Day"]
    user.press("Ctrl+T")
    user.wait_for_rest()
    assert user.scene.nodes["Day"].pos() == placed
    assert_no_labels_overlap(user.scene)


def test_tiers_and_refused_statements(user, table):
    user.open(table)
    user.show_tab(user.workspace.tiers)
    board = user.workspace.tiers.board

    def move(name, title):
        (lane,) = (each for each in board.lanes if title in each.title)
        user.drag(board, board.chips[name].center(), lane.area.center())

    move("Rain", "first tier")
    move("Wet", "later tier")
    user.wait_for_statements("order Rain < Wet")
    move("Sprinkler", "Tier 1")
    user.wait_for_statements("order Rain, Sprinkler < Wet")
    move("Rain", "In no tier")
    user.wait_for_statements("order Sprinkler < Wet")

    user.drag_arc("Wet", "Sprinkler")
    user.wait(lambda: "clash" in user.notice)

    entry = user.workspace.knowledge.entry
    for typed, expected in (
        ("require Wett -> Rain", ['Did you mean "Wet"?']),
        ("require Wet Rain", ["The form is"]),
    ):
        user.state(typed)
        user.wait(entry.error.isVisible)
        assert all(part in entry.error.text() for part in expected)
        assert entry.line.text() == typed
    assert user.statements == {"order Sprinkler < Wet"}


def test_a_sentence_shows_how_it_is_understood_before_it_is_stated(user, table):
    table.write_text(table.read_text().replace("Day", "Outlook").replace("Wet", "Wet grass"))
    user.open(table)
    entry = user.workspace.knowledge.entry
    user.press("Ctrl+K")
    user.type("Wet grass does not cause ra")
    assert entry.form.text().startswith("As in: “A causes B”")
    user.type("\t")
    assert entry.form.text().startswith("Understood as: Wet grass does not lead to Rain, directly")
    assert "To rule out only an arc" in entry.form.text()
    user.type("\n")
    user.wait_for_statements('forbid "Wet grass" ~> Rain')
    # Its last word is also the start of a name.
    user.state("slippery is left out")
    user.wait_for_statements('forbid "Wet grass" ~> Rain', "ignore Slippery")


def test_how_to_type_shows_sentences_that_can_be_typed(user, table):
    user.open(table)
    user.press("Ctrl+K")
    user.click(user.workspace.knowledge.forms)
    user.wait(lambda: user.window.findChild(TypingHelp))
    labels = {it.text(): it for it in user.window.findChild(TypingHelp).findChildren(QLabel)}
    for sentence, meaning in EXAMPLE_SENTENCES.items():
        assert parse_knowledge(sentence)
        user.wait(lambda it=labels[meaning]: it.height() >= it.heightForWidth(it.width()))
    user.window.findChild(TypingHelp).close()


def test_a_windows_first_message_is_shown_whole(user):
    notice = user.window.notice
    notice.tell("Loaded", ["A note"] * 12)
    QApplication.processEvents()
    assert notice.message.height() >= 13 * notice.message.fontMetrics().height()


def test_names_that_look_like_markup_stay_text(user, table):
    table.write_text(table.read_text().replace("Wet", "a<b>c").replace("Slippery", "R&D"))
    user.open(table)
    user.learn_to_end()
    user.state('forbid "a\t-- "R&\t')
    user.wait_for_statements('forbid "a<b>c" -- "R&D"')
    user.wait(lambda: user.workspace.inbox.cards)
    user.click(user.canvas.viewport(), user.node("a<b>c"))

    def shown(tip):
        document = QTextDocument()
        document.setHtml(tip)
        return document.toPlainText()

    assert user.workspace.inspector.heading.text() == "a<b>c"
    assert user.scene.nodes["a<b>c"].label == "a<b>c"
    tips = [
        user.scene.nodes["a<b>c"].toolTip(),
        user.window.commands["undo"].toolTip(),
        user.workspace.knowledge.list.item(0).toolTip(),
        *(line.toolTip() for line in user.workspace.timeline.charts[0].mark_lines.values()),
    ]
    assert all("a<b>c" in shown(tip) for tip in tips)
    labels = [each for each in user.window.findChildren(QLabel) if "a<b>c" in each.text()]
    assert len(labels) > 2
    assert all(each.textFormat() is Qt.TextFormat.PlainText for each in labels)
    user.click(user.canvas.viewport(), user.node("R&D"))
    user.right_click(user.node("R&D"))
    assert "Ignore R&&D" in [each.text() for each in QApplication.activePopupWidget().actions()]


def test_no_export_replaces_a_network_file_that_a_typed_statement_names(user, table):
    (arcs := table.with_name("arcs.dot")).write_text(drawing := "digraph { Rain -> Wet; }")
    user.open(table)
    user.state('structure guess file "arcs.dot"')
    user.wait(lambda: user.statements)
    user.window.commands["export_network"].trigger()
    user.dialog(QFileDialog).setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.name_file(arcs)
    user.wait(lambda: user.notice)
    assert "one of the inputs" in user.notice
    assert arcs.read_text() == drawing
