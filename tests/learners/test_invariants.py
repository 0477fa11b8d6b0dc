"""One suite of invariants for every learner. None is exempt from any."""

import os
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.knowledge.checks.consistency import check_knowledge
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.learners.base.learner import LearnerLimitError
from bandoler_gui.learners.catalogue import LEARNERS
from bandoler_gui.scores.catalogue import SCORES
from bandoler_gui.study.commands import Edit, Redo, SetLearner, Undo
from bandoler_gui.support import workers
from bandoler_gui.support.errors import BandolerError
from tests.learners.judging import judge
from tests.obedience import follows_forms, obeys
from tests.oracles import all_dags
from tests.worlds import (
    mixed_frame,
    network_of,
    random_form,
    random_network,
    random_statement,
    sizes_of,
    table_of,
)

every_learner = pytest.mark.parametrize("learner", LEARNERS)
# For a longer hunt, ask for more seeds: BANDOLER_SEEDS=50.
SEEDS = int(os.environ.get("BANDOLER_SEEDS", "1"))
# Values that suit small tables, and keep the tests quick.
PARAMETERS = {
    "k2": {"u": 2},
    "lam-bacchus": {"expansions": 2},
    "refine": {"expansions": 2},
    "fg-frontier": {"k": 50, "beam": 2},
}
FOUR_NODE_DAGS = list(all_dags(4))
NETWORK = random_network(6, 1, density=0.8)
TABLE = table_of(NETWORK, 600)
MIXED = mixed_frame(300)
KINDS = dict(zip(MIXED.column_names, ["number"] * 3 + ["scale", "states", "states"], strict=True))
SOFT = parse_knowledge("""
    believe 0.9 weight -> ill fading 60
    structure guess pain -> dose, dose -> age
    exclude rows where age < 40
    prefer rows where ward = east weight 2
    expect ill: yes 0.9 given dose = 5 worth 20 rows
    prior worth 30 rows: ward (east, north, west) = 0.2 0.3 0.5
    penalty 0.5
    require ward -> weight from 100 until 200
""")


def settings_for(learner, score="qnml", chunk=200, **others):
    others = {"parameters": PARAMETERS.get(learner, {}), "dialogue": False} | others
    return Settings(learner, score, chunk, **others)


def assert_usable_and_obedient(study, names):
    snapshot = study.snapshot()
    assert obeys(snapshot.network.arcs, study.knowledge, names)
    for arcs, _ in snapshot.alternatives.networks if snapshot.alternatives else ():
        assert obeys(arcs, study.knowledge, names)
    for table in snapshot.network.tables:
        assert table.min() > 0
        np.testing.assert_allclose(table.sum(axis=-1), 1)


def outcome(study):
    snapshot = study.snapshot()
    found = (snapshot.history, snapshot.marks, snapshot.notes, snapshot.alternatives)
    return set(snapshot.network.arcs), snapshot.score, *found


@pytest.mark.parametrize(
    ("learner", "seed"),
    [
        (learner, 100 * place + seed)
        for place, learner in enumerate(LEARNERS)
        for seed in range(SEEDS * (6 if learner in ("lattice", "hc") else 1))
    ],
)
def test_every_snapshot_obeys_statements_that_come_and_go(learner, seed):
    network, random = random_network(8, seed), np.random.default_rng(seed)
    study = Study(
        table_of(network, 720), settings_for(learner, chunk=36, seed=seed, dialogue=seed % 100 == 1)
    )
    most = 0
    while not study.finished:
        before = study.knowledge
        if before and random.random() < 0.25:
            edit = Edit(remove=(before[random.integers(len(before))],))
        else:
            edit = Edit(add=(random_statement(network.names, random),))
        try:
            study.apply(edit)
        except BandolerError as error:
            assert study.knowledge == before
            if isinstance(error, LearnerLimitError):
                assert LEARNERS[learner].most_parents is not None
            elif "said that already" not in str(error):
                with pytest.raises(BandolerError):
                    check_knowledge((*before, *edit.add), study.schema)
        assert_usable_and_obedient(study, network.names)
        study.step()
        assert_usable_and_obedient(study, network.names)
        most = max(most, len(study.knowledge))
    assert most >= 2


def forms_of(study):
    names, forms = study._loop.statistics.numbered.names, study._loop.structure.forms
    return {names[child]: shown.form for child, shown in forms.items()}


def random_command(study, random, learner):
    names, other = list(KINDS), "b" if study.settings.learner == learner else learner
    choices = {
        Edit(add=(random_statement(names, random),)): 5,
        Edit(add=(random_form(names, random),)): 5,
        Edit(add=(SOFT[random.integers(len(SOFT))],)): 5,
        Undo(): 2,
        Redo(): 1,
    }
    weights = np.array([*choices.values(), 1 if other == "b" else 9])
    return [*choices, SetLearner(other)][random.choice(len(weights), p=weights / weights.sum())]


