"""Layout, routing and stillness, without an engine."""

from dataclasses import replace

import pytest

from bandoler_gui.dialogue.verdict import Status
from bandoler_gui.knowledge.language import parse_knowledge
from bandoler_gui.knowledge.spelling import format_statement
from bandoler_gui.resources import resource_path
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import StatementReport
from bandoler_gui.study.viewing import view_network
from bandoler_gui.ui.canvas.placement import Placement
from bandoler_gui.ui.canvas.scene import NetworkScene
from bandoler_gui.ui.canvas.stillness import Stillness
from bandoler_gui.ui.edits import restate
from tests.shared_data import shared_path
from tests.ui.geometry import assert_legible, assert_no_labels_overlap


def drawn(snapshot):
    scene = NetworkScene()
    scene.show_variables(snapshot, 1.7)
    scene.show_strokes(snapshot)
    scene.settle()
    return scene


@pytest.fixture
def clinic():
    return view_network(resource_path("examples", "clinic.bif"), Settings())


@pytest.mark.parametrize("name", ["asia", "child", "insurance", "alarm", "hailfinder"])
def test_causes_stand_above_effects_and_arcs_avoid_variables(name):
    snapshot = view_network(shared_path("networks", f"{name}.bif"), Settings())
    scene = drawn(snapshot)
    assert_legible(scene)
    assert all(scene.nodes[a].y() < scene.nodes[b].y() for a, b in snapshot.network.arcs)


def test_441_labels_do_not_overlap():
    assert_no_labels_overlap(drawn(view_network(shared_path("networks", "pigs.bif"), Settings())))


def test_strokes_between_one_pair_keep_apart(clinic):
    (ban,) = parse_knowledge("forbid Cough -> Bronchitis")
    scene = drawn(replace(clinic, statements=(StatementReport(ban, Status.UNCHECKED),)))
    arc, other = (it for key, it in scene.arcs.items() if set(key[:2]) == {ban.first, ban.second})
    assert arc.distance_to(other.drawn.middle) > 12


def test_a_layout_makes_way_for_a_placed_variable():
    widths, arcs = dict.fromkeys("abc", 80.0), [("a", "b")]
    fresh, placement = Placement(), Placement()
    fresh.lay_out(widths, arcs, 1.5)
    placement.lay_out(widths, [], 1.5)
    placement.pin("c", fresh.positions["b"])
    placement.lay_out(widths, arcs, 1.5)
    assert placement.positions["c"] == fresh.positions["b"] != placement.positions["b"]


def test_only_new_rows_and_much_change_move_the_variables(clinic):
    stillness = Stillness()

    def may_move(rows, drift, now, running=True):
        return stillness.may_move(replace(clinic, rows=rows, finished=False), drift, running, now)

    assert may_move(100, 1.0, now=0)
    assert not may_move(200, 1.0, now=1)
    assert not may_move(300, 0.2, now=10)
    assert not may_move(300, 0.2, now=11, running=False)
    assert not may_move(300, 1.0, now=20, running=False)
    assert may_move(400, 1.0, now=21)


@pytest.mark.parametrize(
    ("earlier", "new", "replaced"),
    [
        ("require A -> B", "require B -> A", True),
        ("require A -> B", "forbid A -> B", True),
        ("forbid A -- B", "require A -> B", True),
        ("require A -> B", "forbid B -> A", False),
        ("forbid A -> B", "forbid B -> A", False),
        ("require A -- B", "forbid A -> B", False),
        ("require A -> C", "forbid A -- B", False),
    ],
)
def test_a_menu_replaces_only_what_it_contradicts(earlier, new, replaced):
    edit = restate(parse_knowledge(earlier), *parse_knowledge(new))
    assert list(map(format_statement, edit.remove)) == [earlier] * replaced
