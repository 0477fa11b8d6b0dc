"""How a picture shows a variable."""

from typing import NamedTuple


class Look(NamedTuple):
    """A variable's text, its tooltip, and its author's colour as "#rrggbb" if it has one."""

    title: str
    tip: str
    colour: str = ""
