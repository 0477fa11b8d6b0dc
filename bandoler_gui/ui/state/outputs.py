"""Keeps whatever the window writes off the files that its study was made from."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from bandoler_gui.study.project.on_disk import files_behind
from bandoler_gui.support.output_files import OutputError, check_output, is_same_file
from bandoler_gui.ui.state.remote_study import RemoteStudy
from bandoler_gui.ui.widgets.file_dialogs import files_read


def inputs_of(study: RemoteStudy) -> Iterator[Path]:
    """The open study's tables, network or project, and every other file that was read for it."""
    yield from files_read(study)
    if study.snapshot is not None:
        for file in filter(None, (*study.source.paths, study.project)):
            yield from files_behind(file)
        yield from study.layout.tables or ()


def refusal_to_write(study: RemoteStudy, path: Path, resaved: Iterable[Path] = ()) -> str:
    """Why the path may not be written, or an empty text if it may.

    `resaved` are inputs of which this output is a newer version, and which it may replace.
    """
    try:
        check_output(
            path, () if any(is_same_file(path, each) for each in resaved) else inputs_of(study)
        )
    except OutputError as error:
        return str(error)
    return ""