@pytest.mark.parametrize("seed", range(2 * SEEDS))
@pytest.mark.parametrize("learner", ["lattice", "hc"])
def test_the_default_score_obeys_on_mixed_columns_and_goes_on_alike_when_reopened(
    learner, seed, tmp_path
):
    random, path = np.random.default_rng([seed, len(learner)]), tmp_path / "study.bandoler"
    study, shown = Study(MIXED, settings_for(learner, "adaptive", chunk=25, seed=seed)), set()
    while not study.finished:
        study.save(path)
        command, reopened = random_command(study, random, learner), Study.open(path)
        for each in (study, reopened):
            with suppress(BandolerError):
                each.apply(command)
            each.step()
        (arcs, score, *_), forms = outcome(study), forms_of(study)
        assert (arcs, pytest.approx(score)) == outcome(reopened)[:2]
        assert forms == forms_of(reopened)
        holding = [statement for statement in study.knowledge if statement.holds_at(study.rows)]
        assert obeys(arcs, holding, list(KINDS))
        if study.settings.learner == learner:
            assert follows_forms(forms, arcs, holding, KINDS)
        else:
            assert set(forms.values()) == {"table"}
        shown.update(forms.values())
    assert len(shown) > 1


@pytest.mark.parametrize("learner", ["lattice", "hc"])
def test_the_default_score_repeats_exactly_whatever_the_column_order(learner):
    runs = []
    for frame in (MIXED, MIXED.select(MIXED.column_names[::-1])):
        study = Study(frame, settings_for(learner, "adaptive", chunk=100), SOFT)
        study.run()
        runs.append((*outcome(study)[:2], forms_of(study)))
    assert runs[0] == runs[1]


@pytest.mark.parametrize("seed", range(12))
def test_a_learner_refuses_just_what_no_network_within_its_limit_obeys(seed):
    network, random = random_network(4, seed), np.random.default_rng(seed)
    learner, most = (("chow-liu", 1), ("k2", 2))[seed % 2]
    study = Study(table_of(network, 50), settings_for(learner))
    within = [
        [(f"v{a}", f"v{b}") for a, b in arcs]
        for arcs in FOUR_NODE_DAGS
        if max(Counter(child for _, child in arcs).values(), default=0) <= most
    ]
    for _ in range(6):
        a, b = random.permutation(network.names)[:2]
        text = f"require {a} {random.choice(['->', '--', '~>'])} {b}"
        obedient = [arcs for arcs in within if obeys(arcs, parse_knowledge(text), network.names)]
        try:
            study.state(text)
            refusal = None
        except BandolerError as error:
            refusal = error
        if refusal is None:
            within = obedient
            assert obedient
        elif isinstance(refusal, LearnerLimitError):
            assert not obedient
            assert text in str(refusal)


@every_learner
def test_forbidding_each_arc_that_it_found_removes_them_all(learner):
    study = Study(TABLE, settings_for(learner))
    found = study.run().network.arcs
    study.state("\n".join(f"forbid {a} -> {b}" for a, b in found))
    assert found
    assert set(found).isdisjoint(study.snapshot().network.arcs)


@every_learner
def test_a_required_arc_appears_between_independent_columns(learner):
    table = table_of(network_of([2, 3, 2, 2], []), 500)
    study = Study(table, settings_for(learner), "require v1 -> v0\nrequire v2 -- v3")
    arcs = set(study.run().network.arcs)
    assert ("v1", "v0") in arcs
    assert arcs & {("v2", "v3"), ("v3", "v2")}
    # Only a learner that must connect the variables adds to them, and then one link.
    assert len(arcs) == 2 + (learner in ("chow-liu", "lam-bacchus"))


@every_learner
def test_the_data_filter_is_as_good_as_another_table(learner):
    def arcs(table, knowledge):
        study = Study(table, settings_for(learner, chunk="all", in_order=True), knowledge)
        return study.run().network.arcs

    codes = TABLE.block.codes
    filtered = Table.from_codes(NETWORK.variables, codes[:, codes[0] != 0])
    assert arcs(TABLE, "exclude rows where v0 = s0") == arcs(filtered, "") != arcs(TABLE, "")


@every_learner
def test_each_term_of_the_score_bias_reaches_it(learner):
    def links(table, knowledge):
        parameters = PARAMETERS.get(learner, {}) | ({"connected": 0} if "lam" in learner else {})
        study = Study(table, settings_for(learner, parameters=parameters), knowledge)
        return {"".join(sorted(arc)) for arc in study.run().network.arcs}

    noise = table_of(network_of([2] * 5, [], seed=3), 400)
    assert "v0v1" not in links(noise, "")
    assert "v0v1" in links(noise, "believe 0.9999999 v0 -- v1")
    expecting = "expect v1: s0 {} given v0 = {} worth 2000 rows\n"
    assert "v0v1" in links(noise, expecting.format(0.99, "s0") + expecting.format(0.01, "s1"))
    assert len(links(TABLE, "penalty 50")) < len(links(TABLE, ""))


