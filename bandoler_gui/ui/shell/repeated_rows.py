"""Finds what a file that is to be added repeats. It runs in the engine's process, without Qt."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from bandoler_gui.data.feeds.fingerprints import find_overlap
from bandoler_gui.support.output_files import is_same_file

if TYPE_CHECKING:
    from bandoler_gui.study.study import Study


def find_repeats(
    path: Path, sources: Sequence[Path], study: "Study"
) -> tuple[tuple[str, ...], tuple[Path, ...]]:
    """Warnings on rows that would count twice, and the `sources` that the file supersedes.

    It supersedes itself, and any file of which it is a longer copy.
    """
    # Adding to an unfinished study is refused, so there is nothing to warn of.
    warnings = study.repeat_warnings([path]) if study.finished else ()
    return warnings, tuple(
        old
        for old in sources
        if is_same_file(old, path)
        or (not warnings and find_overlap((old, path), (), study.pulse).warnings)
    )
