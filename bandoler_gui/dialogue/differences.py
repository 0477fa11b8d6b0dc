"""A change of arcs, in words."""

from collections.abc import Collection, Sequence

from bandoler_gui.dialogue.prompts import NamedArc
from bandoler_gui.support.phrases import listed

_MAX_ARCS_LISTED = 4


def arc_changes(
    added: Sequence[NamedArc], removed: Sequence[NamedArc], around: Collection[str] = ()
) -> str:
    """A phrase such as "adds A → B; removes C → D", to follow a subject such as "This".

    Long lists are cut short, so the arcs at the variables `around` come first.
    """
    added, removed = (
        sorted(arcs, key=lambda arc: sum(end not in around for end in arc))
        for arcs in (added, removed)
    )
    turned = tuple(arc for arc in removed if arc[::-1] in added)
    groups = {
        "adds": tuple(arc for arc in added if arc[::-1] not in removed),
        "removes": tuple(arc for arc in removed if arc not in turned),
        "reverses": turned,
    }
    changes = [f"{verb} {_arcs(arcs)}" for verb, arcs in groups.items() if arcs]
    return "; ".join(changes) or "changes no arc"


def _arcs(arcs: tuple[NamedArc, ...]) -> str:
    named = [f"{parent}\N{NO-BREAK SPACE}→ {child}" for parent, child in arcs]
    if len(named) > _MAX_ARCS_LISTED:
        named[_MAX_ARCS_LISTED - 1 :] = [f"{len(named) - _MAX_ARCS_LISTED + 1} more"]
    return listed(named)
