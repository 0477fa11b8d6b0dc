"""A schema as plain values, for saving."""

from typing import Any

from bandoler_gui.data.encoded import json_checks
from bandoler_gui.data.encoded.schema import Column, Schema, SetAside
from bandoler_gui.network.variable import MAX_STATES, Variable
from bandoler_gui.support.errors import BandolerError

VERSION = 1


def schema_to_json(schema: Schema) -> dict[str, Any]:
    return {
        "version": VERSION,
        "columns": [
            {
                "name": column.variable.name,
                "states": list(column.variable.states),
                "cuts": None if column.cuts is None else list(column.cuts),
                "gap": column.gap,
                "filled": column.filled,
            }
            for column in schema.columns
        ],
        "set_aside": [{"name": each.name, "reason": each.reason} for each in schema.set_aside],
        "header": list(schema.header),
    }


def schema_from_json(plain: object) -> Schema:
    """The reverse of `schema_to_json`. Raises `BandolerError` for anything else."""
    found = json_checks.versioned(plain, ("columns", "set_aside", "header"), "The schema", VERSION)
    schema = Schema(
        tuple(map(_column, json_checks.a_list(found.get("columns"), "The schema's columns"))),
        tuple(map(_set_aside, json_checks.a_list(found.get("set_aside"), "The columns set aside"))),
        json_checks.texts(found.get("header"), "The header's names"),
    )
    names = [*schema.names, *(each.name for each in schema.set_aside)]
    if len(set(names)) < len(names) or sorted(names) != sorted(schema.header):
        raise BandolerError("The schema's header must name each column once.")
    return schema


def _column(plain: object) -> Column:
    found = json_checks.record(plain, ("name", "states", "cuts", "gap", "filled"), "A column")
    name = json_checks.of_kind(found.get("name"), str, "A column's name")
    what = f'Column "{name}"'
    states = json_checks.texts(found.get("states"), "A column's states")
    if not 0 < len(set(states)) == len(states) <= MAX_STATES:
        raise BandolerError(f"{what} must have 1 to {MAX_STATES} states, all different.")
    filled = json_checks.of_kind(found.get("filled"), bool, f'{what}: "filled"')
    gap, cuts = found.get("gap"), found.get("cuts")
    if gap is not None and (filled or not 0 <= json_checks.of_kind(gap, int, what) < len(states)):
        raise BandolerError(f"{what} cannot have state {gap} for its gaps.")
    if cuts is not None:
        written, cuts = cuts, json_checks.ascending_cuts(cuts)
        if tuple(written) != cuts or len(cuts) >= len(states):
            raise BandolerError(f"{what} must have ascending cuts, and a state for each bin.")
    return Column(Variable(name, states), cuts, gap, filled)


def _set_aside(plain: object) -> SetAside:
    found = json_checks.record(plain, ("name", "reason"), "A column set aside")
    return SetAside(
        json_checks.of_kind(found.get("name"), str, "A column's name"),
        json_checks.of_kind(found.get("reason"), str, "The reason for setting a column aside"),
    )
