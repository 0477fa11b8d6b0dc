"""Our own files read back exactly, and mangled ones give a network or a message."""

import random
import re

import numpy as np
import pytest

from bandoler_gui.formats.network_files import (
    FORMATS,
    read_graph,
    read_network,
    write_graph,
    write_network,
)
from bandoler_gui.network.graph import Graph
from bandoler_gui.network.network import Network
from bandoler_gui.support.errors import BandolerError
from tests.formats.networks import (
    ANNOTATED,
    AWKWARD,
    GRAPH_EXTENSIONS,
    NETWORK_EXTENSIONS,
    PLAIN,
    families,
    network_with,
)

NAMED = [extension for extension in NETWORK_EXTENSIONS if extension != ".uai"]
SPLINTERS = [*"\"'(){}[]<>;:,|-=#%&*/\\ \n0e.", "", "1e999", "nan", "-1", "9" * 12, "é", "null"]


@pytest.mark.parametrize("extension", [*NAMED, ".BIF.gz", ".xdsl.gz"])
def test_names_states_and_every_digit_come_back(tmp_path, extension):
    write_network(AWKWARD, tmp_path / f"n{extension}")
    found = read_network(tmp_path / f"n{extension}")
    assert families(found) == families(AWKWARD)
    assert found.name.replace("_", " ").lower() == AWKWARD.name


@pytest.mark.parametrize("extension", NAMED)
def test_random_names_come_back(tmp_path, extension):
    draw = random.Random(1)
    pieces = [*SPLINTERS, "node", "table", "a", "A", "_", "2", "\t", "\x01", "\u2028", "年"]

    def texts(count):
        return dict.fromkeys("".join(draw.choices(pieces, k=3)) or "x" for _ in range(count))

    states = {name: tuple(texts(3)) for name in texts(150)}
    network = network_with(states, ((), *((place,) for place in range(len(states) - 1))))
    write_network(network, tmp_path / f"n{extension}")
    assert families(read_network(tmp_path / f"n{extension}")) == families(network)


@pytest.mark.parametrize("extension", [*NAMED, ".dot", ".graphml", ".dagitty"])
def test_positions_come_back(tmp_path, extension):
    write_network(PLAIN, tmp_path / f"n{extension}")
    assert read_graph(tmp_path / f"n{extension}").positions == PLAIN.positions


@pytest.mark.parametrize("extension", [".xdsl", ".net", ".dne"])
def test_editors_get_a_place_on_their_canvas_for_every_variable(tmp_path, extension):
    write_network(AWKWARD, tmp_path / f"n{extension}")
    positions = read_network(tmp_path / f"n{extension}").positions
    assert len(set(positions.values())) == len(AWKWARD.names)
    assert min(map(min, positions.values())) > 0
    assert np.subtract(positions["年齢"], positions["table"]) == pytest.approx([240, -310], abs=1)


def test_each_kind_of_change_is_reported(tmp_path):
    names, states = write_network(AWKWARD, tmp_path / "n.dne")
    written = re.findall(r"^node (\w+)", (tmp_path / "n.dne").read_text("utf-8"), re.MULTILINE)
    assert all(re.fullmatch(r"[A-Za-z]\w{0,29}", name, re.ASCII) for name in written)
    assert '"Edat (anys)" as Edat_anys' in names
    assert '"<5" as lt_5' in states
    assert '"constant"' in write_network(AWKWARD, tmp_path / "n.bif")[2]
    assert write_network(PLAIN, tmp_path / "n.xdsl") == ()


def test_a_note_is_cut_short_only_if_the_file_keeps_the_originals(tmp_path):
    network = network_with({f"v {n}": (f"<{n}", "high") for n in range(20)}, ((),) * 20)
    _, states = write_network(network, tmp_path / "n.bif")
    assert states == (
        'To suit BIF, wrote the states "<0" as lt_0, "<1" as lt_1, "<2" as lt_2, "<3" as lt_3, '
        '"<4" as lt_4, "<5" as lt_5 and 14 more. The file keeps the originals.'
    )
    _, names = write_network(network, tmp_path / "n.tetrad")
    assert all(f'"v {n}" as v.{n}' in names for n in range(20))


def test_edits_in_another_tool_win_over_our_records(tmp_path, read):
    write_network(network_with({"a b": ("<5", ">=5", "?")}, ((),)), tmp_path / "n.xdsl")
    text = (tmp_path / "n.xdsl").read_text().replace('"a_b"', '"age"')
    for old, new in (("lt_5", "young"), ("unnamed", "lt_5")):
        text = text.replace(f'"{old}"', f'"{new}"')
    [variable] = read("n.xdsl", text).variables
    assert (variable.name, variable.states) == ("age", ("young", ">=5", "<5"))


@pytest.mark.parametrize("extension", NETWORK_EXTENSIONS)
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((-0.25, 1.25), "include a negative value"),
        ((0.25, 0.5), "sum to 0.75, not 1"),
        ((np.nan, 0.5), "is not a number|not valid|damaged"),
    ],
)
def test_bad_probabilities_are_refused_by_name(tmp_path, extension, row, message):
    tables = (*PLAIN.tables[:3], np.array(row))
    write_network(Network(PLAIN.variables, PLAIN.dag, tables), tmp_path / f"n{extension}")
    with pytest.raises(
        BandolerError, match=rf'^n{extension}.*("(c|var_3)".*)?({message})'
    ) as error:
        read_network(tmp_path / f"n{extension}")
    assert np.isnan(row[0]) or re.search('"(c|var_3)"', str(error.value))


def mangled(text, draw):
    for _ in range(draw.randint(1, 2)):
        parts = re.findall(draw.choice([r".", r"\w+|\W", r"[^\n]*\n|[^\n]+"]), text, re.DOTALL)
        place = draw.randrange(len(parts) + 1)
        insert = draw.choice([draw.choice(SPLINTERS), draw.choice(parts or [""]), ""])
        rest = parts[place + draw.randint(0, 3) :] if draw.random() < 0.95 else []
        text = "".join([*parts[:place], insert, *rest])
    return text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("extension", NETWORK_EXTENSIONS + GRAPH_EXTENSIONS)
def test_a_mangled_file_gives_a_network_or_a_message(tmp_path, extension):
    path, draw = tmp_path / f"n{extension}", random.Random(extension)
    texts = []
    for network in (PLAIN, ANNOTATED):
        write_network(network, path)
        texts.append(path.read_text("utf-8"))
    if extension in GRAPH_EXTENSIONS and extension != ".modelstring":
        write_graph(Graph(tuple("abc"), (("a", "b"),), (("b", "c"),), (("a", "c"),)), path)
        texts.append(path.read_text("utf-8"))
    refused = 0
    for text in draw.choices(texts, [8, 1, 4][: len(texts)], k=250):
        try:
            found = FORMATS[extension].parse(mangled(text, draw), [])
        except BandolerError:
            refused += 1
            continue
        assert len(set(found.names)) == len(found.names)
        assert np.isfinite(list(found.positions.values())).all()
        for table in getattr(found, "tables", ()):
            assert table.min() >= 0
            assert np.allclose(table.sum(axis=-1), 1)
    assert 0 < refused < 250
