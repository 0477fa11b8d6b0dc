"""Evidence on a snapshot, quick enough for the window's own process."""

from collections.abc import Mapping

from bandoler_gui.network.inference import LIVE, Beliefs, Effort, infer
from bandoler_gui.study.snapshot import Snapshot


def beliefs_of(
    snapshot: Snapshot,
    given: Mapping[str, str] | None = None,
    do: Mapping[str, str] | None = None,
    effort: Effort = LIVE,
) -> Beliefs:
    """A finding whose variable or state has left the network is passed over."""
    states = {variable.name: variable.states for variable in snapshot.network.variables}
    given, do = (
        {name: state for name, state in (chosen or {}).items() if state in states.get(name, ())}
        for chosen in (given, do)
    )
    return infer(snapshot.network, given, do, not_causal=not_causal(snapshot), effort=effort)


def not_causal(snapshot: Snapshot) -> list[tuple[str, str]]:
    return [(arc.parent, arc.child) for arc in snapshot.arcs if not arc.causal]
