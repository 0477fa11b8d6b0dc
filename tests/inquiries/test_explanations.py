"""Tables, arcs, edits, comparisons and rows, against plain counting and scoring."""

import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from math import lgamma, log

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bandoler_gui import BandolerError, Settings, Study, write_network
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.knowledge.language.printer import brief
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.commands import Undo
from bandoler_gui.study.inquiries.arcs import ExplainArc
from bandoler_gui.study.inquiries.comparing import (
    CompareWithData,
    CompareWithFile,
    compare_moments,
    graph_at,
)
from bandoler_gui.study.inquiries.edits import NextEdits
from bandoler_gui.study.inquiries.effect import EffectOf
from bandoler_gui.study.inquiries.live import BeliefsOf, beliefs_of
from bandoler_gui.study.inquiries.rows import PageOfRows, excluding, picking
from bandoler_gui.study.inquiries.surprises import SurprisingRows
from bandoler_gui.study.inquiries.tables import TableOf
from bandoler_gui.study.inquiries.validation import CrossValidate
from bandoler_gui.study.report.writing import WriteReport
from tests.enumeration import marginals_of, whole_joint
from tests.oracles import plain_score, plain_table
from tests.worlds import network_of, random_network, random_statement, table_of


def score_of(study, arcs):
    table = study.table()
    names, sizes = table.schema.names, [len(v.states) for v in table.schema.variables]
    arities = [sum(child == name for _, child in arcs) for name in names]
    charge = sum(k * (1 + log(len(names))) - lgamma(k + 1) for k in arities)
    charge *= study.settings.score == "adaptive"
    return -charge + sum(
        plain_score(
            "qnml", table.block.codes, sizes, c, [names.index(a) for a, b in arcs if b == name]
        )
        for c, name in enumerate(names)
    )


def finished(rows, knowledge="", **settings):
    study = Study(rows, Settings(**settings), knowledge)
    study.run()
    return study


def test_a_table_has_the_rows_and_beta_intervals(clinic):
    network, codes = clinic.snapshot().network, clinic.table().block.codes
    for child, parents in network.dag.families:
        found = TableOf(network.names[child], level=0.9)(clinic)
        counts = plain_table(codes, network.sizes, child, parents).reshape(found.counts.shape)
        np.testing.assert_allclose(found.counts, counts)
        np.testing.assert_allclose(found.probabilities.ravel(), network.tables[child].ravel())
        own = counts + 10 / counts.size
        beta = stats.beta(own, own.sum(axis=1, keepdims=True) - own)
        np.testing.assert_allclose((found.low, found.high), beta.interval(0.9))
        assert found.condition(len(counts) - 1) == tuple(p.states[-1] for p in found.parents)


def test_the_next_edits_are_the_best_by_the_plain_score():
    table = table_of(random_network(6, 3, density=0.6), 300)
    (study := Study(table, Settings(score="qnml"), "forbid v0 -> v1")).run()
    arcs, expected = set(study.snapshot().network.arcs), {}
    base = score_of(study, arcs)
    for a, b in permutations(study.schema.names, 2):
        changed = (arcs - {(b, a)}) ^ {(a, b)}
        if (a, b) != ("v0", "v1") and nx.is_directed_acyclic_graph(nx.DiGraph(list(changed))):
            kind = "remove" if (a, b) in arcs else "reverse" if (b, a) in arcs else "add"
            expected[kind, *((b, a) if kind == "reverse" else (a, b))] = (
                score_of(study, changed) - base
            )
    found = NextEdits(8)(study)
    assert [e.gain for e in found] == pytest.approx(
        [expected[e.kind, e.parent, e.child] for e in found]
    )
    assert [round(e.gain, 6) for e in found] == sorted(
        (round(e.gain, 6) for e in found), reverse=True
    )
    listed = {frozenset((e.parent, e.child)) for e in found}
    better = [key for key, gain in expected.items() if found[-1].gain + 1e-6 < gain < -1e-6]
    assert {frozenset(key[1:]) for key in better} <= listed
    assert all("v2" in (e.parent, e.child) for e in NextEdits(around="v2")(study))


