"""`bandoler sample`: draws a table from a network or a project."""

from pathlib import Path
from typing import Annotated

import typer

from bandoler_gui.cli.options import Encoding, NetworkFile
from bandoler_gui.study.inquiries.saving import DrawSample, check_table_name
from bandoler_gui.study.project.on_disk import files_behind


def sample(
    network: NetworkFile,
    rows: Annotated[int, typer.Option(min=1, help="How many rows to draw.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv or .tsv file; - is standard output.")
    ],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    encoding: Encoding = None,
) -> None:
    """Draw a synthetic table from a network."""
    # Imported late, so that the window and --help do not wait for the readers.
    from bandoler_gui.cli.query_source import snapshot_of_file

    check_table_name(output, files_behind(network))
    DrawSample(rows, output, seed).from_network(snapshot_of_file(network, encoding).network)