@every_learner
def test_it_says_which_statements_about_the_search_it_has_no_use_for(learner):
    fields = {
        "search without add": "add",
        "search without kick": "kick",
        "search step arcs 2": "arc_step",
        "search beam 2": "beam",
        "search effort 2": "effort",
        "structure guess v0 -> v1": "guess",
    }
    snapshot = Study(TABLE, settings_for(learner, chunk="all"), "\n".join(fields)).run()
    for text, field in fields.items():
        is_refused = f"The learner {learner} has no use for “{text}”." in snapshot.notes
        assert is_refused != (field in LEARNERS[learner].uses)
    if "add" in LEARNERS[learner].uses:
        assert len(snapshot.network.arcs) <= 1


@every_learner
def test_the_reported_score_is_the_networks(learner):
    for score in SCORES:
        snapshot = Study(TABLE, settings_for(learner, score, chunk=300)).run()
        assert snapshot.arcs
        expected = judge(score, TABLE, sizes_of(NETWORK))(snapshot.network.dag.arcs)
        assert snapshot.score == pytest.approx(expected)


@every_learner
def test_it_repeats_exactly_whatever_the_threads_and_the_column_order(learner, monkeypatch):
    network = random_network(12, 2)
    table = table_of(network, 2000)
    order = np.random.default_rng(0).permutation(12)
    shuffled = Table.from_codes([network.variables[i] for i in order], table.block.codes[order])
    # Small jobs, so that even this table is shared between threads.
    monkeypatch.setattr(workers, "_SHORTEST_JOB", 1e3)
    runs = []
    for threads, rows in (("1", table), ("3", table), ("2", shuffled)):
        monkeypatch.setenv("BANDOLER_THREADS", threads)
        study = Study(rows, settings_for(learner, chunk=500))
        study.run()
        runs.append(outcome(study))
    assert runs[0] == runs[1] == runs[2]


@every_learner
@pytest.mark.parametrize(
    ("others", "knowledge"),
    [({"not_yet": 20}, "require v0 ~> v5"), ({"half_life": 150}, "believe 0.8 v1 -> v2")],
)
def test_a_saved_study_goes_on_exactly_as_it_would_have(learner, others, knowledge, tmp_path):
    straight, broken = (
        Study(TABLE, settings_for(learner, chunk=110, **others), knowledge) for _ in range(2)
    )
    while not straight.finished:
        broken.save(tmp_path / "study.bandoler")
        broken = Study.open(tmp_path / "study.bandoler")
        for study in (straight, broken):
            study.step()
        ours, theirs = outcome(straight), outcome(broken)
        assert ours[1] == pytest.approx(theirs[1])
        assert (ours[0], *ours[3:5]) == (theirs[0], *theirs[3:5])


@every_learner
def test_it_takes_over_in_mid_stream_and_hands_on(learner):
    knowledge = "require v0 -> v1\nforbid v2 ~> v3"
    study = Study(TABLE, settings_for("hc", chunk=100), knowledge)
    for name in (learner, "lattice", learner):
        study.step()
        rows = study.rows
        study.apply(SetLearner(name, PARAMETERS.get(name, {})))
        assert (study.rows, study.snapshot().settings.learner) == (rows, name)
        assert len(study.snapshot().arcs) > 1
        assert_usable_and_obedient(study, NETWORK.names)
    assert study.run().rows == 600
    assert_usable_and_obedient(study, NETWORK.names)


@every_learner
def test_it_goes_on_through_new_columns_new_states_missing_values_and_exclusions(learner, tmp_path):
    def file(name, columns, rows, rename=lambda cell, row: cell):
        lines = [",".join(f"v{v}" for v in columns)] + [
            ",".join(rename(f"s{TABLE.block.codes[v, row]}", row + v) for v in columns)
            for row in rows
        ]
        (tmp_path / name).write_text("\n".join(lines) + "\n")
        return tmp_path / name

    study = Study(file("a.csv", range(4), range(200)), settings_for(learner, chunk=100))
    study.run()
    for path in (
        file("b.csv", range(6), range(200, 400), lambda cell, at: cell if at % 9 else "new"),
        file("c.csv", range(1, 6), range(400, 600), lambda cell, at: cell if at % 11 else ""),
    ):
        study.add_rows(path)
        study.step()
        study.state(f"exclude rows {study.rows - 150}-{study.rows - 20}")
        study.run()
        assert_usable_and_obedient(study, NETWORK.names)
    assert study.snapshot().arcs


@every_learner
@pytest.mark.parametrize(
    ("sizes", "rows"), [([2], 5), ([1, 1], 3), ([2, 1, 3], 1), ([255, 255], 9)]
)
def test_degenerate_tables_give_a_usable_network(learner, sizes, rows):
    network = network_of(sizes, [])
    study = Study(table_of(network, rows), Settings(learner))
    study.run()
    assert_usable_and_obedient(study, network.names)