@pytest.mark.parametrize("seed", range(4))
def test_each_edit_can_be_applied_or_blocked_and_every_pair_explained(seed):
    random, network = np.random.default_rng(seed), random_network(6, seed, density=0.6)
    study = finished(table_of(network, 400), chunk="all", dialogue=False)
    while len(study.knowledge) < 4:
        with suppress(BandolerError):
            study.state([random_statement(network.names, random)])
    shown = study.snapshot().network
    for pair in permutations(shown.names, 2):
        account = ExplainArc(*pair)(study)
        assert (account.arc is not None) == (pair in shown.arcs)
        assert bool(account.statements) == (account.reason in ("required", "forbidden"))
    for edit in NextEdits(4)(study):
        arc, turned = (edit.parent, edit.child), (edit.child, edit.parent)
        study.state([edit.apply])
        now = study.snapshot().network.arcs
        assert (arc in now, turned in now) == (edit.kind == "add", edit.kind == "reverse")
        study.apply(Undo())
        study.state([edit.block])
        assert edit.title not in [other.title for other in NextEdits(100)(study)]
        study.apply(Undo())


def test_why_an_arc_is_there(clinic):
    snapshot = clinic.snapshot()
    arcs, account = set(snapshot.network.arcs), ExplainArc("Bronchitis", "Cough")(clinic)
    without = score_of(clinic, arcs - {("Bronchitis", "Cough")})
    assert account.worth == pytest.approx(score_of(clinic, arcs) - without)
    assert account.reason == "data"
    linked = [
        moment.rows
        for place, moment in enumerate(snapshot.history)
        if {"Bronchitis", "Cough"} in map(set, graph_at(snapshot, place).arcs)
    ]
    assert account.first_seen == linked[0] <= account.since
    required = ExplainArc("Smoking", "Bronchitis")(clinic)
    assert "because you said “require Smoking -> Bronchitis”" in required.sentence


def test_why_an_arc_is_not_there(clinic):
    arcs = set(clinic.snapshot().network.arcs)
    banned = ExplainArc("Weight", "Age")(clinic)
    assert (banned.reason, banned.statements) == ("forbidden", clinic.knowledge[:1])
    cycle = ExplainArc("ECG", "Blood_pressure")(clinic)
    assert cycle.path == ("Blood_pressure", "Heart_disease", "ECG")
    assert "Blood_pressure → Heart_disease → ECG → Blood_pressure" in cycle.sentence
    assert ExplainArc("Cough", "Bronchitis")(clinic).reason == "reversed"
    weak = ExplainArc("Age", "ECG")(clinic)
    gain = score_of(clinic, arcs | {("Age", "ECG")}) - score_of(clinic, arcs)
    assert (weak.reason, weak.worth) == ("data", pytest.approx(gain))
    assert "Heart_disease" in weak.path


def test_comparisons(clinic_file, truth, tmp_path):
    study = finished(clinic_file, "forbid Heart_disease -- ECG\nignore Cough")
    snapshot = study.snapshot()
    against_data = CompareWithData()(study)
    assert {"Heart_disease", "ECG"} in map(set, against_data.missing)
    write_network(truth, tmp_path / "truth.xdsl")
    against_truth = CompareWithFile(tmp_path / "truth.xdsl")(study)
    assert ("Heart_disease", "ECG") in against_truth.missing
    assert against_truth.only_there == ("Cough",)
    study.save(tmp_path / "same.bandoler")
    assert CompareWithFile(tmp_path / "same.bandoler")(study).distance == 0
    early = Study(clinic_file, knowledge=study.knowledge)
    early.step()
    then = early.snapshot().network.arcs
    since = compare_moments(snapshot, 0)
    assert set(since.missing) == {a for a in then if set(a) not in map(set, snapshot.network.arcs)}
    assert len(since.shared) + len(since.reversed) + len(since.missing) == len(then)
    assert compare_moments(snapshot, len(snapshot.history) - 1).distance == 0
    with pytest.raises(BandolerError, match="no moment 999"):
        compare_moments(snapshot, 999)


