"""`bandoler compare`: several learners on the same table and knowledge."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from rich.console import Console
from rich.table import Table as Grid

from bandoler_gui.cli.knowledge_files import read_statements, sets_options
from bandoler_gui.cli.printing import print_json, print_notes
from bandoler_gui.data.reading import read_table
from bandoler_gui.knowledge.language.printer import quote
from bandoler_gui.study.comparison import compare
from bandoler_gui.study.comparison_types import FIGURES, Comparison, Entrant
from bandoler_gui.study.project.on_disk import is_project_file
from bandoler_gui.study.settings import Settings
from bandoler_gui.study.study import Study
from bandoler_gui.support.errors import BandolerError


def compare_and_report(
    paths: Sequence[Path],
    knowledge: Sequence[Path],
    entrants: Sequence[Entrant],
    settings: Settings,
    held_out: float,
    *,
    as_json: bool,
) -> None:
    """Runs the learners on the tables or the project, and prints a row of figures for each."""
    encoding = settings.importing.encoding
    if any(map(is_project_file, paths)):
        if len(paths) > 1 or sets_options(settings, knowledge):
            raise BandolerError("A project is compared on its own, and with its own settings.")
        with Study.open(paths[0]) as study:
            table, settings, statements = study.table(), study.settings, study.knowledge
    else:
        table, statements = read_table(paths, settings.importing), ()
    notes = list(table.notes)
    statements += read_statements(knowledge, table.schema, statements, notes, encoding)
    found = compare(table, entrants, settings, statements, held_out=held_out, starting=_tell)
    notes += found.notes
    if as_json:
        print_json(asdict(found) | {"notes": notes})
    else:
        _print(found, notes)


def _tell(entrant: Entrant) -> None:
    if sys.stderr.isatty():
        print(f"Learning with {entrant.learner}…", file=sys.stderr)


def _print(comparison: Comparison, notes: Sequence[str]) -> None:
    grid = Grid("Learner", box=None, pad_edge=False)
    for title in (f"Score ({comparison.score})", *list(FIGURES)[1:]):
        grid.add_column(title, justify="right")
    for outcome in comparison.outcomes:
        grid.add_row(outcome.entrant.learner, *outcome.figures)
    # Wide enough that no figure is ever cut short.
    Console(width=200, highlight=False).print(grid)
    for outcome in comparison.outcomes[1:]:
        first = comparison.outcomes[0].entrant.learner
        kinds = {"missing": outcome.missing, "extra": outcome.extra, "turned": outcome.turned}
        if any(kinds.values()):
            print(f"\n{outcome.entrant.learner}, against {first}:")
        for kind, arcs in kinds.items():
            if arcs:
                print(f"  {kind}: " + ", ".join(f"{quote(a)} -> {quote(b)}" for a, b in arcs))
    print_notes((*notes, *(refusal.reason for refusal in comparison.refusals)))
    print(
        f"Rows learned: {comparison.learned_rows:,}. Rows tested: {comparison.tested_rows:,}.",
        file=sys.stderr,
    )
