"""The project file: all that a study is, in a versioned form."""

import json
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, fields
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from bandoler_gui.data.options import options_from_json, options_to_json
from bandoler_gui.data.schema import Schema
from bandoler_gui.data.schema_json import schema_from_json, schema_to_json
from bandoler_gui.errors import BandolerError
from bandoler_gui.formats.archive import Arrays, read_archive, write_archive
from bandoler_gui.formats.block_arrays import block_from_arrays, block_to_arrays
from bandoler_gui.knowledge.consistency import check_knowledge
from bandoler_gui.network.dag import Dag
from bandoler_gui.network.estimation import Prior
from bandoler_gui.study.learning import LearningState
from bandoler_gui.study.memory import recall, remember
from bandoler_gui.study.notebook import Notebook
from bandoler_gui.study.notebook_json import notebook_from_json, notebook_to_json
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.snapshot import Mark, Moment
from bandoler_gui.study.supply import Stream, SupplyState

FORMAT = "bandoler-project"
VERSION = 1
# What reading values of the wrong shape raises.
MISSHAPEN = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True, eq=False)
class Project:
    """What every later version can open."""

    settings: Settings
    notebook: Notebook
    supply: SupplyState
    learning: LearningState
    history: tuple[Moment, ...]
    marks: tuple[Mark, ...]
    chunks: int
    finished: bool
    # The window's own, as JSON's values.
    layout: Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Memory:
    """The engine's working state, which only the version that wrote it can use."""

    state: object
    arrays: Arrays

    def restore(self, keeper: object) -> None:
        recall(keeper, self.state, self.arrays)


def write_project(project: Project, keeper: object, path: Path) -> None:
    arrays: Arrays = {}
    document = {
        "format": FORMAT,
        "version": VERSION,
        "settings": _settings_to_json(project.settings),
        "notebook": notebook_to_json(project.notebook),
        "supply": _supply_to_json(project.supply, arrays),
        "learning": _learning_to_json(project.learning, arrays),
        "history": list(map(astuple, project.history)),
        "marks": list(map(astuple, project.marks)),
        "chunks": project.chunks,
        "finished": project.finished,
        "layout": dict(project.layout),
    }
    memory = {"for": _fingerprint(document), "state": remember(keeper, arrays)}
    write_archive(path, {"project": document, "memory": memory}, arrays)


def read_project(path: Path) -> tuple[Project, Memory | None]:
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
        project = _project(document, arrays)
    except (*MISSHAPEN, BandolerError) as error:
        raise damaged(path, error) from None
    memory = documents.get("memory")
    is_usable = isinstance(memory, dict) and memory.get("for") == _fingerprint(document)
    return project, Memory(documents["memory"].get("state"), arrays) if is_usable else None


def damaged(path: Path, error: Exception) -> BandolerError:
    cause = f"{error} is missing" if isinstance(error, KeyError) else str(error).rstrip(".")
    return BandolerError(f"{path} is damaged: {cause}.")


def _fingerprint(document: object) -> str:
    return f"{version('bandoler-gui')} {sha256(json.dumps(document).encode()).hexdigest()}"


def _project(document: dict[str, Any], arrays: Arrays) -> Project:
    if document["version"] != VERSION:
        raise ValueError("it has no known version")
    learning = _learning(document["learning"], arrays)
    notebook = notebook_from_json(document["notebook"])
    check_knowledge(notebook.page.knowledge, learning.schema)
    return Project(
        _settings(document["settings"]),
        notebook,
        _supply(document["supply"], arrays, learning.schema),
        learning,
        tuple(map(_moment, document["history"])),
        tuple(Mark(int(rows), str(kind), str(text)) for rows, kind, text in document["marks"]),
        _count(document["chunks"]),
        bool(document["finished"]),
        dict(document["layout"]),
    )


def _moment(plain: list[Any]) -> Moment:
    rows, loss, score, arcs, *changes = plain
    gained, lost = (tuple((str(a), str(b)) for a, b in part) for part in changes or ((), ()))
    return Moment(int(rows), float(loss), float(score), int(arcs), gained, lost)


