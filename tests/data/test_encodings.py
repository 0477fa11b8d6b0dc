"""Text comes back as it was written, whatever its encoding, compression and source."""

import codecs
import gzip
import os
import random
import sys
import threading
from contextlib import closing
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import pytest

from bandoler_gui.data.readers.decoding import text_pieces
from bandoler_gui.data.readers.source import Source
from bandoler_gui.study.project.import_options_file import read_import_options
from bandoler_gui.support.errors import BandolerError

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"]
CELLS = ["x", "0", "<5", "?", "NA", "é", "Øre", "½", "µg/L", "°C", "€", "–", "ÅÄÖ", "×", "§"]
HEADERS = ["abc", "#12", ["Größe", "âge", "n°"], ['"id"', '"a"', '"b"'], ["Participant" * 4, *"bc"]]
PLAIN = "a,b\n" + "x,u\ny,v\n" * 40_000
packings = pytest.mark.parametrize("pack", [bytes, gzip.compress])


def text_of(path, **options):
    return "".join(text_pieces(Source(path), [], **options))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_tables_full_of_symbols_keep_their_text(files, encoding):
    draw = random.Random(0)
    for _ in range(60):
        cells, separator = draw.sample(CELLS, 3), draw.choice(",;\t|")
        rows = [
            draw.choice(HEADERS),
            *(draw.choices(cells, k=3) for _ in range(draw.choice([1, 2, 20]))),
        ]
        text = "".join(separator.join(row) + "\n" for row in rows)
        (path,) = files(text.replace("\n", draw.choice(["\n", "\r\n", "\r"])).encode(encoding))
        assert text_of(path) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["a,b\nx,y\n", "Größe,b\né,€\n", "Москва,b\nx,東京\n"])
def test_utf_16_without_a_mark_asks_for_its_encoding(files, encoding, text):
    (path,) = files(text.encode(encoding))
    with pytest.raises(BandolerError, match="--encoding"):
        text_of(path)
    assert text_of(path, encoding=encoding) == text


@packings
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("place", [65_535, 65_536, len(PLAIN)])
def test_a_first_accent_may_come_late(files, encoding, pack, place):
    text = PLAIN[:place] + "é" + PLAIN[place:]
    assert text_of(*files(pack(text.encode(encoding)))) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("line", ["Москва,Киев\n", "東京,😀😀\n"])
def test_a_sample_may_stop_inside_a_character(files, encoding, line):
    for shift in range(8):
        text = "a" * shift + line * 20_000
        assert text_of(*files(text.encode(encoding))) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_import_options_may_be_in_any_of_the_encodings(files, encoding):
    (path,) = files('{"version": 1, "sheet": "Größe"}'.encode(encoding))
    assert read_import_options(path).sheet == "Größe"


def test_bytes_of_another_encoding_are_refused_with_their_line(files):
    (path,) = files(("é" + PLAIN).encode() + "é\n".encode("cp1252"))
    with pytest.raises(BandolerError, match=r"t0\.csv, line 80002: .* not utf-8.*--encoding"):
        text_of(path)


@pytest.mark.parametrize("content", [PLAIN.encode() + bytes(16), bytes(range(1, 32)) * 40], ids=len)
def test_control_codes_are_no_text(files, content):
    with pytest.raises(BandolerError, match="is a binary file"):
        text_of(*files(content))


def test_text_before_the_cut_in_a_gzip_file_is_handed_out(files):
    pieces = text_pieces(Source(*files(gzip.compress(PLAIN.encode())[:-8])), [])
    text = next(pieces)
    assert text == PLAIN[: len(text)]
    assert len(text) > len(PLAIN) - 2**15
    with pytest.raises(BandolerError, match="cut short"):
        next(pieces)


@packings
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_pipe_is_read_as_a_file_is(monkeypatch, encoding, pack):
    text = "é," + PLAIN * 5
    reading, writing = os.pipe()

    def produce():
        with os.fdopen(writing, "wb") as pipe:
            pipe.write(pack(text.replace("\n", "\r\n").encode(encoding)))

    with os.fdopen(reading, "rb") as pipe:
        monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=pipe))
        threading.Thread(target=produce, daemon=True).start()
        assert text_of(Path("-")) == text


@packings
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_followed_file_gives_each_addition_as_it_comes(files, encoding, pack):
    (path,) = files(b"")
    threads, encoder = set(threading.enumerate()), codecs.getincrementalencoder(encoding)()
    with closing(text_pieces(Source(path, follow=True), [])) as pieces:
        assert next(pieces) == ""
        for addition in ("a,b\né,u\n", "x,v\n", "ü,u\n"):
            with path.open("ab") as file:
                file.write(pack(encoder.encode(addition)))
            assert next(filter(None, islice(pieces, 1000))) == addition
        (reader,) = set(threading.enumerate()) - threads
    reader.join(10)
    assert not reader.is_alive()
