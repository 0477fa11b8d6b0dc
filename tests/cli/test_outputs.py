"""No command loses a file: not an input, not another output, and not somebody else's save."""

import json
import os
import sys
from pathlib import Path

import pytest
import typer

from bandoler_gui import Settings, Study, read_network, write_network
from bandoler_gui.cli import learn, predict
from bandoler_gui.support.errors import BandolerError

RULE = "forbid A -> C"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with an input of each kind."""
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"a{n % 2},b{(n % 2) ^ (n % 9 == 0)},c{n % 3}\n" for n in range(400))
    for name in ("t.csv", "new.csv"):
        Path(name).write_text(f"A,B,C\n{rows}")
    Path("arcs.required.csv").write_text("from,to\nA,B\n")
    Path("k.knowledge").write_text('structure guess file "arcs.required.csv"\n')
    with Study("t.csv") as study:
        write_network(study.run().network, "n.bif")
        study.save("s.bandoler")
    with Study("t.csv", Settings(memory=16, chunk=100)) as study:
        study.step()
        study.save("stream.bandoler")
    Path("c.json").write_text('{"version": 1}')
    Path("sub").mkdir()
    for link, target in {"t.bandoler": "t.csv", "c.csv": "c.json", "s.csv": "s.bandoler"}.items():
        Path(link).symlink_to(target)
    os.link("n.bif", "n.csv")
    Path("alias.dot").symlink_to("fresh.bif")
    return tmp_path


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def after_learning(monkeypatch, act):
    """Something else happens between the check of the outputs and their writing."""
    learned = learn._learn
    monkeypatch.setattr(learn, "_learn", lambda *given: (learned(*given), act())[0])


@pytest.mark.parametrize(
    "command",
    [
        "columns t.csv --save-import t.csv",
        "columns t.csv --import c.json --save-import sub/../c.json",
        "learn t.csv --import c.json -o c.json",
        "learn t.csv -o t.bandoler",
        "learn t.csv -k k.knowledge -o arcs.required.csv",
        "learn s.bandoler new.csv -o new.csv",
        "learn s.bandoler -o s.csv",
        "learn stream.bandoler -o t.csv",
        "learn s.bandoler -o t.csv",
        "convert s.bandoler t.csv",
        "sample s.bandoler --rows 5 -o t.csv",
        "learn - -o t.csv",
        "convert n.bif n.csv",
        "convert stream.bandoler t.csv",
        "convert k.knowledge arcs.required.csv",
        "predict t.csv new.csv --target A -o t.csv",
        "predict n.bif new.csv --target A -o new.csv",
        "predict t.csv new.csv --target A --import c.json -o c.csv",
        "predict t.csv new.csv --target A -k arcs.required.csv -o arcs.required.csv",
        "predict t.csv new.csv --target A -k k.knowledge -o arcs.required.csv",
        "sample n.bif --rows 5 -o n.csv",
        "sample stream.bandoler --rows 5 -o t.csv",
    ],
)
def test_no_output_replaces_an_input(bandoler, monkeypatch, command):
    before = contents()
    with Path("t.csv").open() as table:
        monkeypatch.setattr(sys, "stdin", table)
        status, out, err = bandoler(*command.split())
    assert (status, out, contents()) == (2, "", before)
    assert f"{command.split()[-1]} is one of the inputs" in err


def test_two_outputs_may_not_be_one_file(bandoler):
    status, _, err = bandoler("learn", "t.csv", "-o", "fresh.bif", "-o", "alias.dot")
    assert (status, Path("fresh.bif").exists()) == (2, False)
    assert "fresh.bif and alias.dot are the same file" in err
    assert bandoler("learn", "t.csv", "-o", "fresh.bif", "-o", "fresh.bif")[0] == 0


@pytest.mark.parametrize(
    "command",
    [
        "columns absent.csv --save-import x.json",
        "convert absent.bif x.knowledge",
        "predict absent.csv new.csv --target A -o x.csv",
        "sample absent.bif --rows 5 -o x.csv",
        *(f"learn absent.csv -o x.{kind}" for kind in ("bif", "png", "html", "bandoler")),
    ],
)
def test_a_hopeless_output_is_refused_before_any_input_is_read(bandoler, command):
    *words, name = command.split()
    Path(name).write_text("kept")
    Path(name).chmod(0o444)
    Path("sub", name).mkdir()
    for output, why in (
        (name, "read-only"),
        (f"sub/{name}", "a folder"),
        (f"no/{name}", "no folder"),
    ):
        status, _, err = bandoler(*words, output)
        assert status == 2
        assert why in err
    assert Path(name).read_text() == "kept"


def test_a_script_does_not_replace_a_read_only_file_either():
    Path("n.bif").chmod(0o444)
    with pytest.raises(BandolerError, match="read-only"):
        write_network(read_network("n.bif"), "n.bif")


def test_failed_outputs_cost_nothing_else(bandoler, monkeypatch):
    after_learning(monkeypatch, Path("sub").rmdir)
    outputs = ("sub/a.bandoler", "a.bif", "sub/a.dot", "a.bandoler")
    status, out, err = bandoler("learn", "t.csv", "--json", *(f"-o{name}" for name in outputs))
    assert status == 2
    assert json.loads(out)["arcs"] == list(map(list, read_network("a.bif").arcs))
    assert Study.open("a.bandoler").rows == 400
    assert "sub/a.bandoler cannot be written" in err
    assert "sub/a.dot cannot be written" in err


def test_failed_predictions_do_not_cost_the_cross_validation(bandoler, monkeypatch):
    test = predict.CrossValidate.__call__
    monkeypatch.setattr(
        predict.CrossValidate, "__call__", lambda *a: Path("sub").rmdir() or test(*a)
    )
    status, out, err = bandoler("predict", "t.csv", "new.csv", "--target", "A", "-o", "sub/p.csv")
    assert status == 2
    assert "Log-loss" in out
    assert "no folder" in err


def test_a_project_that_was_only_touched_is_saved_over_itself(bandoler, monkeypatch):
    after_learning(monkeypatch, lambda: os.utime("s.bandoler", (0, 0)))
    assert bandoler("learn", "s.bandoler", "new.csv", "-o", "s.bandoler")[0] == 0
    assert Study.open("s.bandoler").rows == 800


@pytest.mark.parametrize("answer", [None, False, True])
def test_a_project_that_changed_meanwhile_is_replaced_only_if_asked(bandoler, monkeypatch, answer):
    def save_theirs():
        with Study("t.csv", knowledge=RULE) as theirs:
            theirs.save("s.bandoler")

    after_learning(monkeypatch, save_theirs)
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: answer is not None)
    monkeypatch.setattr(typer, "confirm", lambda *_, **__: answer is not False)
    Path("s-2.bandoler").write_text("taken")
    status, _, err = bandoler("learn", "s.bandoler", "new.csv", "-o", "s.bandoler")
    assert (status, Path("s-2.bandoler").read_text()) == (0, "taken")
    assert "saved as s-3.bandoler" in err
    assert Study.open("s.bandoler" if answer else "s-3.bandoler").rows == 800
    assert bool(Study.open("s.bandoler").knowledge) == Path("s-3.bandoler").exists() == (not answer)
