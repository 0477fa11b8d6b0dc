import json
import os
import resource
import signal
import zipfile
from pathlib import Path

import numpy as np
import pytest

from bandoler_gui import BandolerError, Settings, Study
from bandoler_gui.data.writing import write_rows
from bandoler_gui.network.inference.forward_sampling import sample
from bandoler_gui.study.commands import Undo
from bandoler_gui.study.project import project_file
from bandoler_gui.study.settings import LEARNER_NAMES
from tests.worlds import random_network, table_of

FIXTURE = Path(__file__).parent / "fixtures" / "version-1.bandoler"
NETWORK = random_network(12, 3, density=0.7)
KNOWLEDGE = {
    "none": "",
    "arcs": "forbid v0 -- *\norder v1 < v2\nbelieve 0.9 v3 -> v4 fading 300",
    "paths": "require v0 ~> v1\nforbid v2 ~> v3\nexpect v4: s0 0.5 worth 20",
    "rows": "prefer rows where v0 = s0 weight 2\nexclude rows 1-50\nignore v5 from 900",
}


def essence(snapshot):
    history = [(m.rows, m.arcs, round(m.log_loss, 6)) for m in snapshot.history]
    tables = [table.round(9).tolist() for table in snapshot.network.tables]
    prompts = [(prompt.row, prompt.message) for prompt in snapshot.prompts]
    said = (snapshot.statements, prompts, snapshot.marks, snapshot.undo, snapshot.redo)
    rows = (snapshot.rows, snapshot.total_rows, snapshot.finished, snapshot.notes)
    return (
        snapshot.arcs and snapshot.network.arcs,
        round(snapshot.score, 5),
        history,
        tables,
        said,
        rows,
    )


def assert_breaks_change_nothing(make, path, every):
    unbroken, broken, steps = make(), make(), 0
    while not unbroken.finished:
        if steps % every == 0:
            broken.save(path)
            broken.close()
            broken = Study.open(path)
        assert essence(broken.snapshot()) == essence(unbroken.snapshot())
        for study in (unbroken, broken):
            if steps == every:
                study.state("require v6 -> v7")
            study.step()
        steps += 1
    assert steps > every
    assert essence(broken.snapshot()) == essence(unbroken.snapshot())


def written(path, rows, gaps=0.0, network=NETWORK):
    cells = sample(network, rows).astype("U1")
    cells[np.random.default_rng(0).random(cells.shape) < gaps] = ""
    path.write_text("".join(",".join(row) + "\n" for row in [network.names, *cells.T.tolist()]))
    return path


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members["project.json"])
    change(document)
    members["project.json"] = json.dumps(document)
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)


@pytest.fixture
def saved(tmp_path):
    study = Study(table_of(NETWORK, 600), Settings(chunk=200), "require v0 -> v1")
    study.step()
    study.save(tmp_path / "study.bandoler", {"zoom": 2})
    return tmp_path / "study.bandoler"


@pytest.mark.parametrize("learner", ["lattice", "hc"])
@pytest.mark.parametrize("knowledge", KNOWLEDGE)
def test_resuming_gives_what_an_unbroken_run_gives(tmp_path, learner, knowledge):
    table, settings = table_of(NETWORK, 1200), Settings(learner, chunk=120, seed=3)
    assert_breaks_change_nothing(
        lambda: Study(table, settings, KNOWLEDGE[knowledge]), tmp_path / "a.bandoler", 3
    )


@pytest.mark.parametrize(
    ("settings", "rows", "gaps", "size"),
    [
        (Settings(chunk=150), 900, 0.1, 12),
        (Settings(chunk=300, half_life=100), 2100, 0, 12),
        (Settings("hc", chunk=5000, memory=8), 40_000, 0, 60),
    ],
    ids=["gaps", "forgetting", "memory budget"],
)
def test_resuming_is_exact_whatever_becomes_of_the_rows(tmp_path, settings, rows, gaps, size):
    table = written(tmp_path / "rows.csv", rows, gaps, random_network(size, 3, density=0.5))
    assert_breaks_change_nothing(lambda: Study(table, settings), tmp_path / "a.bandoler", 3)


@pytest.mark.parametrize("learner", LEARNER_NAMES)
def test_another_version_shows_all_that_this_one_saved(tmp_path, monkeypatch, learner):
    network, path = random_network(6, 1, density=0.8), tmp_path / "a.bandoler"
    denied = "forbid {} -- {}".format(*network.arcs[0])
    study = Study(table_of(network, 1500), Settings(learner, chunk=500), denied)
    study.step()
    study.step()
    study.save(path)
    monkeypatch.setattr(project_file, "version", lambda _: "99.0")
    reopened = Study.open(path)
    # The count of scored families is one of the caches.
    assert study.score_calls > reopened.score_calls == 0
    before, after = study.snapshot(), reopened.snapshot()
    assert before.prompts
    assert essence(after) == essence(before)
    for part in ("arcs", "prompts", "questions", "alternatives"):
        assert getattr(after, part) == getattr(before, part)
    assert (reopened.raised, reopened.runners_up()) == (study.raised, study.runners_up())
    assert reopened.run().rows == 1500


def test_a_version_1_file_that_has_lost_its_prompts_says_so(tmp_path):
    path = tmp_path / "a.bandoler"
    with zipfile.ZipFile(FIXTURE) as whole, zipfile.ZipFile(path, "w") as cut:
        for name in set(whole.namelist()) - {"memory.json"}:
            cut.writestr(name, whole.read(name))
    snapshot = Study.open(path).snapshot()
    assert any("checked afresh" in note for note in snapshot.notes)
    assert snapshot.statements[0].evidence


