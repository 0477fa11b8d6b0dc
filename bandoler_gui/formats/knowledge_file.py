"""Knowledge files: the knowledge language as text."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from bandoler_gui.data.schema import Schema
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.atomic import write_atomically
from bandoler_gui.knowledge.consistency import check_statement
from bandoler_gui.knowledge.language import format_knowledge, numbered_statements
from bandoler_gui.knowledge.statements import Knowledge, Statement


def read_knowledge(path: Path, schema: Schema | None = None) -> Knowledge:
    """The file's statements. Given a schema, an unknown name is refused with its line."""
    text = _read_text(path)
    try:
        numbered = list(numbered_statements(text + "\n"))
    except BandolerError as error:
        raise BandolerError(f"{path}, {error}") from None
    if schema is not None:
        for line, statement in numbered:
            try:
                check_statement(statement, schema)
            except BandolerError as error:
                raise BandolerError(f"{path}, line {line}: {error}") from None
    return tuple(statement for _, statement in numbered)


def write_knowledge(knowledge: Iterable[Statement], path: Path) -> None:
    write_atomically(path, format_knowledge(knowledge).encode())


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BandolerError(f"{path}: cannot be read: {error.strerror}.") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if b"\0" in data:
        raise BandolerError(f"{path}: this is a binary file, not a text of statements.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
