"""Writes a file so that a failure never leaves half of it."""

import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path

from bandoler_gui.errors import BandolerError


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces `path` with `data`, or raises `BandolerError` and leaves it as it was."""
    # Writing through a link changes the file that it points to, not the link.
    target = Path(os.path.realpath(path))
    draft = target.parent / f".bandoler-{secrets.token_hex(6)}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise BandolerError(f"{path} cannot be written: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
