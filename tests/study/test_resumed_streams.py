"""A study knows the files that it has read: edited, grown, copied or given twice."""

import gzip
import os
from dataclasses import replace

import numpy as np
import pytest

from bandoler_gui import BandolerError, ImportOptions, Settings, Study
from bandoler_gui.study.online.feeds import FeedChain
from tests.data.decoded import rows_of

STREAM = Settings("hc", chunk=100, memory=8, dialogue=False)
TABLE = replace(STREAM, memory=None, in_order=True)
ROWS = np.random.default_rng(0).choice(["x", "y", "z"], (900, 3)).tolist()
streams_and_tables = pytest.mark.parametrize("settings", [STREAM, TABLE], ids=["stream", "table"])


def lines(rows):
    return "".join(",".join(row) + "\n" for row in rows)


def append(path, text):
    with path.open("ab") as file:
        file.write(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


def edit_in_place(path, place=6):
    """Changes one cell, and neither the size nor the file's identity."""
    data, before = bytearray(path.read_bytes()), path.stat()
    data[place] = ord("x" if data[place] != ord("x") else "y")
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + 10**10))


def learned(study):
    study.run()
    table = study.table()
    return rows_of(table.schema, table.block)


def notes(study):
    return " ".join(study.snapshot().notes)


def stepped(study, rows):
    for _ in range(500):
        if study.rows < rows:
            study.step()
    assert study.rows == rows
    return study


@pytest.fixture
def table(tmp_path):
    return lambda rows, name="t.csv": append(tmp_path / name, "a,b,c\n" + lines(rows))


@pytest.fixture
def saved(tmp_path):
    def saved(study):
        with study:
            study.save(tmp_path / "s.bandoler")
        return tmp_path / "s.bandoler"

    return saved


@pytest.mark.parametrize("place", [6, -2])
@pytest.mark.parametrize("while_open", [False, True])
def test_an_edit_that_keeps_the_size_is_noticed(table, saved, place, while_open):
    paths = [table(ROWS[:300], "first.csv"), table(ROWS[300:])]
    study = stepped(Study(paths, STREAM), 400)
    if while_open:
        edit_in_place(paths[1], place)
    project = saved(study)
    if not while_open:
        edit_in_place(paths[1], place)
    study = Study.open(project)
    assert learned(study) == ROWS[:400]
    assert "t.csv is gone or has changed" in notes(study)
    assert "first.csv" not in notes(study)
    study.add_rows(paths[1])
    assert "A file called t.csv was learned before" in notes(study)


def test_a_stream_saved_while_its_file_was_away_goes_on_when_it_is_back(table, saved):
    project = saved(stepped(Study(path := table(ROWS), STREAM), 400))
    away = path.rename(path.with_name("away.csv"))
    project = saved(Study.open(project))
    away.rename(path)
    study = Study.open(project)
    assert learned(study) == ROWS
    assert "is gone" not in notes(study)


def test_an_edit_during_the_reading_is_told(table):
    study = stepped(Study(path := table(ROWS), STREAM), 100)
    edit_in_place(path)
    study.run()
    assert "t.csv was edited while it was being read" in notes(study)


@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz"])
def test_appended_rows_are_taken_up(table, saved, name):
    project = saved(stepped(Study(path := table(ROWS[:500], name), STREAM), 200))
    append(path, lines(ROWS[500:]))
    assert learned(Study.open(project)) == ROWS


def test_rows_appended_to_a_file_that_was_passed_are_taken_up(table, saved):
    paths = [table(ROWS[:200], "first.csv"), table(ROWS[500:])]
    project = saved(stepped(Study(paths, STREAM), 300))
    append(paths[0], lines(ROWS[200:500]))
    project = saved(stepped(Study.open(project), 700))
    assert learned(Study.open(project)) == ROWS[:200] + ROWS[500:600] + ROWS[200:500] + ROWS[600:]


def test_a_followed_file_is_checked_as_far_as_it_was_read(table, saved):
    study = stepped(Study(path := table(ROWS[:200]), STREAM, follow=True), 200)
    append(path, lines(ROWS[200:400]))
    project = saved(stepped(study, 400))
    append(path, lines(ROWS[400:]))
    with Study.open(project) as study:
        stepped(study, 900).finish()
        assert learned(study) == ROWS
    edit_in_place(path, 6 * 300)
    assert "t.csv is gone or has changed" in notes(Study.open(project))


