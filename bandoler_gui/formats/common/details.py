"""Keeps another tool's own settings, unread, for as long as they still fit their variable.

A detail's key is its format, a stamp and a name. The stamp is a checksum of whatever the setting
depends on, so that an equation, say, is not written back beside a table that has been edited.
"""

import zlib
from collections.abc import Iterable, Mapping
from enum import StrEnum

from bandoler_gui.network.annotations import Details
from bandoler_gui.network.network import Network
from bandoler_gui.network.noisy_max import NoisyMax
from bandoler_gui.network.regression.regression import Regression


class Depends(StrEnum):
    """What a setting depends on. A reader gives this in place of the stamp."""

    ON_NOTHING = "any"
    ON_STATES = "states"
    # The names and states of the variable and its parents, and its probabilities.
    ON_FAMILY = "family"


def details_of(language: str, found: Iterable[tuple[Depends, str, str]]) -> Details:
    """The details for those settings, each a dependence, a name and a text, that are not empty."""
    return tuple((f"{language} {depends} {name}", text) for depends, name, text in found if text)


def stamps(network: Network, child: int) -> dict[str, str]:
    """A variable's stamp for each kind of dependence."""
    variable, entry = network.variables[child], network.entry(child)
    family = [network.variables[member] for member in (*network.dag.parents[child], child)]
    numbers = repr(entry).encode() if isinstance(entry, NoisyMax) else b""
    if not isinstance(entry, NoisyMax | Regression):
        numbers = (entry.round(6) + 0.0).astype("<f8").tobytes()
    names = ascii([(member.name, member.states) for member in family]).encode()
    states = ascii((variable.states, variable.known_cuts)).encode()
    return {
        Depends.ON_NOTHING: Depends.ON_NOTHING.value,
        Depends.ON_STATES: f"{zlib.crc32(states):x}",
        Depends.ON_FAMILY: f"{zlib.crc32(numbers, zlib.crc32(names)):x}",
    }


def stamped(details: Details, own: Mapping[str, str]) -> Details:
    """A reader's details, with each dependence replaced by the variable's stamp for it."""
    keys = (key.split(" ", 2) for key, _ in details)
    pairs = zip(keys, details, strict=True)
    return tuple(
        (f"{language} {own[depends]} {name}", text)
        for (language, depends, name), (_, text) in pairs
    )


def fitting(
    details: Details, language: str, own: Iterable[str] = (Depends.ON_NOTHING,)
) -> tuple[dict[str, str], bool]:
    """A format's details that bear one of these stamps, by name, and whether any others do not."""
    starts = tuple(f"{language} {stamp} " for stamp in own)
    kept = {key.split(" ", 2)[2]: text for key, text in details if key.startswith(starts)}
    return kept, sum(key.startswith(f"{language} ") for key, _ in details) > len(kept)


def languages(network: Network) -> set[str]:
    """The formats whose details the network holds."""
    sheet = network.sheet
    drawn = (each.annotation for each in sheet.boxes)
    holders = (sheet.details, *(own.details for own in (*network.annotations.values(), *drawn)))
    return {key.partition(" ")[0] for details in holders for key, _ in details}
