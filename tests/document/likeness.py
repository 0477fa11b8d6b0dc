"""Plain values that two networks or snapshots share only if a user could tell no difference."""

from dataclasses import fields, is_dataclass

import numpy as np

from bandoler_gui.network.network import Network


def picture(value):
    if isinstance(value, Network):
        own = {f.name: getattr(value, f.name) for f in fields(value) if f.name != "regressions"}
        tables = [(table.shape, table.ravel().tolist()) for table in value.tables]
        cuts = [variable.cuts for variable in value.variables]
        return own | {"tables": tables, "cuts": cuts, "forms": value.forms}
    return value


def seen(study):
    snapshot = study.snapshot()
    return {f.name: picture(getattr(snapshot, f.name)) for f in fields(snapshot)}


def differences(one, other, where=""):
    """Where two pictures differ by more than rounding, as sums taken in another order do."""
    if is_dataclass(one) and type(one) is type(other):
        names = [f.name for f in fields(one) if f.compare]
        one, other = ({name: getattr(each, name) for name in names} for each in (one, other))
    if isinstance(one, dict) and one.keys() == other.keys():
        return [d for key in one for d in differences(one[key], other[key], f"{where}.{key}")]
    if isinstance(one, list | tuple) and len(one) == len(other):
        return [d for a, b in zip(one, other, strict=True) for d in differences(a, b, where)]
    is_near = isinstance(one, float) and isinstance(other, float) and abs(one - other) < 1e-7
    return [] if is_near or one == other else [(where, one, other)]


def cpt(network, name):
    """A variable's table, by its parents' and its own states' names."""
    child = network.index(name)
    members = [network.variables[v] for v in (*network.dag.parents[child], child)]
    return {
        frozenset((v.name, v.states[at]) for v, at in zip(members, cell, strict=True)): chance
        for cell, chance in np.ndenumerate(network.tables[child])
    }
