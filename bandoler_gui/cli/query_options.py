"""The options of the commands that question a network. Their work is imported late."""

from pathlib import Path
from typing import Annotated

import typer

from bandoler_gui.cli.importing import with_import_flags
from bandoler_gui.cli.options import Encoding, JsonFlag, KnowledgeFiles
from bandoler_gui.data.options import ImportOptions
from bandoler_gui.network.inference.marginals import THOROUGH, Effort
from bandoler_gui.study.settings import Settings

_Network = Annotated[Path, typer.Argument(metavar="NETWORK", help="A network file or a project.")]
_Source = Annotated[
    Path, typer.Argument(metavar="SOURCE", help="A project, a network, or a table to learn from.")
]
_Seed = Annotated[int, typer.Option(min=0, help="Seeds the learning of a table.")]


def query(
    network: _Network,
    given: Annotated[list[str] | None, typer.Option(metavar="X=x", help="Observe a state.")] = None,
    do: Annotated[list[str] | None, typer.Option(metavar="X=x", help="Set a state.")] = None,
    target: Annotated[
        list[str] | None, typer.Option(metavar="X", help="Answer for these variables only.")
    ] = None,
    limit: Annotated[
        int, typer.Option(metavar="CELLS", min=0, help="Sample if the junction tree is larger.")
    ] = THOROUGH.cells,
    samples: Annotated[
        int, typer.Option(min=1, help="How many cases to sample.")
    ] = THOROUGH.samples,
    seed: Annotated[int, typer.Option(min=0, help="Seeds the sampling.")] = 0,
    encoding: Encoding = None,
    as_json: JsonFlag = False,
) -> None:
    """Print each variable's distribution, under evidence and interventions."""
    from bandoler_gui.cli.query import answer_query

    effort = Effort(limit, samples)
    answer_query(
        network, given or [], do or [], target or [], effort, seed, encoding, as_json=as_json
    )


@with_import_flags
def effect(
    source: _Source,
    exposure: Annotated[str, typer.Option("--of", metavar="X[=x]", help="The exposure.")],
    outcome: Annotated[str, typer.Option("--on", metavar="Y[=y]", help="The outcome.")],
    baseline: Annotated[
        str | None, typer.Option("--against", metavar="x", help="The exposure's other state.")
    ] = None,
    level: Annotated[float, typer.Option(help="The level of the intervals.")] = 0.95,
    resamples: Annotated[int, typer.Option(help="How often to resample the rows.")] = 1000,
    knowledge: KnowledgeFiles = None,
    seed: _Seed = 0,
    as_json: JsonFlag = False,
    *,
    importing: ImportOptions,
) -> None:
    """Estimate what setting one variable would do to another."""
    from bandoler_gui.cli.effect import report_effect
    from bandoler_gui.study.inquiries.effect import EffectOf

    asked = EffectOf(exposure, outcome, baseline=baseline, level=level, resamples=resamples)
    settings = Settings(seed=seed, importing=importing)
    report_effect(source, asked, knowledge or [], settings, as_json=as_json)


@with_import_flags
def predict(
    source: _Source,
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column to predict.")],
    tables: Annotated[
        list[Path] | None, typer.Argument(metavar="[TABLE]...", help="The new rows.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A .csv or .tsv file for the predictions.")
    ] = None,
    folds: Annotated[int, typer.Option(min=0, help="For cross-validation; 0 skips it.")] = 5,
    knowledge: KnowledgeFiles = None,
    seed: _Seed = 0,
    as_json: JsonFlag = False,
    *,
    importing: ImportOptions,
    import_files: list[Path],
) -> None:
    """Predict a column for new rows, and cross-validate its accuracy and calibration."""
    from bandoler_gui.cli.predict import report_predictions
    from bandoler_gui.study.inquiries.predicting import Predict

    asked = Predict(target, tuple(tables or ()), output, importing)
    settings = Settings(seed=seed, importing=importing)
    report_predictions(
        source, asked, folds, knowledge or [], import_files, settings, as_json=as_json
    )


def sample(
    network: _Network,
    rows: Annotated[int, typer.Option(min=1, help="How many rows to draw.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv or .tsv file; - is standard output.")
    ],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    encoding: Encoding = None,
) -> None:
    """Draw a synthetic table from a network."""
    from bandoler_gui.cli.sample import write_sample

    write_sample(network, rows, seed, output, encoding)
