"""Cuts as the user types them, and the bins between them in words."""

import re
from itertools import pairwise
from math import inf, nextafter

from bandoler_gui.network.variable import MAX_STATES, as_number, cut_label
from bandoler_gui.support.errors import BandolerError
from bandoler_gui.support.phrases import quoted


def parse_cuts(text: str) -> tuple[float, ...]:
    """The cuts in a list such as "5, 10, >20". After ">", a number belongs to the bin below."""
    cuts = []
    for item in filter(None, re.split(r"[,;\s]+", re.sub(r">\s+", ">", text))):
        if (number := as_number(item.removeprefix(">"))) is None:
            raise BandolerError(f"{quoted(item)} is not a number. Type cuts such as 5, 7.5, 10.")
        cuts.append(nextafter(number, inf) if item.startswith(">") else number)
    if len(cuts) > MAX_STATES:
        raise BandolerError(f"There can be {MAX_STATES} cuts, not {len(cuts):,}.")
    return tuple(cuts)


def format_cuts(cuts: tuple[float, ...]) -> str:
    """The reverse of `parse_cuts`."""
    return ", ".join(map(cut_label, cuts))


def bin_titles(cuts: tuple[float, ...]) -> list[str]:
    """Each bin in words, such as "5 to under 10"."""
    if not cuts:
        return []
    labels = [cut_label(cut) for cut in cuts]
    starts = [label.replace(">", "over ") for label in labels]
    ends = [label[1:] if label.startswith(">") else f"under {label}" for label in labels]
    inner = [f"{starts[low]} to {ends[high]}" for low, high in pairwise(range(len(cuts)))]
    first = f"{ends[0]} or less" if labels[0].startswith(">") else ends[0]
    last = starts[-1] if labels[-1].startswith(">") else f"{starts[-1]} or more"
    return [first, *inner, last]
