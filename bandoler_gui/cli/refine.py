"""`bandoler refine`: tests a model against tables, and refines it on them."""

from pathlib import Path
from typing import Annotated

import typer

from bandoler_gui.cli.importing import with_import_flags
from bandoler_gui.cli.options import ChunkText, JsonFlag, KnowledgeFiles, OutputFiles, chunk_of
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.study.settings import Settings


@with_import_flags
def refine(
    context: typer.Context,
    model: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A network file, or a project with a model.")
    ],
    tables: Annotated[list[Path], typer.Argument(metavar="TABLE...", help="Its cases.")],
    worths: Annotated[
        list[str] | None,
        typer.Option(
            "--worth",
            metavar="[VARIABLE=]ROWS",
            help="The rows that the probabilities are worth. By default it is estimated.",
        ),
    ] = None,
    maps: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="COLUMN=VARIABLE",
            help="A column's variable, or nothing to leave it out. The rest are guessed.",
        ),
    ] = None,
    knowledge: KnowledgeFiles = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Add and remove the arcs that the rows call for.")
    ] = False,
    chunk: ChunkText = None,
    seed: Annotated[int, typer.Option(help="Seeds the shuffle and the draws for gaps.")] = 0,
    output: OutputFiles = None,
    as_json: JsonFlag = False,
    *,
    importing: ImportOptions,
    import_files: list[Path],
) -> None:
    """Test a model against tables, and refine its probabilities. Its arcs stand."""
    settings = Settings(chunk=chunk_of(chunk), seed=seed, importing=importing)
    # Imported late, so that the window and --help do not wait for the engine.
    from bandoler_gui.cli.learn import LearnJob, learn_and_report
    from bandoler_gui.cli.refining import Refining

    job = LearnJob(
        tables,
        knowledge or [],
        import_files,
        settings,
        output or [],
        as_json,
        refining=Refining(model, worths or [], maps or [], accept),
    )
    raise typer.Exit(learn_and_report(job, context.obj))
