import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from itertools import count
from operator import attrgetter
from queue import SimpleQueue

import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.engine import server as serving
from bandoler_gui.engine.client import Engine
from bandoler_gui.engine.messages import (
    Activity,
    Answered,
    Ask,
    Attach,
    Cancel,
    Compare,
    Crashed,
    New,
    Open,
    Opened,
    Refused,
    Save,
    Transport,
    Updated,
)
from bandoler_gui.engine.server import Server
from bandoler_gui.knowledge.language.parser import parse_knowledge
from bandoler_gui.network.edits import AddVariable
from bandoler_gui.study.commands import Edit, Withdraw
from bandoler_gui.study.comparison_types import Entrant
from bandoler_gui.study.examples import CLINIC
from bandoler_gui.support.errors import CancelledError
from tests.obedience import obeys

PATIENCE = 120


@pytest.fixture
def engine():
    engine = Engine()
    yield engine
    engine.close()


def events_until(engine, wanted):
    events, deadline = [], time.monotonic() + PATIENCE
    while not any(map(wanted, events)):
        assert time.monotonic() < deadline, events
        events += engine.poll()
        time.sleep(0.005)
    return events


def newest(events):
    return [event.snapshot for event in events if isinstance(event, Opened | Updated)][-1]


def is_finished(event):
    return isinstance(event, Updated) and event.snapshot.finished


@pytest.mark.spawns
def test_the_process_gives_what_a_study_gives(engine):
    engine.send(Open())
    engine.send(Transport.TO_END)
    paused = newest(events_until(engine, lambda e: isinstance(e, Updated) and e.snapshot.prompts))
    withdrawal = Withdraw(paused.prompts[0].statements)
    applied = Answered(engine.send(withdrawal))
    assert newest(events_until(engine, lambda e: e == applied)).rows == paused.rows
    engine.send(Transport.TO_END)
    theirs = newest(events_until(engine, is_finished))

    study = Study(CLINIC.table(), knowledge=CLINIC.knowledge())
    while not study.step():
        pass
    study.apply(withdrawal)
    ours = study.run()
    assert (theirs.arcs, theirs.history, theirs.marks) == (ours.arcs, ours.history, ours.marks)


def test_bad_input_is_refused_and_a_dead_process_is_replaced(engine, tmp_path):
    (tmp_path / "empty.csv").touch()
    unknown = Edit(add=parse_knowledge("require Age -> Nobody"))
    for request in (
        Open(),
        Transport.STEP,
        Open((tmp_path / "empty.csv",)),
        unknown,
        Transport.STEP,
    ):
        engine.send(request)
    events = events_until(engine, lambda e: isinstance(e, Updated) and e.snapshot.rows == 300)
    first, second = (str(event.error) for event in events if isinstance(event, Refused))
    assert "empty" in first
    assert "Nobody" in second

    os.kill(engine.pid, signal.SIGTERM)
    events_until(engine, lambda e: isinstance(e, Crashed))
    engine.send(Open())
    assert newest(events_until(engine, lambda e: isinstance(e, Opened))).rows == 0


def test_a_request_after_closing_starts_no_process(engine):
    engine.close()
    before = multiprocessing.active_children()
    engine.send(Open())
    assert set(multiprocessing.active_children()) == set(before)


def test_the_process_does_not_outlive_its_window():
    code = (
        "import os; from bandoler_gui.engine.client import Engine\n"
        "print(Engine().pid, flush=True); os._exit(1)"
    )
    # The child inherits the pipe, so this returns only once the child has gone too.
    done = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, timeout=PATIENCE)
    assert int(done.stdout) > 0


class Interrupter:
    """Runs a server on a thread, and can hold it in the middle of a search."""

    def __init__(self):
        self._requests, self._events, self._ids = SimpleQueue(), SimpleQueue(), count(1)
        self.pulses, self._holding = 0, None
        self._held, self._released = threading.Semaphore(0), threading.Semaphore(0)
        outer = self

        class Interrupted(Server):
            def _poll_cancel(self):
                outer.pulses += 1
                if outer._holding and outer._holding(self):
                    outer._holding = None
                    outer._held.release()
                    assert outer._released.acquire(timeout=PATIENCE)
                super()._poll_cancel()

            def _open(self, request):
                if request.paths:
                    raise SystemExit
                super()._open(request)

        self._thread = threading.Thread(target=self._run, args=(Interrupted(self, self._requests),))
        self._thread.start()

    def _run(self, server):
        with pytest.raises(SystemExit):
            server.run()

    def request(self, request):
        self._requests.put((request_id := next(self._ids), request))
        return request_id

    def finish(self, request):
        """The events up to its answer."""
        return self.until_answer(self.request(request))

    def until_answer(self, request_id):
        return events_until(self, lambda e: getattr(e, "request_id", None) == request_id)

    @contextmanager
    def in_the_middle_of(self, request, busy=None):
        """At its fifth pulse, or at the first when the server is busy so."""
        self.pulses = 0
        self._holding = lambda it: it._activity.busy == busy if busy else self.pulses == 5
        request_id = self.request(request)
        assert self._held.acquire(timeout=PATIENCE)
        yield request_id
        self._released.release()

    def send(self, event):
        self._events.put(event)

    def poll(self):
        return [self._events.get(timeout=PATIENCE)]

    def stop(self):
        self.request(Open(("stop",)))
        self._thread.join(PATIENCE)


