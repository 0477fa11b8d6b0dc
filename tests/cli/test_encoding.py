"""--encoding reaches every network and knowledge file, but spares Unicode ones beside a table."""

import gzip
import json
from pathlib import Path

import pytest

from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.formats.network_files import read_graph, read_network, write_network
from bandoler_gui.knowledge.statements import Require
from bandoler_gui.support.errors import BandolerError

BIF = """network n {}
variable 天气 { type discrete [ 2 ] { 晴, 雨 }; }
variable 路 { type discrete [ 2 ] { 干, 湿 }; }
probability ( 天气 ) { table 0.3, 0.7; }
probability ( 路 | 天气 ) { (晴) 0.9, 0.1; (雨) 0.2, 0.8; }
"""
TABLE = "天气,路\n" + "晴,干\n雨,湿\n雨,干\n" * 10


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("n.bif").write_text(BIF, "gbk")
    Path("t.csv").write_text(TABLE, "gbk")
    Path("k.knowledge").write_text("require 路 -> 天气\n", "gbk")


@pytest.mark.parametrize(
    "command",
    [
        "query n.bif",
        "effect n.bif --of 天气 --on 路",
        "predict n.bif t.csv --target 天气",
        "sample n.bif --rows 3 -o -",
        "effect t.csv --of 路 --on 天气 --resamples 20 -k k.knowledge",
    ],
)
def test_a_question_takes_the_encoding(bandoler, command):
    status, output, errors = bandoler(*command.split(), "--encoding", "gbk")
    assert status == 0, errors
    assert "天气" in output


@pytest.mark.parametrize(("source", "target"), [("n.bif", "o.dot"), ("k.knowledge", "o.knowledge")])
def test_convert_takes_the_encoding(bandoler, source, target):
    assert bandoler("convert", source, target, "--encoding", "gbk")[0] == 0
    assert "天气" in Path(target).read_text("utf-8")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
def test_files_beside_a_table_are_unicode_or_else_in_its_encoding(bandoler, encoding):
    Path("k.knowledge").write_text("require 路 -> 天气\n", encoding)
    Path("n.bif").write_text(BIF, encoding)
    options = ("-k", "k.knowledge", "--encoding", "gbk")
    assert json.loads(bandoler("learn", "t.csv", "--json", *options)[1])["arcs"] == [["路", "天气"]]
    assert bandoler("compare", "t.csv", "--learner", "hc", *options)[0] == 0
    assert bandoler("predict", "n.bif", "t.csv", "--target", "天气", "--encoding", "gbk")[0] == 0


def test_a_unicode_table_leaves_windows_knowledge_as_it_is(bandoler):
    Path("t.csv").write_text("Größe,b\n" + "x,x\ny,y\n" * 9, "utf-16-le")
    Path("k.knowledge").write_text("require b -> Größe\n", "cp1252")
    _, output, _ = bandoler("learn", "t.csv", "-k", "k.knowledge", "--encoding", "utf-16-le")
    assert output == "b -> Größe\n"


def test_a_project_takes_the_encoding_for_knowledge_only(bandoler):
    bandoler("learn", "t.csv", "--encoding", "gbk", "-o", "p.bandoler")
    resume = ("learn", "p.bandoler", "--encoding", "gbk")
    assert bandoler(*resume, "-k", "k.knowledge")[1] == "路 -> 天气\n"
    assert "keeps its own settings" in bandoler(*resume)[2]


def test_a_network_that_knowledge_names_takes_the_encoding():
    Path("k.knowledge").write_text('structure at least file "n.bif"')
    (structure,) = read_knowledge(Path("k.knowledge"), table_encoding="gbk")
    assert structure.arcs == (("天气", "路"),)


@pytest.mark.parametrize("command", ["query n.bif", "convert k.knowledge o.knowledge"])
def test_a_wrong_or_unknown_encoding_is_named(bandoler, command):
    assert "--encoding" in bandoler(*command.split(), "--encoding", "utf-8")[2]
    assert 'no encoding "klingon"' in bandoler(*command.split(), "--encoding", "klingon")[2]


@pytest.mark.parametrize("reader", [read_network, read_graph, read_knowledge])
def test_a_file_that_cannot_be_decoded_asks_for_the_encoding(reader):
    Path("x.bif").write_text("require 雨　天 -> B \n", "shift_jis")
    with pytest.raises(BandolerError, match="--encoding"):
        reader(Path("x.bif"))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_usual_encodings_need_no_flag(encoding):
    Path("k.knowledge").write_bytes(gzip.compress("require Größe -> Œil\r\n".encode(encoding)))
    assert read_knowledge(Path("k.knowledge")) == (Require("Größe", "Œil"),)


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("GBK", "gbk"), ("GBK", "utf-8"), ("US-ASCII", "utf-8"), ("x", "utf-8")],
)
def test_xml_is_in_the_encoding_that_it_declares_unless_it_is_unicode(declared, actual):
    write_network(read_network("n.bif", encoding="gbk"), path := Path("n.xmlbif"))
    path.write_text(path.read_text("utf-8").replace("UTF-8", declared), actual)
    assert read_network(path).names == ("天气", "路")
