"""`bandoler learn`: runs a study to its end, and writes what it found."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from bandoler_gui.cli.hooks import WindowHooks
from bandoler_gui.cli.results import print_for_person, print_for_program
from bandoler_gui.cli.stating import state_knowledge
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.atomic import would_replace
from bandoler_gui.formats.knowledge_file import is_knowledge_file, write_knowledge
from bandoler_gui.formats.network_files import check_writable, write_network
from bandoler_gui.phrases import listed
from bandoler_gui.study.inquiries.reporting import WriteReport, is_report_file
from bandoler_gui.study.messages import is_project_file
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.study.study import Study
from bandoler_gui.study.warm_up import warm_up


@dataclass(frozen=True)
class Job:
    tables: list[Path]
    knowledge: list[Path]
    settings: Settings
    follow: bool
    outputs: list[Path]
    as_json: bool
    suggest: bool
    stop_at: int | None


def learn_and_report(job: Job, hooks: WindowHooks) -> None:
    for path in job.outputs:
        _check_output(path, job)
    with _study(job) as study:
        notes = state_knowledge(study, job.knowledge)
        suggestions = study.suggestions() if job.suggest else ()
        broken_row = _learn(study, job.stop_at)
        if _is_resumed(job) and (added := job.tables[1:]):
            if broken_row is None and study.finished:
                study.add_rows(added)
                broken_row = _learn(study, job.stop_at)
            else:
                notes.append(
                    f"Did not add {listed(list(map(str, added)))}: learning stopped before the "
                    "end of the project's own rows."
                )
        for path in filter(is_project_file, job.outputs):
            study.save(path)
    snapshot = study.snapshot()
    notes[:0] = snapshot.notes
    for path in job.outputs:
        if is_report_file(path):
            WriteReport(path, tuple(job.tables))(study)
        elif not is_project_file(path):
            notes += _write(snapshot, path, hooks)
    (print_for_program if job.as_json else print_for_person)(study, snapshot, notes, suggestions)
    if broken_row is not None:
        raise BandolerError(f"{broken_row} The results are from the {study.rows:,} rows before it.")


def _is_resumed(job: Job) -> bool:
    return is_project_file(job.tables[0])


def _study(job: Job) -> Study:
    if any(map(is_project_file, job.tables[1:])):
        raise BandolerError("Name one project, first; any tables after it are added to it.")
    if not _is_resumed(job):
        return Study(job.tables, job.settings, follow=job.follow)
    if job.settings != Settings() or job.follow:
        raise BandolerError(
            f"{job.tables[0]} keeps its own settings, so it takes no options for them."
        )
    return Study.open(job.tables[0])


def _check_output(path: Path, job: Job) -> None:
    """Refuse now what would otherwise be refused only after all the learning."""
    if not is_project_file(path) and would_replace(path, [*job.tables, *job.knowledge]):
        raise BandolerError(f"{path} is a file that is being read, and would be lost.")
    kinds = (is_project_file, is_knowledge_file, is_report_file, _is_picture)
    if not any(is_kind(path) for is_kind in kinds):
        check_writable(path)
    elif not path.parent.is_dir():
        raise BandolerError(f"{path} cannot be written: there is no folder {path.parent}.")


def _learn(study: Study, stop_at: int | None) -> BandolerError | None:
    """Learn to the end, or to Ctrl+C. Return the error of a broken row that ended it early."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Preparing the engine", total=study.total_rows)
        warm_up(study.settings.learner, study.settings.score)
        with _interruption(enabled=study.total_rows is None) as interrupted:
            try:
                while not (study.finished or interrupted.is_set()):
                    if stop_at is not None and study.rows >= stop_at:
                        return None
                    study.step(briskly=True)
                    bar.update(task, completed=study.rows, description=f"{study.rows:,} rows")
            except BandolerError as error:
                if not study.rows:
                    raise
                return error
        study.finish()
    return None


@contextmanager
def _interruption(*, enabled: bool) -> Iterator[threading.Event]:
    """The first Ctrl+C ends a stream and keeps what it has learned; a second one quits."""
    interrupted = threading.Event()
    if not enabled:
        yield interrupted
        return
    previous = signal.getsignal(signal.SIGINT)

    def note(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, previous)

    signal.signal(signal.SIGINT, note)
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


def _write(snapshot: Snapshot, path: Path, hooks: WindowHooks) -> tuple[str, ...]:
    if is_knowledge_file(path):
        return write_knowledge(snapshot.knowledge, path, snapshot.schema)
    if not _is_picture(path):
        return write_network(snapshot.network, path)
    hooks.write_picture(snapshot, path)
    return ()


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in (".png", ".svg", ".pdf")
