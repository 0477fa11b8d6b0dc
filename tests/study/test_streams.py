import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.feeds.table import Table
from bandoler_gui.data.writing import write_rows
from bandoler_gui.network.estimation import Prior
from bandoler_gui.network.inference.forward_sampling import sample
from tests.oracles import plain_score, plain_table
from tests.worlds import network_of

both_searches = pytest.mark.parametrize("learner", ["lattice", "hc"])


def links(snapshot):
    return {frozenset(arc) for arc in snapshot.network.arcs}


def noisy_copy(values, random):
    return np.where(random.random(len(values)) < 0.9, values, random.permutation(values))


def write(path, **columns):
    rows = zip(*columns.values(), strict=True)
    path.write_text("\n".join([",".join(columns), *map(",".join, rows)]) + "\n")
    return path


@both_searches
def test_under_a_budget_structure_uses_the_window_and_probabilities_every_row(learner, monkeypatch):
    monkeypatch.setattr(Settings, "row_bytes", 20_000)
    network = network_of([2, 3, 2], [(0, 2), (1, 2)], seed=5)
    codes = sample(network, 30_000)
    settings = Settings(learner, "bic", chunk=500, in_order=True, prior=Prior("laplace"))
    study = Study(Table.from_codes(network.variables, codes), settings, "order v0, v1 < v2")
    snapshot = study.run()
    window = int(snapshot.notes[-1].split("last ")[1].split()[0].replace(",", ""))
    assert window < 5000
    assert snapshot.network.dag == network.dag
    assert snapshot.score == pytest.approx(
        sum(plain_score("bic", codes[:, -window:], [2, 3, 2], *f) for f in network.dag.families)
    )
    seen = plain_table(codes, [2, 3, 2], 0, ())
    np.testing.assert_allclose(snapshot.network.tables[0], (seen + 1) / 30_002)


@both_searches
def test_forgetting_follows_a_changing_world(learner):
    random = np.random.default_rng(0)
    a, b = random.integers(0, 2, (2, 16_000))
    c = noisy_copy(np.append(a[:8000], b[8000:]), random)
    table = Table.from_codes(network_of([2, 2, 2], []).variables, np.array([a, b, c]))
    forgetful = Study(table, Settings(learner, half_life=500))
    while forgetful.rows < 8000:
        forgetful.step()
    assert links(forgetful.snapshot()) == {frozenset(["v0", "v2"])}
    while forgetful.rows < 12_000:
        forgetful.step()
    assert links(forgetful.snapshot()) == {frozenset(["v1", "v2"])}
    mindful = Study(table, Settings(learner, chunk=125, in_order=True)).run()
    assert len(links(mindful)) >= 2
    assert forgetful.run().history[-1].log_loss < mindful.history[-1].log_loss - 0.1


@both_searches
@pytest.mark.parametrize("added_later", [False, True])
def test_later_rows_may_bring_a_state_and_a_column(tmp_path, learner, added_later):
    random = np.random.default_rng(1)
    early, late = random.choice(["x", "y"], 3000), random.choice(["x", "y", "z"], 1500)
    first = write(tmp_path / "1.csv", left=early, right=noisy_copy(early, random))
    right = noisy_copy(late, random)
    second = write(tmp_path / "2.csv", extra=noisy_copy(right, random), right=right, left=late)
    if added_later:
        study = Study(first, Settings(learner), "require left -> right")
        study.run()
        study.add_rows(second)
    else:
        study = Study([first, second], Settings(learner, memory=16), "require left -> right")
    snapshot = study.run()
    network = snapshot.network
    assert snapshot.rows == 4500
    # The new state makes `left` differ between the files, which must not be put down to `extra`.
    assert set(network.arcs) == {("left", "right"), ("right", "extra")}
    assert network.variables[0].states == ("x", "y", "z")
    assert network.tables[0][2] == pytest.approx((late == "z").sum() / 4500, abs=0.002)


def test_a_broken_row_keeps_what_was_learned(tmp_path):
    network = network_of([2, 2], [(0, 1)], seed=5)
    path = tmp_path / "stream.csv"
    write_rows(path, network.variables, [sample(network, 60_000)])
    path.write_text(path.read_text() + "s0,s0,s0\ns1,s1\n")
    study = Study(path, Settings(memory=16))
    with pytest.raises(BandolerError, match=r"line 60,?002"):
        study.run()
    assert (study.finished, study.rows, len(study.snapshot().arcs)) == (True, 60_000, 1)


def test_a_growing_file_is_learned_as_it_grows(tmp_path):
    path = write(tmp_path / "live.csv", left=["x", "y"] * 100, right=["x", "y"] * 100)
    with Study(path, follow=True) as study:
        for wanted in (200, 300):
            for _ in range(200):
                if study.rows < wanted:
                    study.step()
            assert (study.rows, study.finished, study.total_rows) == (wanted, False, None)
            with path.open("a") as file:
                file.write("x,x\n" * 100)
        assert len(study.snapshot().arcs) == 1
