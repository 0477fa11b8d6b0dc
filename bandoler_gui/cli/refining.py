"""What `bandoler refine` adds to `bandoler learn`: its model's options, and its results."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bandoler_gui.cli.options import split_finding
from bandoler_gui.dialogue.prompts import Prompt
from bandoler_gui.study.inquiries.refinement import WhatChanged
from bandoler_gui.study.project.on_disk import is_project_file
from bandoler_gui.study.refining import attach_rows, set_worths, study_of
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.workers import PollCancel

_MOST_TABLES = 10


@dataclass(frozen=True)
class Refining:
    """The model, and the texts of `--worth` and `--map`."""

    model: Path
    worths: Sequence[str]
    maps: Sequence[str]
    accept: bool

    def study(self, tables: list[Path], settings: Settings, poll_cancel: PollCancel) -> Study:
        """The model's study, with the tables attached."""
        if project := next(filter(is_project_file, tables), None):
            raise BandolerError(f"{project} is a project. Name the model first, and then tables.")
        study = study_of(self.model, settings, poll_cancel)
        names = study.schema.names
        set_worths(study, dict(_worth(text, names) for text in self.worths))
        attach_rows(study, tables, _columns(self.maps, names), settings.importing)
        return study


def refinement_lines(study: Study, accepted: Sequence[Prompt]) -> Iterator[str]:
    """The disagreements and what changed, for a person."""
    for heading, prompts in (("Accepted", accepted), ("Disagreement", study.disagreements)):
        for prompt in prompts:
            assert prompt.disagreement is not None
            yield f"{heading}: {prompt.disagreement.title}.\n  {prompt.message}"
    if study.rows and study.finished:
        summary = WhatChanged()(study)
        yield summary.message
        yield from (f"  {table.sentence}" for table in summary.tables[:_MOST_TABLES])
        if more := len(summary.tables[_MOST_TABLES:]):
            yield f"  and {more:,} more, which --json lists"
        yield from summary.notes


def refinement_json(study: Study, accepted: Sequence[Prompt]) -> dict[str, object]:
    """The same for a program. A variable has one entry, with any lesser ones under `others`."""
    by_variable: dict[str, list[Prompt]] = {}
    for prompt in (*accepted, *study.disagreements):
        by_variable.setdefault(prompt.variables[0], []).append(prompt)
    entries = []
    for prompts in sorted(by_variable.values(), key=lambda own: -max(p.nats for p in own)):
        first, *others = (_entry(p, accepted) for p in sorted(prompts, key=lambda p: -p.nats))
        entries.append(first | {"others": others})
    summary = asdict(WhatChanged()(study)) if study.rows and study.finished else None
    return {"disagreements": entries, "refinement": summary}


def _entry(prompt: Prompt, accepted: Sequence[Prompt]) -> dict[str, object]:
    assert prompt.disagreement is not None
    words = {"variable": prompt.variables[0], "message": prompt.message, "details": prompt.details}
    return words | asdict(prompt.disagreement) | {"accepted": prompt in accepted}


def _worth(text: str, names: Sequence[str]) -> tuple[str | None, float]:
    variable, rows = split_finding(text, names) if "=" in text else (None, text)
    try:
        return variable, float(rows or "")
    except ValueError:
        raise BandolerError(f'--worth takes ROWS or VARIABLE=ROWS, not "{text}".') from None


def _columns(maps: Sequence[str], names: Sequence[str]) -> dict[str, str | None]:
    """Each column's variable. The name of either may itself hold an equals sign."""
    columns: dict[str, str | None] = {}
    for text in maps:
        splits = [(text[:at], text[at + 1 :]) for at, sign in enumerate(text) if sign == "="]
        if not splits:
            raise BandolerError(f'--map takes COLUMN=VARIABLE, not "{text}".')
        known = (split for split in splits if split[1].strip() in names)
        column, variable = (part.strip() for part in next(known, splits[-1]))
        if columns.setdefault(column, variable or None) != (variable or None):
            raise BandolerError(f'--map names the column "{column}" twice.')
    return columns
