"""Networks and knowledge go out to, and come in from, the other tools' files."""

from pathlib import Path

import pytest
from PySide6.QtWidgets import QComboBox, QFileDialog

from bandoler_gui.engine.messages import AddRows
from bandoler_gui.formats.catalogue import FILE_FORMATS
from bandoler_gui.formats.network_files import read_graph
from bandoler_gui.ui.shell.file_kinds import FileKind, kind_of
from bandoler_gui.ui.statements.editor import StatementEditor


def export_as(user, keys, *kinds):
    """Try each kind in the file dialog's list, and accept the name that the last one gives."""
    user.press(keys)
    dialog = user.dialog(QFileDialog)
    box = dialog.findChild(QComboBox, "fileTypeCombo")
    for kind in kinds:
        user.select(box, next(t for t in map(box.itemText, range(box.count())) if kind in t))
    path = Path(dialog.selectedFiles()[0])
    dialog.accept()
    user.wait(lambda: path.name in user.notice)
    return path


def test_every_network_format_goes_out_and_positions_come_back(user, table):
    user.open(table)
    user.learn_to_end()
    arcs, places = set(user.snapshot.network.arcs), dict(user.scene.placement.positions)
    for found in FILE_FORMATS:
        path = export_as(user, "Ctrl+E", found.title + (" (" if found.structure_only else ","))
        assert path.name == f"garden-network{found.extensions[0]}"
        read = set(read_graph(path).arcs)
        # UAI has no names.
        assert len(read) == len(arcs) if found.title == "UAI" else read == arcs

    user.drop(path.with_suffix(".dot"))
    user.click(user.dialog(StatementEditor).apply)
    user.wait(lambda: user.statements)
    assert set(user.study.knowledge[0].arcs) == arcs
    user.press("Ctrl+N")
    editor = user.choose_kind("I have an earlier network")
    for ending, complaint in ((".dot", "structure only"), (".net", "")):
        user.click(editor.inputs["tables"].load)
        user.name_file(path.with_suffix(ending))
        assert editor.inputs["tables"].error.isVisible() == bool(complaint)
    user.click(editor.apply)
    user.wait(lambda: len(user.statements) == 2)
    user.state('structure guess file "garden-network.xdsl"')
    user.wait(lambda: len(user.statements) == 3)

    user.drop(path.with_suffix(".json"))
    user.discard_changes()
    user.wait(lambda: not user.snapshot.has_table)
    user.wait_for_rest()
    for name, place in places.items():
        assert user.scene.nodes[name].pos().toTuple() == pytest.approx(place)


def test_knowledge_goes_out_with_notes_and_waits_for_its_table(user, table):
    user.open(table)
    for line in ("forbid Day -> S*", "believe 0.8 Rain -> Wet"):
        user.state(line)
        user.wait(lambda line=line: line in user.statements)
    arcs = export_as(user, "Ctrl+Shift+L", "Tetrad", "Forbidden")
    assert arcs.name == "garden.forbidden.csv"
    assert "believe 0.8 Rain -> Wet" in user.notice
    tetrad = export_as(user, "Ctrl+Shift+L", "Tetrad")
    assert tetrad.name == "garden.knowledge.txt"
    user.press("Ctrl+W")
    user.discard_changes()
    user.wait(user.window.start_page.isVisible)

    user.drop(tetrad.rename(tetrad.with_name("prior.txt")))
    user.click(user.window.notice.offer)
    user.name_file(table)
    user.accept_guesses()
    bans = ("forbid Day -> Sprinkler", "forbid Day -> Slippery")
    user.wait_for_statements(*bans)
    user.press("Ctrl+Z")
    user.wait_for_statements()
    user.press("Ctrl+L")
    user.name_file(arcs.rename(arcs.with_name("arcs.csv")))
    user.wait(lambda: "were taken as required" in user.notice)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_tetrad_knowledge_is_told_from_a_table_in_any_encoding(encoding, tmp_path):
    path, lines = tmp_path / "prior.txt", "Größe Température\n" * 20_000
    path.write_text(f"/knowledge\nforbiddirect\n{lines}", encoding)
    assert kind_of(path) is FileKind.KNOWLEDGE
    path.write_text(lines, encoding)
    assert kind_of(path) is FileKind.TABLE


def test_knowledge_that_waited_for_an_unreadable_table_is_not_given_to_another(user, table):
    (knowledge := table.with_name("mine.knowledge")).write_text("ignore Day\n")
    (broken := table.with_name("broken.bandoler")).write_text("no project")
    user.drop(knowledge)
    user.click(user.window.notice.offer)
    user.name_file(broken)
    user.wait(lambda: "broken.bandoler" in user.notice)
    user.open(table)
    user.state("ignore Rain")
    user.wait_for_statements("ignore Rain")


def test_a_refused_addition_leaves_the_later_one_among_the_sources(user, table):
    user.open(table)
    user.learn_to_end()
    (more := table.with_name("more.csv")).write_bytes(table.read_bytes())
    rows, study = user.snapshot.total_rows, user.window.study
    for path in (table.with_name("absent.csv"), more):
        study.send(AddRows((path,)))
    user.wait(lambda: user.snapshot.total_rows == 2 * rows)
    assert study.source.paths == (table, more)