AT_ONCE = Settings(chunk="all")
RULE = parse_knowledge("require Cough -> Age")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(serving, "_LONG_SEARCH", 0.0)
    server = Interrupter()
    server.finish(Open((), AT_ONCE, ()))
    yield server
    server.stop()


def test_a_search_can_be_paused_in_its_middle(server):
    with server.in_the_middle_of(Transport.PLAY):
        pause = server.request(Transport.PAUSE)
    assert server.until_answer(pause)[-2] == Activity(running=False)
    assert server.pulses == 5
    server.request(Transport.PLAY)
    resumed = newest(events_until(server, is_finished))
    assert resumed.arcs == Study(CLINIC.table(), AT_ONCE).run().arcs


@pytest.mark.parametrize("start", [Transport.PLAY, Transport.STEP])
def test_a_long_search_is_announced_cancelled_and_taken_up_again(server, start):
    with server.in_the_middle_of(start) as search:
        events_until(server, lambda e: isinstance(e, Activity) and e.long_search == search)
        server.request(Cancel(search))
    events = events_until(server, lambda e: isinstance(e, Refused))
    assert isinstance(events[-1].error, CancelledError)
    assert Activity(running=False) in events
    assert server.pulses == 5
    assert (newest(events).rows, newest(events).finished) == (len(CLINIC.table().block), False)
    assert newest(server.finish(Transport.STEP)).finished


def test_a_cancel_stops_the_one_request_that_it_names(server):
    rows = Ask(attrgetter("rows"))
    with server.in_the_middle_of(Transport.STEP):
        opening, first, second = map(server.request, (Open(), rows, rows))
        server.request(Cancel(opening))
        server.request(Cancel(first))
    events = server.until_answer(second)
    assert [e.request_id for e in events if isinstance(e, Refused)] == [opening, first]
    assert events[-1].result == len(CLINIC.table().block)
    server.request(Cancel(second))
    assert server.finish(rows)[-1].result == events[-1].result


@pytest.mark.parametrize(("busy", "kept"), [(None, ()), ("Checking the statements", RULE)])
def test_a_cancelled_statement_holds_only_if_its_search_had_ended(server, busy, kept):
    server.finish(Transport.STEP)
    with server.in_the_middle_of(Edit(RULE), busy) as edit:
        server.request(Cancel(edit))
    events = events_until(server, lambda e: isinstance(e, Refused))
    assert newest(events).knowledge == kept
    assert (Answered(edit) in events) == bool(kept)
    assert ("was made" if kept else "was not made") in str(events[-1].error)


@pytest.mark.parametrize("leaving", [Transport.STOP, Transport.CLOSE])
def test_a_waiting_save_is_written_with_all_that_was_said_before_it(server, leaving, tmp_path):
    later, path = parse_knowledge("no effects of Smoking"), tmp_path / "clinic.bandoler"
    server.finish(Transport.STEP)
    with server.in_the_middle_of(Edit(RULE)):
        _, save, last = map(server.request, (Edit(later), Save(path), leaving))
    assert Answered(save) in server.until_answer(last)
    # Neither statement's search went past one more pulse.
    assert server.pulses == 6
    with Study.open(path) as saved:
        assert saved.knowledge == RULE + later
        assert obeys(saved.snapshot().network.arcs, saved.knowledge, saved.schema.names)
        assert not saved.finished
        assert saved.run().rows == len(CLINIC.table().block)


def test_a_new_model_takes_rows_and_its_learners_are_compared_without_its_latents(engine, tmp_path):
    (path := tmp_path / "rows.csv").write_text("a,b\n" + "yes,yes\nno,no\n" * 20)
    for request in (New(), *map(AddVariable, "abc"), Attach((path,), worth=10), Transport.TO_END):
        engine.send(request)
    snapshot = newest(events_until(engine, lambda e: is_finished(e) and e.snapshot.rows))
    assert (snapshot.rows, snapshot.latent, snapshot.worths) == (40, ("c",), {None: 10})
    engine.send(Compare((Entrant("hc"),)))
    events = events_until(engine, lambda e: isinstance(e, Answered) and e.result)
    (comparison,) = (e.result for e in events if isinstance(e, Answered) and e.result)
    assert comparison.outcomes[0].log_loss < 1
