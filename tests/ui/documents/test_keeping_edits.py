"""The window keeps the edits of a model and of a table's variables, whatever happens to it."""

import multiprocessing

from bandoler_gui import Study
from bandoler_gui.engine.messages import Attach, New
from bandoler_gui.network.edits import AddVariable, MergeStates, RenameVariable
from bandoler_gui.study.commands import SetWorth, Undo
from bandoler_gui.ui.projects import autosave

NEVER_MS = 10**8


def send(user, *requests):
    for request in requests:
        user.study.send(request)
        user.wait(lambda: user.study.is_idle)


def crash(user):
    user.study.crashed.disconnect(user.crashes.append)
    (engine,) = (p for p in multiprocessing.active_children() if p.pid == user.study.engine.pid)
    engine.kill()
    user.wait(lambda: "was restarted" in user.notice and user.study.is_idle)


def test_a_model_with_no_rows_is_autosaved_and_outlives_its_engine(user, monkeypatch):
    monkeypatch.setattr(autosave, "SOON_MS", 10)
    send(user, New(), AddVariable("Rain"))
    assert user.window.isWindowModified()
    send(user, Undo())
    assert not user.window.isWindowModified()
    send(user, AddVariable("Rain"))
    user.wait(lambda: user.window.autosave.is_up_to_date)
    assert Study.open(user.window.autosave.checkpoint).snapshot().model.names == ("Rain",)
    monkeypatch.setattr(autosave, "SOON_MS", NEVER_MS)
    send(user, RenameVariable("Rain", "Sky"), SetWorth(7, "Sky"))
    crash(user)
    assert (user.snapshot.model.names, user.snapshot.worths) == (("Sky",), {"Sky": 7})


def test_rows_that_a_crash_detaches_are_asked_for_again(user, table, monkeypatch):
    monkeypatch.setattr(autosave, "SOON_MS", NEVER_MS)
    send(user, New(), AddVariable("Rain"), Attach((table,)))
    assert user.study.can_learn
    crash(user)
    assert (user.snapshot.model.names, user.snapshot.has_table) == (("Rain",), False)
    assert "Attach the rows again" in user.notice


def test_a_statement_that_cannot_follow_is_withdrawn_in_the_same_step(user, table, monkeypatch):
    monkeypatch.setattr(autosave, "SOON_MS", NEVER_MS)
    user.open(table)
    states = user.snapshot.schema.column("Day").variable.states
    user.state(line := f"exclude rows where Day = {states[0]}")
    user.wait_for_statements(line)
    send(user, MergeStates("Day", states[:2], "early"))
    user.take_offer(user.window.notice.offers, "Day", "Withdraw it, and go on")
    user.wait_for_statements()
    assert user.snapshot.undo.startswith("merge the states")
    crash(user)
    assert user.snapshot.schema.column("Day").variable.states == ("early", *states[2:])
