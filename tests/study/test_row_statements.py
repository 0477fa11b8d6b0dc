"""Statements about the rows, each against a table that was edited to the same end."""

import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.commands import Undo
from tests.oracles import plain_table
from tests.worlds import network_of, random_network, table_of

NETWORK = random_network(6, 3, density=0.7)
TABLE = table_of(NETWORK, 1500)
CODES = TABLE.block.codes


def assert_learned_from(snapshot, codes):
    expected = Study(Table.from_codes(NETWORK.variables, codes), snapshot.settings).run()
    assert snapshot.score == pytest.approx(expected.score)


@pytest.mark.parametrize("stated_at", [0, 700, 1500])
def test_excluded_rows_count_as_if_they_had_never_been_there(stated_at):
    study = Study(TABLE, Settings(chunk=100))
    while study.rows < stated_at:
        study.step()
    study.state("exclude rows where v0 = s1 and v1 != s0\nexclude rows 1-100, 777")
    gone = (CODES[0] == 1) & (CODES[1] != 0) | np.isin(np.arange(1500), [*range(100), 776])
    snapshot = study.run()
    assert_learned_from(snapshot, CODES[:, ~gone])
    assert (snapshot.rows, snapshot.excluded) == (1500, gone.sum())
    study.apply(Undo())
    assert_learned_from(study.snapshot(), CODES)


def test_a_stage_says_which_rows_a_filter_applies_to():
    settings = Settings(in_order=True, chunk=170)
    snapshot = Study(TABLE, settings, "exclude rows where v0 = s1 from 300 until 900").run()
    place = np.arange(1500)
    assert_learned_from(snapshot, CODES[:, ~((CODES[0] == 1) & (place >= 300) & (place < 900))])


def test_preferred_rows_come_first_and_weigh_like_copies():
    chosen = CODES[2] == 0
    study = Study(TABLE, Settings(chunk=int(chosen.sum())), "prefer rows where v2 = s0 weight 3")
    study.step()
    assert study.snapshot().network.tables[2][..., 0].min() > 0.95
    assert_learned_from(study.run(), np.hstack([CODES, *[CODES[:, chosen]] * 2]))


def test_withdrawing_a_preference_restores_the_usual_order():
    plain, withdrawn = Study(TABLE), Study(TABLE)
    withdrawn.state("prefer rows 1000-1500")
    withdrawn.apply(Undo())
    assert withdrawn.run().history == plain.run().history


def test_a_condition_compares_the_numbers_and_not_their_bins(tmp_path):
    path = tmp_path / "ages.csv"
    ages = [*range(100), *range(100), "", ""]
    path.write_text("Age,Smokes\n" + "".join(f"{a},{i % 2}\n" for i, a in enumerate(ages)))
    counts = {
        condition: Study(path, knowledge=f"exclude rows where {condition}").run().excluded
        for condition in ("Age < 18", "Age = 3, 4", "Age != 3", "Age = missing", "Smokes >= 1")
    }
    assert list(counts.values()) == [36, 4, 198, 2, 101]


def test_leaving_out_every_row_leaves_an_obedient_network():
    study = Study(TABLE)
    study.run()
    study.state("exclude rows 1-1500\nrequire v0 -> v1")
    snapshot = study.snapshot()
    assert snapshot.network.arcs == (("v0", "v1"),)
    assert "Your statements left out 1,500 of 1,500 rows." in snapshot.notes


@pytest.mark.parametrize("labels", [("0", "2", "3"), ("none", "v0", "V1")])
@pytest.mark.parametrize("cause", [0, 1])
def test_interventions_decide_a_direction_and_spare_the_probabilities(tmp_path, labels, cause):
    random, effect = np.random.default_rng(0), 1 - cause
    target = random.integers(3, size=3000)
    codes = np.empty((2, 3000), int)
    codes[cause] = random.random(3000) < np.where(target == 1 + cause, 0.5, 0.3)
    codes[effect] = random.random(3000) < np.where(
        target == 1 + effect, 0.9, 0.2 + 0.6 * codes[cause]
    )
    path = tmp_path / "trial.csv"
    rows = (
        f"{i},{a},{b},{labels[t]}\n" for i, (a, b, t) in enumerate(zip(*codes, target, strict=True))
    )
    path.write_text("id,v0,v1,set\n" + "".join(rows))
    snapshot = Study(path, knowledge="intervention set").run()
    (arc,) = snapshot.arcs
    assert (arc.parent, arc.child, arc.undecided) == (f"v{cause}", f"v{effect}", False)
    counts = plain_table(codes[:, target != 1 + effect], [2, 2], effect, [cause]) + 10 / 4
    np.testing.assert_allclose(snapshot.network.tables[effect], counts / counts.sum(1)[:, None])


def test_an_edit_that_reaches_past_the_window_is_refused(tmp_path):
    network, path = network_of([3] * 60, [(0, 1)]), tmp_path / "long.csv"
    header = ",".join(network.names)
    np.savetxt(path, sample(network, 40_000).T, "%d", ",", header=header, comments="")
    study = Study(path, Settings("hc", memory=8))
    study.run()
    with pytest.raises(BandolerError, match=r'no longer in memory.*"from 40000"'):
        study.state("exclude rows where v0 = 1")
    assert study.knowledge == ()
    study.state("exclude rows where v0 = 1 from 40000")


def test_a_late_exclusion_forgets_as_an_early_one_does():
    settings, statement = Settings(half_life=400), "exclude rows where v0 = s1"
    early, late = Study(TABLE, settings, statement), Study(TABLE, settings)
    late.run()
    late.state(statement)
    assert late.snapshot().score == pytest.approx(early.run().score)
