"""`bandoler sample`: draws a table from a network or a project."""

from pathlib import Path

from bandoler_gui.cli.subject import snapshot_of_file
from bandoler_gui.study.inquiries.saving import DrawSample, check_table_name


def write_sample(network_file: Path, rows: int, seed: int, output: Path) -> None:
    check_table_name(output, [network_file])
    DrawSample(rows, output, seed).from_network(snapshot_of_file(network_file).network)
