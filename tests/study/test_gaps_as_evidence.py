"""An imputed cell is never evidence for an arc, and never passes for a measurement."""

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv

from bandoler_gui import Settings, Study
from bandoler_gui.study.commands import Undo
from bandoler_gui.support.errors import CancelledError
from benchmarks.missing_values import blanked, independent, mar_error


def chain(rows, share=0.3, slope=1.0):
    random = np.random.default_rng(0)
    a = random.normal(size=rows)
    b = slope * a + random.normal(size=rows) / 2
    return blanked({"a": a, "b": b, "c": slope * b + random.normal(size=rows) / 2}, share, 0)


def links(snapshot):
    return {"".join(sorted(arc)) for arc in snapshot.network.arcs}


def counted(study):
    """The numbers that the learner sees, by name."""
    statistics = study._loop.statistics
    (block,) = statistics.counts.blocks
    return {statistics.numbered.names[v]: line.copy() for v, line in block.measurements.items()}


@pytest.mark.parametrize(
    ("kind", "rows", "settings"),
    [
        ("mixture", 300, Settings()),
        ("3 states", 2000, Settings()),
        ("2 states", 2000, Settings(score="bic", learner="hc")),
    ],
)
def test_independent_columns_that_are_half_blank_stay_apart(kind, rows, settings):
    assert not Study(blanked(independent(kind, rows, 1, 12), 0.5, 1), settings).run().arcs


def test_an_imputed_number_blocks_its_path():
    assert links(Study(chain(20_000)).run()) == {"ab", "bc"}


def test_an_arc_that_draws_water_down_is_found_on_the_observed_cells():
    random = np.random.default_rng(0)
    a = random.normal(size=10_000)
    # About 900 rows show both, on which the arc gains 18 nats. Independent draws would leave 1.6.
    table = blanked({"a": a, "b": a / 5 + random.normal(size=10_000)}, 0.7, 0)
    assert links(Study(table, Settings(chunk="all")).run()) == {"ab"}


@pytest.mark.parametrize("x", ["states", "number"])
@pytest.mark.parametrize("y", ["states", "number"])
def test_values_missing_at_random_leave_no_bias(x, y):
    assert abs(mar_error(x, y, 20_000, 0.8, 1)) < 0.02


def test_draws_are_counted_but_are_no_measurements(tmp_path):
    study = Study(chain(400))
    study.run()
    block = study.table().block
    assert not block.completed
    assert all((np.isnan(block.measurements[v]) == block.missing[v]).all() for v in range(3))
    assert len(np.unique(counted(study)["b"])) > 390
    study.save(tmp_path / "gaps.bandoler")
    np.testing.assert_equal(counted(Study.open(tmp_path / "gaps.bandoler")), counted(study))


@pytest.mark.parametrize("half_life", [None, 200])
def test_a_reopened_study_draws_just_as_it_would_have(tmp_path, half_life):
    study = Study(chain(2000), Settings(half_life=half_life))
    for _ in range(13):
        study.step()
    study.save(tmp_path / "gaps.bandoler")
    first, second = study.run(), Study.open(tmp_path / "gaps.bandoler").run()
    assert links(first) == {"ab", "bc"}
    for ours, theirs in zip(first.network.tables, second.network.tables, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-9)


def test_an_arc_goes_with_the_rows_that_made_it():
    random = np.random.default_rng(0)
    a, noise = random.normal(size=(2, 2000))
    study = Study(blanked({"a": a, "b": a * (np.arange(2000) < 1000) * 3 + noise}, 0.5, 0))
    assert links(study.run()) == {"ab"}
    study.state("exclude rows 1-1000")
    assert not links(study.snapshot())
    study.apply(Undo())
    assert links(study.snapshot()) == {"ab"}


def test_requiring_an_established_arc_leaves_the_draws_alone():
    study = Study(chain(400))
    study.run()
    before = counted(study)
    study.state("require a -> b")
    study.apply(Undo())
    np.testing.assert_equal(counted(study), before)


@pytest.mark.parametrize("polls", [5, 40, 80])
def test_a_cancelled_statement_leaves_the_draws_alone(polls):
    left = [np.inf]

    def pulse():
        left[0] -= 1
        if left[0] < 0:
            raise CancelledError

    study = Study(chain(400), Settings(dialogue=False), pulse=pulse)
    study.run()
    before, left[0] = counted(study), polls
    with pytest.raises(CancelledError):
        study.state("require a -> c")
    np.testing.assert_equal(counted(study), before)


def test_a_stream_that_outgrows_its_memory_imputes_numbers(tmp_path):
    csv.write_csv(chain(120_000, 0.2), tmp_path / "long.csv")
    study = Study(tmp_path / "long.csv", Settings(memory=8))
    assert links(study.run()) == {"ab", "bc"}
    assert study.model.lost_rows


def test_a_required_family_too_large_for_a_table_imputes_its_child():
    random = np.random.default_rng(0)
    causes = {f"x{place}": random.normal(size=600) for place in range(12)}
    y = sum(causes.values()) + random.normal(size=600)
    table = pa.table({**causes, "y": pa.array(y, mask=np.arange(600) % 3 == 0)})
    said = "\n".join(f"require {name} -> y" for name in causes)
    study = Study(table, Settings(in_order=True), said)
    study.run()
    assert np.corrcoef(counted(study)["y"][::3], y[::3])[0, 1] > 0.85


def test_a_number_that_was_set_is_not_drawn_from_its_parents():
    random = np.random.default_rng(0)
    a, noise = random.normal(size=(2, 2000))
    is_set = np.arange(2000) >= 1000
    b = pa.array(np.where(is_set, noise, a + noise / 3), mask=random.random(2000) < 0.4)
    said = "require a -> b\nintervention set"
    table = pa.table({"a": a, "b": b, "set": np.where(is_set, "b", "none")})
    study = Study(table, Settings(in_order=True), said)
    study.run()
    drawn, is_gap = counted(study)["b"], b.is_null().to_numpy(zero_copy_only=False)
    assert np.corrcoef(drawn[is_gap & ~is_set], a[is_gap & ~is_set])[0, 1] > 0.85
    assert abs(np.corrcoef(drawn[is_gap & is_set], a[is_gap & is_set])[0, 1]) < 0.15