@streams_and_tables
@pytest.mark.parametrize("name", ["t.csv", "renamed.csv"])
def test_of_a_grown_file_only_the_new_rows_are_added(table, saved, settings, name):
    study = Study(path := table(ROWS[:300]), settings)
    study.run()
    append(path, lines(ROWS[300:600]))
    study = Study.open(saved(study))
    assert study.finished
    assert ("Add it to this study" in notes(study)) == (settings is STREAM)
    study.add_rows(path := path.rename(path.with_name(name)))
    assert f"Skipped the first 300 rows of {name}" in notes(study)
    study = Study.open(saved(stepped(study, 400)))
    assert learned(study) == ROWS[:600]
    study.add_rows(append(path, lines(ROWS[600:])))
    assert learned(study) == ROWS
    assert "twice" not in notes(study)
    assert "Add it" not in notes(study)


def test_a_stream_that_was_ended_early_goes_on_past_its_dropped_rows(table):
    gappy = [["?", *row[1:]] if place % 7 == 0 else row for place, row in enumerate(ROWS)]
    study = Study(path := table(gappy), replace(STREAM, importing=ImportOptions(gaps="drop")))
    stepped(study, 200).finish()
    study.add_rows(path)
    assert sorted(learned(study)) == sorted(row for row in gappy if "?" not in row)


@pytest.mark.parametrize(("rest", "was_cut"), [("\n", False), ("y\n", True)])
def test_a_last_line_without_its_end_is_learned_once(table, rest, was_cut):
    study = Study(path := append(table(ROWS[:300]), "x,x,x"), STREAM)
    study.run()
    study.add_rows(append(path, rest + lines(ROWS[300:])))
    assert learned(study) == [*ROWS[:300], ["x"] * 3, *ROWS[300:]]
    assert ("in the middle of a line" in notes(study)) == was_cut


@streams_and_tables
def test_a_file_that_gained_no_row_is_refused(table, settings):
    study = Study(path := table(ROWS), settings)
    study.run()
    with pytest.raises(BandolerError, match=r"Every row of t\.csv has been learned already"):
        study.add_rows(append(path, "\n"))
    assert learned(study) == ROWS


@streams_and_tables
@pytest.mark.parametrize("name", ["t.csv", "copy.csv"])
def test_a_warning_comes_before_a_file_is_learned_twice(table, saved, settings, name):
    first = table(ROWS[:200])
    again = first if name == first.name else table(ROWS[:200], name)
    together = Study([first, again], settings)
    study = Study(first, settings)
    study.run()
    study.add_rows(table(ROWS[200:400], "other.csv"))
    study.run()
    assert "twice" not in notes(study)
    study = Study.open(saved(study))
    study.add_rows(again)
    for each, rows in ((together, 400), (study, 600)):
        (warning,) = (note for note in each.snapshot().notes if "count twice" in note)
        assert name in warning
        assert "t.csv" in warning
        assert each.run().rows == rows


def test_part_of_a_shuffled_table_is_never_taken_for_its_first_rows(table):
    study = Study(path := table(ROWS[:500]), replace(TABLE, in_order=False))
    stepped(study, 100).finish()
    study.add_rows(append(path, lines(ROWS[500:])))
    assert "count twice" in notes(study)
    assert study.run().rows == 1000


@pytest.mark.parametrize(("grown", "rest"), [(None, ROWS[400:600]), (1, ROWS[400:]), (0, [])])
def test_a_project_with_sizes_alone_resumes_as_well_as_they_allow(table, grown, rest):
    paths = [table(ROWS[:300], "first.csv"), table(ROWS[300:600])]
    feeds = FeedChain.open(paths, STREAM, lambda: None, follow=False)
    feeds.take(400)
    state = replace(feeds.state(feeds.feed.schema, finished=False), files=())
    feeds.feed.close()
    if grown is not None:
        append(paths[grown], lines(ROWS[600:]))
    feeds = FeedChain.resume(state, 400, STREAM, lambda: None)
    assert rows_of(feeds.feed.schema, feeds.take(1000)) == rest
