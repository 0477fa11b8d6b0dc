"""Checks that an output may be written, and writes it so that a failure never leaves half of it."""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bandoler_gui.support.errors import BandolerError

_DRAFT_PATTERN = f".bandoler-{'[0-9a-f]' * 12}.*"
# A draft untouched for so many seconds was left by a writer that was killed.
_ABANDONED = 24 * 3600
_WRITE_BITS = 0o222
_STANDARD_INPUT = Path("-")
_DRAFTS_UNDER_WAY: set[Path] = set()


class OutputError(BandolerError):
    """An output file that may not, or could not, be written."""


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Raises `OutputError` if writing `path` would fail, or would replace one of the `inputs`.

    Every command and dialog calls this before its work starts. An input of `-` is standard input.
    """
    with _output_errors(path):
        target = Path(os.path.realpath(path))
        if path.is_file() and any(is_same_file(path, each) for each in inputs):
            raise OutputError(f"{path} is one of the inputs, and would be lost. Use another name.")
        if path.is_dir():
            raise OutputError(f"{path} cannot be written: it is a folder.")
        # The system lets an administrator write to anything, so the file's own bits count too.
        if path.exists() and not (path.stat().st_mode & _WRITE_BITS and os.access(path, os.W_OK)):
            raise OutputError(f"{path} cannot be written: it is read-only.")
        if _is_pipe_or_device(path):
            return
        if not target.parent.is_dir():
            folder = target.parent if path.is_symlink() else path.parent
            raise OutputError(f"{path} cannot be written: there is no folder {folder}.")
        # Only an attempt tells whether a folder takes new files, on every kind of disk.
        with _draft_beside(target) as draft:
            draft.touch()


def is_same_file(path: Path, other: Path) -> bool:
    """Whether the two name one file, through a link or another spelling too. It need not exist."""
    with suppress(OSError, ValueError):
        if other == _STANDARD_INPUT and sys.stdin:
            return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()))
        return Path(os.path.realpath(path)) == Path(os.path.realpath(other)) or path.samefile(other)
    return False


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces `path` with `data`, or raises `OutputError` and leaves it as it was."""
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A context that gives a temporary file's path, which replaces `path` if all goes well."""
    check_output(path)
    # Writing through a link changes the file that it points to, not the link.
    target = Path(os.path.realpath(path))
    with _output_errors(path):
        if _is_pipe_or_device(path):
            yield path
            return
        _remove_abandoned_drafts(target.parent)
        with _draft_beside(target) as draft:
            yield draft
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            with suppress(OSError):
                shutil.copymode(target, draft)
            draft.replace(target)


def remove_drafts() -> None:
    """Removes the files that are half written, for a process that is about to end at once."""
    for draft in tuple(_DRAFTS_UNDER_WAY):
        with suppress(OSError):
            draft.unlink()


def _is_pipe_or_device(path: Path) -> bool:
    """Whether the file is one that is written to directly, and never replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def _output_errors(path: Path) -> Iterator[None]:
    """A context that turns the system's errors into an `OutputError` that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"{path} cannot be written: {error.strerror or error}.") from None


@contextmanager
def _draft_beside(target: Path) -> Iterator[Path]:
    """An unused name, whose file is removed afterwards."""
    _DRAFTS_UNDER_WAY.add(draft := target.parent / f".bandoler-{secrets.token_hex(6)}.tmp")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()
        _DRAFTS_UNDER_WAY.discard(draft)


def _remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(_DRAFT_PATTERN):
            with suppress(OSError):
                if time.time() - draft.lstat().st_mtime > _ABANDONED:
                    draft.unlink()
