"""Ctrl+C prints no traceback, and keeps what has been learned."""

import json
import os
import signal
import subprocess
import sys

import pytest

from bandoler_gui import Study, read_network
from bandoler_gui.cli import learn
from bandoler_gui.cli.interruption import Interruption
from bandoler_gui.support.resources import resource_path


@pytest.fixture
def table(bandoler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bandoler("sample", resource_path("examples", "clinic.bif"), "--rows", 2000, "-o", "t.csv")
    # The tests may have been started in the background, with Ctrl+C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield "t.csv"
    signal.signal(signal.SIGINT, previous)


def press_when(monkeypatch, is_due):
    """Sends the real signal at the first pulse at which the study `is_due`."""
    studies, opening, poll_cancel = [], learn._study, Interruption.poll_cancel

    def open_and_keep(*given):
        studies.append(opening(*given))
        return studies[0]

    def pressing(self):
        if studies and not self.requested and is_due(studies[0]):
            signal.raise_signal(signal.SIGINT)
        poll_cancel(self)

    monkeypatch.setattr(learn, "_study", open_and_keep)
    monkeypatch.setattr(Interruption, "poll_cancel", pressing)


@pytest.mark.parametrize(("chunk", "rows"), [(500, 1000), (500, 2000), ("all", 2000)])
def test_a_table_stops_in_a_search_and_its_project_goes_on(
    bandoler, table, monkeypatch, chunk, rows
):
    outputs = ("-o", "s.bandoler", "-o", "n.bif", "-o", "r.html")
    with monkeypatch.context() as patch:
        press_when(patch, lambda study: study.rows == rows)
        status, out, _ = bandoler("learn", table, "--chunk", chunk, "--json", *outputs)
    result = json.loads(out)
    assert (status, result["rows"]) == (130, rows)
    assert "Ctrl+C stopped the learning" in result["notes"][-1]
    assert result["arcs"] == list(map(list, read_network("n.bif").arcs))
    assert not Study.open("s.bandoler").finished
    resumed = json.loads(bandoler("learn", "s.bandoler", "--json")[1])
    unbroken = json.loads(bandoler("learn", table, "--chunk", chunk, "--json")[1])
    assert (resumed["rows"], resumed["score"]) == (2000, pytest.approx(unbroken["score"]))


@pytest.mark.parametrize(("rows", "is_spared"), [(500, True), (1000, False)])
def test_no_file_is_replaced_until_a_search_has_finished(
    bandoler, table, tmp_path, monkeypatch, rows, is_spared
):
    (tmp_path / "n.bif").write_text("old")
    press_when(monkeypatch, lambda study: study.rows == rows)
    status, _, err = bandoler("learn", table, "--chunk", 500, "-o", "n.bif", "-o", "s.bandoler")
    assert (status, Study.open("s.bandoler").rows) == (130, rows)
    assert ((tmp_path / "n.bif").read_text() == "old") == is_spared
    assert ("n.bif was left as it was" in err) == is_spared


def test_a_stream_is_ended_and_gets_its_closing_search(bandoler, table, monkeypatch):
    press_when(monkeypatch, lambda study: study.rows == 1000)
    status, _, _ = bandoler("learn", table, "--follow", "--chunk", 500, "-o", "s.bandoler")
    saved = Study.open("s.bandoler")
    assert (status, saved.rows, saved.finished) == (0, 1000, True)


# The program, with Ctrl+C pressed so many times at the first audit event that names something.
PRESSING = """
import signal, sys
from bandoler_gui.__main__ import main
event, name, presses = sys.argv.pop(1), sys.argv.pop(1), list(range(int(sys.argv.pop(1))))
def press(seen, details):
    while seen == event and name in str(details[:2]) and presses:
        presses.pop()
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(press)
sys.exit(main())
"""


@pytest.mark.skipif(os.name == "nt", reason="There, a signal gives another exit status.")
@pytest.mark.parametrize(
    "command",
    [
        "import numpy 1 learn t.csv -o old.csv",
        "open t.csv 1 columns t.csv --save-import old.csv",
        "os.rename old.csv 1 sample {network} --rows 9 -o old.csv",
        "os.rename old.csv 2 learn t.csv -o old.csv",
    ],
)
def test_quitting_leaves_no_traceback_and_no_half_file(table, tmp_path, command):
    (tmp_path / "old.csv").write_text("old")
    network = resource_path("examples", "clinic.bif")
    arguments = [word.format(network=network) for word in command.split()]
    done = subprocess.run([sys.executable, "-c", PRESSING, *arguments], capture_output=True)
    assert done.returncode == -signal.SIGINT
    assert b"Traceback" not in done.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["old.csv", "t.csv"]
    assert (tmp_path / "old.csv").read_text() == "old"
