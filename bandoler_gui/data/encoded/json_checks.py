"""Checks on values that come from a saved file or a script."""

from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from bandoler_gui.support.errors import BandolerError, did_you_mean

Kind = TypeVar("Kind")

_KINDS: dict[type, str] = {str: "text", bool: "true or false", int: "a whole number"}


def refusal(what: str, wanted: str, value: object) -> BandolerError:
    return BandolerError(f"{what} must be {wanted}, not {value!r:.60}.")


def of_kind(value: object, kind: type[Kind], what: str) -> Kind:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise refusal(what, _KINDS.get(kind, f"a {kind.__name__}"), value)
    if isinstance(value, str) and any(c == "\0" or "\ud800" <= c <= "\udfff" for c in value):
        raise refusal(what, "readable text", value)
    return value


def a_name(value: object, what: str) -> str:
    if not (name := of_kind(value, str, what).strip()):
        raise BandolerError(f"{what} cannot be blank.")
    return name


def a_list(value: object, what: str) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise refusal(what, "a list", value)
    return tuple(value)


def a_mapping(value: object, what: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise refusal(what, "a mapping", value)
    return {of_kind(key, str, f"A key of {what.lower()}"): item for key, item in value.items()}


def texts(value: object, what: str) -> tuple[str, ...]:
    return tuple(of_kind(item, str, f"Each of {what.lower()}") for item in a_list(value, what))


def ascending_cuts(value: object) -> tuple[float, ...]:
    """Sorted, with ties merged."""
    cuts = a_list(value, "The cuts")
    for cut in cuts:
        if isinstance(cut, bool) or not isinstance(cut, int | float) or not abs(cut) < 1e308:
            raise refusal("A cut", "a finite number", cut)
    if not cuts:
        raise BandolerError("Bins need at least one cut.")
    return tuple(sorted({float(cut) + 0.0 for cut in cuts}))


def record(value: object, keys: Collection[str], what: str) -> dict[str, Any]:
    """A mapping with none but these keys."""
    found = a_mapping(value, what)
    for key in found:
        if key not in keys:
            raise BandolerError(f'{what}: "{key}" means nothing here.{did_you_mean(key, keys)}')
    return found


def versioned(value: object, keys: Collection[str], what: str, newest: int) -> dict[str, Any]:
    """A record of a version that this release reads, without its version."""
    version = of_kind(a_mapping(value, what).get("version"), int, f"{what}: the version")
    if version > newest:
        raise BandolerError(f"{what}: version {version} needs a newer BANDOLER.")
    if version < 1:
        raise refusal(f"{what}: the version", "1 or more", version)
    found = record(value, [*keys, "version"], what)
    del found["version"]
    return found
