"""Editing a variable of a study that learns from a table. The oracle is a fresh study."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from pyarrow.csv import write_csv

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.knowledge.following import CannotFollowError
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.network import edits as e
from bandoler_gui.study.commands import Edit, Edits, Redo, Undo
from bandoler_gui.study.examples import CLINIC
from bandoler_gui.study.inquiries.predicting import Predict
from bandoler_gui.study.inquiries.rows import PageOfRows
from bandoler_gui.study.snapshot import structures
from bandoler_gui.study.text_renaming import TextRenaming
from tests.document.likeness import cpt, seen
from tests.worlds import clinic, mixed_frame

QUICK = Settings(chunk=100, dialogue=False)
ORDER = "order age < ward < dose < weight < pain < ill"


def beforehand(rows, column, values):
    return rows.set_column(rows.column_names.index(column), column, pa.array(values))


def assert_same_network(one, other):
    assert set(one.arcs) == set(other.arcs)
    for name in one.names:
        assert cpt(one, name) == pytest.approx(cpt(other, name), abs=2e-3)


@pytest.mark.parametrize("steps", [0, 2, 9])
def test_edits_give_what_a_table_that_had_them_would(steps):
    rows = mixed_frame(500)
    study = Study(rows, QUICK, ORDER)
    for _ in range(steps):
        study.step()
    history = study.snapshot().history
    study.apply(e.MergeStates("ward", ("east", "west"), "side"))
    study.apply(e.MergeStates("pain", ("4", "5"), "4"))
    study.apply(e.MoveCuts("age", (40, 60)))
    study.apply(e.RenameState("ill", "yes", "sick"))
    study.apply(e.RenameVariable("dose", "mg"))
    found = study.run()
    assert [m.log_loss for m in found.history[: len(history)]] == [m.log_loss for m in history]

    rows = beforehand(rows, "ward", np.where(np.array(rows["ward"]) == "north", "north", "side"))
    rows = beforehand(rows, "pain", np.minimum(rows["pain"], 4))
    rows = beforehand(rows, "ill", np.where(np.array(rows["ill"]) == "yes", "sick", "no"))
    settings = replace(QUICK, importing=ImportOptions().with_column("age", cuts=(40, 60)))
    fresh = Study(rows.rename_columns({"dose": "mg"}), settings, ORDER.replace("dose", "mg")).run()
    assert_same_network(found.network, fresh.network)
    assert found.knowledge == fresh.knowledge
    # The snapshot's import options make the same edits, as starting again needs.
    assert Study(mixed_frame(500), found.settings).schema == found.schema


def test_undoing_a_merge_brings_back_the_values_of_later_rows_too(tmp_path):
    rows = mixed_frame(300)
    rows = beforehand(rows, "age", np.where(np.arange(300) % 9, rows["age"], np.nan))
    study = Study(rows, replace(QUICK, not_yet=20))
    page, states = PageOfRows(count=300)(study), study.schema.column("age").variable.states
    study.step()
    study.apply(
        Edits(
            (
                e.MergeStates("age", states[:2], "young"),
                e.MergeStates("ward", ("east", "north"), "x"),
            )
        )
    )
    assert study.run().network.variable("age").index(1) == 0
    study.save(path := tmp_path / "merged.bandoler")
    (again := Study.open(path)).apply(Undo())
    assert [row.cells for row in PageOfRows(count=300)(again).rows] == [r.cells for r in page.rows]


def test_a_rename_moves_nothing_and_the_past_takes_the_new_name():
    study = Study(clinic(3000), Settings(chunk=1000), CLINIC.knowledge())
    before = study.run()
    study.apply(e.RenameVariable("Smoking", "Tobacco use"))
    after = study.snapshot()
    assert after.network.dag == before.network.dag
    assert all(map(np.array_equal, after.network.tables, before.network.tables))
    assert [*structures(after.history)][-1] == set(after.network.arcs)
    (was,), (now,) = before.prompts, after.prompts
    assert (now.row, set(now.variables)) == (was.row, {"Tobacco use", "Heart_disease"})
    assert [s.evidence for s in after.statements] == [s.evidence for s in before.statements]
    assert len(after.marks) == len(before.marks) + 1
    assert "Smoking" not in repr((after.marks[:-1], after.prompts, after.questions, study.raised))
    study.answer(now, "later")
    study.apply(e.RenameVariable("Tobacco use", "Cigarettes"))
    assert not study.prompts
    for _ in range(3):
        study.apply(Undo())
    assert study.snapshot().history == before.history
    assert [prompt.topic for prompt in study.prompts] == [was.topic]


def test_later_files_are_recoded_under_either_name(tmp_path):
    (first := tmp_path / "first.csv").write_text("a,b\n" + "x,p\ny,q\nz,q\n" * 10)
    (old := tmp_path / "old.csv").write_text("a,b,c\n" + "y,p,u\nw,q,v\n" * 5)
    (new := tmp_path / "new.csv").write_text("k,b\n" + "xy,p\nx,p\n" * 5)
    study = Study(first, QUICK)
    study.run()
    study.apply(Edits((e.MergeStates("a", ("x", "y"), "xy"), e.RenameVariable("a", "k"))))
    for path in (old, new):
        assert Predict("b", (path,))(study).probabilities[0, 0] > 0.4
        study.add_rows(path)
        study.run()
    table = study.table()
    assert (table.schema.names, table.schema.variables[0].states) == (
        ("k", "b", "c"),
        ("xy", "z", "w"),
    )
    assert np.bincount(table.block.codes[0]).tolist() == [35, 10, 5]
    study.apply(Undo())
    assert study.schema.variables[0].states == ("x", "y", "z", "w", "xy")


MERGE = e.MergeStates("ward", ("east", "west"), "side")


@pytest.mark.parametrize(
    ("said", "edit", "meant"),
    [
        ("forbid w* -> age", e.RenameVariable("ward", "unit"), "forbid w*, unit -> age"),
        ("forbid wa* -> age", e.RenameVariable("ward", "unit"), "forbid unit -> age"),
        ("forbid w* -> age", e.RenameVariable("ill", "worse"), "forbid weight, ward -> age"),
        ("order age < w* < *", e.RenameVariable("ward", "unit"), "order age < weight, unit < *"),
        ("exclude rows where ward = east, west", MERGE, "exclude rows where ward = side"),
        ("exclude rows where ward != north", MERGE, "exclude rows where ward != north"),
        (
            "exclude rows where pain > 3",
            e.MergeStates("pain", ("4", "5"), "bad"),
            "exclude rows where pain = bad",
        ),
        (
            "exclude rows where pain > 3",
            e.MergeStates("pain", ("1", "2"), "2"),
            "exclude rows where pain > 3",
        ),
        ("exclude rows where age > 70", e.MoveCuts("age", (50,)), "exclude rows where age > 70"),
        (
            "expect ward: east 0.1, west 0.2 worth 9 rows",
            MERGE,
            "expect ward: side 0.3 worth 9 rows",
        ),
        ("exclude rows where ward = east", MERGE, None),
        ("expect ward: east 0.1 worth 9 rows", MERGE, None),
        ("expect ill: yes 0.1 given ward = west worth 9 rows", MERGE, None),
        ("expect ill: yes 0.1 given age = 50 worth 9 rows", e.MoveCuts("age", (50,)), None),
    ],
)
def test_a_statement_follows_or_is_named(said, edit, meant):
    study = Study(mixed_frame(100), QUICK, said)
    before = study.run()
    if meant is None:
        with pytest.raises(CannotFollowError) as refusal:
            study.apply(edit)
        assert refusal.value.statements == study.knowledge == before.knowledge
        edit = Edits((Edit(remove=refusal.value.statements), edit))
    study.apply(edit)
    assert study.knowledge == parse_knowledge(meant or "")
    assert study.snapshot().excluded == (before.excluded if meant else 0)
    study.apply(Undo())
    assert (study.knowledge, study.snapshot().excluded) == (before.knowledge, before.excluded)


def test_a_column_of_interventions_follows_a_rename():
    rows = mixed_frame(100).append_column("set", pa.array(["none", "dose"] * 50))
    study = Study(rows, QUICK, "intervention set")
    study.apply(e.RenameVariable("dose", "mg"))
    (rule,) = study.model.biases.data.interventions
    assert study.model.names[rule.intervened] == "mg"


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (e.RenameVariable("age", "dose"), 'a column "dose" already'),
        (e.RenameVariable("aeg", "x"), 'no variable "aeg"'),
        (e.RenameVariable("age", "a  b"), "single spaces"),
        (e.MoveCuts("age", range(100)), "100 bins"),
        (e.MoveCuts("ill", (1,)), "no cuts to move"),
        (e.MergeStates("age", (0, 99), "ends"), "only neighbouring bins"),
        (e.AddArc("age", "ill"), "learns its network from a table"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(edit, reason):
    study = Study(mixed_frame(100), QUICK)
    before = seen(study)
    with pytest.raises(BandolerError, match=reason):
        study.apply(edit)
    assert seen(study) == before


def test_a_stream_that_has_lost_rows_can_only_rename(tmp_path):
    write_csv(
        mixed_frame(60_000).select(["age", "dose", "weight", "ward"]), path := tmp_path / "long.csv"
    )
    study = Study(path, Settings(chunk=10_000, dialogue=False, memory=8, score="bic"))
    before = study.run().network
    assert study.model.lost_rows
    with pytest.raises(BandolerError, match="no longer in memory"):
        study.apply(MERGE)
    study.apply(Edits((e.RenameVariable("ward", "unit"), e.RenameState("unit", "east", "E"))))
    study.apply(Undo())
    study.apply(Redo())
    after = study.snapshot().network
    assert after.variable("unit").states[0] == "E"
    assert all(map(np.array_equal, after.tables, before.tables))


def test_a_name_that_is_also_a_word_does_not_garble_the_past():
    schema = Study(pa.table({n: ["x", "y"] * 9 for n in ("A", "Age", "Age group")})).schema
    said = "A link from A to Age group contradicts “forbid A -> Age”. A row shows Age."
    renamed = TextRenaming({"A": "Dose", "Dose": "A"}, schema).explained(said)
    assert renamed == said.replace("forbid A", "forbid Dose") + " A is now called Dose."
    assert TextRenaming({"Age": "Years", "Years": "Age"}, schema).explained(said) == (
        "A link from A to Age group contradicts “forbid A -> Years”. A row shows Years."
    )

    study = Study(clinic(3000), Settings(chunk=1000), CLINIC.knowledge())
    study.run()
    was = study.raised[0].message
    study.apply(e.RenameVariable("Smoking", "a"))
    assert study.raised[0].message.endswith(" Smoking is now called a.")
    study.apply(Undo())
    assert study.raised[0].message == was
