"""`bandoler effect`: what setting one variable would do to another."""

from dataclasses import asdict, replace
from typing import Annotated

import typer

from bandoler_gui.cli.importing import with_import_flags
from bandoler_gui.cli.options import (
    JsonFlag,
    KnowledgeFiles,
    LearningSeed,
    SourceFile,
    split_finding,
)
from bandoler_gui.cli.printing import print_json, print_notes
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.study.inquiries.effect import EffectOf
from bandoler_gui.study.settings import Settings
from bandoler_gui.support.errors import BandolerError


@with_import_flags
def effect(
    path: SourceFile,
    exposure: Annotated[str, typer.Option("--of", metavar="X[=x]", help="The exposure.")],
    outcome: Annotated[str, typer.Option("--on", metavar="Y[=y]", help="The outcome.")],
    baseline: Annotated[
        str | None,
        typer.Option("--against", metavar="x", help="The exposure's other state or number."),
    ] = None,
    level: Annotated[float, typer.Option(help="The level of the intervals.")] = 0.95,
    resamples: Annotated[int, typer.Option(help="How often to resample the rows.")] = 1000,
    knowledge: KnowledgeFiles = None,
    seed: LearningSeed = 0,
    as_json: JsonFlag = False,
    *,
    importing: ImportOptions,
) -> None:
    """Estimate what setting one variable would do to another."""
    # Imported late, so that the window and --help do not wait for the readers.
    from bandoler_gui.cli.query_source import open_source

    asked = EffectOf(exposure, outcome, baseline=baseline, level=level, resamples=resamples)
    settings = Settings(seed=seed, importing=importing)
    with open_source(path, knowledge or [], settings) as (snapshot, study):
        exposure, exposed = split_finding(exposure, snapshot.schema.names)
        outcome, event = split_finding(outcome, snapshot.schema.names)
        inquiry = replace(asked, exposure=exposure, exposed=exposed, outcome=outcome, event=event)
        try:
            found = inquiry(study) if study else inquiry.without_rows(snapshot)
        except BandolerError as error:
            raise BandolerError(f"{path}: {error}") from None
    if as_json:
        print_json(asdict(found))
        return
    lines = (found.sentence, found.observed_sentence, found.adjustment_sentence, found.assumptions)
    print("\n".join(filter(None, lines)))
    print_notes(found.warnings, "Warning")