def _settings_to_json(settings: Settings) -> dict[str, Any]:
    plain = {field.name: getattr(settings, field.name) for field in fields(settings)}
    return plain | {
        "prior": asdict(settings.prior),
        "parameters": {name: float(value) for name, value in settings.parameters.items()},
        "importing": options_to_json(settings.importing),
    }


def _settings(plain: dict[str, Any]) -> Settings:
    parts: dict[str, Any] = {
        "prior": Prior(**plain["prior"]),
        "importing": options_from_json(plain["importing"]),
    }
    return Settings(**plain | parts)


def _supply_to_json(supply: SupplyState, arrays: Arrays) -> dict[str, Any]:
    arrays |= block_to_arrays(supply.rest, "rest")
    return {
        "title": supply.title,
        "notes": supply.notes,
        "choices": options_to_json(supply.choices),
        "earlier_rows": supply.earlier_rows,
        "schema": schema_to_json(supply.schema),
        "stream": supply.stream and asdict(supply.stream),
    }


def _supply(plain: dict[str, Any], arrays: Arrays, learned: Schema) -> SupplyState:
    schema, stream = schema_from_json(plain["schema"]), plain["stream"]
    pairs = zip(learned.variables, schema.variables[: len(learned.columns)], strict=True)
    if any(a.name != b.name or a.states != b.states[: len(a.states)] for a, b in pairs):
        raise ValueError("its two lists of columns disagree")
    if stream is not None:
        sizes = tuple(map(_count, stream["sizes"]))
        stream = Stream(tuple(map(str, stream["paths"])), sizes, bool(stream["follow"]))
    return SupplyState(
        str(plain["title"]),
        tuple(map(str, plain["notes"])),
        options_from_json(plain["choices"]),
        _count(plain["earlier_rows"]),
        block_from_arrays(arrays, "rest", schema),
        schema,
        stream,
    )


def _learning_to_json(learning: LearningState, arrays: Arrays) -> dict[str, Any]:
    arrays |= block_to_arrays(learning.kept, "learned")
    arrays["learned/batches"] = np.array(learning.batches, np.int64)
    if learning.lasting_counts is not None:
        arrays["counts"] = learning.lasting_counts
    if len(learning.waiting):
        arrays |= block_to_arrays(learning.waiting, "waiting")
    return {
        "schema": schema_to_json(learning.schema),
        "columns": learning.columns,
        "parents": learning.dag.parents,
        "rows": learning.rows,
        "excluded": learning.excluded,
        "turnover": learning.turnover,
        "has_counts": learning.lasting_counts is not None,
        "has_waiting": bool(len(learning.waiting)),
    }


def _learning(plain: dict[str, Any], arrays: Arrays) -> LearningState:
    schema, columns = schema_from_json(plain["schema"]), tuple(map(_count, plain["columns"]))
    dag = Dag(tuple(tuple(sorted(set(map(_count, found)))) for found in plain["parents"]))
    everything = list(range(len(schema.columns)))
    is_complete = sorted(columns) == sorted(dag.topological_order()) == everything
    if not is_complete or len(dag) != len(columns):
        raise ValueError("its network does not fit its columns")
    kept, batches = block_from_arrays(arrays, "learned", schema), arrays["learned/batches"].tolist()
    if not sum(map(_count, batches)) == len(kept) <= _count(plain["rows"]):
        raise ValueError("its numbers of rows disagree")
    return LearningState(
        schema,
        columns,
        dag,
        plain["rows"],
        _count(plain["excluded"]),
        float(plain["turnover"]),
        kept,
        tuple(batches),
        arrays["counts"].astype(np.float64) if plain["has_counts"] else None,
        block_from_arrays(arrays, "waiting", schema)
        if plain.get("has_waiting")
        else kept.rows(0, 0),
    )


def _count(plain: object) -> int:
    if not isinstance(plain, int) or plain < 0:
        raise ValueError(f"{plain!r} stands where a count should")
    return plain
