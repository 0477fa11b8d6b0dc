"""Reads the files of statements that `--knowledge` names."""

from collections.abc import Sequence
from pathlib import Path

from bandoler_gui.data.schema import Schema
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.knowledge_file import read_knowledge
from bandoler_gui.knowledge.consistency import ClashError
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.study.study import Study


def read_statements(
    paths: Sequence[Path], schema: Schema, earlier: Knowledge, notes: list[str]
) -> Knowledge:
    """Each file may build on `earlier` and on the files before it. `notes` gets the assumptions."""
    statements: Knowledge = ()
    for path in paths:
        statements += read_knowledge(path, schema, notes, [*earlier, *statements])
    return statements


def state_knowledge(study: Study, paths: Sequence[Path]) -> list[str]:
    """Returns notes on what had to be assumed."""
    notes: list[str] = []
    statements = read_statements(paths, study.schema, study.knowledge, notes)
    if fresh := [statement for statement in statements if statement not in study.knowledge]:
        try:
            study.state(fresh)
        except ClashError as error:
            raise BandolerError(f"{', '.join(map(str, paths))}: {error}") from None
    return notes
