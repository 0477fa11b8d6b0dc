"""Reads the files of statements that `--knowledge` names."""

from collections.abc import Sequence
from pathlib import Path

from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.formats.knowledge.knowledge_file import read_knowledge
from bandoler_gui.knowledge.checks.consistency import ClashError
from bandoler_gui.knowledge.statements import Knowledge
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.output_files import check_output


def sets_options(settings: Settings, knowledge: Sequence[Path]) -> bool:
    """Whether flags chose a setting, which a project would not take. Knowledge takes --encoding."""
    encoding = settings.importing.encoding if knowledge else None
    return settings != Settings(importing=ImportOptions(encoding=encoding))


def read_statements(
    paths: Sequence[Path],
    schema: Schema,
    earlier: Knowledge,
    notes: list[str],
    encoding: str | None,
    outputs: Sequence[Path] = (),
) -> Knowledge:
    """The files' statements. Each file may build on `earlier` and on the files before it.

    `notes` gets the assumptions. The `outputs` are checked against the network files that the
    statements name, which are not known any sooner.
    """
    files_read: set[Path] = set()
    statements: Knowledge = ()
    for path in paths:
        statements += read_knowledge(
            path,
            schema,
            notes,
            [*earlier, *statements],
            files_read=files_read,
            table_encoding=encoding,
        )
    for output in outputs:
        check_output(output, files_read)
    return statements


def state_knowledge(
    study: Study, paths: Sequence[Path], encoding: str | None, outputs: Sequence[Path] = ()
) -> list[str]:
    """Gives the study the files' statements, and returns notes on what had to be assumed."""
    notes: list[str] = []
    statements = read_statements(paths, study.schema, study.knowledge, notes, encoding, outputs)
    if fresh := [statement for statement in statements if statement not in study.knowledge]:
        try:
            study.state(fresh)
        except ClashError as error:
            raise BandolerError(f"{', '.join(map(str, paths))}: {error}") from None
    return notes
