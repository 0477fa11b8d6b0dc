"""Evidence on a snapshot, quick enough for the window's own process."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bandoler_gui.network.inference.marginals import LIVE, Beliefs, Effort, infer
from bandoler_gui.study.snapshot import Snapshot
from bandoler_gui.study.study_view import StudyView


@dataclass(frozen=True)
class BeliefsOf:
    """The inquiry for every marginal, for a network so large that it would hold up the window."""

    given: Mapping[str, str] = field(default_factory=dict, hash=False)
    do: Mapping[str, str] = field(default_factory=dict, hash=False)
    effort: Effort = LIVE

    def __call__(self, study: StudyView) -> Beliefs:
        return beliefs_of(study.snapshot(), self.given, self.do, self.effort)


def beliefs_of(
    snapshot: Snapshot,
    given: Mapping[str, str] | None = None,
    do: Mapping[str, str] | None = None,
    effort: Effort = LIVE,
) -> Beliefs:
    """Every marginal. A finding whose variable or state has left the network is passed over."""
    states = {variable.name: variable.states for variable in snapshot.network.variables}
    given, do = (
        {name: state for name, state in (chosen or {}).items() if state in states.get(name, ())}
        for chosen in (given, do)
    )
    return infer(snapshot.network, given, do, not_causal=snapshot.not_causal, effort=effort)
