"""The entry point, above both front ends."""

import multiprocessing
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bandoler_gui.study.snapshot import Snapshot


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    from bandoler_gui.cli.app import run
    from bandoler_gui.cli.hooks import WindowHooks

    hooks = WindowHooks(_open_window, _write_picture)
    return run(sys.argv[1:] if arguments is None else arguments, hooks)


def _open_window(path: Path | None) -> int:
    from bandoler_gui.ui.app import run_window

    return run_window(path)


def _write_picture(snapshot: "Snapshot", path: Path) -> None:
    from bandoler_gui.errors import BandolerError

    try:
        from bandoler_gui.ui.picture import write_picture
    except ImportError as error:
        raise BandolerError(
            f"{path}: a picture needs Qt, which cannot be loaded: {error}"
        ) from None
    write_picture(snapshot, path)


if __name__ == "__main__":
    sys.exit(main())
