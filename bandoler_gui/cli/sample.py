"""`bandoler sample`: draws a table from a network or a project."""

from pathlib import Path

from bandoler_gui.cli.query_source import snapshot_of_file
from bandoler_gui.study.inquiries.saving import DrawSample, check_table_name
from bandoler_gui.study.project.on_disk import files_behind


def write_sample(
    network_file: Path, rows: int, seed: int, output: Path, encoding: str | None
) -> None:
    """Draws so many rows from the network in the file, and writes them as a table."""
    check_table_name(output, files_behind(network_file))
    DrawSample(rows, output, seed).from_network(snapshot_of_file(network_file, encoding).network)