def test_a_project_opens_without_its_table_and_keeps_its_undo_history(tmp_path):
    table, path = written(tmp_path / "rows.csv", 500), tmp_path / "a.bandoler"
    study = Study(table, Settings(chunk=100))
    study.step()
    study.state('forbid v0 -- v1 because "Never seen"')
    study.save(path, {"positions": {"v0": [1.5, 2]}})
    table.unlink()
    reopened = Study.open(path)
    assert (reopened.layout, reopened.knowledge) == (study.layout, study.knowledge)
    assert reopened.run().rows == 500
    reopened.apply(Undo())
    assert reopened.knowledge == ()


def test_settings_given_as_numpys_integers_are_saved(tmp_path):
    counts = {"chunk": 50, "seed": 3, "memory": 16, "half_life": 500, "not_yet": 10}
    settings = Settings(**{name: np.int64(count) for name, count in counts.items()})
    Study(table_of(NETWORK, 100), settings).save(tmp_path / "a.bandoler")
    assert Study.open(tmp_path / "a.bandoler").settings == Settings(**counts)


def test_a_stream_that_is_gone_says_so_and_takes_more_rows(tmp_path):
    table, path = written(tmp_path / "rows.csv", 900), tmp_path / "a.bandoler"
    with Study(table, Settings(chunk=200, memory=8)) as study:
        study.step()
        study.save(path)
    written(table, 300)
    reopened = Study.open(path)
    assert any("is gone or has changed" in note for note in reopened.run().notes)
    reopened.add_rows(table)
    assert reopened.run().rows == 500


def test_the_first_version_of_the_format_still_opens():
    """The fixture's rows are synthetic, and its working memory is of no version."""
    study = Study.open(FIXTURE)
    snapshot = study.snapshot()
    assert (snapshot.rows, snapshot.total_rows, snapshot.excluded) == (200, 400, 4)
    assert snapshot.network.names == ("Age", "Smokes", "Cough")
    assert set(snapshot.network.arcs) == {("Age", "Smokes"), ("Smokes", "Cough")}
    assert [s.note for s in snapshot.knowledge] == ["Time", ""]
    assert (len(snapshot.history), snapshot.redo) == (2, "“forbid Age -- Cough”")
    assert study.layout == {"zoom": 2}
    assert study.run().rows == 400


def test_a_newer_version_is_refused(saved):
    rewritten(saved, lambda document: document.update(version=99))
    with pytest.raises(BandolerError, match="saved by a newer BANDOLER"):
        Study.open(saved)


def test_damaged_bytes_are_refused_or_do_no_harm(saved):
    data, random, refused = saved.read_bytes(), np.random.default_rng(0), 0
    expected = essence(Study.open(saved).snapshot())
    for trial in range(150):
        mangled = bytearray(data[: random.integers(len(data))] if trial % 5 == 0 else data)
        mangled[random.integers(len(mangled))] ^= 1 << random.integers(8)
        saved.write_bytes(mangled)
        try:
            assert essence(Study.open(saved).snapshot()) == expected
        except BandolerError:
            refused += 1
    assert refused > 75


def test_a_mangled_document_gives_a_study_or_a_clear_error(saved):
    data, random, outcomes = saved.read_bytes(), np.random.default_rng(1), set()

    def mangle(node):
        key = random.choice(list(node)) if isinstance(node, dict) else random.integers(len(node))
        if isinstance(node[key], dict | list) and node[key] and random.random() < 0.85:
            return mangle(node[key])
        node[key] = [None, -1, 7, 1e99, "x", [], {}, [3], True][random.integers(9)]
        return None

    for _ in range(150):
        saved.write_bytes(data)
        rewritten(saved, mangle)
        try:
            outcomes.add(type(Study.open(saved).run().score))
        except BandolerError:
            outcomes.add(BandolerError)
    assert outcomes == {float, BandolerError}


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_kill_during_saving_never_damages_the_last_good_file(saved):
    """A limit on file sizes kills the saver once it has written just so many bytes."""
    study, before = Study.open(saved), saved.read_bytes()
    for limit in np.linspace(0, len(before) * 0.9, 100).astype(int).tolist():
        if (child := os.fork()) == 0:
            try:
                signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
                study.save(saved)
            finally:
                os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGXFSZ
        assert saved.read_bytes() == before


def test_saving_clears_away_old_drafts_and_nothing_else(saved):
    names = (".bandoler-0123456789ab.tmp", ".bandoler-ba9876543210.tmp", ".bandoler-notes.tmp")
    old, recent, other = (saved.with_name(name) for name in names)
    recent.touch()
    for path in (old, other):
        path.touch()
        os.utime(path, (0, 0))
    Study.open(saved).save(saved)
    assert set(saved.parent.iterdir()) == {saved, recent, other}


def test_a_full_disk_is_reported_and_leaves_the_last_good_file(saved):
    study, before = Study.open(saved), saved.read_bytes()
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, usual[1]))
    try:
        with pytest.raises(BandolerError, match="cannot be written"):
            study.save(saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


def test_row_numbers_run_on_through_added_tables(tmp_path):
    path = tmp_path / "rows.csv"
    write_rows(path, NETWORK.variables, [sample(NETWORK, 100)])
    study = Study(path, knowledge="exclude rows 91-120")
    assert study.run().excluded == 10
    study.add_rows(path)
    assert study.run().excluded == 30
