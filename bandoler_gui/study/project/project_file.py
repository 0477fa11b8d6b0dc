"""The project file: a stable part that every later version opens, and a checkpoint of caches."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from bandoler_gui.data.encoded.block import Block
from bandoler_gui.data.encoded.schema import Schema
from bandoler_gui.dialogue.dialogue import DialogueState
from bandoler_gui.knowledge.checks.consistency import check_knowledge
from bandoler_gui.study.online.feeds import FeedChainState
from bandoler_gui.study.online.learning import LearningState
from bandoler_gui.study.online.loop import OnlineLoop
from bandoler_gui.study.online.timeline import Timeline
from bandoler_gui.study.project import migrate_v1
from bandoler_gui.study.project.archive import read_archive, write_archive
from bandoler_gui.study.project.project_json import MISSHAPEN, cause_of, from_json, to_json
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Mark, Moment
from bandoler_gui.study.undo_history import UndoHistory
from bandoler_gui.support.arrays import Arrays
from bandoler_gui.support.checkpoint import dump_state, load_state
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.workers import PollCancel

FORMAT = "bandoler-project"
VERSION = 2


@dataclass(frozen=True, eq=False)
class Project:
    """The stable part of a project file: all that a user can see.

    The names of its fields, at every depth, are the keys of `project.json`. Renaming or dropping
    one changes the format, and needs a new `VERSION` with a migration.
    """

    settings: Settings
    undo_history: UndoHistory
    feeds: FeedChainState
    learning: LearningState
    # None if a version 1 file has lost it, so that the statements must be checked afresh.
    dialogue: DialogueState | None
    history: tuple[Moment, ...]
    marks: tuple[Mark, ...]
    chunks: int
    finished: bool
    # The window's own, as JSON's values.
    layout: Mapping[str, Any]

    def resumed(self, poll_cancel: PollCancel) -> OnlineLoop:
        """The online loop as it stood at the save, without its caches."""
        loop = OnlineLoop(self.learning, self.settings, self.undo_history, poll_cancel)
        loop.timeline = Timeline(self.history, self.marks)
        loop.chunks, loop.finished = self.chunks, self.finished
        if self.dialogue is not None:
            loop.dialogue.restore(self.dialogue)
        return loop


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """The engine's caches, which only the version that wrote them can use."""

    state: object
    arrays: Arrays

    def restore(self, target: object) -> None:
        """Fill a freshly resumed engine with the caches."""
        load_state(target, self.state, self.arrays)


def write_project(project: Project, engine: object, path: Path) -> None:
    """Save the project, with a checkpoint of the engine's caches."""
    arrays: Arrays = {}
    document = {"format": FORMAT, "version": VERSION, **to_json(project, arrays)}
    checkpoint = {"for": _fingerprint(document), "state": dump_state(engine, arrays)}
    write_archive(path, {"project": document, "checkpoint": checkpoint}, arrays)


def read_project(path: Path) -> tuple[Project, Checkpoint | None]:
    """Read a project of any released format, and its checkpoint if this version wrote it."""
    documents, arrays = read_archive(path)
    document = documents.get("project")
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BandolerError(f"{path} is damaged, or is not a BANDOLER project.")
    if isinstance(document.get("version"), int) and document["version"] > VERSION:
        raise BandolerError(
            f"{path} was saved by a newer BANDOLER, in format {document['version']}; this one "
            f"reads up to {VERSION}. Upgrade to open it."
        )
    try:
        if document["version"] == 1:
            document = migrate_v1.migrated(document, documents.get("memory"), arrays)
        if document["version"] != VERSION:
            raise ValueError("it has no known version")
        project = from_json(document, Project, arrays)
        _check(project)
    except (*MISSHAPEN, BandolerError) as error:
        raise damaged(path, error) from None
    saved = documents.get("checkpoint")
    if isinstance(saved, dict) and saved.get("for") == _fingerprint(document):
        return project, Checkpoint(saved.get("state"), arrays)
    return project, None


def damaged(path: Path, error: Exception) -> BandolerError:
    """The error to show for a project whose contents raised `error`."""
    return BandolerError(f"{path} is damaged: {cause_of(error)}.")


def _fingerprint(document: object) -> str:
    return f"{version('bandoler-gui')} {sha256(json.dumps(document).encode()).hexdigest()}"


def _check(project: Project) -> None:
    """Refuse parts that do not fit each other, since the kernels check no index."""
    learning, feeds = project.learning, project.feeds
    schema, dag = learning.schema, learning.dag
    check_knowledge(project.undo_history.revision.knowledge, schema)
    pairs = zip(schema.variables, feeds.schema.variables[: len(schema.columns)], strict=True)
    if any(a.name != b.name or a.states != b.states[: len(a.states)] for a, b in pairs):
        raise ValueError("its two lists of columns disagree")
    everything = list(range(len(schema.columns)))
    is_complete = sorted(learning.columns) == sorted(dag.topological_order()) == everything
    is_sorted = all(list(parents) == sorted(set(parents)) for parents in dag.parents)
    if not (is_complete and is_sorted and len(dag) == len(everything)):
        raise ValueError("its network does not fit its columns")
    if not sum(learning.batches) == len(learning.kept) <= learning.rows:
        raise ValueError("its numbers of rows disagree")
    _check_rows(feeds.rest, feeds.schema)
    _check_rows(learning.kept, schema)
    _check_rows(learning.waiting, schema)
    if (window := learning.window) is not None:
        numbered = Schema(tuple(schema.columns[column] for column in learning.columns))
        _check_rows(Block(window.absent.clip(0).astype(np.uint8)[:, None]), numbered)
        for block in window.blocks:
            _check_rows(block, numbered)


def _check_rows(block: Block, schema: Schema) -> None:
    sizes = np.array([len(variable.states) for variable in schema.variables])
    by_cell, by_row = (block.codes, block.missing, block.family_mask), block.measurements.values()
    shape = (len(sizes), len(block))
    if any(array is not None and array.shape != shape for array in by_cell) or any(
        array is not None and array.shape != shape[1:] for array in (block.row_ids, *by_row)
    ):
        raise ValueError("some of its rows have the wrong shape")
    if (block.codes.max(axis=1, initial=0) >= sizes).any():
        raise ValueError("a row has a state that its column lacks")
    if not 0 < block.weight < np.inf:
        raise ValueError(f"some of its rows have the weight {block.weight}")
