import os
import signal
import subprocess
import sys
import threading
import time
from queue import SimpleQueue

import pytest

from bandoler_gui import Settings, Study
from bandoler_gui.knowledge.language import parse_knowledge
from bandoler_gui.study.commands import Edit, Withdraw
from bandoler_gui.study.engine import Engine
from bandoler_gui.study.example import CLINIC
from bandoler_gui.study.messages import (
    Activity,
    Applied,
    Crashed,
    Open,
    Opened,
    Refused,
    Transport,
    Updated,
)
from bandoler_gui.study.server import Server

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


def test_the_process_gives_what_a_study_gives(engine):
    engine.send(Open())
    engine.send(Transport.TO_END)
    paused = newest(events_until(engine, lambda e: isinstance(e, Updated) and e.snapshot.prompts))
    withdrawal = Withdraw(paused.prompts[0].statements)
    engine.send(withdrawal)
    assert newest(events_until(engine, lambda e: e == Applied(withdrawal))).rows == paused.rows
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


def test_the_process_does_not_outlive_its_window():
    code = (
        "import os; from bandoler_gui.study.engine import Engine\n"
        "print(Engine().pid, flush=True); os._exit(1)"
    )
    # The child inherits the pipe, so this returns only once the child has gone too.
    done = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, timeout=PATIENCE)
    assert int(done.stdout) > 0


class Interrupter:
    """Runs a server on a thread, and slips it requests in the middle of its first search."""

    def __init__(self, *slipped_in):
        self.requests, self.events, self.pulses = SimpleQueue(), SimpleQueue(), 0
        outer = self

        class Interrupted(Server):
            def _pulse(self):
                outer.pulses += self._pausable
                if self._pausable and outer.pulses == 5:
                    for request in slipped_in:
                        outer.requests.put(request)
                super()._pulse()

            def _open(self, request):
                if request.paths:
                    raise SystemExit
                super()._open(request)

        self.thread = threading.Thread(target=self._run, args=(Interrupted(self, self.requests),))
        self.thread.start()

    def _run(self, server):
        with pytest.raises(SystemExit):
            server.run()

    def send(self, event):
        self.events.put(event)

    def poll(self):
        return [self.events.get(timeout=PATIENCE)]

    def stop(self):
        self.requests.put(Open(("stop",)))
        self.thread.join(PATIENCE)


@pytest.mark.parametrize("request_", [Transport.PAUSE, Transport.CLOSE])
def test_a_search_can_be_paused_or_cancelled_in_its_middle(request_):
    server, settings = Interrupter(request_), Settings(chunk="all")
    try:
        server.requests.put(Open((), settings, ()))
        server.requests.put(Transport.PLAY)
        events_until(server, lambda e: e == Activity(running=True))
        assert events_until(server, lambda e: e == Activity(running=False)) == [Activity(False)]
        assert server.pulses == 5
        if request_ is Transport.PAUSE:
            server.requests.put(Transport.PLAY)
            resumed = newest(events_until(server, is_finished))
            assert resumed.arcs == Study(CLINIC.table(), settings).run().arcs
    finally:
        server.stop()


def test_a_cancelled_opening_keeps_the_open_study():
    second = Open(settings=Settings(chunk=7))
    server = Interrupter(second, Transport.CANCEL_OPENING)
    try:
        server.requests.put(Open())
        events_until(server, lambda e: isinstance(e, Opened))
        # The second opening waits behind a chunk, in the middle of which the cancel comes.
        server.requests.put(Transport.PLAY)
        (*_, refusal) = events_until(server, lambda e: isinstance(e, Refused))
        assert refusal.request == second
        assert newest(events_until(server, lambda e: isinstance(e, Updated))).rows == 150
    finally:
        server.stop()