def test_a_page_shows_rows_as_the_file_has_them(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"dose": random.normal(size=200).round(3), "sex": ["f", "m"] * 100})
    frame.loc[11, "dose"] = None
    frame.to_csv(tmp_path / "doses.csv", index=False)
    study = Study(tmp_path / "doses.csv", Settings(chunk=5))
    assert {row.standing for row in PageOfRows()(study).rows} == {"to come"}
    study.state([picking([14, 12, 13]), excluding([11, 15])])
    assert list(map(brief, study.knowledge)) == ["prefer rows 12-14", "exclude rows 11, 15"]
    study.step()
    page = PageOfRows(10, 5)(study)
    assert (page.columns, page.total) == (("dose", "sex"), 200)
    assert [row.number for row in page.rows] == [11, 12, 13, 14, 15]
    assert [row.cells for row in page.rows[:2]] == [(str(frame.dose[10]), "f"), ("", "m")]
    assert [row.standing for row in page.rows] == ["excluded", *["learned"] * 3, "excluded"]
    assert (page.rows[1].picked, page.rows[0].statements) == (True, ("exclude rows 11, 15",))
    assert PageOfRows(500)(study).rows == ()


def test_the_most_surprising_row_is_the_planted_one():
    chain = network_of([2] * 5, [(0, 1), (1, 2), (2, 3), (3, 4)])
    sticky = np.array([[0.995, 0.005], [0.005, 0.995]])
    codes = sample(replace(chain, tables=(np.full(2, 0.5), *[sticky] * 4)), 2000)
    codes[:, 700] = [0, 0, 1, 0, 0]
    study = finished(Table.from_codes(chain.variables, codes), "order v0 < v1 < v2 < v3 < v4")
    found, joint = SurprisingRows(5)(study), whole_joint(study.snapshot().network)
    nats = -np.log(joint[tuple(codes)])
    assert [each.nats for each in found.rows] == pytest.approx(np.sort(nats)[::-1][:5])
    assert found.usual_nats == pytest.approx(nats.mean())
    first = found.rows[0]
    assert (first.row.number, first.variable, first.state, first.expected) == (
        701,
        "v2",
        "s1",
        "s0",
    )
    assert first.probability == pytest.approx(
        marginals_of(joint, {0: 0, 1: 0, 3: 0, 4: 0})[0][2][1]
    )
    study.state([excluding([701])])
    assert 701 not in [each.row.number for each in SurprisingRows(5)(study).rows]


def test_live_evidence_outlasts_its_variable(clinic):
    beliefs = beliefs_of(clinic.snapshot(), {"Cough": "yes", "Gone": "yes"})
    assert beliefs == BeliefsOf({"Cough": "yes"})(clinic)
    assert beliefs.marginals["Cough"] == {"no": 0, "yes": 1}


@pytest.mark.parametrize("settings", [{}, {"half_life": 200}], ids=["plain", "forgetting"])
def test_asking_changes_nothing_that_is_learned_later(clinic_file, tmp_path, settings):
    frame = pd.read_csv(clinic_file)[:2000].iloc[:, [0, 1, 6, 7, 8, 9]]
    frame = frame.mask(np.random.default_rng(0).random(frame.shape) < 0.05)
    said = "believe 0.9 Age -> Cough\nprefer rows 1-50 weight 2\nexclude rows 60-70"
    asked, alone = (Study(frame, Settings(chunk=700, **settings), said) for _ in range(2))
    at_any_time = [
        TableOf("Cough"),
        ExplainArc("Age", "Cough"),
        NextEdits(),
        PageOfRows(),
        SurprisingRows(),
        WriteReport(tmp_path / "report.html"),
    ]
    needing_rows = [
        CompareWithData(),
        CrossValidate("Cough", 2),
        EffectOf("Bronchitis", "Cough", resamples=20),
    ]
    while not asked.finished:
        for inquiry in at_any_time + needing_rows if asked.rows else at_any_time:
            pickle.dumps(pickle.loads(pickle.dumps(inquiry))(asked))
        asked.step()
        alone.step()
        ours, theirs = asked.snapshot(), alone.snapshot()
        assert (ours.arcs, ours.score, ours.history) == (theirs.arcs, theirs.score, theirs.history)


def test_the_window_can_import_them_without_the_compiler():
    code = (
        "import importlib, pkgutil, sys, bandoler_gui.study.inquiries as all\n"
        "for found in pkgutil.iter_modules(all.__path__):\n"
        "    if found.name not in ('score_deltas', 'bootstrap'):\n"
        "        importlib.import_module(f'{all.__name__}.{found.name}')\n"
        "print(*{'numba', 'pyarrow', 'scipy', 'PySide6'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
