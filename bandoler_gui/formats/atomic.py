"""Writes a file so that a failure never leaves half of it."""

import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bandoler_gui.errors import BandolerError

_DRAFT_PATTERN = f".bandoler-{'[0-9a-f]' * 12}.*"
# A draft untouched for so many seconds was left by a writer that was killed.
_ABANDONED = 24 * 3600


def would_replace(output: Path, files: Iterable[Path]) -> bool:
    """Whether it is one of the files, through a link or by another spelling too."""
    for file in files:
        with suppress(OSError):
            if os.path.realpath(output) == os.path.realpath(file) or output.samefile(file):
                return True
    return False


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces `path` with `data`, or raises `BandolerError` and leaves it as it was."""
    with replacing(path) as draft, draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path, ending: str = "tmp") -> Iterator[Path]:
    """Gives the name of a draft to write, which takes the place of `path` if all goes well."""
    # Writing through a link changes the file that it points to, not the link.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".bandoler-{secrets.token_hex(6)}.{ending}"
    _remove_abandoned_drafts(target.parent)
    try:
        yield draft
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise BandolerError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(_DRAFT_PATTERN):
            with suppress(OSError):
                if time.time() - draft.lstat().st_mtime > _ABANDONED:
                    draft.unlink()
