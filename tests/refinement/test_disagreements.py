"""Where rows disagree with a model, and the answers, through a study."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from bandoler_gui import BandolerError, Network, Settings, Study, refine
from bandoler_gui.dialogue.refinement.validation import CrossValidation
from bandoler_gui.graphs.dag import Dag
from bandoler_gui.network.edits import RenameVariable, SetNoisyMax, edited
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.variable import Variable
from bandoler_gui.study.commands import Undo
from bandoler_gui.study.inquiries.refinement import WhatChanged
from tests.refinement.models import cases_of, clinic, random_network, table_of, with_table

WITHOUT_SEASON = clinic(Cough=(("Disease",), [[0.75, 0.25], [0.25, 0.75]]))
THREE_CHANGED = clinic(
    Smoking=((), [0.45, 0.55]),
    Test=(("Disease",), [[0.5, 0.5], [0.1, 0.9]]),
    Absent=(("Fever",), [[0.6, 0.4], [0.15, 0.85]]),
)


def listed(study):
    return [(prompt.disagreement.kind, *prompt.variables) for prompt in study.disagreements]


def table_in(study, name):
    network = study.snapshot().network
    return network.tables[network.index(name)]


@pytest.mark.parametrize("unobserved", [{}, {"gaps": 0.3}, {"latent": ["v0", "v1"]}])
def test_a_model_agrees_with_its_own_rows(unobserved):
    models = [random_network(seed, states=(2, 3)) for seed in range(12)]
    studies = [refine(m, table_of(m, 300, seed, **unobserved)) for seed, m in enumerate(models)]
    assert sum(len(study.disagreements) for study in studies) <= 1


@pytest.mark.parametrize("gaps", [0, 0.15])
def test_changed_tables_are_listed_worst_first_and_nothing_else_is(gaps):
    study = refine(clinic(), table_of(THREE_CHANGED, 900, 1, gaps=gaps))
    assert listed(study) == [("table", "Test"), ("table", "Absent"), ("table", "Smoking")]


def test_the_figures_are_the_models_and_the_rows_own():
    table = table_of(THREE_CHANGED, 900, 1)
    figure = refine(clinic(), table).disagreements[0].disagreement.figures[0]
    disease, test = (table.block.codes[table.schema.names.index(n)] for n in ("Disease", "Test"))
    healthy = test[disease == 0]
    assert (figure.variable, figure.state, figure.given) == ("Test", "yes", (("Disease", "no"),))
    assert (figure.model, figure.observed) == pytest.approx((0.1, healthy.mean()))
    interval = binomtest(int(healthy.sum()), len(healthy)).proportion_ci(method="wilson")
    assert (figure.low, figure.high, figure.rows) == pytest.approx((*interval, len(healthy)), 1e-4)


@pytest.mark.parametrize("kind", ["accept", "refuse", "later"])
@pytest.mark.parametrize("gaps", [0, 0.15])
def test_an_answer_is_one_step_and_hides_no_other(kind, gaps):
    study = refine(clinic(), table_of(THREE_CHANGED, 900, 1, gaps=gaps), worth=2000)
    before, table = listed(study), table_in(study, "Test")
    study.answer(study.disagreements[0], kind)
    assert listed(study) == before[1:]
    expected = {"accept": (0.5, 0.06), "refuse": (0.1, 1e-12), "later": (table[0, 1], 1e-12)}[kind]
    assert table_in(study, "Test")[0, 1] == pytest.approx(expected[0], abs=expected[1])
    study.apply(Undo())
    assert listed(study) == before
    assert table_in(study, "Test") == pytest.approx(table)


def test_a_missing_link_is_listed_once_and_accepting_it_learns_its_table():
    # The model's own lines for Cough are off too, since they are those of one season.
    model = with_table(WITHOUT_SEASON, "Cough", [[0.9, 0.1], [0.4, 0.6]])
    study = refine(model, table_of(clinic(), 2000, 1))
    assert listed(study) == [("missing link", "Cough", "Season")]
    assert set(study.snapshot().network.arcs) == set(model.arcs)
    study.answer(study.disagreements[0], "accept")
    assert listed(study) == []
    assert table_in(study, "Cough") == pytest.approx(clinic().tables[4], abs=0.06)
    study.apply(Undo())
    study.answer(study.disagreements[0], "refuse")
    assert listed(study) == [("table", "Cough")]


def test_a_link_is_proposed_in_a_direction_that_makes_no_cycle():
    world = clinic(
        Absent=(("Fever", "Smoking"), [[[0.9, 0.1], [0.5, 0.5]], [[0.5, 0.5], [0.1, 0.9]]])
    )
    study = refine(clinic(), table_of(world, 900, 1))
    assert listed(study) == [("missing link", "Absent", "Smoking")]


def test_statements_turn_a_proposed_link_or_rule_it_out():
    model, rows = clinic(Disease=((), [0.71, 0.29])), table_of(clinic(), 900, 1)
    for cause, effect in (("Smoking", "Disease"), ("Disease", "Smoking")):
        study = refine(model, rows, knowledge=f"forbid {effect} -> {cause}")
        assert listed(study) == [("missing link", effect, cause)]
    assert listed(refine(model, rows, knowledge="forbid Smoking -- Disease")) == []


def test_an_arc_that_does_nothing_is_listed_unless_it_is_weak_in_the_model_too():
    rows = table_of(WITHOUT_SEASON, 900, 1)
    study = refine(clinic(), rows)
    assert listed(study) == [("idle arc", "Cough", "Season")]
    study.answer(study.disagreements[0], "accept")
    assert (listed(study), set(study.snapshot().model.arcs)) == ([], set(WITHOUT_SEASON.arcs))
    weak = [[[0.77, 0.23], [0.73, 0.27]], [[0.27, 0.73], [0.23, 0.77]]]
    assert listed(refine(with_table(clinic(), "Cough", weak), rows)) == []


def test_an_arc_that_is_only_weaker_than_the_model_says_is_not_idle():
    world = with_table(clinic(), "Test", [[0.6, 0.4], [0.4, 0.6]])
    assert listed(refine(clinic(), table_of(world, 900, 1))) == [("table", "Test")]


def test_one_impossible_row_is_a_disagreement_that_names_it():
    model = with_table(clinic(), "Test", [[1, 0], [0.1, 0.9]])
    table = table_of(model, 500, 1)
    table.block.codes[[model.index("Disease"), model.index("Test")], 41] = 0, 1
    study = refine(model, table)
    assert listed(study) == [("impossible rows", "Test")]
    assert "rules out row 42." in study.disagreements[0].message
    assert WhatChanged()(study).held_out.impossible_for_old == 1


def test_a_wrong_table_below_a_latent_variable_is_no_missing_link():
    world = with_table(clinic(), "Test", [[0.6, 0.4], [0.5, 0.5]])
    study = refine(clinic(), table_of(world, 3000, 1, latent=["Disease"]))
    assert listed(study) == [("table", "Test")]
    assert "Disease is not measured" in study.disagreements[0].message


def test_rows_set_by_intervention_do_not_count_against_the_table():
    def with_trial(network):
        trial = Variable("Trial", ("none", "Fever"))
        return replace(network, variables=(*network.variables[:-1], trial))

    fever = (("Disease", "Trial"), [[[0.9, 0.1], [0.1, 0.9]], [[0.3, 0.7], [0.1, 0.9]]])
    model, world = (with_trial(clinic(Trial=((), [0.5, 0.5]), **f)) for f in ({}, {"Fever": fever}))
    rows = table_of(world, 900, 1)
    assert listed(refine(model, rows)) == [("missing link", "Fever", "Trial")]
    assert listed(refine(model, rows, knowledge="intervention Trial")) == []


def test_disagreements_and_answers_are_saved(tmp_path):
    study = refine(WITHOUT_SEASON, table_of(THREE_CHANGED, 900, 1))
    study.answer(study.disagreements[0], "refuse")
    study.save(tmp_path / "clinic.bandoler")
    with Study.open(tmp_path / "clinic.bandoler") as opened:
        assert len(opened.disagreements) == 3
        assert opened.disagreements == study.disagreements


def test_a_noisy_or_stays_one_until_the_rows_dispute_it():
    causes = {"Disease": [[1.0, 0.0], [0.4, 0.6]], "Season": [[1.0, 0.0], [0.7, 0.3]]}
    noisy = NoisyMax(
        np.array([0.9, 0.1]), {name: np.array(p) for name, p in causes.items()}, (0, 1)
    )
    model = edited(clinic(), SetNoisyMax("Cough", noisy))
    assert "Cough" in refine(model, table_of(model, 900, 1)).snapshot().network.noisy
    assert not refine(model, table_of(WITHOUT_SEASON, 900, 1)).snapshot().network.noisy


def test_the_summary_says_what_changed_and_its_losses_are_those_of_new_rows():
    study = refine(WITHOUT_SEASON, table := table_of(THREE_CHANGED, 3000, 1), accept=True)
    study.apply(RenameVariable("Season", "Winter"))
    summary = WhatChanged()(study)
    assert (summary.added, summary.removed) == ((("Winter", "Cough"),), ())
    assert {each.variable for each in summary.tables} == {"Test", "Absent", "Smoking", "Cough"}

    def loss(network):
        codes, families = table.block.codes, network.dag.families
        return -sum(np.log(network.tables[v][tuple(codes[[*p, v]])]).mean() for v, p in families)

    assert summary.held_out.old == pytest.approx(loss(WITHOUT_SEASON))
    assert summary.held_out.refined == pytest.approx(loss(THREE_CHANGED), abs=0.006)
    assert summary.held_out.refined > loss(study.snapshot().network)
    assert "the refined model predicts better" in summary.message


def test_overfitting_shows_in_the_summary():
    model = random_network(1, states=(3,))
    summary = WhatChanged()(refine(model, table_of(model, 150, 1), worth=1))
    assert summary.held_out.high < 0
    assert "the old model predicts better" in summary.message


def test_a_summary_needs_a_model_and_rows():
    with pytest.raises(BandolerError, match="needs rows"):
        WhatChanged()(Study.from_model(clinic()))
    with pytest.raises(BandolerError, match="refines no model"):
        WhatChanged()(Study(table_of(clinic(), 50, 1)))
    assert WhatChanged()(refine(clinic(), table_of(clinic(), 5, 1))).held_out is None


@pytest.mark.parametrize("seed", range(10))
def test_every_disagreement_has_figures_however_little_is_observed(seed):
    world = random_network(seed, states=(2, 3))
    sharp = tuple(t**4 / (t**4).sum(axis=-1, keepdims=True) for t in world.tables)
    sparse = random_network(seed, parents=1, states=(2, 3))
    rows = table_of(replace(world, tables=sharp), 150, seed, gaps=seed / 14, latent=["v3"])
    study = refine(sparse, rows)
    assert study.disagreements
    for prompt in study.disagreements:
        assert prompt.disagreement.figures
        for figure in prompt.disagreement.figures:
            assert figure.rows > 0
            assert 0 <= figure.low <= figure.observed <= figure.high <= 1


def test_the_size_of_the_chunks_changes_nothing():
    rows = table_of(THREE_CHANGED, 400, 1, gaps=0.1, latent=["Fever"])
    first, second = (refine(clinic(), rows, settings=Settings(chunk=n)) for n in (70, "all"))
    assert [p.message for p in first.disagreements] == [p.message for p in second.disagreements]
    assert table_in(first, "Test") == pytest.approx(table_in(second, "Test"))


def test_impossible_rows_are_not_hidden_by_a_link_nor_rewarded_by_the_summary():
    model = with_table(WITHOUT_SEASON, "Cough", [[0.75, 0.25], [0, 1]])
    study = refine(model, table_of(clinic(), 900, 1))
    assert sorted(listed(study)) == [
        ("impossible rows", "Cough"),
        ("missing link", "Cough", "Season"),
    ]
    assert WhatChanged()(study).held_out.low > 0
    study.answer(next(p for p in study.disagreements if p.disagreement.arc), "accept")
    assert listed(study) == [("impossible rows", "Cough")]


@pytest.mark.parametrize("direct", [0.0, 0.6])
def test_what_coarse_bins_leave_of_a_path_is_no_missing_link(direct):
    first, middle, last = np.random.default_rng(1).normal(size=(3, 2000))
    middle += first
    last += middle + direct * first
    frame = pd.DataFrame({"A": first, "B": middle, "C": last})
    a, b, c = (frame.to_numpy() >= 0).T
    tables = [pd.crosstab(*pair, normalize="index").to_numpy() for pair in ((a, b), (b, c))]
    variables = tuple(Variable(name, ("<0", ">=0")) for name in "ABC")
    model = Network(variables, Dag(((), (0,), (1,))), (np.full(2, 0.5), *tables))
    assert listed(refine(model, frame)) == [("missing link", "C", "A")] * (direct > 0)
    # With only the bins to go by, the link shows, and the message says what it may be.
    binned = refine(model, (frame >= 0).map({False: "<0", True: ">=0"}.get))
    assert "coarse bins of B" in binned.disagreements[0].message


def test_an_idle_arc_comes_before_what_else_is_amiss_with_its_table():
    study = refine(
        clinic(), table_of(clinic(Cough=(("Disease",), [[0.9, 0.1], [0.4, 0.6]])), 1500, 1)
    )
    assert listed(study) == [("idle arc", "Cough", "Season"), ("table", "Cough")]
    study.answer(study.disagreements[0], "accept")
    assert listed(study) == [("table", "Cough")]
    assert WhatChanged()(study).notes == ()


@pytest.mark.parametrize("models", [(clinic(), WITHOUT_SEASON), (WITHOUT_SEASON, clinic())])
def test_a_fold_drops_an_accepted_change_that_its_own_rows_do_not_call_for(models):
    (old, new), arcs = models, [("Season", "Cough")]
    cases = cases_of(old, 600, 1)
    kept, dropped = (CrossValidation(old, new, {None: 1e9}, a, lambda: None) for a in ([], arcs))
    before, after = (each.nats.mean() for each in kept.losses(cases))
    assert after > before + 0.02
    assert dropped.losses(cases)[1].nats.mean() == pytest.approx(before)
