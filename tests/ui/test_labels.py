"""A model's labels, comments and colours, on the canvas and in pictures."""

from itertools import product
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QColor

from bandoler_gui import read_network
from bandoler_gui.drawing.magnification import as_first_drawn
from bandoler_gui.network.annotations import Annotation
from bandoler_gui.network.edits import Annotate, edited
from bandoler_gui.network.variable import Variable
from bandoler_gui.ui.canvas.items.node_item import NodeItem
from bandoler_gui.ui.widgets.theme import DARK, LIGHT, THEME
from tests.formats.networks import PLAIN
from tests.formats.test_nothing_lost import lost
from tests.shared_data import shared_path

MARKUP = Annotation("<b>R&D</b> budget for the year", "<i>As audited</i>", "#ff0000")


def test_hepar_shows_its_labels_and_is_saved_from_the_window_as_it_came(user, tmp_path):
    user.open(original := shared_path("formats", "xdsl", "genie-hepar2.xdsl"))
    node = user.scene.nodes["vh_amn"]
    assert node.label == "History of viral hepatitis"
    assert "(vh_amn)" in node.toolTip()
    user.press("Ctrl+F")
    user.type("of viral")
    assert user.workspace.pane.finder.matches == ["vh_amn"]
    user.press("Esc")
    user.export("Export the &network", copy := tmp_path / "copy.xdsl")
    assert not lost(original, copy)
    assert read_network(copy).annotations == read_network(original).annotations


def test_only_what_the_user_moved_leaves_its_place_in_the_file():
    drawn = {"a": (10, 20), "b": (50, 20), "nudged": (30, 21), "moved": (9, 9)}
    shown = {"a": (20, 40), "b": (100, 40), "nudged": (60, 84), "moved": (30, 18), "new": (8, 6)}
    assert as_first_drawn(shown, drawn, {"moved"}) == drawn | {"moved": (15, 9), "new": (4, 3)}
    tidied = {name: (y, 3 * x) for name, (x, y) in shown.items()}
    assert as_first_drawn(tidied, drawn, ()) == tidied


def test_labels_and_comments_stay_text():
    assert "&lt;i&gt;As audited" in NodeItem(Variable("x", ("a",)), MARKUP).toolTip()
    svg = ElementTree.fromstring(edited(PLAIN, Annotate("a", MARKUP))._repr_html_())
    [node] = [g for g in svg.findall(".//{*}g") if "audited" in g.findtext("{*}title", "")]
    assert " ".join(text.text for text in node.findall("{*}text")) == MARKUP.label
    assert node.findtext("{*}title") == f"{MARKUP.label} (a)\n{MARKUP.comment}"
    assert node.find("{*}rect").get("fill") == "#ff8f8f"


def luminance(colour):
    """As the Web Content Accessibility Guidelines define it."""
    parts = QColor(colour).getRgbF()[:3]
    linear = [p / 12.92 if p <= 0.03928 else ((p + 0.055) / 1.055) ** 2.4 for p in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_a_label_can_be_read_on_any_colour(theme):
    vars(THEME).update(vars(theme))
    for parts in product(("00", "ff"), repeat=3):
        node = NodeItem(Variable("x", ("a",)), Annotation(colour=f"#{''.join(parts)}"))
        dark, light = sorted(map(luminance, (node.fill, THEME.ink)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5
