"""The process that makes previews. It loads no Qt, and the window loads no parser."""

import multiprocessing
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from bandoler_gui.data.options import ImportOptions
from bandoler_gui.ui.importing.preview import TablePreview


class Worker:
    def __init__(self, paths: tuple[Path, ...]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end, paths), daemon=True)
        self._process.start()
        far_end.close()

    def send(self, options: ImportOptions) -> None:
        # If the process has died, `answer` says so.
        with suppress(OSError):
            self._pipe.send(options)

    def answer(self) -> TablePreview | None:
        """The preview if it is ready. Raises `EOFError` or `OSError` if the process has died."""
        preview: TablePreview | None = self._pipe.recv() if self._pipe.poll() else None
        return preview

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


def _serve(pipe: Connection, paths: tuple[Path, ...]) -> None:
    # Ctrl+C in a terminal reaches every process, and is the window's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from bandoler_gui.ui.importing.previewing import Previewer

    previewer = Previewer(paths)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(previewer.preview(pipe.recv()))
