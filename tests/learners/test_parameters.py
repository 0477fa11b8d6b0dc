"""Learners and their parameters, from Python and on the command line, and what they say."""

import json

import pytest
from typer.testing import CliRunner

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.cli.app import app
from bandoler_gui.cli.parameters import entrants_of
from bandoler_gui.learners.base.learner import LearnerLimitError
from bandoler_gui.study.commands import SetLearner
from bandoler_gui.study.comparison_types import Entrant
from tests.learners.files import write_csv
from tests.worlds import random_network, table_of

TABLE = table_of(random_network(6, 1, density=0.8), 600)


@pytest.fixture
def run(tmp_path):
    path = write_csv(tmp_path / "rows.csv", TABLE, range(6))

    def run(command, *options):
        return (
            CliRunner().invoke(app, [command, str(path), *options], catch_exceptions=False).stdout
        )

    return run


@pytest.mark.parametrize(
    ("learner", "parameters", "message"),
    [
        ("k2", {"u": 1.5}, "whole number from 0 to 16"),
        ("k2", {"u": float("nan")}, "whole number"),
        ("k2", {"u": "2"}, "whole number"),
        ("hc", {"u": 2}, "It has none"),
        ("incremental-b", {"ntoco": 1}, "nTOCO"),
        ("buntine", {"F": 0.5}, "G ≤ F ≤ E"),
    ],
)
def test_a_bad_parameter_is_named(learner, parameters, message):
    with pytest.raises(BandolerError, match=message):
        Settings(learner, parameters=parameters)


def test_a_parameter_goes_to_the_learners_that_have_it_or_to_the_one_named():
    assert entrants_of(["fg-frontier,hc", "incremental-b"], ["incremental-b.k=3", "k=50"]) == [
        Entrant("fg-frontier", {"k": 50}),
        Entrant("hc"),
        Entrant("incremental-b", {"k": 3}),
    ]
    for bad in ("u=1", "k2.u=1", "k", "k=many"):
        with pytest.raises(BandolerError):
            entrants_of(["fg-frontier"], [bad])


@pytest.mark.parametrize("learner", ["k2", "kutato", "buntine"])
def test_a_learner_that_needs_an_order_says_whose_it_takes(learner):
    def said(knowledge):
        snapshot = Study(TABLE, Settings(learner, chunk="all"), knowledge).run()
        (note,) = (note for note in snapshot.notes if "needs an order" in note)
        return note, snapshot.network.arcs

    assert said("order v0 < v1 < v2 < v3 < v4 < v5")[0].endswith("takes yours.")
    assert "one from the data" in said("")[0]
    note, arcs = said("order v4 < v0")
    assert "yours, completed from the data" in note
    assert all(note.index(a) < note.index(b) for a, b in (("v4", "v0"), *arcs))


def test_an_unused_statement_about_two_operators_is_noted_once():
    notes = Study(TABLE, Settings("hc", chunk="all"), "search without move, kick").run().notes
    assert notes.count("The learner hc has no use for “search without move, kick”.") == 1


def test_a_switch_that_cannot_honour_the_statements_changes_nothing():
    study = Study(TABLE, Settings("hc"), "require v0, v1 -> v2 from 400\nforbid v3 -> v4")
    study.step()
    with pytest.raises(LearnerLimitError, match="from row 400") as refusal:
        study.apply(SetLearner("chow-liu"))
    assert "forbid" not in str(refusal.value)
    assert {("v0", "v2"), ("v1", "v2")} <= set(study.run().network.arcs)
    assert study.settings.learner == "hc"


def test_learn_takes_parameters_and_prints_the_alternatives(run):
    arcs = json.loads(run("learn", "--learner", "k2", "--set", "u=1", "--json"))["arcs"]
    assert len({child for _, child in arcs}) == len(arcs) > 0
    found = json.loads(run("learn", "--learner", "buntine", "--not-yet", "--json"))
    assert sorted(found["alternatives"][0]["arcs"]) == sorted(found["arcs"])
    assert all(0 < posterior <= 1 for *_, posterior in found["arc_posteriors"])


def test_compare_prints_figures_arcs_and_refusals(run, tmp_path):
    options = ("--learner", "lattice,chow-liu,k2", "--set", "u=0")
    found = json.loads(run("compare", *options, "--json"))["outcomes"]
    assert [len(outcome["arcs"]) for outcome in found[1:]] == [5, 0]
    assert found[2]["missing"] == found[0]["arcs"]
    text = run("compare", *options)
    assert all(f"{outcome['log_loss']:.4f}" in text for outcome in found)
    assert "k2, against lattice:\n  missing: " in text
    (tmp_path / "said.txt").write_text("require v0 -> v1")
    refused = json.loads(run("compare", *options, "-k", str(tmp_path / "said.txt"), "--json"))
    assert [refusal["entrant"]["learner"] for refusal in refused["refusals"]] == ["k2"]
