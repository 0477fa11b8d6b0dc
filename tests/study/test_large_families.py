"""Families whose tables are too large to count, on synthetic rows."""

import json
import pickle

import numpy as np
import pyarrow as pa
import pytest

from bandoler_gui import BandolerError, Settings, Study, read_network, write_network
from bandoler_gui.study.comparison import Entrant, compare
from bandoler_gui.study.inquiries.tables import TableOf


def wide(parents, rows=600):
    random = np.random.default_rng(1)
    causes = random.normal(size=(parents, rows))
    signs = np.resize([1, -1], parents)
    columns = {f"x{place}": cause for place, cause in enumerate(causes)}
    return pa.table(columns | {"y": signs @ causes + random.normal(size=rows)})


def required(parents):
    return "\n".join(f"require x{place} -> y" for place in range(parents))


@pytest.fixture(scope="module")
def dozen():
    study = Study(wide(12), Settings(dialogue=False, chunk=200), required(12))
    study.run()
    return study


def test_a_dozen_parents_are_learned_with_no_table():
    snapshot = Study(wide(12), Settings(dialogue=False)).run()
    network = snapshot.network
    assert set(network.arcs) == {(f"x{place}", "y") for place in range(12)}
    assert network.large == {network.index("y")}
    assert network.forms == dict.fromkeys(network.names, "table") | {"y": "linear"}
    assert len(pickle.dumps(snapshot)) < 100_000


def test_arcs_have_the_signs_and_strengths_of_the_regression(dozen):
    arcs = dozen.snapshot().arcs
    assert [arc.sign for arc in arcs] == [1, -1] * 6
    # Each parent halves the variance that the others leave.
    assert [arc.strength for arc in arcs] == pytest.approx([np.log(2) / 2] * 12, abs=0.1)


def test_a_study_with_no_rows_yet_has_a_snapshot():
    network = Study(wide(12), Settings(dialogue=False), required(12)).snapshot().network
    assert network.large == {12}


def test_only_what_needs_the_whole_table_refuses(dozen, tmp_path):
    network = dozen.snapshot().network
    assert network.tables[0].shape == (4,)
    write_network(network, tmp_path / "graph.dot")
    assert network.to_networkx().nodes["y"]["table"] is None
    with pytest.raises(BandolerError, match='"y" is a regression on 12 parents'):
        write_network(network, tmp_path / "whole.bif")
    with pytest.raises(BandolerError, match="67,108,864 cells"):
        TableOf("y")(dozen)


def test_a_large_table_within_the_limit_is_made_on_demand():
    study = Study(wide(8), Settings(dialogue=False), required(8))
    network = study.run().network
    table = network.tables[8]
    assert (network.large, table.shape) == ({8}, (4,) * 9)
    assert table.sum(axis=-1) == pytest.approx(1)
    assert table[(3, 0) * 4][3] > 0.99
    assert TableOf("y")(study).probabilities == pytest.approx(table.reshape(-1, 4))


@pytest.mark.parametrize("settings", [{}, {"half_life": 100}, {"not_yet": 20}])
def test_a_project_reopens_as_it_was(settings, tmp_path):
    study = Study(wide(12, 1200), Settings(dialogue=False, chunk=300, **settings), required(12))
    before = study.run().network.regressions[12]
    study.save(tmp_path / "wide.bandoler")
    after = Study.open(tmp_path / "wide.bandoler").snapshot().network.regressions[12]
    assert after.coefficients == pytest.approx(before.coefficients)


def test_the_command_line_reports_it(tmp_path, capsys):
    from pyarrow.csv import write_csv

    from bandoler_gui.__main__ import main

    write_csv(wide(12), table := tmp_path / "wide.csv")
    outputs = ["-o", str(tmp_path / "report.html"), "-o", str(tmp_path / "wide.bandoler")]
    assert not main(["learn", str(table), "--json", *outputs])
    result = json.loads(capsys.readouterr().out)
    assert (result["families"]["y"], result["families"]["x0"]) == ("linear", "table")
    assert [each["sign"] for each in result["relations"]] == [1, -1] * 6


def test_the_network_json_needs_no_table(dozen, tmp_path):
    network = dozen.snapshot().network
    write_network(network, path := tmp_path / "wide.json")
    read = read_network(path)
    assert (read.dag, read.large) == (network.dag, {12})
    assert (read.regressions[12].coefficients == network.regressions[12].coefficients).all()


def test_an_expectation_moves_a_large_family():
    study = Study(wide(12), Settings(dialogue=False, chunk=600), required(12))
    highest = study.run().network.variable("y").states[3]
    study.state(f'expect y: "{highest}" 0.95 worth 5000')
    assert study.snapshot().query().marginals["y"][highest] > 0.7


def test_learners_are_compared_on_a_large_family(dozen):
    settings = dozen.snapshot().settings
    found = compare(dozen.table(), [Entrant("hc")], settings, dozen.knowledge, held_out=0.2)
    # Twelve even splits in four, and a child that its parents tell much about.
    assert 12 < found.outcomes[0].log_loss / np.log(4) < 12.8
