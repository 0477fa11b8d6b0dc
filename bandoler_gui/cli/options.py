"""The options that several commands have in common."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bandoler_gui.study.settings import SCORE_NAMES
from bandoler_gui.support.errors import BandolerError

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
KnowledgeFiles = Annotated[
    list[Path] | None, typer.Option("--knowledge", "-k", help="Statements, as for learn.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The input's text encoding, such as gbk.")
]
ScoreName = Annotated[str, typer.Option(help=", ".join(SCORE_NAMES))]
ChunkText = Annotated[str | None, typer.Option(metavar="ROWS|all", help="Rows a step.")]


def chunk_of(text: str | None) -> int | Literal["all"] | None:
    if text is None:
        return None
    if text == "all":
        return "all"
    try:
        return int(text)
    except ValueError:
        raise BandolerError(f'--chunk takes a number of rows or "all", not "{text}".') from None
